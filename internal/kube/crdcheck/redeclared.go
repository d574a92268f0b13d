package crdcheck

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Redeclared returns a live object as it will be once the chart that brings its new CRD has written it too:
// with the declared fields in place of those that the chart wrote before, and with everybody else's.
func Redeclared(shape field.Shape, live, declared doc.Object) doc.Object {
	owners, _ := field.ReadOwners(live) // if they cannot be read, every field stays
	entries := journal.Read(live)
	isAnothers := func(m field.Manager) bool {
		entry := journal.Of(entries, m.Name)
		return !plan.IsPulumis(m) && !plan.IsHelms(m) || entry != nil && entry.Patch
	}
	others := doc.Clone(object.Content(live))
	for _, leaf := range slices.Backward(slices.Collect(shape.Tree(object.Content(live)).Leaves())) {
		if writers := owners.Of(leaf.Path); len(writers) > 0 && !leaf.IsKey() && !slices.ContainsFunc(writers, isAnothers) {
			shape.Remove(others, leaf.Path)
		}
	}
	return doc.Overlay(doc.Overlay(others, shape.WithoutNulls(declared)), object.Stub(live))
}
