package plan_test

import (
	"testing"

	"tenon/internal/dev/fieldtest"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// A story carries plans out on a model of the server, and checks the values and owners that result.
type stories map[string]func(t *testing.T, s *fieldtest.Server)

// play gives each story a server for a Deployment that does not exist yet.
func (all stories) play(t *testing.T) {
	for name, story := range all {
		t.Run(name, func(t *testing.T) { story(t, deployment(t)) })
	}
}

func deployment(t *testing.T) *fieldtest.Server { return serverOf(t, "apps/v1", "Deployment") }

func serverOf(t *testing.T, apiVersion, kind string) *fieldtest.Server {
	return fieldtest.NewServer(t, fieldtest.BuiltIn(t, apiVersion, kind))
}

// pod returns a Deployment's program. container is the entries of its container c, and spec more entries of its spec.
func pod(container, spec string) string {
	return "spec: {template: {spec: {containers: [{name: c, " + container + "}]}}, " + spec + "}"
}

// The container c, as a path on the server, as a position in a diff and as a field's name.
const (
	c      = "spec template spec containers c "
	cAt    = "spec.template.spec.containers[0]"
	cField = "spec.template.spec.containers[name=c]"
)

// up carries the program out, checks its diff, and checks that it is then settled.
func up(t *testing.T, r *fieldtest.Resource, program string, diff ...string) plan.Plan {
	t.Helper()
	p := r.Up(program)
	Equal(t, "diff", fieldtest.Diff(p), diff)
	r.Settled(program)
	return p
}

func wantFields(t *testing.T, what string, have []finding.Field, want ...string) {
	t.Helper()
	Equal(t, what, fieldtest.Contested(have), want)
}

func TestOnlyAPlanThatTakesOnItsOwnJudgementIsLocked(t *testing.T) {
	s := deployment(t)
	r := s.Whole("us")
	r.Up(pod("image: a", ""))
	plain := r.Up(pod("image: b", ""))
	Equal(t, "force and lock", []bool{plain.Force, plain.Lock}, []bool{false, false})
	s.Edit("kubectl-set", pod("image: x", ""))
	taking := r.Up(pod("image: b", ""))
	Equal(t, "force and lock", []bool{taking.Force, taking.Lock}, []bool{true, true})
}

func TestRule6AConflictExplainsItself(t *testing.T) {
	s := deployment(t)
	r := s.Whole("us")
	r.Up(pod("image: a", ""))
	s.Apply("it's helm", pod("image: c", ""))
	r.Adjust = func(in *plan.Input) {
		for _, entry := range doc.List(in.Live, "metadata", "managedFields") {
			doc.Map(entry)["time"] = "2026-01-02T03:04:05Z"
		}
	}
	p := r.Plan(pod("image: b", ""))
	declared := s.Object(pod("image: b", ""))
	doc.Set(declared, `{"hpa": ["spec.replicas"]}`, "metadata", "annotations", plan.YieldAnnotation)
	Equal(t, "message", finding.Explainer{Declared: declared}.Conflicts(p.Conflicts), `another manager owns a field that the program would change

  spec.template.spec.containers[name=c].image
    ours:   "b"
    theirs: "c"
    owner:  it's helm (Apply), since its write at 2026-01-02T03:04:05Z or earlier

To force our value, add to metadata.annotations:
    "pulumi.com/patchForce": "true"
To yield to theirs, add to metadata.annotations:
    "tenon/yield": "{\"hpa\":[\"spec.replicas\"],\"it's helm\":[\"spec.template.spec.containers[name=c].image\"]}"
To release it from an owner that no longer writes, run:
    tenon release deployment.apps/web -n shop --manager 'it'\''s helm' 'spec.template.spec.containers[name=c].image'`)

	r.Adjust = func(in *plan.Input) { in.Secrets = []doc.Path{doc.Keys("spec", "template")} }
	masked := finding.Explainer{Declared: declared}.Conflicts(r.Plan(pod("image: b", "")).Conflicts)
	Mentions(t, masked, "ours:   [secret]", "theirs: [secret]")
}

func TestAManagersNameTellsItsStack(t *testing.T) {
	ref := object.RefOf(deployment(t).Object(""))
	name := plan.ManagerName("shop/prod", ref, 0xabc)
	// Stored on clusters, so it must never change.
	Equal(t, "name", name, "pulumi-kubernetes-abc3ab7d")
	other := ref
	other.Name = "other"
	Equal(t, "recognised for this stack, another stack, another object",
		[]bool{plan.IsNameOf(name, "shop/prod", ref), plan.IsNameOf(name, "shop/dev", ref), plan.IsNameOf(name, "shop/prod", other)},
		[]bool{true, false, false})
}

func FuzzAnnotations(f *testing.F) {
	f.Add(`{"*": ["spec.replicas"]}`, `["metadata.labels.x"]`, "false")
	f.Fuzz(func(t *testing.T, yield, remove, giveBack string) {
		annotations := doc.Object{plan.YieldAnnotation: yield, plan.RemoveAnnotation: remove, plan.GiveBackAnnotation: giveBack}
		if _, err := (plan.Options{}).Annotated(doc.Object{"metadata": doc.Object{"annotations": annotations}}); err != nil {
			Mentions(t, err, "annotation tenon/")
		}
	})
}
