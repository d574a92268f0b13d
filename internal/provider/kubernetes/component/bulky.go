package component

import (
	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
)

// bulkySize is how many bytes of text make a ConfigMap worth creating last.
const bulkySize = 4 << 10

// bulkyLeaves says which members are large ConfigMaps that no other member needs or names, such as dashboards. The engine
// saves the whole state twice a step, so a run is shorter if these are created last, and therefore deleted first.
func bulkyLeaves(members []manifest.Member) []bool {
	isLeaf, byName := make([]bool, len(members)), map[string][]int{}
	for i, m := range members {
		size := 0
		for _, text := range doc.Map(m.Object, "data") {
			size += len(doc.String(text))
		}
		if ref := object.RefOf(m.Object); ref.GroupKind == kinds.ConfigMap && size >= bulkySize {
			isLeaf[i], byName[ref.Name] = true, append(byName[ref.Name], i)
		}
	}
	for _, m := range members {
		for _, needed := range m.Needs {
			isLeaf[needed] = false
		}
		doc.Any(m.Object["spec"], func(v any) bool {
			for _, named := range byName[doc.String(v)] {
				isLeaf[named] = false
			}
			return false
		})
	}
	return isLeaf
}
