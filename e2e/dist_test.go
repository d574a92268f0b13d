//go:build slow

package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/version"
)

func TestTenonRunsWhenInstalledOutsideItsCheckout(t *testing.T) {
	t.Parallel()
	p := &project{Space: Use(t), dir: t.TempDir()}
	// With the flags that this test was built with, the build cache has all the libraries.
	p.env = append([]string{"HOME=" + p.dir, "PULUMI_HOME=" + filepath.Join(p.dir, "pulumi"), "GOFLAGS=-trimpath=false"}, goEnv...)
	origin, server, platform := filepath.Join(p.dir, "origin"), p.Repository(false), runtime.GOOS+"-"+runtime.GOARCH
	p.run("git", "init", "--bare", origin)
	for _, args := range []string{"add --all", "commit --message=all"} {
		p.run("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "--git-dir", origin, "--work-tree", rig.Path(".")},
			strings.Fields(args)...)...)
	}
	p.run("git", "clone", "file://"+origin, "clone")
	p.run("go", "-C", "clone", "run", "./tools/dist", "install")
	p.run("go", "-C", "clone", "run", "./tools/dist", "archives", "--platform", runtime.GOOS+"/"+runtime.GOARCH, "--output", server.Dir)
	Must(t, os.RemoveAll(filepath.Join(p.dir, "clone")))
	Equal(t, "what is on PATH", p.run("ls", ".local/bin"), "tenon\n")
	p.shell("mkdir unpacked && tar -xzf '" + server.Dir + "/tenon-v" + version.Tenon + "-" + platform + ".tar.gz' -C unpacked")

	for _, tenon := range []string{".local/bin/tenon", "unpacked/tenon"} {
		tenon = filepath.Join(p.dir, tenon)
		Equal(t, "version", p.run(tenon, "--version"), "tenon version "+version.Tenon+"\n")
		Mentions(t, p.run(tenon, "demo"), "$ tenon drift", "is gone") // the demo checks each of its own steps
	}

	t.Log("pulumi finds the providers' archives by their names")
	for name, v := range map[string]string{"kubernetes": version.Kubernetes, "aws-native": version.AWSNative} {
		p.pulumi("plugin", "install", "resource", name, v, "--server", server.URL)
		Equal(t, "version", p.run(filepath.Join(p.dir, "pulumi", "plugins", "resource-"+name+"-v"+v, "pulumi-resource-"+name), "--version"), v+"\n")
	}
}
