package plan

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/restart"
)

// HasNewData reports whether the data of a ConfigMap or a Secret changes. Pods may have
// the data of any revision since the last good one, so a difference from any of those counts.
func (t Transition) HasNewData(m Member) bool {
	return slices.ContainsFunc(t.Earlier[m.Ref], func(old doc.Object) bool { return !restart.SameData(old, m.Rendered) })
}

// JournaledRevision returns the last change of a ConfigMap's or a Secret's data that WithNewData has recorded. live may be nil.
func JournaledRevision(live doc.Object, manager string) restart.Revision {
	if e := journal.Of(journal.Read(live), manager); e != nil {
		return restart.Revision{At: e.NewData.At}
	}
	return restart.Revision{}
}
