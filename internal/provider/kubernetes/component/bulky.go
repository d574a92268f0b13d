package component

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
)

// bulkySize is how many bytes of text make an object worth creating late.
const bulkySize = 1 << 10

// passiveKinds are those of which charts have many large objects, such as dashboards and alerts. No pod waits for one that it does not name.
var passiveKinds = []schema.GroupKind{
	kinds.ConfigMap,
	{Group: "grafana.integreatly.org", Kind: "GrafanaDashboard"},
	{Group: "monitoring.coreos.com", Kind: "PrometheusRule"},
	{Group: "operator.victoriametrics.com", Kind: "VMRule"},
}

// bulks returns each member's wire.Child.Bulk: its size if it is large, of a passive kind, and neither needed nor named by another member.
func bulks(members []manifest.Member) []int {
	sizes, byName := make([]int, len(members)), map[string][]int{}
	for i, m := range members {
		ref := object.RefOf(m.Object)
		if !slices.Contains(passiveKinds, ref.GroupKind) {
			continue
		}
		if size := textSize(m.Object); size >= bulkySize {
			sizes[i], byName[ref.Name] = size, append(byName[ref.Name], i)
		}
	}
	for i, m := range members {
		for _, needed := range m.Needs {
			sizes[needed] = 0
		}
		doc.Any(m.Object["spec"], func(v any) bool {
			for _, named := range byName[doc.String(v)] {
				if named != i {
					sizes[named] = 0
				}
			}
			return false
		})
	}
	return sizes
}

func textSize(obj doc.Object) (size int) {
	doc.Any(obj, func(v any) bool {
		size += len(doc.String(v))
		return false
	})
	return size
}
