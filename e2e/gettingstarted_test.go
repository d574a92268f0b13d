package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
)

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// TestGettingStarted runs the page's commands as they are written, in one shell, and checks what each section promises.
func TestGettingStarted(t *testing.T) {
	t.Parallel()
	p := &project{Space: Use(t), dir: t.TempDir()}
	Must(t, os.CopyFS(filepath.Join(p.dir, "examples"), os.DirFS(rig.Path("examples"))))
	onPath, archives := t.TempDir(), t.TempDir()
	Must(t, os.Symlink(filepath.Join(bin, "tenon"), filepath.Join(onPath, "tenon")))
	publishRelease(t, archives, "tenon")
	p.env = []string{
		"PATH=" + onPath + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"TENON_CACHE_DIR=" + t.TempDir(), // the page's sandbox is in here, and stops when its folder is removed
		"ARCHIVES=" + archives,
		"PULUMI_SKIP_CONFIRMATIONS=true",
	}

	const showImages = `kubectl -n shop get deployments -o jsonpath='images: {..image}.{"\n"}'`
	const readPassword = `$(kubectl -n shop get secret cache -o jsonpath={.data.password})`
	sections := []struct {
		heading string
		// check runs after the section's commands, and the output of both must have the phrases.
		check   string
		phrases []string
	}{
		{"Deploy a first stack", showImages + "; password=" + readPassword + `; test -n "$password"`,
			[]string{"using pulumi-resource-kubernetes from $PATH", "cache:generated/values", "images: valkey/valkey:8.0 nginx:1.29."}},
		{"Switch a stack", "pulumi preview --expect-no-changes; cat Pulumi.yaml", []string{".tenon/bin"}},
		{"Review a chart's upgrade", showImages + `; test "$password" = "` + readPassword + `"`,
			[]string{`"valkey/valkey:8.0" => "valkey/valkey:8.1"`, "post-upgrade hooks will run: Job cache-check", "images: valkey/valkey:8.1 nginx:1.29."}},
		{"Undo a hot-fix", showImages, []string{"set by kubectl-set", "something has drifted", "No drift", "images: valkey/valkey:8.1 nginx:1.29."}},
		{"Set up a team", "pulumi preview --expect-no-changes; cat Pulumi.yaml", []string{"path: .tenon-launcher"}},
		{"Set up CI", "", []string{"No drift"}},
		{"Go back", "cmp Pulumi.yaml " + rig.Path("examples/chart-and-app-yaml/Pulumi.yaml") + "; test ! -e .tenon-launcher; test ! -e .tenon", nil},
		{"Clean up", "", []string{"The sandbox is down."}},
	}

	page, err := os.ReadFile(rig.Path("docs/getting-started.md"))
	Must(t, err)
	written := strings.Split(string(page), "\n## ")[1:]
	Equal(t, "the number of sections", len(written), len(sections))
	const endOfSection = "-- end of section --"
	var script strings.Builder
	for i, section := range sections {
		heading, text, _ := strings.Cut(written[i], "\n")
		Equal(t, "the heading", heading, section.heading)
		for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
			script.WriteString(block[1])
		}
		fmt.Fprintf(&script, "%s\necho %s\n", section.check, endOfSection)
	}
	outputs := strings.Split(p.run("sh", "-e", "-c", script.String()), endOfSection)
	for i, section := range sections {
		t.Log(section.heading, outputs[i])
		Mentions(t, outputs[i], section.phrases...)
	}
}
