package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/dev/released"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// releasedChart has a hook for each event, and generates a password, a checksum and a certificate.
// The fixtures hold its digests, so an edit here means recording them again.
func releasedChart() Files {
	files := Files{
		"Chart.yaml":         "{apiVersion: v2, name: app, version: 1.0.0}",
		"values.yaml":        "greeting: hello",
		"templates/map.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {greeting: "{{ .Values.greeting }}"}}`,
		"templates/login.yaml": `
			{{- $password := randAlphaNum 20 }}
			{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: {{ quote $password }} }}
			---
			{apiVersion: v1, kind: ConfigMap, metadata: {name: user, annotations: {checksum: {{ sha256sum $password | quote }} }}}`,
		"templates/tls.yaml": `
			{{- $ca := genCA "ca" 36500 }}
			{apiVersion: v1, kind: Secret, metadata: {name: tls}, data: {cert: {{ b64enc $ca.Cert }} }}`,
	}
	for _, event := range hookEvents {
		files["templates/"+event+".yaml"] = fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, data: {upgrade: "{{ .Release.IsUpgrade }}"},`+
			` metadata: {name: "%s-{{ randAlpha 8 | lower }}", annotations: {helm.sh/hook: %[1]s}}}`, event)
	}
	return files
}

// A releasedStack is a project with that chart, whose state a release wrote.
type releasedStack struct {
	*hooked
	fixture struct {
		// Resources is the list in `pulumi stack export --show-secrets`.
		Resources []any        `json:"resources"`
		Objects   []doc.Object `json:"objects"`
	}
}

// openReleased returns the project with an empty stack and an empty namespace. Config is the entries of a YAML map.
func openReleased(t *testing.T, name, config string) *releasedStack {
	p := &project{Space: UseNamed(t, "released-"+name), dir: t.TempDir()}
	p.write("Pulumi.yaml", "name: $NS\nruntime: yaml\nconfig: {"+config+"}\n"+plugins)
	p.Write(filepath.Join(p.dir, "chart"), releasedChart())
	s := &releasedStack{hooked: &hooked{project: p.linkProviders().start(), folder: "./chart", seen: map[string]bool{}}}
	t.Cleanup(func() { // another subtest has a stack of the same name
		cmd := exec.Command("pulumi", "stack", "rm", "--yes", "--force")
		cmd.Dir = p.dir
		Must(t, cmd.Run())
	})
	s.program(s.chart("app", "", ""))
	for _, obj := range s.objects() {
		s.Handle(obj).Delete()
	}
	return s
}

func (s *releasedStack) objects() []doc.Object {
	return slices.DeleteFunc(slices.Concat(s.List("v1", "ConfigMap"), s.List("v1", "Secret")), func(obj doc.Object) bool {
		return doc.String(obj, "metadata", "name") == "kube-root-ca.crt"
	})
}

// record installs the chart with the release's provider, and saves the fixture.
func (s *releasedStack) record(from released.Release, name string) {
	link := filepath.Join(s.dir, ".tenon", "bin", "pulumi-resource-kubernetes")
	Must(s.T, os.Remove(link))
	Must(s.T, os.Symlink(from.Binary("kubernetes"), link))
	s.pulumi("up")
	var export doc.Object
	Must(s.T, json.Unmarshal([]byte(s.pulumi("stack", "export", "--show-secrets")), &export))
	s.fixture.Resources, s.fixture.Objects = doc.List(export, "deployment", "resources"), s.objects()
	for _, r := range s.fixture.Resources { // these name files of the machine that records
		delete(doc.Map(r), "sourcePosition")
		delete(doc.Map(r), "stackTrace")
	}
	from.Save(s.T, name, s.fixture, released.ClusterPlaceholders(s.Space))
}

// restore puts the fixture's objects on the cluster, and its resources in the state.
func (s *releasedStack) restore(from released.Release, name string) {
	from.Load(s.T, name, &s.fixture, released.ClusterPlaceholders(s.Space))
	for _, saved := range s.fixture.Objects {
		s.Restore(saved)
		released.Renumber(s.fixture.Resources, saved, s.Handle(saved).Get())
		s.seen[s.Handle(saved).UID()] = true
	}
	s.editState(func(export doc.Object) { doc.Set(export, s.fixture.Resources, "deployment", "resources") })
}

// generated returns all that the chart has made at random.
func (s *releasedStack) generated() []any {
	return []any{
		s.Object("v1", "Secret", "login").At("data"), s.Object("v1", "Secret", "tls").At("data"),
		s.Object("v1", "ConfigMap", "user").At("metadata annotations checksum"),
	}
}

func (s *releasedStack) writes() int {
	return len(slices.DeleteFunc(s.Requests(), func(verb string) bool {
		return slices.Contains([]string{"get", "list", "watch"}, verb) || strings.HasPrefix(verb, "dry-run")
	}))
}

func TestAReleasedChartWithHooksAndKeptValuesOpensWithNoChange(t *testing.T) {
	t.Parallel()
	const from, name, config = released.Second, "chart-with-hooks", `kubernetes:helmHooks: "true", kubernetes:helmKeepGenerated: "true"`
	if from.Recording() {
		t.Run("record", func(t *testing.T) { openReleased(t, name, config).record(from, name) })
	}
	t.Run("destroy", func(t *testing.T) {
		s := openReleased(t, name, config)
		s.restore(from, name)
		s.pulumi("destroy")
		s.ran("pre-delete", "post-delete")
		Equal(t, "the Secrets left", len(s.List("v1", "Secret")), 0)
	})
	t.Run("refresh and edit", func(t *testing.T) {
		s := openReleased(t, name, config)
		s.restore(from, name)
		generated, writes := s.generated(), s.writes()
		s.unchanged("up")
		s.unchanged("up", "--refresh")
		Equal(t, "writes", s.writes(), writes)

		s.program(s.chart("app", "greeting: hi", ""))
		s.pulumi("up")
		s.ran("pre-upgrade", "post-upgrade")
		Equal(t, "greeting", s.Object("v1", "ConfigMap", "app").At("data greeting"), any("hi"))
		Equal(t, "generated values", s.generated(), generated)
		s.pulumi("destroy")
		s.ran("pre-delete", "post-delete")
		Equal(t, "the Secrets left", len(s.List("v1", "Secret")), 0)
	})
}

// That release ran no hooks and kept no values unless it was asked to.
func TestAReleasedChartWithNoSettingsKeepsItsObjectsAndRunsNoHook(t *testing.T) {
	t.Parallel()
	const from, name = released.Second, "chart-without-settings"
	if from.Recording() {
		t.Run("record", func(t *testing.T) { openReleased(t, name, "").record(from, name) })
	}
	s := openReleased(t, name, "")
	s.restore(from, name)
	generated, writes := s.generated(), s.writes()
	s.pulumi("up")
	s.unchanged("up", "--refresh")
	Equal(t, "generated values", s.generated(), generated)
	Equal(t, "writes", s.writes(), writes)
	s.pulumi("destroy")
	s.ran()
	Equal(t, "the objects left", len(s.objects()), 0)
}
