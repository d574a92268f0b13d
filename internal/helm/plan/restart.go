package plan

import (
	"slices"
	"time"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/restart"
)

// HasNewData reports whether a member is a ConfigMap or a Secret whose data changes. The manifests are the record:
// pods may have the data of any revision since the last good one, so a difference from any of those counts.
func (t Transition) HasNewData(m Member) bool {
	return restart.IsSource(m.Rendered) && slices.ContainsFunc(t.Earlier[m.Ref], func(old doc.Object) bool { return !restart.SameData(old, m.Rendered) })
}

// Restart plans the restart of a release's workload, if that or one of its sources asks for restarts.
// isOverwritten reports whether a source has been given other data than it had on the cluster.
func (t Transition) Restart(m Member, live doc.Object, isOverwritten func(object.Ref) bool, now time.Time) restart.Plan {
	if t.Earlier[m.Ref] == nil || !restart.Rolls(m.Rendered) {
		return restart.Plan{}
	}
	w := restart.Workload{Now: m.Body(), Last: t.Earlier[m.Ref][0], Live: live, InChart: true}
	sources := map[object.Ref]restart.Source{}
	for _, r := range restart.Reads(w.Now) {
		i := slices.IndexFunc(t.Target, func(other Member) bool { return other.Ref == r.Ref })
		if i < 0 {
			continue
		}
		source := t.Target[i].Rendered
		if t.Base[r.Ref] == nil || t.HasNewData(t.Target[i]) || isOverwritten(r.Ref) {
			revision := restart.Revision{At: now.UnixMilli(), IsFirst: t.Base[r.Ref] == nil}
			sources[r.Ref] = restart.Source{Revision: revision, Choice: object.Annotation(source, restart.Annotation)}
		}
	}
	return w.Plan(sources)
}
