package component

import (
	"slices"

	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/restart"
	"tenon/internal/provider/wire"
)

// followSources has each workload come after the children whose data it reads, since only then can it restart for them in the same update.
// A later child has dependencies of its own. It is not waited for if it is optional, since one of those may need the pods to run.
func followSources(children []wire.Child, refs []object.Ref) {
	places := make(map[object.Ref]int, len(refs))
	for i, ref := range refs {
		places[ref] = i
	}
	for i, child := range children {
		for _, read := range restart.Reads(child.Inputs.Object) {
			source, isChild := places[read.Ref]
			if isChild && (source < i || !read.IsOptional) && !waitsFor(children, source, i, map[int]bool{}) {
				children[i].Follows = append(children[i].Follows, source)
			}
		}
	}
}

// waitsFor reports whether one child comes after another, directly or not.
func waitsFor(children []wire.Child, child, other int, visited map[int]bool) bool {
	if visited[child] {
		return false
	}
	visited[child] = true
	return child == other || slices.ContainsFunc(slices.Concat(children[child].Needs, children[child].Follows), func(next int) bool {
		return waitsFor(children, next, other, visited)
	})
}

// readersLast moves the workloads that read some document's data to the end. An SDK's own component registers
// its children in this order, though without waiting, so that is the best chance for them to restart in the same update.
func readersLast(documents []manifest.Document) []manifest.Document {
	declared := make(map[object.Ref]bool, len(documents))
	for _, d := range documents {
		declared[object.RefOf(d.Object)] = true
	}
	var others, readers []manifest.Document
	for _, d := range documents {
		if slices.ContainsFunc(restart.Reads(d.Object), func(read restart.Reference) bool { return declared[read.Ref] }) {
			readers = append(readers, d)
		} else {
			others = append(others, d)
		}
	}
	return append(others, readers...)
}
