package release

import (
	"fmt"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Changes says, a line for each object or field, how two renderings of a release differ.
// It shows no value of a Secret, and none that isSecret picks.
func Changes(before, after []manifest.Document, isSecret func(any) bool) []string {
	olds := map[object.Ref]doc.Object{}
	for _, d := range before {
		olds[object.RefOf(d.Object)] = d.Object
	}
	var lines []string
	for _, d := range after {
		ref := object.RefOf(d.Object)
		old, existed := olds[ref]
		if delete(olds, ref); !existed {
			lines = append(lines, "+ "+ref.String())
			continue
		}
		show := func(at doc.Path, v any) string {
			if v != nil && (isSecret(v) || ref.GroupKind == kinds.Secret && at[0].Key != "metadata") {
				return "[secret]"
			}
			return plan.Quote(v)
		}
		for _, change := range doc.Compare(old, d.Object) {
			lines = append(lines, fmt.Sprintf("~ %s %s: %s => %s", ref, change.At, show(change.At, change.Old), show(change.At, change.New)))
		}
	}
	for _, d := range before {
		if ref := object.RefOf(d.Object); olds[ref] != nil {
			lines = append(lines, "- "+ref.String())
		}
	}
	return lines
}
