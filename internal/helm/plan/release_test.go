package plan_test

import (
	"fmt"
	"testing"
	"time"

	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/helm/plan"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/object"
	kubeplan "tenon/internal/kube/plan"
)

var app = plan.Release{Name: "app", Namespace: "shop", IsDeclared: func(ref object.Ref) bool { return ref.Name == "declared" }}

// thing returns an object in the release's namespace. Its last argument is the rest of its metadata.
func thing(t *testing.T, kind, name, metadata string) doc.Object {
	namespace := map[bool]string{false: "shop"}[kind == "Namespace"]
	return Parse(t, fmt.Sprintf("{apiVersion: v1, kind: %s, metadata: {name: %s, namespace: %q, %s}}", kind, name, namespace, metadata))
}

// of is the metadata of a release's object, with more annotations.
func of(release, annotations string) string {
	return "labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-namespace: shop, meta.helm.sh/release-name: " + release + ", " + annotations + "}"
}

func heldBy(release string) string {
	return "tenon/holder: " + kubeplan.ReleaseHolder("shop/"+release) + "x"
}

func TestWhoseObjectsAReleaseMayTakeOver(t *testing.T) {
	adopting, taking := app, app
	adopting.Adopt, taking.TakeOwnership = true, true
	for name, row := range map[string]struct {
		metadata string
		// want is the outcome with no setting, with Adopt and with TakeOwnership.
		want string
	}{
		"its own":                      {of("app", ""), "[own own own]"},
		"its own, adopted since":       {of("app", "tenon/holder: x"), "[taken taken taken]"},
		"a stranger's":                 {"", "[refused taken taken]"},
		"another release's":            {of("other", ""), "[refused refused taken]"},
		"a resource's, from a release": {of("other", "tenon/holder: x"), "[refused taken taken]"},
		"what aggregation made again":  {"managedFields: [{manager: clusterrole-aggregation-controller, operation: Apply}]", "[taken taken taken]"},
	} {
		var outcomes []string
		for _, r := range []plan.Release{app, adopting, taking} {
			isTaken, err := r.MustTakeOver(thing(t, "Secret", "a", row.metadata))
			outcome := map[bool]string{true: "taken", false: "own"}[isTaken]
			if err != nil {
				outcome = "refused"
			}
			outcomes = append(outcomes, outcome)
		}
		Equal(t, name, fmt.Sprint(outcomes), row.want)
	}
}

func TestWhatAReleaseSparesAndDisowns(t *testing.T) {
	namespace := thing(t, "Namespace", "shop", of("app", ""))
	for name, row := range map[string]struct {
		name, metadata       string
		isSpared, isDisowned bool
	}{
		"its own":                          {"a", of("app", ""), false, false},
		"its own, which it took over":      {"a", of("app", heldBy("app")), false, false},
		"its own, by an older token":       {"a", of("app", "tenon/holder: release-abc"), false, false},
		"one that a resource has adopted":  {"a", of("app", "tenon/holder: x"), true, true},
		"one that the program declares":    {"declared", of("app", ""), true, true},
		"one that is wanted elsewhere":     {"wanted", of("app", ""), true, false},
		"another release's":                {"a", of("other", ""), true, false},
		"one that another is taking over":  {"a", of("app", heldBy("other")), true, false},
		"one that it failed to take":       {"a", of("other", heldBy("app")), true, true},
		"a resource's that it only marked": {"a", "annotations: {" + heldBy("app") + "}", false, true},
	} {
		live := thing(t, "Secret", row.name, row.metadata)
		spared := app.Spare([]doc.Object{live, namespace}, []object.Ref{object.RefOf(thing(t, "Secret", "wanted", ""))})
		Equal(t, name+": it and its namespace are spared", len(spared), map[bool]int{true: 2}[row.isSpared])
		Equal(t, name+": it is disowned", app.DisownPatch(app.Place(live), live) != nil, row.isDisowned)
	}
}

