//go:build peer

package e2e

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tenon/internal/dev/rig"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// The differential suite runs one program under the official provider and under Tenon, in turn:
//
//	go test -count=1 -timeout 60m -tags peer -run Differential ./e2e

var peer string

func init() {
	preparations = append(preparations, func(ctx context.Context) (err error) {
		peer, err = rig.Peer(ctx)
		return err
	})
}

// broadProject has the official provider on PATH, so that tenon install and uninstall switch between the two.
func broadProject(t *testing.T) *project {
	p, official := newTypeScript(t), t.TempDir()
	Must(t, os.CopyFS(p.dir, os.DirFS("testdata/broad")))
	Must(t, os.RemoveAll(filepath.Join(p.dir, ".tenon"))) // tenon install would refuse to overwrite the tests' own scripts
	p.tenon("install")
	Must(t, os.Symlink(peer, filepath.Join(official, "pulumi-resource-kubernetes")))
	p.env = append(p.env, "PATH="+official+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return p
}

// pending returns the changes that a preview shows, each as its operation, type and name.
func (p *project) pending() []string {
	var steps []string
	cmd := node.Pulumi(Step(p.T), "preview", "--json")
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), p.env...)
	var preview doc.Object
	out, err := cmd.Output()
	if err != nil || json.Unmarshal(out, &preview) != nil {
		p.T.Fatalf("pulumi preview: %v\n%s", err, out)
	}
	for _, step := range doc.List(preview, "steps") {
		if op := doc.String(step, "op"); op != "same" && op != "read" {
			steps = append(steps, op+" "+strings.ReplaceAll(strings.SplitN(doc.String(step, "urn"), "::", 3)[2], p.Name, "$NS"))
			p.T.Log(steps[len(steps)-1], slices.Sorted(maps.Keys(doc.Map(step, "detailedDiff"))))
		}
	}
	slices.Sort(steps)
	return steps
}

// identities returns the UID of each resource's live object, and the kinds among them.
func (p *project) identities() (uids map[string]string, kinds map[string]bool) {
	uids, kinds = map[string]string{}, map[string]bool{}
	for _, r := range doc.List(p.export(), "deployment", "resources") {
		if uid := doc.String(r, "outputs", "metadata", "uid"); uid != "" {
			uids[doc.String(r, "urn")], kinds[doc.String(r, "outputs", "kind")] = uid, true
		}
	}
	return uids, kinds
}

func (p *project) renderedFiles() string {
	return strings.ReplaceAll(p.shell("tail -n +1 rendered/*/*"), p.Name, "$NS")
}

func (p *project) showsOnly(known []string) {
	p.T.Helper()
	Equal(p.T, "changes that the official provider did not show before",
		slices.DeleteFunc(append([]string{}, p.pending()...), func(step string) bool { return slices.Contains(known, step) }), []string{})
}

func TestDifferential(t *testing.T) { // the two stacks run in turn: there is one CoreDNS
	var known []string
	var rendered string
	t.Run("a stack of the official provider's", func(t *testing.T) {
		p := broadProject(t)
		p.tenon("uninstall")
		p.pulumi("up")
		known, rendered = p.pending(), p.renderedFiles()
		uids, kinds := p.identities()
		if len(kinds) < 25 {
			t.Fatalf("only %d kinds", len(kinds))
		}
		t.Logf("%d objects of %d kinds", len(uids), len(kinds))
		Equal(t, "Tenon's key in the official state", Find(p.stored("deployment"), "outputs __tenon"), nil)
		sameObjects := func() {
			t.Helper()
			p.pulumi("refresh")
			now, _ := p.identities()
			Equal(t, "UIDs", now, uids)
		}

		t.Log("Tenon shows no change, whether or not the official provider has refreshed")
		p.tenon("install")
		p.showsOnly(nil)
		p.tenon("uninstall")
		p.pulumi("refresh")
		known = append(known, p.pending()...)
		p.tenon("install")
		p.showsOnly(nil)
		p.unchanged("up")
		sameObjects()
		p.showsOnly(nil)

		t.Log("nor does the official provider show anything new after that")
		p.tenon("uninstall")
		p.showsOnly(known)

		t.Log("Tenon updates it")
		p.tenon("install")
		p.pulumi("config", "set", "step", "2")
		Omits(t, p.pulumi("up", "--diff")+p.pulumi("stack", "export"), "replaced", "hidden-password-2", "hidden-text") // the official provider left the first password in a Patch's outputs
		Equal(t, "the image", p.Object("apps/v1", "Deployment", "web").At(podSpec+"containers web image"), "web:2")
		Equal(t, "Tenon's key", Find(p.stored("deployment"), "outputs __tenon format"), int64(2))
		sameObjects()
		p.showsOnly(nil)

		t.Log("the official provider takes it back, and updates it")
		p.tenon("uninstall")
		p.showsOnly(known)
		p.pulumi("config", "set", "step", "3")
		p.pulumi("up")
		p.tenon("install")
		p.showsOnly(nil)
		sameObjects()
		p.pulumi("destroy")
		Equal(t, "CoreDNS's owners", p.Object("apps/v1", "Deployment", "coredns").In("kube-system").Owners("spec"), []string{"eks"})
	})

	t.Run("a stack of Tenon's", func(t *testing.T) {
		p := broadProject(t)
		p.pulumi("up")
		Equal(t, "rendered files", p.renderedFiles(), rendered)
		p.tenon("uninstall")
		p.showsOnly(known)
		p.pulumi("config", "set", "step", "2")
		p.pulumi("up")
		p.pulumi("destroy")
	})
}
