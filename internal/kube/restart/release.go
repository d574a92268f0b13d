package restart

import (
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

// ReleaseMemory is what the state of a Helm release keeps, since its diff does not render the chart. The keys are the objects' kinds and names.
type ReleaseMemory struct {
	Readers map[string]Reader        `json:"readers,omitempty"`
	Sources map[string]ReleaseSource `json:"sources,omitempty"`
}

// A ReleaseSource is a ConfigMap or a Secret of a release whose data an upgrade has changed.
type ReleaseSource struct {
	Outline  doc.Object `json:"outline"`
	Revision Revision   `json:"revision"`
}

// SourceOutline returns a source with nothing but its name and its Annotation.
func SourceOutline(source doc.Object) doc.Object {
	outline := object.Stub(source)
	if choice := object.Annotation(source, Annotation); choice != "" {
		doc.Set(outline, choice, "metadata", "annotations", Annotation)
	}
	return outline
}

// A Reader is a workload of a release that asks for restarts.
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
