package parts

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tenon/internal/userdir"
	"tenon/tools"
)

func folderWithEtcd(t *testing.T, dir, version string) string {
	t.Helper()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "etcd"), []byte("#!/bin/sh\necho etcd Version: "+version+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestTheOrderOfLookingForAPart(t *testing.T) {
	t.Setenv(userdir.CacheSetting, t.TempDir())
	t.Setenv("KUBEBUILDER_ASSETS", "")
	cached, err := Etcd.cacheDir()
	if err != nil {
		t.Fatal(err)
	}
	folderWithEtcd(t, cached, "3.7.4")
	named, current, old := folderWithEtcd(t, t.TempDir(), "3.4.0"), folderWithEtcd(t, t.TempDir(), "3.6.1"), folderWithEtcd(t, t.TempDir(), "3.4.16")
	for _, c := range []struct{ setting, path, want string }{
		{named, current, named},
		{"", old + string(filepath.ListSeparator) + current, current},
		{"", old, cached},
		{t.TempDir(), current, ""},
	} {
		t.Setenv(Etcd.Setting, c.setting)
		t.Setenv("PATH", c.path)
		if found, err := Etcd.Find(io.Discard); found != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v: found %q, %v", c, found, err)
		}
	}
}

// The catalog's versions name the cache's folders and are linked into the programs.
func TestTheCatalogAgreesWithThePins(t *testing.T) {
	for requirement, file := range map[string]string{
		"go.etcd.io/etcd/server/v3 " + etcdVersion:         "parts.mod",
		"helm.sh/helm/v4 " + helmVersion:                   "helm.mod",
		"k8s.io/kubernetes " + kubernetesVersion:           "parts.mod",
		"github.com/pulumi/pulumi/pkg/v3 " + pulumiVersion: "parts.mod",
		"github.com/pulumi/pulumi-yaml " + yamlHostVersion: "yaml.mod",
	} {
		if pins, err := tools.Pins.ReadFile(file); err != nil || !strings.Contains(string(pins), "\t"+requirement+" ") {
			t.Errorf("tools/%s does not require %s (%v)", file, requirement, err)
		}
	}
}
