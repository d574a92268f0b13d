package restart

import (
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

// ReleaseMemory is what the state of a Helm release keeps, since its diff does not render the chart. The keys are the objects' kinds and names.
type ReleaseMemory struct {
	// Readers has the workloads that read some source, and Sources the ConfigMaps and Secrets that have had new data.
	Readers map[string]ReleaseObject `json:"readers,omitempty"`
	Sources map[string]ReleaseObject `json:"sources,omitempty"`
}

// A ReleaseObject is what is kept of one workload or source.
type ReleaseObject struct {
	Outline doc.Object `json:"outline"`
	Memory
}

// Outline returns an object with nothing but its name, its Annotation and the names of the sources that it reads.
func Outline(obj doc.Object) doc.Object {
	outline := object.Stub(obj)
	if choice := ChoiceOf(obj); choice != "" {
		doc.Set(outline, choice, "metadata", "annotations", Annotation)
	}
	var volumes []any
	for _, r := range Reads(obj) {
		key := strings.ToLower(r.Kind[:1]) + r.Kind[1:]
		volumes = append(volumes, doc.Object{key: doc.Object{"name": r.Name, "optional": r.IsOptional}})
	}
	if volumes != nil {
		doc.Set(outline, volumes, "spec", "template", "spec", "volumes")
	}
	return outline
}
