package manifest

import (
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

func TestAKustomizationIsFoundAtTheAddressThatABrowserShows(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_SYSTEM", os.DevNull)
	root := t.TempDir()
	repository := filepath.Join(root, "org", "repo.git")
	git := func(args ...string) string {
		out, err := rig.Output(exec.Command("git", append([]string{"-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...))
		Must(t, err)
		return strings.TrimSpace(out)
	}
	commitAs := func(version string) string {
		for _, folder := range []string{".", "deploy/prod", "tree/leaf"} {
			Space{T: t}.Write(filepath.Join(repository, folder), Files{
				"kustomization.yaml": "configMapGenerator: [{name: c, literals: [from=" + folder + "@" + version + "]}]",
			})
		}
		git("init", "--initial-branch=main")
		git("add", ".")
		git("commit", "--message", version)
		return git("rev-parse", "HEAD")
	}
	oldest := commitAs("1")
	git("tag", "--annotate", "--message=first", "release")
	commitAs("2")
	git("branch", "release/2+&x")
	commitAs("3")
	Must(t, os.MkdirAll(filepath.Join(root, "org", "team"), 0o755))
	Must(t, os.Symlink(repository, filepath.Join(root, "org", "team", "nested.git")))

	program, err := exec.LookPath("git")
	Must(t, err)
	server := httptest.NewServer(&cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"}})
	defer server.Close()

	for path, want := range map[string]string{
		"/org/repo/tree/main":                       ".@3",
		"/org/repo.git/tree/release/deploy/prod/":   "deploy/prod@1",
		"/org/repo/tree/release/2%2B&x/deploy/prod": "deploy/prod@2",
		"/org/repo/tree/" + oldest + "/deploy/prod": "deploy/prod@1",
		"/org/team/nested/-/tree/main/deploy/prod":  "deploy/prod@3",
		"/org/repo/tree/leaf":                       "tree/leaf@3",
		"/org/repo/tree/leaf?ref=release":           "tree/leaf@1",
		"/org/repo/tree/release/tree/leaf":          "tree/leaf@1",
	} {
		objects, err := objectsOf(Kustomization{Target: server.URL + path}.Build())
		Must(t, err)
		Equal(t, path, doc.String(objects[0], "data", "from"), want)
	}
	for path, want := range map[string]string{
		"/org/repo/tree/mian/deploy/prod": "no branch or tag",
		"/org/none/tree/main":             "cannot list the branches",
		"/org/none//deploy?ref=main":      "git fetch",
	} {
		_, err := Kustomization{Target: strings.Replace(server.URL, "//", "//user:hunter2@", 1) + path}.Build()
		Mentions(t, err, want)
		Omits(t, err, "hunter2")
	}
}