func TestATransitionKnowsWhatUnfinishedRevisionsMayHaveLeft(t *testing.T) {
	manifest := func(names ...string) (members []plan.Member) {
		for _, name := range names {
			members = append(members, app.Place(thing(t, "Secret", name, "")))
		}
		return members
	}
	way := app.Transition(plan.Past{Base: manifest("stays", "old"), Attempts: [][]plan.Member{manifest("stays", "tried")}}, manifest("stays", "new"))
	Equal(t, "dropped", plan.Refs(way.Dropped), plan.Refs(manifest("tried", "old")))
	ours, theirs := thing(t, "Secret", "tried", of("app", "")), thing(t, "Secret", "tried", "")
	tried, old := way.Dropped[0], way.Dropped[1]
	Equal(t, "it lets go", []bool{way.LetsGo(tried, ours), way.LetsGo(tried, theirs), way.LetsGo(old, theirs)}, []bool{true, false, true})
	Equal(t, "it has written", []bool{way.HasWritten(tried.Ref, ours), way.HasWritten(tried.Ref, theirs)}, []bool{true, false})

	way = app.Transition(plan.Past{Base: manifest("tried"), IsBaseUnfinished: true}, manifest("tried"))
	Equal(t, "it is carried over", []bool{way.IsCarriedOver(tried.Ref, ours), way.IsCarriedOver(tried.Ref, theirs)}, []bool{true, false})
}

// A record is a revision's status, and after that a digit for the time of its first install.
type record string

func (r record) IsDeployed() bool         { return r[0] == 'D' }
func (r record) FirstDeployed() time.Time { return time.Unix(int64(r[1]), 0) }

func TestTheRevisionsSinceTheLastGoodOne(t *testing.T) {
	for want, history := range map[string][]record{"D1 []": {"s1", "D1"}, "D1 [f1 p1]": {"f1", "D1", "f1", "p1"}, " [f2]": {"u1", "f2"}} {
		deployed, since := plan.Unfinished(history)
		Equal(t, fmt.Sprint(history), fmt.Sprintf("%s %s", deployed, since), want)
	}
}

func TestTheHooksOfAnUnfinishedInstall(t *testing.T) {
	for name, row := range map[string]struct {
		run               plan.HookRun
		isOwed, isSkipped bool
	}{
		"one that has run":    {plan.HookRun{PreInstall: true, Started: true, Succeeded: true}, false, true},
		"one that has failed": {plan.HookRun{PreInstall: true, Started: true, Failed: true}, true, false},
		"one that is to come": {plan.HookRun{PostInstall: true}, true, true},
		"another event's":     {plan.HookRun{}, false, true},
	} {
		Equal(t, name, []bool{row.run.IsOwed(), row.run.SkipsPreInstall(true), row.run.SkipsPreInstall(false)}, []bool{row.isOwed, row.isSkipped, false})
	}
}

func TestWhichDriftIsRestored(t *testing.T) {
	by := func(name string) plan.Change {
		return plan.Change{Field: finding.Field{Owners: []field.Manager{{Name: name}}}}
	}
	secret, pod := app.Place(thing(t, "Secret", "a", "")), app.Place(thing(t, "Pod", "a", ""))
	for m, want := range map[plan.Mending]string{
		plan.MendPersons: "[restore leave restore leave leave]",
		plan.MendAll:     "[restore restore restore restore restore]",
		plan.MendNothing: "[leave leave leave leave leave]",
	} {
		Equal(t, "a person's, a rival's, a missing object, a missing Pod and one that is going", fmt.Sprint([]finding.Fate{
			m.FateOf(by("kubectl-edit")), m.FateOf(by("flux")), m.FateOfMissing(secret, nil), m.FateOfMissing(pod, nil), m.FateOfMissing(secret, secret.Rendered),
		}), want)
	}
}

func TestMetadataThatIsNoStringIsRefusedAndDropsNoOther(t *testing.T) {
	for metadata, want := range map[string]string{
		"annotations: {a: true, b: x}": "metadata.annotations.a must be a string", "labels: {a: 1}": "metadata.labels.a", "labels: [a]": "must be a map",
		"annotations: {a: null}, labels: null": "<nil>",
	} {
		Mentions(t, fmt.Sprint(plan.CheckMetadata(thing(t, "Service", "a", metadata))), want)
	}
	marked := app.Marked(app.Place(thing(t, "Service", "a", "annotations: {a: true, b: x, c: null}")))
	Equal(t, "marked", marked, thing(t, "Service", "a", of("app", "b: x, c: ''")))
}
