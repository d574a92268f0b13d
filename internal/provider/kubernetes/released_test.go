package kubernetes_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tenon/internal/dev/released"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// An upgrade is the story of one resource that a release made and today's provider takes over.
type upgrade struct {
	// name names the fixture and the namespace.
	name string
	// since is the first release that has the story, if that is not the first of all.
	since released.Release
	// settings is a YAML map's entries, in which $DIR is a folder of the test's.
	settings string
	// The resource's type, and its object's name. An apiVersion of "" makes kind the token of a component.
	apiVersion, kind, object string
	// before makes what other managers had on the cluster before the resource.
	before func(s Space)
	// history holds the programs that the release applied, in order.
	history []string
	// meanwhile is what other managers did after that.
	meanwhile func(s Space)

	// edit is a program that today's provider applies, and edited checks the result.
	edit   string
	edited func(u *upgraded)
	// destroyed checks the cluster after a destroy. If it is nil, nothing may be left.
	destroyed func(u *upgraded)
}

const releasedChart = "chart: testdata/released/chart\n"

var upgrades = []upgrade{
	{
		name: "fixed-name", apiVersion: "apps/v1", kind: "Deployment", object: "web",
		history: []string{
			deployment("replicas: 1", "", "env: [{name: A, value: a}]"),
			deployment("replicas: 1", "", "env: [{name: A, value: a}, {name: B, value: b}], resources: {limits: {cpu: 1000m, memory: 2048Mi}}"),
		},
		meanwhile: func(s Space) {
			s.Object("apps/v1", "Deployment", "web").Edit("labeller", "metadata: {labels: {team: a}}")
		},
		edit: deployment("replicas: 1", "", "env: [{name: B, value: c}]"),
		edited: func(u *upgraded) {
			web := u.kept("apps/v1", "Deployment", "web")
			u.holds(web, container+"env", "[{name: B, value: c}]", u.storedManager())
			u.holds(web, container+"resources limits", "null")
			u.holds(web, "metadata labels team", "a", "labeller")
		},
	},
	{
		name: "yielded", apiVersion: "apps/v1", kind: "Deployment", object: "web",
		history: []string{deployment("replicas: 1", "", "")},
		meanwhile: func(s Space) {
			s.Object("apps/v1", "Deployment", "web").Edit("kube-controller-manager", "spec: {replicas: 2}", "scale")
		},
		edit: deployment("replicas: 1", "", "image: 'web:2'"),
		edited: func(u *upgraded) {
			web := u.kept("apps/v1", "Deployment", "web")
			u.holds(web, container+"image", "'web:2'", u.storedManager())
			u.holds(web, "spec replicas", "2", "kube-controller-manager")
		},
	},
	{
		name: "auto-named", apiVersion: "v1", kind: "ConfigMap",
		history: []string{"data: {key: one}"},
		edit:    "data: {key: two}",
		edited: func(u *upgraded) {
			maps := u.objects()
			Equal(u.T, "ConfigMaps", len(maps), 1)
			Equal(u.T, "data", maps[0]["data"], any(doc.Object{"key": "two"}))
			name := doc.String(maps[0], "metadata", "name")
			Mentions(u.T, name, "subject-")
			Omits(u.T, u.fixture.Resources[0].ID, name)
		},
	},
	{
		name: "auto-named-deployment", since: released.Second, apiVersion: "apps/v1", kind: "Deployment",
		history: []string{deployment("replicas: 1", "", "")},
		edit:    deployment("replicas: 1", "", "image: 'web:2'"),
		edited: func(u *upgraded) {
			web := u.kept("apps/v1", "Deployment", doc.String(u.fixture.Objects[0], "metadata", "name"))
			u.holds(web, container+"image", "'web:2'", u.storedManager())
		},
	},
	{
		name: "lean", since: released.Second, settings: "leanState: true", apiVersion: "apps/v1", kind: "Deployment", object: "web",
		history: []string{deployment("replicas: 1", "", "env: [{name: A, value: a}, {name: B, value: b}]")},
		edit:    deployment("replicas: 1", "", "env: [{name: B, value: c}]"),
		edited: func(u *upgraded) {
			Equal(u.T, "the recorded state is lean", doc.At(u.fixture.Resources[0].Outputs, "__tenon", "lean"), true)
			u.holds(u.kept("apps/v1", "Deployment", "web"), container+"env", "[{name: B, value: c}]", u.storedManager())
		},
	},
	{
		name: "secret", apiVersion: "v1", kind: "Secret", object: "login",
		history: []string{"{stringData: {user: admin, password: {SECRET: first-password}}, data: {token: dG9rZW4=}}"},
		edit:    "{stringData: {password: {SECRET: second-password}}, data: {token: dG9rZW4=}}",
		edited: func(u *upgraded) {
			login := u.kept("v1", "Secret", "login")
			u.holds(login, "data", "{password: "+base64.StdEncoding.EncodeToString([]byte("second-password"))+", token: dG9rZW4=}", u.storedManager())
			Equal(u.T, "the data is secret", u.resources[0].state().HasSecret(doc.Keys("data", "token")), true)
		},
	},
	{
		name: "custom", apiVersion: "$NS.example.com/v1", kind: "Widget", object: "widget",
		history: []string{`spec: {size: "!!int 9007199254740993", parts: [{name: a, count: 1}, {name: b}]}`},
		meanwhile: func(s Space) {
			s.Object("$NS.example.com/v1", "Widget", "widget").Apply("operator", "spec: {parts: [{name: theirs}]}")
		},
		edit: `spec: {size: "!!int 9007199254740993", parts: [{name: a, count: 2}]}`,
		edited: func(u *upgraded) {
			widget := u.kept("$NS.example.com/v1", "Widget", "widget")
			u.holds(widget, "spec size", "9007199254740993", u.storedManager())
			u.holds(widget, "spec parts a count", "2", u.storedManager())
			u.holds(widget, "spec parts b", "null")
			u.holds(widget, "spec parts theirs", "{name: theirs}", "operator")
		},
	},
	{
		name: "client-side", settings: clientSide, apiVersion: "v1", kind: "ConfigMap", object: "settings",
		history:   []string{"data: {a: one, b: one}"},
		meanwhile: func(s Space) { s.Object("v1", "ConfigMap", "settings").Edit("other", "data: {theirs: x}") },
		edit:      "data: {a: two}",
		edited: func(u *upgraded) {
			settings := u.kept("v1", "ConfigMap", "settings")
			u.holds(settings, "data a", "two", u.storedManager())
			u.holds(settings, "data b", "null")
			u.holds(settings, "data theirs", "x", "other")
		},
	},
	{
		name: "forced-patch", apiVersion: "apps/v1", kind: "DeploymentPatch", object: "web", before: vendorsDeployment,
		history: []string{
			forcedContainer("image: 'ours:1'"),
			forcedContainer("image: 'ours:2', args: [--ours], env: [{name: B, value: ours}, {name: C, value: ours}]"),
		},
		edit: forcedContainer("image: 'ours:3'"),
		edited: func(u *upgraded) {
			web := u.kept("apps/v1", "Deployment", "web")
			u.holds(web, container+"image", "'ours:3'", u.storedManager())
			u.holds(web, container+"args", "[--a, --b]", "vendor")
			u.holds(web, container+"env B value", "b", "kubectl-edit")
			u.holds(web, container+"env C", "null")
		},
		destroyed: isVendorsAgain,
	},
	{
		name: "removing-patch", apiVersion: "apps/v1", kind: "DeploymentPatch", object: "web", before: vendorsDeployment,
		history: []string{`metadata: {annotations: {tenon/remove: '["metadata.labels.tier", "spec.template.spec.containers[name=web].env[name=A]"]'}}`},
		edit:    `metadata: {annotations: {tenon/remove: '["metadata.labels.tier"]'}}`,
		edited: func(u *upgraded) {
			web := u.kept("apps/v1", "Deployment", "web")
			u.holds(web, "metadata labels tier", "null")
			u.holds(web, container+"env A", "{name: A, value: a}", "vendor")
		},
		destroyed: isVendorsAgain,
	},
	{
		name: "secret-patch", apiVersion: "v1", kind: "SecretPatch", object: "login",
		before: func(s Space) {
			s.Object("v1", "Secret", "login").Apply("vendor", "data: {user: dmVuZG9y, password: dmVuZG9y}")
		},
		history: []string{"metadata: {annotations: {pulumi.com/patchForce: 'true'}}\nstringData: {user: ours, password: ours}"},
		edit:    "metadata: {annotations: {pulumi.com/patchForce: 'true'}}\nstringData: {password: next}",
		edited: func(u *upgraded) {
			login := u.kept("v1", "Secret", "login")
			u.holds(login, "data user", "dmVuZG9y", "vendor")
			u.holds(login, "data password", "bmV4dA==", u.storedManager())
		},
		destroyed: func(u *upgraded) {
			u.holds(u.kept("v1", "Secret", "login"), "data", "{user: dmVuZG9y, password: dmVuZG9y}", "vendor")
		},
	},
	{
		name: "list", apiVersion: "v1", kind: "ConfigMapList",
		history: []string{"items: [{metadata: {name: a}, data: {key: one}}, {metadata: {name: b}, data: {key: one, dropped: one}}]"},
		edit:    "items: [{metadata: {name: b}, data: {key: two}}, {metadata: {name: c}}]",
		edited: func(u *upgraded) {
			Equal(u.T, "objects", u.names(), []string{"ConfigMap b", "ConfigMap c"})
			Equal(u.T, "data", u.kept("v1", "ConfigMap", "b").At("data"), any(doc.Object{"key": "two"}))
		},
	},
	{
		name: "release", apiVersion: "helm.sh/v3", kind: "Release",
		history: []string{
			releasedChart + "name: app\nvalues: {password: {SECRET: first-password}}",
			releasedChart + "name: app\nvalues: {password: {SECRET: first-password}, greeting: hi}",
		},
		edit: releasedChart + "name: app\nvalues: {password: {SECRET: first-password}, greeting: bye, extra: false}",
		edited: func(u *upgraded) {
			chartWasEdited(u)
			Equal(u.T, "revision", u.resources[0].revision(), int64(3))
		},
	},
	{
		name: "auto-named-release", since: released.Second, apiVersion: "helm.sh/v3", kind: "Release",
		history: []string{releasedChart + "values: {password: {SECRET: first-password}}"},
		edit:    releasedChart + "values: {password: {SECRET: first-password}, greeting: bye, extra: false}",
		edited:  chartWasEdited,
	},
	{
		name: "chart", kind: "kubernetes:helm.sh/v4:Chart",
		history: []string{releasedChart + "values: {password: {SECRET: first-password}}"},
		edit:    releasedChart + "values: {password: {SECRET: first-password}, greeting: bye, extra: false}",
		edited:  chartWasEdited,
	},
	{
		name: "config-group", kind: "kubernetes:yaml/v2:ConfigGroup",
		history: []string{`{yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: text}, data: {key: one}}",
			objs: [{apiVersion: v1, kind: Secret, metadata: {name: object}, stringData: {key: one}}]}`},
		edit: `yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: text}, data: {other: two}}"`,
		edited: func(u *upgraded) {
			Equal(u.T, "objects", u.names(), []string{"ConfigMap text"})
			Equal(u.T, "data", u.kept("v1", "ConfigMap", "text").At("data"), any(doc.Object{"other": "two"}))
		},
	},
	{
		name: "rendered", settings: "renderYamlToDirectory: $DIR", apiVersion: "v1", kind: "ConfigMap", object: "settings",
		history: []string{"data: {key: one}"},
		edit:    "data: {key: two}",
		edited: func(u *upgraded) {
			Equal(u.T, "files", len(u.files()), 1)
			for name := range u.fixture.Files {
				text, err := os.ReadFile(filepath.Join(u.dir, name))
				Must(u.T, err)
				Equal(u.T, name, string(text), strings.Replace(u.fixture.Files[name], "key: one", "key: two", 1))
			}
		},
	},
}

