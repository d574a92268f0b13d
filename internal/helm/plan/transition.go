package plan

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	kubeplan "tenon/internal/kube/plan"
)

// A Past holds the manifests that may have left something on the cluster.
type Past struct {
	// Base is that of the last good revision or, with IsBaseUnfinished, of the newest one.
	Base             []Member
	IsBaseUnfinished bool
	// Attempts are those of the unfinished revisions since.
	Attempts [][]Member
}

// A Transition is the way from one manifest to another. A preview, a write and a search for drift all start from one.
type Transition struct {
	Target []Member
	// Base holds the objects of the past's base. Earlier also has what the attempts declared, each with Helm's marks.
	Base    map[object.Ref]doc.Object
	Earlier map[object.Ref][]doc.Object
	// Dropped lists the earlier objects that Target lacks, in the order of their deletion.
	Dropped []Member

	release          Release
	isBaseUnfinished bool
}

// Transition returns the way from the past to a manifest.
func (r Release) Transition(past Past, target []Member) Transition {
	t := Transition{Target: target, Base: map[object.Ref]doc.Object{}, Earlier: map[object.Ref][]doc.Object{}, release: r, isBaseUnfinished: past.IsBaseUnfinished}
	staying := Refs(target)
	for i, manifest := range append([][]Member{past.Base}, past.Attempts...) {
		for _, m := range manifest {
			if m.Ref.Name == "" {
				continue
			} else if t.Earlier[m.Ref] == nil && !slices.Contains(staying, m.Ref) {
				t.Dropped = append(t.Dropped, m)
			}
			if t.Earlier[m.Ref] = append(t.Earlier[m.Ref], r.Marked(m)); i == 0 {
				t.Base[m.Ref] = m.Rendered
			}
		}
	}
	slices.Reverse(t.Dropped)
	return t
}

// HasWritten reports whether some revision has written a live object. An unfinished one may not have come to it,
// and then it is still whoever's it was.
func (t Transition) HasWritten(ref object.Ref, live doc.Object) bool {
	return t.Base[ref] != nil && !t.isBaseUnfinished || t.Earlier[ref] != nil && kubeplan.ReleaseOf(live) == t.release.ID()
}

// IsCarriedOver reports whether an object is the release's from the revision that the upgrade starts at, so that nobody
// need be asked for it. With a nil live, it says whether that is known without a read.
func (t Transition) IsCarriedOver(ref object.Ref, live doc.Object) bool {
	return t.Base[ref] != nil && t.HasWritten(ref, live)
}

// LetsGo reports whether a dropped object is the release's to let go of. What only an unfinished revision declared
// must have the release's marks, since that revision may have failed just because somebody else has the object.
func (t Transition) LetsGo(m Member, live doc.Object) bool {
	return t.Base[m.Ref] != nil || t.release.Owns(live) || goesBack(m, live)
}
