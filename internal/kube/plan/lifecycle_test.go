package plan_test

import (
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/dev/fieldtest"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

func TestRule11OnlyTheProgramsEditOfAListedFieldReplaces(t *testing.T) {
	const (
		autonamed = "metadata: {annotations: {pulumi.com/autonamed: 'true'}}, "
		web, api  = "spec: {selector: {matchLabels: {app: web}}}", "spec: {selector: {matchLabels: {app: api}}}"
	)
	for name, c := range map[string]struct {
		apiVersion, kind string
		// before is applied first, and then outside is edited in by a person.
		before, outside, after string
		options                plan.Options
		patch                  bool
		want                   string
	}{
		"a selector":              {"apps/v1", "Deployment", web, "", api, plan.Options{}, false, "update spec.selector.matchLabels.app, replacing"},
		"a mutable field":         {"apps/v1", "Deployment", two, "", five, plan.Options{}, false, "update spec.replicas"},
		"a name":                  {"apps/v1", "Deployment", two, "", "metadata: {name: other}, " + two, plan.Options{}, false, "update metadata.name, replacing"},
		"a namespace":             {"apps/v1", "Deployment", two, "", "metadata: {namespace: other}, " + two, plan.Options{}, false, "update metadata.namespace, replacing"},
		"a Patch's selector":      {"apps/v1", "Deployment", web, "", api, plan.Options{}, true, "update spec.selector.matchLabels.app"},
		"drift in a listed field": {"batch/v1", "Job", "spec: {completions: 1}", "spec: {completions: 2}", "spec: {completions: 1}", plan.Options{}, false, "drift spec.completions"},
		"an edit that catches up": {"batch/v1", "Job", "spec: {completions: 1}", "spec: {completions: 2}", "spec: {completions: 2}", plan.Options{}, false, "update spec.completions"},
		"a dropped listed field":  {"batch/v1", "Job", "spec: {completions: 2, parallelism: 1}", "", "spec: {parallelism: 1}", plan.Options{}, false, "remove spec.completions, replacing"},
		"auto-named data":         {"v1", "ConfigMap", autonamed + "data: {a: x}", "", autonamed + "data: {a: z}", plan.Options{}, false, "update data.a, replacing"},
		"data made mutable":       {"v1", "ConfigMap", autonamed + "data: {a: x}", "", autonamed + "data: {a: z}", plan.Options{MutableData: true}, false, "update data.a"},
		"data under a fixed name": {"v1", "ConfigMap", "data: {a: x}", "", "data: {a: z}", plan.Options{}, false, "update data.a"},
		"immutable data":          {"v1", "ConfigMap", "immutable: true, data: {a: x}", "", "immutable: true, data: {a: z}", plan.Options{}, false, "update data.a, replacing"},
	} {
		t.Run(name, func(t *testing.T) {
			s := serverOf(t, c.apiVersion, c.kind)
			r := s.Whole("us")
			if c.patch {
				s.Apply("vendor", two)
				r = s.Patch("us")
			}
			r.Options = c.options
			r.Up(c.before)
			if c.outside != "" {
				s.Edit("kubectl-edit", c.outside)
			}
			Equal(t, "diff", fieldtest.Diff(r.Plan(c.after)), []string{c.want})
		})
	}
}

const terminating = "metadata: {deletionTimestamp: '2026-01-02T03:04:05Z'}"

func TestRule11ACreateAdoptsOnlyIfAsked(t *testing.T) {
	s := deployment(t)
	s.Apply("earlier", two)
	source := journal.Source{Stack: "p/s"}
	generated := plan.ManagerName(source.Stack, object.RefOf(s.Live()), 1)
	s.Apply(generated, two)
	for name, c := range map[string]struct {
		in   plan.CreateInput
		want plan.CreateOutcome
	}{
		"a free name":                   {plan.CreateInput{}, plan.New},
		"an object that is going":       {plan.CreateInput{Live: s.Object(terminating), MayAdopt: true}, plan.New},
		"somebody else's object":        {plan.CreateInput{Live: s.Live()}, plan.Clash},
		"the same, when asked to adopt": {plan.CreateInput{Live: s.Live(), MayAdopt: true}, plan.Adopt},
		"our own unanswered create":     {plan.CreateInput{Live: s.Live(), Source: source, Unanswered: generated, MayAdopt: true}, plan.Made},
		"a manager that stacks share":   {plan.CreateInput{Live: s.Live(), Source: source, Unanswered: "earlier"}, plan.Clash},
		"another's, after ours is lost": {plan.CreateInput{Live: s.Live(), Unanswered: "us"}, plan.Clash},
	} {
		Equal(t, name, plan.Create(c.in), c.want)
	}
}

func TestRule14ADeleteHasAPlanToo(t *testing.T) {
	adopt := func(s *fieldtest.Server, manager string) {
		adopter := s.Whole(manager)
		adopter.Adjust = func(in *plan.Input) { in.Holder = "token" }
		adopter.Up(two)
	}
	stories{
		"it removes our object": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up(two)
			s.Apply("vendor", "spec: {minReadySeconds: 1}")
			Equal(t, "outcome", r.Destroy(), plan.RemoveObject)
		},
		"it spares what has gone": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up(two)
			s.Delete()
			Equal(t, "outcome", r.Destroy(), plan.Spare)
		},
		"it spares a later object of the name": func(t *testing.T, s *fieldtest.Server) {
			whole, patch := s.Whole("us"), s.Patch("patch")
			whole.Up(two)
			patch.Up("spec: {minReadySeconds: 1}")
			s.Delete()
			s.Apply("vendor", "spec: {replicas: 5, minReadySeconds: 1}")
			Equal(t, "outcomes", []plan.DeleteOutcome{patch.Destroy(), whole.Destroy()}, []plan.DeleteOutcome{plan.Spare, plan.Spare})
			s.Has("spec", "{replicas: 5, minReadySeconds: 1}", "vendor")
		},
		"a Patch withdraws from a target that was restored from a backup": func(t *testing.T, s *fieldtest.Server) {
			s.Apply("vendor", two)
			r := s.Patch("us").Forced()
			r.Up(five)
			doc.Set(r.Stored, "before-the-backup", "metadata", "uid")
			Equal(t, "outcome", r.Destroy(), plan.Withdraw)
			s.Has("spec replicas", "2", "vendor")
		},
		"it withdraws from an object that another resource has adopted": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up("spec: {replicas: 2, minReadySeconds: 1}")
			adopt(s, "adopter")
			Equal(t, "outcome", r.Destroy(), plan.Withdraw)
			s.Has("spec", "{replicas: 2}", "adopter")
		},
		"and spares one that was adopted under our manager's name": func(t *testing.T, s *fieldtest.Server) {
			r := s.Whole("us")
			r.Up(two)
			adopt(s, "us")
			Equal(t, "outcome", r.Destroy(), plan.Spare)
			s.Has("spec replicas", "2", "us")
		},
	}.play(t)
}

