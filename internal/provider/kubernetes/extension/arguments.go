package extension

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"tenon/internal/kube/cluster"
)

// arguments are those of `pulumi package add`. Pulumi.yaml keeps them, and `pulumi install` sends them again.
type arguments struct {
	name, version, baseVersion string
	manifests                  []string
	// fromCluster holds API groups, names of CRDs, and allCRDs.
	fromCluster []string
	target      cluster.Target
}

// allCRDs is the value of from-cluster that selects every CRD. No group has this name, since it has no dot.
const allCRDs = "all"

const usage = `as in --extension "name=gateway crd-manifest=crds.yaml" or --extension "name=gateway from-cluster=gateway.networking.k8s.io"`

func parseArguments(words []string) (arguments, error) {
	var args arguments
	single := map[string]*string{
		"name": &args.name, "version": &args.version, "base-version": &args.baseVersion,
		"kubeconfig": &args.target.Kubeconfig, "context": &args.target.Context,
	}
	repeated := map[string]*[]string{"crd-manifest": &args.manifests, "from-cluster": &args.fromCluster}
	for _, word := range words {
		switch key, value, hasValue := strings.Cut(word, "="); {
		case !hasValue:
			return args, fmt.Errorf("the argument %q is not of the form key=value, %s", word, usage)
		case single[key] == nil && repeated[key] == nil:
			return args, fmt.Errorf("there is no argument %q, only crd-manifest, from-cluster, name, version, base-version, kubeconfig and context", key)
		case value == "":
			return args, fmt.Errorf("the argument %s has no value", key)
		case repeated[key] != nil:
			*repeated[key] = append(*repeated[key], value)
		case *single[key] != "":
			return args, fmt.Errorf("the argument %s is given twice", key)
		default:
			*single[key] = value
		}
	}
	args.name, args.version = cmp.Or(args.name, defaultName(args.manifests)), strings.TrimPrefix(cmp.Or(args.version, "1.0.0"), "v")
	args.baseVersion = strings.TrimPrefix(args.baseVersion, "v")
	return args, args.check()
}

func (args arguments) check() error {
	if len(args.manifests)+len(args.fromCluster) == 0 {
		return errors.New("a typed CRD package needs the argument crd-manifest or from-cluster, " + usage)
	}
	if args.target != (cluster.Target{}) && len(args.fromCluster) == 0 {
		return errors.New("the arguments kubeconfig and context have no meaning without from-cluster")
	}
	if !isPackageName(args.name) {
		return fmt.Errorf("the name %q cannot be a package's: start with a letter, use only letters, digits, - and _, and avoid kubernetes, pulumi and input", args.name)
	}
	if _, err := semver.StrictNewVersion(args.version); err != nil {
		return fmt.Errorf("the version %q is not a semantic version such as 1.2.0", args.version)
	}
	if v, err := semver.StrictNewVersion(args.baseVersion); args.baseVersion != "" && (err != nil || v.Major() != 4) {
		return fmt.Errorf("the base-version %q is not a version of the kubernetes SDK such as 4.34.2", args.baseVersion)
	}
	return nil
}

func isPackageName(name string) bool {
	return regexp.MustCompile(`^[a-zA-Z][-\w]*$`).MatchString(name) && !slices.Contains([]string{"kubernetes", "pulumi", "input"}, strings.ToLower(name))
}

// defaultName is the first file's name without its extension, if a package can be called that.
func defaultName(manifests []string) string {
	if len(manifests) > 0 {
		file := path.Base(filepath.ToSlash(manifests[0]))
		if name := strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), ".", "-"); isPackageName(name) {
			return name
		}
	}
	return "crds"
}