// vendorsDeployment has one variable that a person has added since the vendor applied it.
func vendorsDeployment(s Space) {
	web := s.Object("apps/v1", "Deployment", "web")
	web.Apply("vendor", "metadata: {labels: {tier: front}}\n"+deployment("", "", "image: 'vendor:1', args: [--a, --b], env: [{name: A, value: a}]"))
	web.Edit("kubectl-edit", "spec: {template: {spec: {containers: [{name: web, env: [{name: B, value: b}]}]}}}")
}

func forcedContainer(entries string) string {
	return "metadata: {annotations: {pulumi.com/patchForce: 'true'}}\nspec: {template: {spec: {containers: [{name: web, " + entries + "}]}}}"
}

func isVendorsAgain(u *upgraded) {
	web := u.kept("apps/v1", "Deployment", "web")
	u.holds(web, "metadata labels", "{tier: front}", "vendor")
	u.holds(web, container+"image", "'vendor:1'", "vendor")
	u.holds(web, container+"args", "[--a, --b]", "vendor")
	u.holds(web, container+"env A", "{name: A, value: a}", "vendor")
	u.holds(web, container+"env B value", "b", "kubectl-edit")
	u.holds(web, container+"env C", "null")
	Equal(u.T, "owners of the spec", web.Owners("spec"), []string{"kubectl-edit", "vendor"})
}