func TestRule14ADeleteRefusesAndSaysWhatElseWouldGo(t *testing.T) {
	namespace := func(metadata string) doc.Object {
		return doc.Overlay(Parse(t, "{apiVersion: v1, kind: Namespace, metadata: {name: shop, uid: u}}"), Parse(t, "{"+metadata+"}"))
	}
	guard := func(value string) string { return "metadata: {annotations: {tenon/deleteGuard: '" + value + "'}}" }
	claim := []object.Ref{{GroupKind: kinds.Claim, Namespace: "shop", Name: "data"}}
	anothers := plan.Cascade{Foreign: claim, Guarded: claim}
	lost, unlisted := plan.Cascade{Foreign: claim}, plan.Cascade{Unlisted: []string{"Secret (no permission)"}}
	for name, c := range map[string]struct {
		declared, live string
		in             plan.DeleteInput
		want           plan.DeleteOutcome
		says           string
	}{
		"an empty Namespace":             {"", "", plan.DeleteInput{Guard: plan.GuardAll}, plan.RemoveObject, ""},
		"another's object":               {"", "", plan.DeleteInput{Cascade: lost}, plan.RemoveObject, "did not make: PersistentVolumeClaim shop/data"},
		"the same, guarded":              {"", "", plan.DeleteInput{Cascade: lost, Guard: plan.GuardAll}, plan.Refuse, "namespace/shop tenon/deleteGuard=false"},
		"what is known to be another's":  {"", "", plan.DeleteInput{Cascade: anothers}, plan.Refuse, "namespace/shop tenon/deleteGuard=false"},
		"the same, with the guard off":   {"", "", plan.DeleteInput{Cascade: anothers, Guard: plan.GuardNothing}, plan.RemoveObject, "also deletes"},
		"our own claim":                  {"", "", plan.DeleteInput{Cascade: plan.Cascade{Kept: claim, Guarded: claim}}, plan.Refuse, "dependsOn"},
		"a hook of an unknown event":     {"metadata: {annotations: {helm.sh/hook: crd-install}}", "", plan.DeleteInput{}, plan.Spare, "kubectl delete namespace/shop"},
		"a kept object, taken up":        {"", "", plan.DeleteInput{Holder: plan.KeptHolderPrefix + "a"}, plan.Spare, "kubectl delete namespace/shop"},
		"a retained object, guarded":     {"", "", plan.DeleteInput{Cascade: plan.Cascade{Kept: claim}, Guard: plan.GuardAll}, plan.Refuse, "does not mean to delete"},
		"an unlisted kind":               {"", "", plan.DeleteInput{Cascade: unlisted}, plan.RemoveObject, "Secret (no permission)"},
		"the same, guarded too":          {"", "", plan.DeleteInput{Cascade: unlisted, Guard: plan.GuardAll}, plan.Refuse, "Secret (no permission)"},
		"the declared annotation":        {guard("true"), "", plan.DeleteInput{Cascade: lost}, plan.Refuse, "deleteGuard is on"},
		"the live one overrides it":      {guard("true"), guard("false"), plan.DeleteInput{Cascade: lost, Guard: plan.GuardAll}, plan.RemoveObject, "also deletes"},
		"a misspelt one guards":          {"", guard("no"), plan.DeleteInput{Cascade: lost}, plan.Refuse, "deleteGuard is on"},
		"wanted by another resource":     {"", "", plan.DeleteInput{Wanted: true}, plan.Refuse, "aliases"},
		"a refused replacement":          {"", "", plan.DeleteInput{Objection: "no root"}, plan.Refuse, "no root"},
		"already going":                  {"", terminating, plan.DeleteInput{Wanted: true, Cascade: lost, Guard: plan.GuardAll}, plan.RemoveObject, ""},
		"a namesake is spared, not kept": {"", "metadata: {uid: other}", plan.DeleteInput{Wanted: true}, plan.Spare, "gone already"},
	} {
		t.Run(name, func(t *testing.T) {
			c.in.Scope, c.in.Stored, c.in.Live, c.in.Last.Declared = plan.Whole, namespace(""), namespace(c.live), namespace(c.declared)
			p := plan.Delete(c.in)
			Equal(t, "outcome", p.Outcome, c.want)
			Equal(t, "it is silent", p.Reason+p.Warning == "", c.says == "")
			Mentions(t, p.Reason+p.Warning, c.says)
		})
	}
}

