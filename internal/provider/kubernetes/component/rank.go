package component

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	"tenon/internal/helm/render"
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

// ranks returns each member's wire.Child.Rank. CRDs come first, the largest first, since the server takes long over them.
// Most objects follow in Helm's order, so that a workload finds its account. Bulky ones come last, the smallest first: the
// engine saves the whole state twice a step, and so it saves the largest ones the fewest times.
func ranks(members []manifest.Member) []int {
	rank := bulks(members)
	for i, m := range members {
		if ref := object.RefOf(m.Object); ref.GroupKind == kinds.CRD {
			rank[i] = -textSize(m.Object)
		} else if rank[i] == 0 {
			rank[i] = render.InstallRank(ref.Kind) // there are far fewer of these than bulkySize
		}
	}
	return rank
}

// bulks returns each member's size if it is large, of a passive kind, and neither needed nor named by another member. Otherwise it is 0.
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
