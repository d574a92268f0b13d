package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
)

var (
	shellBlock  = regexp.MustCompile("(?s)```sh\n(.*?)```")
	sampleBlock = regexp.MustCompile("(?s)```text\n(.*?)```")
	exitLine    = regexp.MustCompile(`(?m)^exited with (\d+)$`)
)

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
		// exits has the exit codes of the section's commands that do not exit with 0.
		exits []string
		// check runs after the section's commands, and the output of both must have the phrases.
		check   string
		phrases []string
	}{
		{
			heading: "Deploy a first stack",
			check:   showImages + "; password=" + readPassword + `; test -n "$password"`,
			phrases: []string{"using pulumi-resource-kubernetes from $PATH", "cache:generated/values", "images: valkey/valkey:8.0 nginx:1.29."},
		},
		{heading: "Switch a stack", check: "cat Pulumi.yaml", phrases: []string{"8 unchanged", "Findings: 0", "path: .tenon/bin"}},
		{
			heading: "Review a chart's upgrade",
			exits:   []string{"1", "3"},
			check:   showImages + `; test "$password" = "` + readPassword + `"`,
			phrases: []string{"images: valkey/valkey:8.1 nginx:1.29."},
		},
		{
			heading: "Undo a hot-fix",
			exits:   []string{"1"},
			check:   showImages + `; kubectl -n shop get deployment web -o jsonpath='variables: {..env[*].name}.'`,
			phrases: []string{"set by kubectl-set", "env[name=DEBUG]", "images: valkey/valkey:8.1 nginx:1.29.", "variables: CACHE_ADDRESS CACHE_PASSWORD."},
		},
		{heading: "Set up a team", check: "cat Pulumi.yaml", phrases: []string{"10 unchanged", "path: .tenon-launcher"}},
		{heading: "Set up CI", phrases: []string{"No drift"}},
		{
			heading: "Go back",
			check: "cmp Pulumi.yaml " + shellquote.Join(rig.Path("examples/chart-and-app-yaml/Pulumi.yaml")) +
				`; test ! -e .tenon-launcher; test ! -e .tenon; pulumi stack export | grep -o -m1 '"managedFields"'`,
			phrases: []string{`"managedFields"`},
		},
		{heading: "Clean up", phrases: []string{"The sandbox is down."}},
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
			for line := range strings.Lines(block[1]) {
				fmt.Fprintf(&script, "{ %s} || echo \"exited with $?\"\n", line)
			}
		}
		fmt.Fprintf(&script, "%s\necho %s\n", section.check, endOfSection)
	}
	shell := p.command("sh", "-e", "-c", script.String())
	shell.Stdin = strings.NewReader("y\n")
	output, err := rig.Output(shell)
	Must(t, err)
	outputs := strings.Split(output, endOfSection)
	for i, section := range sections {
		t.Log(section.heading, outputs[i])
		var exits []string
		for _, match := range exitLine.FindAllStringSubmatch(outputs[i], -1) {
			exits = append(exits, match[1])
		}
		Equal(t, "exit codes", exits, section.exits)
		Mentions(t, outputs[i], section.phrases...)
		for _, sample := range sampleBlock.FindAllStringSubmatch(written[i], -1) {
			Mentions(t, outputs[i], strings.Split(sample[1], "\n")...)
		}
	}
}
