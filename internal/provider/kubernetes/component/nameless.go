package component

import (
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
)

// nameNameless gives each object that has only a generateName a name to be ordered and registered under: its generateName and a
// question mark, numbered from the second on. It returns a function that takes those names off, so that the children are auto-named.
func nameNameless(documents []manifest.Document) (undo func()) {
	var nameless []doc.Object
	counts := map[object.Ref]int{}
	for _, d := range manifest.Items(documents) {
		ref := object.RefOf(d.Object)
		if ref.Name = doc.String(d.Object, "metadata", "generateName"); ref.Name == "" || doc.At(d.Object, "metadata", "name") != nil {
			continue
		}
		name := ref.Name + "?"
		ref.Namespace = "" // one that is left out may turn out to be the same
		if counts[ref]++; counts[ref] > 1 {
			name += fmt.Sprint(counts[ref])
		}
		doc.Set(d.Object, name, "metadata", "name")
		nameless = append(nameless, d.Object)
	}
	return func() {
		for _, obj := range nameless {
			doc.Delete(obj, "metadata", "name")
		}
	}
}
