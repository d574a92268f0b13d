package install

import (
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestAProjectFileIsEditedAndRestoredToTheByte(t *testing.T) {
	const head = "# mine\nname: p   # spaced\nruntime: yaml\n"
	entry := entryLine("kubernetes", pluginPath) + "\n"
	for name, c := range map[string]struct{ before, after string }{
		"no plugins":     {head, head + "plugins:\n  providers:\n    " + entry},
		"a byte mark":    {"\uFEFF" + head, "\uFEFF" + head + "plugins:\n  providers:\n    " + entry},
		"a block scalar": {head + "description: |\n  text\n", head + "description: |\n  text\nplugins:\n  providers:\n    " + entry},
		"other plugins": {
			head + "plugins:\n    analyzers:\n    - {name: a, path: b}\nmain: x\n",
			head + "plugins:\n    providers:\n      " + entry + "    analyzers:\n    - {name: a, path: b}\nmain: x\n",
		},
		"other providers": {
			head + "plugins:\n  providers: # local\n  - name: a\n    path: b\n",
			head + "plugins:\n  providers: # local\n  " + entry + "  - name: a\n    path: b\n",
		},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			before, after := strings.ReplaceAll(c.before, "\n", newline), strings.ReplaceAll(c.after, "\n", newline)
			for _, step := range []struct {
				edit     func([]byte, string) ([]byte, error)
				from, to string
			}{{pointAt(pluginPath), before, after}, {pointAt(pluginPath), after, after}, {removeProvider, after, before}, {removeProvider, before, before}} {
				edited, err := step.edit([]byte(step.from), "kubernetes")
				Must(t, err)
				Equal(t, name, string(edited), step.to)
			}
		}
	}
}

func TestAnEntryThatPulumiHasRewrittenIsRemoved(t *testing.T) {
	edited, err := removeProvider([]byte("name: p\nplugins:\n  providers:\n    - name: kubernetes\n      path: ./.tenon/bin\nmain: x\n"), "kubernetes")
	Must(t, err)
	Equal(t, "file", string(edited), "name: p\nmain: x\n")
}

func TestWhatCannotBeEditedSafelyIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"name": "p", "runtime": "go"}`: "Add this to plugins.providers",
		"name: p\nplugins: {}\n":         "Add this to plugins.providers",
		"name: p\nplugins:\n  providers:\n    - {name: kubernetes, path: mine}\n": "already has an entry",
		"":          "not a Pulumi project",
		"- a\n":     "not a Pulumi project",
		"name: [\n": "line",
	} {
		_, err := addProvider([]byte(text), "kubernetes", pluginPath)
		Mentions(t, err, want)
	}
}

func FuzzProjectFile(f *testing.F) {
	f.Add("name: p\nruntime: yaml\n")
	f.Add("name: p\r\nplugins:\r\n  providers: # local\r\n  - name: a\r\n    path: b\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		added, err := addProvider([]byte(text), "kubernetes", pluginPath)
		if err != nil {
			return
		}
		again, err := addProvider(added, "kubernetes", pluginPath)
		Must(t, err)
		Equal(t, "the file, added to twice", string(again), string(added))
		_, _ = addProvider(added, "kubernetes", LauncherFolder)
		_, _ = removeProvider(added, "kubernetes")
	})
}