func chartWasEdited(u *upgraded) {
	Equal(u.T, "data", u.kept("v1", "ConfigMap", "app").At("data"), any(doc.Object{"greeting": "bye"}))
	Equal(u.T, "password", u.kept("v1", "Secret", "app").At("data password"), base64.StdEncoding.EncodeToString([]byte("first-password")))
	Equal(u.T, "the dropped object exists", u.Object("v1", "ConfigMap", "extra").Exists(), false)
}

// The fixtures are what a release's binary returned, and what its cluster held. Each ending starts from
// them afresh, because an update or a refresh would turn the state into today's.
func TestStateOfEachReleaseOpensWithNoChange(t *testing.T) {
	t.Parallel()
	for i, from := range released.All {
		for _, story := range upgrades {
			if slices.Index(released.All, story.since) > i {
				continue
			}
			t.Run(string(from)+"/"+story.name, func(t *testing.T) {
				t.Parallel()
				if from.Recording() {
					t.Run("record", func(t *testing.T) { story.record(t, from) })
				}
				for _, ending := range story.endings() {
					t.Run(ending, func(t *testing.T) { story.restore(t, from).end(ending) })
				}
			})
		}
	}
}

func (story upgrade) endings() []string {
	endings := []string{"destroy", "refresh and destroy", "edit"}
	if strings.HasPrefix(story.name, "auto-named") && story.kind != "Release" { // a second release of the chart would clash
		return append(endings, "replace")
	}
	return endings
}

func (u *upgraded) end(ending string) {
	switch ending {
	case "refresh and destroy":
		u.isUnchanged(true)
	case "edit":
		u.isUnchanged(false)
		u.up(u.story.edit)
		u.story.edited(u)
		u.nextRun()
		u.showsNoDiff(u.story.edit)
	case "replace":
		u.isReplaced()
	}
	u.nextRun()
	u.destroy()
	if u.story.destroyed != nil {
		u.story.destroyed(u)
		return
	}
	Equal(u.T, "objects left", u.names(), []string(nil))
	Equal(u.T, "files left", u.files(), Files{})
}
