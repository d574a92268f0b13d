package component

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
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

// ranks returns each member's wire.Child.Rank. waits tells the objects whose write is followed by a wait.
//
// CRDs come first, the largest first, since the server takes long over them. Most objects follow in Helm's order. But Helm sends
// all before it waits, while here a waiting workload keeps one of the engine's workers. So a kind that Helm does not know, which
// may make a pod's Secret, goes before the workloads. A webhook does not, nor what will wait for an operator that is among them.
// Bulky objects come last, the smallest first: the engine saves the whole state twice a step, and so saves the largest the fewest times.
func ranks(members []manifest.Member, waits func(doc.Object) bool) []int {
	rank, defined := bulks(members), map[schema.GroupKind]bool{}
	for _, m := range members {
		if kind, isCRD := object.DefinedKind(m.Object); isCRD {
			defined[kind] = true
		}
	}
	last := render.InstallRank("") // it is far below bulkySize
	for i, m := range members {
		switch kind := object.RefOf(m.Object).GroupKind; {
		case kind == kinds.CRD:
			rank[i] = -textSize(m.Object)
		case rank[i] > 0:
		case kind == kinds.StatefulSet, kind == kinds.Job: // many Deployments may wait for one database, or its migration
			rank[i] = render.InstallRank("DaemonSet") // the first of the workloads
		case kinds.BuiltIn(kind.Group) && render.InstallRank(kind.Kind) < last:
			rank[i] = render.InstallRank(kind.Kind)
		case kind.Group == admissionv1.GroupName, defined[kind] && waits(m.Object):
			rank[i] = last
		default:
			rank[i] = render.InstallRank(kinds.Service.Kind) // the last kind before the workloads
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
