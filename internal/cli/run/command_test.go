package run

import (
	"strings"
	"testing"

	"tenon/internal/cli/install"
	. "tenon/internal/dev/testbed"
)

func TestTheProjectIsLookedForWherePulumiWillLook(t *testing.T) {
	for line, want := range map[string]string{
		"pulumi up --yes":                              ".",
		"pulumi -C infra up":                           "infra",
		"/opt/pulumi up -y --diff --cwd=infra":         "infra",
		"pulumi up -yC infra":                          "infra",
		"pulumi up -Cinfra -sCanary -m -Cleanup":       "infra",
		"aws-vault exec prod -- pulumi up --cwd infra": "infra",
		"make -C elsewhere deploy":                     ".",
		"pulumi config set key -- -Cvalue":             ".",
		"pulumi up --remote=false --help":              ".",
	} {
		dir, err := projectFolder(install.All, []string{"PULUMI_IGNORE_AMBIENT_PLUGINS=false", "PULUMI_DEBUG_PROVIDERS=aws:1"}, strings.Fields(line))
		Must(t, err)
		Equal(t, line, dir, want)
	}
}

func TestWhatWouldBypassTenonIsRefused(t *testing.T) {
	for _, c := range []struct{ variable, line, want string }{
		{"PULUMI_IGNORE_AMBIENT_PLUGINS=1", "pulumi up", "PULUMI_IGNORE_AMBIENT_PLUGINS is set"},
		{"PULUMI_IGNORE_AMBIENT_PLUGINS=True", "node deploy.js", "PULUMI_IGNORE_AMBIENT_PLUGINS is set"},
		{"PULUMI_DEBUG_PROVIDERS=aws:1,kubernetes:2", "pulumi up", "names kubernetes"},
		{"", "pulumi up --yes --remote https://example.com/repo.git", "another machine"},
	} {
		_, err := projectFolder(install.All, []string{c.variable}, strings.Fields(c.line))
		Mentions(t, err, c.want)
	}
}
