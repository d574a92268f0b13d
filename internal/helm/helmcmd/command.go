// Package helmcmd is the part of the helm command that Kustomize calls.
package helmcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/spf13/pflag"
	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/chart/common"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"sigs.k8s.io/yaml"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/generated"
	"tenon/internal/helm/render"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
)

// IsCommand reports whether a program's arguments are for Command.
func IsCommand(args []string) bool {
	return len(args) > 1 && slices.Contains([]string{"pull", "template", "version"}, args[0])
}

// Command implements helm version, pull and template, as far as Kustomize uses them for helmCharts.
// Kustomize can only run a program for that, so the provider gives it its own binary.
func Command(ctx context.Context, args []string, out io.Writer) error {
	flags := pflag.NewFlagSet("helm", pflag.ContinueOnError)
	var source fetch.Source
	var t render.Template
	flags.StringVar(&source.Repo, "repo", "", "")
	flags.StringVar(&source.Version, "version", "", "")
	flags.BoolVar(&source.Devel, "devel", false, "")
	flags.StringVar(&t.Namespace, "namespace", "", "")
	flags.StringVar(&t.Capabilities.KubeVersion, "kube-version", "", "")
	flags.StringSliceVar(&t.Capabilities.APIVersions, "api-versions", nil, "")
	flags.BoolVar(&t.CRDs, "include-crds", false, "")
	folder, nameTemplate := flags.String("untardir", "", ""), flags.String("name-template", "", "")
	valueFiles := flags.StringArrayP("values", "f", nil, "")
	noHooks, noTests := flags.Bool("no-hooks", false, ""), flags.Bool("skip-tests", false, "")
	for _, implied := range []string{"debug", "generate-name", "short", "untar"} {
		flags.Bool(implied, false, "")
	}
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	if args[0] == "version" {
		_, err := fmt.Fprintln(out, common.DefaultCapabilities.HelmVersion.Version)
		return err
	} else if flags.NArg() == 0 {
		return errors.New("no chart is named")
	}

	var store fetch.Store
	source.Chart = flags.Arg(flags.NArg() - 1)
	c, err := store.Load(ctx, source)
	if err != nil {
		return err
	} else if args[0] == "pull" {
		return chartutil.SaveDir(c.Loaded, *folder)
	}
	if t.Name, err = action.TemplateName(*nameTemplate); err != nil {
		return err
	} else if flags.NArg() > 1 {
		t.Name = flags.Arg(0)
	}
	t.Name = cmp.Or(t.Name, "release-name")
	for _, file := range *valueFiles {
		documents, err := manifest.Load(ctx, file)
		if err != nil {
			return err
		}
		t.Values = render.MergeValues(t.Values, documents)
	}
	rendered, err := renderWithLiveValues(ctx, c, t)
	if err != nil {
		return err
	}
	hooks := slices.DeleteFunc(rendered.Hooks, func(d manifest.Document) bool { return *noHooks || *noTests && render.IsTest(d.Object) })
	for _, d := range manifest.Items(slices.Concat(rendered.Objects, hooks)) {
		doc.Set(d.Object, "="+object.RefOf(d.Object).Namespace, "metadata", "annotations", manifest.RenderedInAnnotation)
		text, err := yaml.Marshal(d.Object)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "---\n%s", text)
	}
	return nil
}

// renderWithLiveValues takes generated values from the live objects that the build has found, and marks the objects that it has looked for.
func renderWithLiveValues(ctx context.Context, c fetch.Chart, t render.Template) (render.Rendered, error) {
	ask, keys := sync.OnceValues(manifest.AskBuild), map[object.Ref]string{}
	rendered, _, err := generated.Render(ctx, c, t, nil, func(obj doc.Object) (doc.Object, error) {
		live, err := ask()
		ref := object.RefOf(obj)
		keys[ref] = fmt.Sprintf("%d:%s", live.Turn, ref)
		return live.ByKey[keys[ref]], err
	})
	for _, d := range rendered.All() {
		if key, isWanted := keys[object.RefOf(d.Object)]; isWanted {
			doc.Set(d.Object, key, "metadata", "annotations", manifest.WantedAnnotation)
		}
	}
	return rendered, err
}
