package simulation

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/change"
	"tenon/internal/cli/inspect"
	"tenon/internal/cli/preview"
	"tenon/internal/dev/engine"
	"tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// This file runs `tenon preview` before a command, and checks that the command then does just what the page has shown.

const pageHolds property = "8 (the run does what `tenon preview` has shown)"

// A forecast is a page, with the objects as they were when it was made.
type forecast struct {
	preview.Page
	before map[string]doc.Object
}

// tenonPreview makes the page for a command.
func (h *history) tenonPreview(o *outcome) forecast {
	h.world.count("tenon preview")
	h.proxy.begin(strike{})
	host, err := engine.Listen()
	testbed.Must(h.t, err)
	h.t.Cleanup(host.Close)
	var in preview.Input
	var mu sync.Mutex
	provider := h.startProvider(h.t.Context(), host, func(p change.Plan) error {
		mu.Lock()
		defer mu.Unlock()
		in.Plans = append(in.Plans, p)
		return nil
	})
	d := engine.Deployment{Provider: provider, Resources: h.stack.entries, Preview: true}
	d.Finished = func(s *engine.Step) { noteStep(&in.Events, s, host.Take()) }
	if !o.refresh || d.Refresh(h.t.Context()) == nil {
		_ = d.Up(h.t.Context(), h.goals(o)...) // the events have each step's error
	}
	host.End()
	in.Stored, err = inspect.ReadExport(h.stack.export())
	testbed.Must(h.t, err)
	page, err := preview.Make(h.t.Context(), in)
	testbed.Must(h.t, err)

	var text strings.Builder
	testbed.Must(h.t, page.WriteText(&text, true, false))
	h.tell("    tenon preview:\n        %s", strings.ReplaceAll(strings.TrimSpace(text.String()), "\n", "\n        "))
	h.oracle.judgeText("the page", encode(page)+text.String())
	if written := h.proxy.endStep().written; len(written) > 0 {
		h.oracle.fail(pageHolds, "it wrote to %s", written[0])
	}
	return forecast{page, h.snapshot()}
}

// noteStep adds the events that the real engine would send for a step.
func noteStep(events *inspect.Events, s *engine.Step, messages []engine.Message) {
	step := inspect.Step{Op: string(s.Op), URN: urn.URN(s.URN), Retained: s.Op.Deletes() && s.RetainOnDelete}
	if s.Old != nil {
		step.OldURN, step.OldID = urn.URN(s.Old.URN), s.Old.ID
	}
	step.Inputs = doc.Map(mapSecrets(s.Inputs.AsMap(), func(any) any { return change.Secret }))
	if s.Op != engine.OpPlan {
		events.Steps = append(events.Steps, step)
	}
	for _, m := range messages {
		if m.Warning {
			events.Messages = append(events.Messages, inspect.Message{URN: step.URN, Severity: "warning", Text: m.Text})
		}
	}
	if s.Err != nil {
		events.Messages = append(events.Messages, inspect.Message{URN: step.URN, Severity: "error", Text: s.Err.Error()})
	}
}

// snapshot returns the history's live objects by their UIDs.
func (h *history) snapshot() map[string]doc.Object {
	objects := map[string]doc.Object{}
	for _, k := range kinds {
		list, err := h.ledger.api(k).List(h.t.Context(), metav1.ListOptions{FieldSelector: h.ledger.selector(k)})
		testbed.Must(h.t, err)
		for _, item := range list.Items {
			if item.GetName() != "kube-root-ca.crt" && item.GetLabels()["owner"] != "helm" && !isTerminating(item.Object) {
				objects[string(item.GetUID())] = item.Object
			}
		}
	}
	return objects
}

