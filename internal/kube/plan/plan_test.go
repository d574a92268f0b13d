package plan_test

import (
	"testing"

	"tenon/internal/dev/fieldtest"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// A holding is part of a Deployment's spec, and the manager that owns it.
type holding struct {
	by   field.Manager
	spec string
}

func applied(name string) field.Manager {
	return field.Manager{Name: name, Operation: field.Apply, APIVersion: "apps/v1"}
}

func updated(name string) field.Manager {
	return field.Manager{Name: name, Operation: field.Update, APIVersion: "apps/v1"}
}

func scaled(name string) field.Manager {
	m := updated(name)
	m.Subresource = "scale"
	return m
}

var us, nobody = applied("us"), field.Manager{}

func deployment(t *testing.T, spec string) doc.Object {
	return Parse(t, "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {"+spec+"}}")
}

func live(t *testing.T, holdings ...holding) doc.Object {
	shape, obj := fieldtest.Deployment(t), deployment(t, "")
	var owners field.Owners
	for _, h := range holdings {
		tree := shape.Tree(object.Content(deployment(t, h.spec)))
		for leaf := range tree.Leaves() {
			shape.Put(obj, leaf.Path, leaf.Value)
		}
		if h.by != nobody {
			owners = owners.Grant(h.by, tree.Fields())
		}
	}
	entries, err := owners.Encode()
	Must(t, err)
	doc.Set(obj, entries, "metadata", "managedFields")
	return obj
}

func image(value string) string {
	return "template: {spec: {containers: [{name: c, image: " + value + "}]}}"
}

type story struct {
	last, now string
	live      []holding
	patch     bool
	options   plan.Options

	// want is the spec afterwards, or "conflict", or "no write".
	want            string
	changes, yields int
}

func (s story) play(t *testing.T) plan.Plan {
	t.Helper()
	in := plan.Input{
		Kind: plan.Kind{Shape: fieldtest.Deployment(t), HasScale: true}, Scope: map[bool]plan.Scope{false: plan.Whole, true: plan.Patch}[s.patch], Options: s.options,
		Now: deployment(t, s.now), Live: live(t, s.live...), Manager: us.Name,
	}
	if s.last != "" {
		in.Last = plan.Memory{Declared: deployment(t, s.last), Manager: us.Name}
	}
	untouched := doc.Clone([]any{in.Now, in.Last.Declared, in.Live})
	p, err := plan.Make(in)
	Must(t, err)
	Equal(t, "the inputs after planning", []any{in.Now, in.Last.Declared, in.Live}, untouched)
	Equal(t, "changes and yields", []int{len(p.Changes), len(p.Yields)}, []int{s.changes, s.yields})
	switch {
	case len(p.Conflicts) > 0:
		Equal(t, "outcome", "conflict", s.want)
	case p.Body == nil && p.Owners == nil:
		Equal(t, "outcome", "no write", s.want)
	default:
		after, err := p.Predict(in.Live)
		Must(t, err)
		Equal(t, "spec", after["spec"], deployment(t, s.want)["spec"])
	}
	return p
}

func TestStories(t *testing.T) {
	const two, five, base = "replicas: 2", "replicas: 5", "minReadySeconds: 1"
	rules, err := plan.YieldRules{}.With(`{"operator": ["spec.template"]}`)
	Must(t, err)
	for name, s := range map[string]story{
		"an unchanged program sends nothing": {
			last: two, now: two, live: []holding{{us, two}, {nobody, base}}, want: "no write",
		},
		"what admission made of our value is no drift": {
			last: image("a"), now: image("a"), live: []holding{{us, image("mirror/a")}}, want: "no write",
		},
		"a dropped field is pruned": {
			last: two + ", " + base, now: two, live: []holding{{us, two + ", " + base}}, want: two, changes: 1,
		},
		"an undeclared field of ours is kept": {
			last: two, now: five, live: []holding{{us, two + ", " + base}}, want: five + ", " + base, changes: 1,
		},
		"a dropped field that a rival also wants stays": {
			last: two + ", " + base, now: two, live: []holding{{us, two + ", " + base}, {applied("helm"), base}}, want: two + ", " + base, changes: 1,
		},
		"dropped replicas stay": {
			last: two + ", " + base, now: base, live: []holding{{us, two + ", " + base}}, want: two + ", " + base, changes: 1,
		},
		"an autoscaler keeps the replicas it took": {
			last: two + ", " + image("a"), now: two + ", " + image("b"), live: []holding{{us, image("a")}, {scaled("hpa"), five}},
			want: five + ", " + image("b"), changes: 1, yields: 1,
		},
		"but not against a new value": {
			last: two, now: "replicas: 3", live: []holding{{scaled("hpa"), five}}, want: "conflict", changes: 1,
		},
		"nor against force": {
			last: two, now: two, live: []holding{{scaled("hpa"), five}}, options: plan.Options{Force: true}, want: two, changes: 1,
		},
		"nor with yielding off": {
			last: two, now: two, live: []holding{{scaled("hpa"), five}}, options: plan.Options{Yield: plan.YieldRules{Off: true}},
			want: "conflict", changes: 1,
		},
		"a person's scaling is restored": {
			last: two, now: two, live: []holding{{scaled("kubectl"), five}}, want: two, changes: 1,
		},
		"another stack's scaling is a conflict": {
			last: two, now: two, live: []holding{{scaled("pulumi-kubernetes-00000000"), five}}, want: "conflict", changes: 1,
		},
		"a controller's name alone earns nothing": {
			last: image("a"), now: image("a"), live: []holding{{updated("kube-controller-manager"), image("b")}}, want: "conflict", changes: 1,
		},
		"the user's rule does": {
			last: image("a"), now: image("a"), live: []holding{{us, "template: {spec: {containers: [{name: c}]}}"}, {updated("operator"), image("b")}},
			options: plan.Options{Yield: rules}, want: "no write", yields: 1,
		},
		"a past self is no rival": {
			last: two, now: five, live: []holding{{updated("pulumi-kubernetes"), two + ", " + base}}, want: five + ", " + base, changes: 1,
		},
		"to a Patch it is": {
			patch: true, now: five, live: []holding{{updated("pulumi-kubernetes"), two}}, want: "conflict", changes: 1,
		},
		"the keeper is not": {
			patch: true, now: five, live: []holding{{updated(plan.Keeper), two}}, want: five, changes: 1,
		},
		"a Patch restores its own field after a person's edit": {
			patch: true, last: two, now: two, live: []holding{{updated("kubectl-edit"), five}}, want: two, changes: 1,
		},
		"an ignored field is not taken": {
			last: two + ", " + base, now: two + ", " + base, live: []holding{{us, base}, {updated("stranger"), five}},
			options: plan.Options{Force: true, Ignore: field.MustParsePatterns("spec.replicas")}, want: "no write",
		},
	} {
		t.Run(name, func(t *testing.T) { s.play(t) })
	}
}

func TestOnlyAPlanThatTakesOnItsOwnJudgementIsLocked(t *testing.T) {
	plain := story{last: image("a"), now: image("b"), live: []holding{{us, image("a")}}, want: image("b"), changes: 1}.play(t)
	Equal(t, "force and lock", []bool{plain.Force, plain.Lock}, []bool{false, false})
	taking := story{last: image("a"), now: image("a"), live: []holding{{updated("kubectl-set"), image("b")}}, want: image("a"), changes: 1}.play(t)
	Equal(t, "force and lock", []bool{taking.Force, taking.Lock}, []bool{true, true})
}

func TestAConflictExplainsItself(t *testing.T) {
	rival := applied("it's helm")
	rival.Time = "2026-01-02T03:04:05Z"
	p := story{last: image("a"), now: image("b"), live: []holding{{rival, image("c")}}, want: "conflict", changes: 1}.play(t)
	declared := deployment(t, image("b"))
	doc.Set(declared, `{"hpa": ["spec.replicas"]}`, "metadata", "annotations", plan.YieldAnnotation)
	Equal(t, "message", plan.Explainer{Declared: declared}.Conflicts(p.Conflicts), `another manager owns a field that the program would change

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

	masked := plan.Explainer{Declared: declared, Secrets: []doc.Path{doc.Keys("spec", "template")}}.Conflicts(p.Conflicts)
	Mentions(t, masked, "ours:   [secret]", "theirs: [secret]")
}

func TestAManagersNameTellsItsStack(t *testing.T) {
	ref := object.RefOf(deployment(t, ""))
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
