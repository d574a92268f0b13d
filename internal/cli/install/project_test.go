package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/version"
)

func projectWith(t *testing.T, text string) string {
	file := filepath.Join(t.TempDir(), "Pulumi.yaml")
	Must(t, os.WriteFile(file, []byte(text), 0o644))
	return file
}

func TestSwitchingBetweenInstallsKeepsTheProjectsOwnLines(t *testing.T) {
	for _, original := range []string{
		"name: p # mine\nruntime: yaml\n",
		"name: p\r\nruntime: yaml\r\n",
		"name: p\nruntime: yaml",
		"name: p\nplugins: # é\n  providers: # local\n  - name: a\n    path: b\nmain: x",
	} {
		step := func(text string, providers Providers, change edit) string {
			edited, err := providers.editText([]byte(text), change)
			Must(t, err)
			return string(edited)
		}
		plain := step(step(original, Providers{"aws-native"}, pointAt(pluginPath)), All, pointAt(pluginPath))
		f, err := parseProject([]byte(plain))
		Must(t, err)
		Equal(t, "the hint's place", f.indexOf(hint), 0)

		pinned := step(plain, All, pointAt(LauncherFolder))
		Equal(t, "pinned after a plain install", pinned, step(original, All, pointAt(LauncherFolder)))
		Equal(t, "plain again", step(pinned, All, pointAt(pluginPath)), plain)
		mixed := step(plain, Providers{"kubernetes"}, pointAt(LauncherFolder))
		Mentions(t, mixed, hint)
		for _, installed := range []string{plain, pinned, mixed} {
			Equal(t, "uninstalled", step(installed, All, removeProvider), original)
		}
	}
}

func TestAnEntryInAnotherStyleIsEditedInPlace(t *testing.T) {
	for _, text := range []string{
		`{"name": "é", "plugins": {"providers": [{"name": "kubernetes", "path": "DIR"}, {"name": "aws-native", "path": "DIR"}]}}`,
		"name: p\nplugins:\n  providers:\n    # ours\n    - name: kubernetes\n      path: 'DIR' # why\n    - {path: DIR, name: aws-native}\n",
	} {
		plain := []byte(strings.ReplaceAll(text, "DIR", pluginPath))
		edited, err := All.editText(plain, pointAt(pluginPath))
		Must(t, err)
		Equal(t, "after a teammate's install", string(edited), string(plain))
		edited, err = All.editText(plain, pointAt(LauncherFolder))
		Must(t, err)
		Equal(t, "pinned", string(edited), strings.ReplaceAll(text, "DIR", LauncherFolder))
	}
}

func TestUninstallRemovesTheLauncherWithItsLastProvider(t *testing.T) {
	file := projectWith(t, "name: p\n")
	Must(t, All.Pin(file, Release{Version: "1.0.0", From: "https://example.com"}))
	for _, c := range []struct {
		provider string
		left     bool
	}{{"aws-native", true}, {"kubernetes", false}} {
		removed, err := Providers{c.provider}.RemoveFromProject(file)
		Must(t, err)
		Equal(t, "removed", removed, true)
		Equal(t, "kubernetes has a launcher", isLauncher(filepath.Join(filepath.Dir(file), LauncherFolder), "kubernetes"), c.left)
		Equal(t, "the folder is there", exists(filepath.Join(filepath.Dir(file), LauncherFolder)), c.left)
	}
}

func TestAProjectThatNamesAnotherProviderFailsTheCheck(t *testing.T) {
	for text, want := range map[string]string{
		"plugins: {providers: [{name: kubernetes, path: official}]}":                  "under plugins.providers",
		"plugins: {providers: [{name: kubernetes, path: official, version: 4.25.0}]}": "under plugins.providers",
		"plugins: {providers: [{name: aws-native, path: ./.tenon/bin}]}":              "run `tenon install`",
		"packages: {kubernetes: ./official}":                                          "under packages",
		"packages: {kubernetes: {source: github.com/pulumi/pulumi-kubernetes}}":       "under packages",
		"packages: {mine: ./component}":                                               "PulumiPlugin.yaml has an entry for kubernetes",
		"packages: {kubernetes: kubernetes@4.25.0, gw: {source: kubernetes}}":         "",
		"plugins: {providers: [{name: random, path: elsewhere}]}":                     "",
	} {
		file := projectWith(t, "name: p\n"+text)
		component := "runtime: nodejs\npackages: {self: ./, kubernetes: ../official}"
		Must(t, WriteFile(filepath.Join(filepath.Dir(file), "component", "PulumiPlugin.yaml"), []byte(component), 0o644))
		if _, err := All.CheckProject(file); want == "" {
			Must(t, err)
		} else {
			Mentions(t, err, want)
		}
	}
}

func TestTheCheckNotesAPinToAnotherVersion(t *testing.T) {
	file := projectWith(t, "name: p\n")
	for pinned, want := range map[string][]string{
		version.Tenon: nil,
		"0.0.1":       {file + " pins Tenon 0.0.1, but this command runs under " + version.Tenon + "."},
	} {
		Must(t, All.Pin(file, Release{Version: pinned, From: "https://example.com"}))
		notes, err := All.CheckProject(file)
		Must(t, err)
		Equal(t, "notes", notes, want)
	}
}
