package kubernetes_test

import (
	"cmp"
	"net/http"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

const (
	colour    = "colour: {type: string}"
	smallSize = "size: {type: integer, maximum: 5}"
)

// someonesWidget makes a Widget as a person would, once the server has its kind.
func (r *run) someonesWidget(name, spec string) Object {
	widget := r.Object(v1, "Widget", name)
	Eventually(r.T, "the kind is served", func() bool { return widget.TryApply("kubectl", "spec: {"+spec+"}") == nil })
	return widget
}

// refuses checks that neither a preview nor an update goes through, and that both give the reasons.
func (r *resource) refuses(program string, reasons ...string) {
	r.T.Helper()
	before := r.crd().live.At("spec")
	for _, err := range []error{r.tryPreview(program), r.tryUp(program)} {
		Mentions(r.T, err, append(reasons, "TENON_ALLOW_CRD_CHANGES=widgets."+r.Name+".example.com")...)
		Omits(r.T, err, "hidden", "/fine")
	}
	Equal(r.T, "the CRD", r.crd().live.At("spec"), before)
}

func TestACRDThatDoesNotFitItsObjectsIsRefused(t *testing.T) {
	templated := func(r *run, fields string) string {
		return "chart: " + r.Chart("app", Files{"templates/crd.yaml": strings.ReplaceAll(widgets(fields), "}}", "} }")})
	}
	for name, c := range map[string]struct {
		resource func(*run) *resource
		program  func(r *run, fields string) string
		setting  string
	}{
		"a resource":           {(*run).crd, func(_ *run, fields string) string { return crd("v1: " + fields) }, "enableServerSideApply: true"},
		"client-side":          {(*run).crd, func(_ *run, fields string) string { return crd("v1: " + fields) }, "enableServerSideApply: false"},
		"a packed child":       {(*run).chartCRD, func(_ *run, fields string) string { return largeCRD(fields) }, "leanState: true"},
		"a Release's template": {(*run).release, templated, "leanState: true"},
		"a crds folder": {(*run).release, func(r *run, fields string) string {
			return "chart: " + r.Chart("app", Files{"crds/crd.yaml": widgets(fields)})
		}, "helmUpgradeCrds: true"},
	} {
		t.Run(name, func(t *testing.T) {
			run := start(t, c.setting)
			r := c.resource(run)
			r.up(c.program(run, size+", "+colour+", unused: {type: string}"))
			run.someonesWidget("fine", "size: 1")
			run.someonesWidget("large", "size: 9")
			coloured := run.someonesWidget("coloured", "colour: hidden")
			r.up(c.program(run, size+", "+colour))

			narrow := c.program(run, smallSize)
			r.refuses(narrow, "/coloured would lose spec.colour", "/large would become invalid: spec.size")
			r.anotherRun(c.setting, "allowCrdChanges: others.example.com").refuses(narrow)

			coloured.Delete()
			r = r.anotherRun(c.setting, "allowCrdChanges: widgets.$NS.example.com")
			r.up(narrow)
			Mentions(t, r.logged(), "/large would become invalid")
			Mentions(t, r.crd().live.At("spec"), "maximum")

			t.Log("an object that is invalid already holds nothing up")
			r.anotherRun(c.setting).up(c.program(run, "size: {type: integer, maximum: 4}"))
		})
	}
}

func TestACRDWhoseObjectsCannotBeReadMayNarrowButDropsNoField(t *testing.T) {
	run, proxy := behindProxy(t)
	r := run.crd()
	r.up(crd("v1: " + size + ", " + colour))
	proxy.Inject(onlyFor(func(req *http.Request) bool { return strings.HasSuffix(req.URL.Path, "/widgets") }, forbidden))
	r.up(crd("v1: " + size + ", " + colour + ", added: {type: string}"))
	Omits(t, r.logged(), "could not")
	r.up(crd("v1: " + smallSize + ", " + colour + ", added: {type: string}"))
	Mentions(t, r.logged(), "could not be checked")
	r.refuses(crd("v1: "+smallSize), "drops v1 spec.added, v1 spec.colour", "could not be read")
}

func TestDeletingAPatchTakesNoFieldFromObjects(t *testing.T) {
	run := start(t)
	definition := run.crd().live
	definition.Create("vendor", crd("v1: "+size))
	patch := run.patchOf("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.$NS.example.com", "wider")
	patch.up("{" + forced + crd("v1: "+size+", "+colour) + "}")
	run.someonesWidget("coloured", "colour: hidden")
	Mentions(t, patch.tryDestroy(), "/coloured would lose spec.colour", "TENON_ALLOW_CRD_CHANGES")
	patch.anotherRun("allowCrdChanges: widgets.$NS.example.com").destroy()
	Omits(t, definition.At("spec"), "colour")
}

var forbidden = answering(http.StatusForbidden, "application/json", `{"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "Forbidden", "code": 403,
	"message": "$NAME is forbidden: User \"ci\" cannot use resource \"$NAME\""}`)

func TestAReleasesOwnObjectsAreJudgedAsItLeavesThem(t *testing.T) {
	r := start(t, "helmUpgradeCrds: true").release()
	chart := func(fields, spec string) string {
		return "chart: " + r.Chart("app", Files{
			"crds/crd.yaml": widgets(fields), "templates/w.yaml": "{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: w}, spec: {" + spec + "} }",
		})
	}
	r.up(chart(size+", "+colour+", note: {type: string}", "size: 9, colour: red"))
	r.Object(v1, "Widget", "w").Edit("kubectl-edit", "spec: {note: hidden}")
	r.refuses(chart(smallSize, "size: 1"), "/w would lose spec.note\n")
	r.refuses(chart(smallSize+", note: {type: string}", "size: 1, colour: red"), "/w would lose spec.colour\n")
	r.up(chart(smallSize+", note: {type: string}", "size: 1"))
}

func TestAReleaseUpgradesItsCRDsWithItsChart(t *testing.T) {
	const added = size + ", " + colour + ", added: {type: string}"
	for name, c := range map[string]struct {
		next, setting, left string
		before              func(*resource, *Proxy)
	}{
		"a new field":           {next: widgets(added)},
		"a dropped field":       {next: widgets(size + ", added: {type: string}"), left: "drops v1 spec.colour"},
		"an invalid object":     {next: widgets(strings.Replace(added, size, smallSize, 1)), left: "/large would become invalid"},
		"a version that closes": {next: strings.Replace(widgets(added), "served: true", "served: false", 1), left: "no longer serves v1"},
		"it is turned off":      {next: widgets(added), setting: "false", left: "is stale"},
		"another tool's": {next: widgets(added), left: "kustomize-controller has set its spec.versions", before: func(r *resource, _ *Proxy) {
			r.crd().live.Edit("kustomize-controller", crd("v1: "+size))
		}},
		"no permission to write": {next: widgets(added), left: "Only an account with more permissions", before: func(_ *resource, proxy *Proxy) {
			proxy.Inject(onlyFor(func(req *http.Request) bool {
				return req.Method != http.MethodGet && pathHas("customresourcedefinitions")(req)
			}, forbidden))
		}},
		"no permission to list objects": {next: widgets(strings.Replace(added, size, smallSize, 1)), left: "could not be read", before: func(_ *resource, proxy *Proxy) {
			proxy.Inject(onlyFor(func(req *http.Request) bool { return strings.HasSuffix(req.URL.Path, "/widgets") }, forbidden))
		}},
		"no permission to read": {next: widgets(added), left: "could not be compared", before: func(_ *resource, proxy *Proxy) {
			proxy.Inject(onlyFor(pathHas("customresourcedefinitions"), forbidden))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			run, proxy := behindProxy(t, "helmUpgradeCrds: '"+c.setting+"'")
			r := run.release()
			chart := func(version, crds string) string {
				return "chart: " + webChart(r.Space, "version: '"+version+"'", Files{"crds/crds.yaml": crds, "Chart.yaml": "{apiVersion: v2, name: web, version: " + version + "}"})
			}
			r.up(chart("1.0.0", widgets(size+", "+colour)))
			run.someonesWidget("large", "size: 9")
			if c.before != nil {
				c.before(r, proxy)
			}
			next := chart("2.0.0", c.next)
			Must(t, r.tryPreview(next))
			Mentions(t, r.logged(), cmp.Or(c.left, "will be upgraded"))
			Omits(t, r.crd().live.At("spec"), "added")
			Must(t, r.tryUp(next))
			Equal(t, "the rest, and whether the CRD is upgraded", []any{r.live.At("data version"), strings.Contains(JSON(t, r.crd().live.Get()), `"added"`)}, []any{"2.0.0", c.left == ""})
			r.settled(next)
		})
	}
}

func TestANewChartVersionBringsANewCRDBeforeItsObjects(t *testing.T) {
	r := start(t).release()
	r.up("chart: " + webChart(r.Space, greeting, nil))
	r.up("chart: " + webChart(r.Space, greeting, Files{
		"Chart.yaml": "{apiVersion: v2, name: web, version: 2.0.0}", "crds/crds.yaml": widgets(size),
		"templates/w.yaml": `{{ if .Capabilities.APIVersions.Has "$NS.example.com/v1" }}{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: w} }{{ end }}`,
	}))
	Equal(t, "the Widget exists", r.Object(v1, "Widget", "w").Exists(), true)
	Omits(t, r.logged(), "could not")
}

func TestMendingDriftTakesNoFieldFromObjects(t *testing.T) {
	r := start(t).release()
	program := "chart: " + r.Chart("app", Files{"templates/crd.yaml": strings.ReplaceAll(widgets(size), "}}", "} }")})
	r.up(program)
	r.crd().live.Edit("kubectl-edit", crd("v1: "+size+", "+colour))
	r.someonesWidget("coloured", "colour: hidden")
	r.refresh()
	r.refuses(program, "/coloured would lose spec.colour")
}
