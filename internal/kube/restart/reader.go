package restart

import (
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

// A Reader is what the state of a Helm release keeps of a workload that asks for restarts. With it,
// a diff can tell that a source outside the release has changed, though it does not render the chart.
type Reader struct {
	// Outline is a workload with the same name and the same sources, and nothing else.
	Outline doc.Object `json:"outline"`
	Marks   Marks      `json:"reads,omitempty"`
}

// Asks reports whether an object is a workload whose own Annotation turns the restarts on.
func Asks(obj doc.Object) bool {
	return Rolls(obj) && Workload{Now: obj, InChart: true}.restartsFor(Source{})
}

// Outline returns a Reader's outline of a workload that Asks.
func Outline(workload doc.Object) doc.Object {
	outline, sources := object.Stub(workload), []any{}
	for _, r := range Reads(workload) {
		key := strings.ToLower(r.Kind[:1]) + r.Kind[1:]
		sources = append(sources, doc.Object{key: doc.Object{"name": r.Name, "optional": r.IsOptional}})
	}
	doc.Set(outline, "true", "metadata", "annotations", Annotation)
	doc.Set(outline, sources, "spec", "template", "spec", "volumes")
	return outline
}

// With returns the plan that restarts the pods for the causes of both.
func (p Plan) With(other Plan) Plan {
	if other.Causes == nil {
		return p
	}
	if p.Causes != nil {
		other.Causes, other.Trigger = slices.Concat(p.Causes, other.Causes), p.Trigger+", "+other.Trigger
	}
	return other
}
