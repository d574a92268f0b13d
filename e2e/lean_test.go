package e2e

import (
	"regexp"
	"strings"
	"testing"

	. "tenon/internal/dev/testbed"
)

// newWithLargeCRD returns a TypeScript project, and a function that declares a Chart with one large CRD and the given files.
func newWithLargeCRD(t *testing.T, others Files) (*project, func(options string)) {
	p := newTypeScript(t)
	folder := p.Chart("app", Files{"crds/widgets.yaml": `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.$NS.example.com},
		spec: {group: $NS.example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
		schema: {openAPIV3Schema: {type: object, description: ` + strings.Repeat("x", 9000) + `, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}}`})
	p.Write(folder, others)
	return p, func(options string) {
		p.script(`new k8s.helm.v4.Chart("app", {chart: "` + folder + `"}, {` + options + `});`)
	}
}

// wholeSchemas counts the copies of the schema in the state.
func (p *project) wholeSchemas() int {
	return strings.Count(p.pulumi("stack", "export"), strings.Repeat("x", 9000))
}

func TestAChartsCRDIsPackedUnlessItMayBeReplacedOrTried(t *testing.T) {
	t.Parallel()
	p, declare := newWithLargeCRD(t, nil)
	own := p.env
	run := func(packing string, args ...string) { // as under `tenon run`
		p.env = append(p.env, "TENON_PACKING="+packing)
		p.unchanged(args...)
		p.env = own
	}
	declare(`replaceOnChanges: ["spec"]`)
	p.pulumi("up")
	Equal(t, "copies under replaceOnChanges", p.wholeSchemas(), 3)

	declare(`transforms: [a => { if (a.custom && a.props.spec.versions[0].schema.openAPIV3Schema.type !== "object") throw "no tree"; return a; }]`)
	run("keep", "up", "--refresh")
	Equal(t, "copies after a trial", p.wholeSchemas(), 3)
	p.unchanged("up")
	p.unchanged("refresh")
	run("keep", "up", "--refresh")
	Equal(t, "copies by default", p.wholeSchemas(), 0)
	Mentions(t, p.tenon("drift"), "No drift in 1 object")
	Mentions(t, p.tenon("doctor"), "Findings: 0")
	run("unpack", "up", "--refresh")
	Equal(t, "copies once unpacked", p.wholeSchemas(), 3)
}

// besideCRD is the rest of a chart: an object with an integer that no float holds, and one with a secret.
var besideCRD = Files{
	"templates/widget.yaml": "{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: own}, spec: {size: 9007199254740993} }",
	"templates/secret.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: hunter2} }",
}

func TestTheCopyOfTheInputsIsPackedOnlyBesideAPackedCRD(t *testing.T) {
	t.Parallel()
	p, declare := newWithLargeCRD(t, besideCRD)
	packedCopies := func() int { return strings.Count(p.pulumi("stack", "export"), `"__inputs": "`) }
	widget := p.Object("$NS.example.com/v1", "Widget", "own")
	declare("")
	p.pulumi("up")
	Equal(t, "packed copies, which the Secret's is not", packedCopies(), 2)
	p.unchanged("up", "--refresh")

	widget.Edit("kubectl-edit", "spec: {size: 1}")
	p.pulumi("refresh")
	Equal(t, "packed copies after a refresh", packedCopies(), 2)
	p.pulumi("up")
	Equal(t, "the size, restored", widget.At("spec size"), any(int64(9007199254740993)))

	p.env = append(p.env, "TENON_PACKING=unpack")
	p.unchanged("up", "--refresh")
	Equal(t, "packed copies once unpacked", packedCopies(), 0)

	p, declare = newWithLargeCRD(t, besideCRD)
	declare(`provider: new k8s.Provider("files", {renderYamlToDirectory: "rendered"})`)
	p.pulumi("up")
	Equal(t, "packed copies of rendered objects, which no refresh could unpack", packedCopies(), 0)

	p = newTypeScript(t)
	p.script(`new k8s.helm.v4.Chart("app", {chart: "` + p.Chart("app", Files{"templates/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: a} }"}) + `"});`)
	p.pulumi("up")
	Equal(t, "packed copies in a chart with no CRD", packedCopies(), 0)
}

func TestAChartsCRDIsUpgradedOnlyIfItFitsItsObjects(t *testing.T) {
	t.Parallel()
	p := newTypeScript(t)
	declare := func(fields, spec string) {
		p.script(`new k8s.helm.v4.Chart("app", {chart: "` + p.Chart("app", Files{
			"templates/ours.yaml": "{apiVersion: $NS.example.com/v1, kind: Widget, metadata: {name: ours}, spec: {" + spec + "} }",
			"crds/widgets.yaml": `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.$NS.example.com},
				spec: {group: $NS.example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
				schema: {openAPIV3Schema: {type: object, description: ` + strings.Repeat("x", 9000) + `, properties: {spec: {type: object, properties: {` + fields + `}}}}}}]}}`,
		}) + `"});`)
	}
	declare("size: {type: integer}, colour: {type: string}", "size: 1, colour: red")
	p.pulumi("up")
	theirs := p.Object("$NS.example.com/v1", "Widget", "theirs")
	theirs.Create("kubectl-create", "spec: {colour: blue}")

	declare("size: {type: integer}", "size: 1")
	refusal := p.pulumiFails("preview")
	Mentions(t, refusal, "/theirs would lose spec.colour")
	Omits(t, refusal, "/ours would")

	p.env = append(p.env, regexp.MustCompile(`TENON_ALLOW_CRD_CHANGES=[^,]+`).FindString(refusal))
	Mentions(t, p.pulumi("up"), "/theirs would lose spec.colour")
	Omits(t, p.Object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.$NS.example.com").At("spec"), "colour")
}