func TestADeleteFollowsItsAnnotations(t *testing.T) {
	for annotation, want := range map[string]plan.DeletePlan{
		"note: x":                      {Propagation: metav1.DeletePropagationForeground, Wait: true},
		"pulumi.com/skipAwait: 'true'": {Propagation: metav1.DeletePropagationForeground},
		"pulumi.com/deletionPropagationPolicy: Background": {Propagation: metav1.DeletePropagationBackground, Wait: true},
		"pulumi.com/deletionPropagationPolicy: orphan":     {Propagation: metav1.DeletePropagationOrphan, Wait: true},
	} {
		obj := deployment(t).Object("metadata: {annotations: {" + annotation + "}}")
		want.Outcome = plan.RemoveObject
		Equal(t, annotation, plan.Delete(plan.DeleteInput{Scope: plan.Whole, Stored: obj, Live: obj, Last: plan.Memory{Declared: obj}}), want)
	}
}

func TestALargeCascadeNamesEachKindInFewWords(t *testing.T) {
	var c plan.Cascade
	for i := range 5000 {
		c.Foreign = append(c.Foreign, object.Ref{GroupKind: kinds.ConfigMap, Name: fmt.Sprint("c", i)})
	}
	c.Foreign = append(c.Foreign, object.Ref{GroupKind: schema.GroupKind{Kind: "Vault"}, Name: "keys"})
	Mentions(t, c.Lines(), "5001 objects", "ConfigMap c18, Vault keys, and 4981 more")
}
