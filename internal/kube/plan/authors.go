package plan

import (
	"reflect"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
)

// An Author is a Pulumi resource that has written to an object, as far as the object shows.
type Author struct {
	field.Manager
	// Entry is nil if the resource has no journal, as under the official provider. It may then be a Patch or not.
	Entry *journal.Entry
	Stack StackMatch
}

// A StackMatch says whether a resource belongs to the stack that is being deployed.
type StackMatch int

// UnknownStack is for the official provider's writes, which name no stack.
const (
	UnknownStack StackMatch = iota
	ThisStack
	OtherStack
)

// IsPatch reports whether the resource is known to be a Patch.
func (a Author) IsPatch() bool { return a.Entry != nil && a.Entry.Patch }

// MayHaveAnotherProvider reports whether the author may stand for the whole object in the source's stack, under another provider.
func (a Author) MayHaveAnotherProvider(source journal.Source) bool {
	isSameProvider := a.Entry != nil && a.Entry.Provider != "" && a.Entry.Provider == source.Origin().Provider
	return a.Stack != OtherStack && !a.IsPatch() && !isSameProvider
}

// Authors returns the Pulumi resources among a live object's managers, as the given resource sees them.
func Authors(live doc.Object, source journal.Source) []Author {
	var authors []Author
	entries, origin := journal.Read(live), source.Origin()
	for _, m := range object.Managers(live) {
		a := Author{Manager: m, Entry: journal.Of(entries, m.Name)}
		switch e := a.Entry; {
		case m.Subresource != "" || (e == nil || IsHelms(m)) && !IsPulumis(m):
			continue
		case IsHelms(m): // a Release's entry says only which fields are secret
			a.Entry = nil
		case IsNameOf(m.Name, source.Stack, object.RefOf(live)):
			a.Stack = ThisStack
		case e == nil:
		case e.Stack == origin.Stack, e.Provider != "" && e.Provider == origin.Provider:
			a.Stack = ThisStack
		case e.Stack != "", e.Created != 0 && generatedName.MatchString(m.Name): // Tenon chose the name, so it has some stack's checksum
			a.Stack = OtherStack
		}
		authors = append(authors, a)
	}
	return authors
}

// UnmarkedSecrets returns the positions at which an author with no journal may have written a secret that is new to
// the state: each value of its own, outside metadata, that differs from the known copies of the object.
func (a Author) UnmarkedSecrets(live doc.Object, known ...doc.Object) []doc.Path {
	owners, _ := field.ReadOwners(live) // the plan reports owners that cannot be read
	var paths []doc.Path
	owners.HeldBy(a.Is).Leaves().Iterate(func(path fieldpath.Path) {
		var at doc.Path
		for _, step := range path {
			if step.FieldName == nil {
				break
			}
			at = at.Key(*step.FieldName)
		}
		isKnown := slices.ContainsFunc(known, func(obj doc.Object) bool { return reflect.DeepEqual(at.Get(obj), at.Get(live)) })
		if len(at) > 0 && at[0].Key != "metadata" && !isKnown && doc.Any(at.Get(live), func(v any) bool { return doc.String(v) != "" }) {
			paths = append(paths, at)
		}
	})
	return paths
}
