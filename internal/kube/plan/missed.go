package plan

import (
	"slices"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
)

// MayHaveMissedWrite reports whether an object's metadata shows signs of a write of ours that is newer than the memory, as when a
// run was killed in its wait. The server dates each manager's last write, but only to the second. So a change that no other manager explains counts too.
func (m Memory) MayHaveMissedWrite(metadata doc.Object) bool {
	if object.UID(metadata) != object.UID(m.Seen) || object.ResourceVersion(metadata) == object.ResourceVersion(m.Seen) {
		return false
	}
	if e := journal.Of(journal.Read(metadata), m.Manager); e != nil && e.Created == m.Journal.Created && e.At > m.Journal.At {
		return true
	}
	before, _ := field.ReadOwners(m.Seen) // owners that cannot be read show nothing
	after, _ := field.ReadOwners(metadata)
	generation := doc.Int(metadata, "metadata", "generation")
	isExplained := generation > 0 && generation == doc.Int(m.Seen, "metadata", "generation")
	for _, now := range after {
		i := slices.IndexFunc(before, func(e field.Entry) bool { return e.Is(now.Manager) })
		switch isNewer := i < 0 || now.Time > before[i].Time; {
		case m.isManager(now.Manager) && isNewer:
			return true
		case generation > 0 && (now.Subresource == "status" || now.IsMark()): // those leave the generation as it is
		case isNewer, !now.Fields.Equals(before[i].Fields):
			isExplained = true
		}
	}
	return !isExplained
}

// YieldAll leaves every field that another manager has set as it is.
var YieldAll = YieldRules{rules: []yieldRule{{"*", field.MustParsePatterns("*")}}}