// judgeForecast compares a page with what the command has done.
func (h *history) judgeForecast(f forecast, o *outcome) {
	j, after, text := h.oracle, h.snapshot(), encode(f.Page)
	isRefused, hasFailed := f.Verdict == preview.Failed || f.Verdict == preview.Refused, len(o.failures()) > 0
	switch {
	case isRefused && !hasFailed && !o.skipPreview:
		j.fail(pageHolds, "the page has a refusal, and the run has succeeded")
	case hasFailed && !isRefused && !strings.Contains(text, "could not confirm"):
		j.fail(pageHolds, "the run has failed, and the page has no refusal")
	case f.Incomplete:
		return
	}
	h.world.count("page says " + string(f.Verdict))
	for uid, before := range f.before {
		name := doc.String(before, "kind") + " " + doc.String(before, "metadata", "name")
		plans := slices.DeleteFunc(slices.Clone(f.Changes), func(p change.Plan) bool { return p.ID != uid })
		isShownToGo := slices.ContainsFunc(plans, func(p change.Plan) bool { return p.Action == change.Delete || p.Action == change.Replace })
		isShownToGo = isShownToGo || isNamedAsLost(f.Page, before)
		switch {
		case after[uid] == nil && !isShownToGo:
			j.fail(pageHolds, "%s was deleted, and the page does not say so", name)
		case after[uid] != nil && isShownToGo && !hasFailed:
			j.fail(pageHolds, "the page deletes %s, and the run has not", name)
		case after[uid] != nil && !isShownToGo:
			j.judgeShownFields(name, plans, flatten(before), flatten(after[uid]), hasFailed)
		}
	}
	made := map[string]int{}
	for uid, obj := range after {
		if kind := doc.String(obj, "kind"); f.before[uid] == nil && (kind != claim.name || !isSetsClaim(claim, doc.String(obj, "metadata", "name"))) {
			made[kind]++
		}
	}
	for _, p := range f.Changes {
		isResumed := slices.ContainsFunc(f.Changes, func(other change.Plan) bool { return other.URN == p.URN && other.Action == change.Adopt })
		makes := p.Action == change.Create || p.Action == change.Replace && !isResumed
		if kind, _, _ := strings.Cut(p.Object, " "); makes && kind != "Release" && !strings.HasSuffix(kind, "Patch") {
			made[kind]--
		}
	}
	for kind, more := range made {
		if more > 0 || more < 0 && !hasFailed {
			j.fail(pageHolds, "the run has created %+d objects of kind %s more than the page", more, kind)
		}
	}
}

func isNamedAsLost(page preview.Page, obj doc.Object) bool {
	name := doc.String(obj, "kind") + " " + doc.String(obj, "metadata", "namespace") + "/" + doc.String(obj, "metadata", "name")
	return slices.ContainsFunc(page.Changes, func(p change.Plan) bool {
		return slices.ContainsFunc(p.Notes, func(n change.Note) bool { return n.Topic == change.DataLoss && strings.HasPrefix(n.Text, name+" ") })
	})
}

// judgeShownFields checks that the fields which have changed are those that the plans have, with their values. A run that has failed may have changed fewer.
func (j *oracle) judgeShownFields(name string, plans []change.Plan, before, after fields, hasFailed bool) {
	shown := map[string]any{}
	for _, p := range plans {
		for _, f := range p.Fields {
			if !strings.Contains(f.Path, "/") { // labels and annotations with a prefix are not among the fields
				shown[strings.Replace(f.Path, "stringData", "data", 1)] = f.New
			}
		}
	}
	changed := differences(before, after)
	overlaps := func(a string) func(string) bool { return func(b string) bool { return within(a, b) || within(b, a) } }
	for _, path := range changed {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(shown)), overlaps(path)) {
			j.fail(pageHolds, "%s of %s went from %s to %s, and the page does not say so", path, name, show(before[path]), show(after[path]))
		}
	}
	for path, value := range shown {
		switch {
		case hasFailed, path == "metadata.annotations" || path == "metadata.labels":
		case !slices.ContainsFunc(changed, overlaps(path)):
			j.fail(pageHolds, "the page changes %s of %s, and the run has not", path, name)
		case after[path] != "" && value != change.Secret && encode(value) != after[path]:
			j.fail(pageHolds, "the page sets %s of %s to %s, and the run to %s", path, name, encode(value), after[path])
		}
	}
}
