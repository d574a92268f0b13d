// Package parts finds the real programs that the sandbox, the demo and the tests run, such as etcd and the
// Pulumi CLI. It downloads or builds those that are missing.
package parts

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"k8s.io/apimachinery/pkg/util/version"

	"tenon/internal/userdir"
)

// Get returns the folder that holds the part. It looks in the folder that the part's environment variable names,
// then on PATH, then in Tenon's cache. If the part is in none of them, Get downloads or builds it, and reports
// on that to progress.
func (p Part) Get(ctx context.Context, progress io.Writer) (string, error) {
	dir, err := p.Find(progress)
	if err != nil || dir != "" {
		return dir, err
	}
	if dir, err = p.cacheDir(); err != nil {
		return "", err
	}
	if err := p.fetch(ctx, dir, progress); err != nil {
		return "", fmt.Errorf("getting %s: %w\nif you have it already, set %s to its folder", p.Name, err, p.Setting)
	}
	return dir, nil
}

// Find looks where Get does, but downloads and builds nothing. It returns "" if the part is not found.
func (p Part) Find(progress io.Writer) (string, error) {
	if dir := os.Getenv(p.Setting); dir != "" {
		if name := p.missingFrom(dir); name != "" {
			return "", fmt.Errorf("%s is %s, which has no executable %s: correct it or unset it", p.Setting, dir, name)
		}
		return filepath.Abs(dir)
	}
	for _, dir := range append(filepath.SplitList(os.Getenv("PATH")), os.Getenv("KUBEBUILDER_ASSETS")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if dir = p.followLink(dir); p.missingFrom(dir) != "" {
			continue
		}
		if p.accept != nil {
			if err := p.accept(dir); err != nil {
				fmt.Fprintf(progress, "Passing over %s in %s: %v\n", p.Name, dir, err)
				continue
			}
		}
		return dir, nil
	}
	pinned := p
	pinned.quick = false
	for _, form := range []Part{pinned, p} {
		if dir, err := form.cacheDir(); err != nil || p.missingFrom(dir) == "" {
			return dir, err
		}
	}
	return "", nil
}

// followLink returns dir, unless that lacks some of the part's programs and has a link to the first. People often
// link only pulumi into a folder on PATH, and its language hosts are then beside the link's target.
func (p Part) followLink(dir string) string {
	target, err := filepath.EvalSymlinks(filepath.Join(dir, Executable(p.programs[0].name)))
	if err != nil || p.missingFrom(dir) == "" {
		return dir
	}
	return filepath.Dir(target)
}

func (p Part) cacheDir() (string, error) {
	if p.quick {
		return userdir.Cache("parts", p.cacheName+"-quick")
	}
	return userdir.Cache("parts", p.cacheName)
}

// missingFrom names the first of the part's programs that dir lacks.
func (p Part) missingFrom(dir string) string {
	for _, prog := range p.programs {
		if _, err := exec.LookPath(dir + string(filepath.Separator) + prog.name); err != nil {
			return prog.name
		}
	}
	return ""
}

// oldestEtcd is the first release whose watch progress notifications the API server trusts. With an older etcd,
// watches fail and back off without a visible error.
var oldestEtcd = version.MustParseGeneric("3.5.13")

var etcdVersionLine = regexp.MustCompile(`etcd Version: (\S+)`)

func acceptEtcd(dir string) error {
	out, err := exec.Command(filepath.Join(dir, "etcd"), "--version").Output()
	if err != nil {
		return err
	}
	match := etcdVersionLine.FindSubmatch(out)
	if match == nil {
		return fmt.Errorf("it does not state its version")
	}
	have, err := version.ParseGeneric(string(match[1]))
	if err != nil {
		return err
	}
	if have.LessThan(oldestEtcd) {
		return fmt.Errorf("version %s is older than %s", have, oldestEtcd)
	}
	return nil
}
