package plan

import (
	"reflect"
	"slices"

	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
)

// passRecordsOn updates other Patches' records when this Patch drops a field that it cannot restore,
// because one of them has the field now. That happens when a Patch is renamed, and when
// stacked Patches are deleted out of order. The other Patch gets our record, through its journal.
func (p *planner) passRecordsOn() {
	own := p.ownEntry()
	if !p.Scope.givesBack(p.Options) || len(p.Last.Taken) == 0 && (own == nil || !own.Patch) {
		return
	}
	for _, e := range p.entries {
		if !e.Patch || e.Overflow || p.isUs(field.Manager{Name: e.Manager}) && (!p.Leaving || !p.isSuperseded()) {
			continue
		}
		p.plan.Lock = true // its own delete may be running
		if records := p.recordsFor(e); !reflect.DeepEqual(records, e.Taken) {
			e.Taken, e.At = records, e.At+1
			p.plan.Notes = append(p.plan.Notes, e)
		}
	}
}

// recordsFor returns another Patch's records as they must be once we have dropped our fields.
func (p *planner) recordsFor(other journal.Entry) []Taken {
	var records []Taken
	for _, t := range other.Taken {
		if p.now.Find(t.Path) != nil || !slices.ContainsFunc(t.Owners, p.isUs) {
			records = append(records, t)
			continue
		}
		// The other Patch overwrote our value, which we no longer want back. Give it the original to restore, if there is one.
		t.Owners = slices.DeleteFunc(slices.Clone(t.Owners), p.isUs)
		if ours := p.record(t.Path); len(t.Owners) > 0 {
			records = append(records, t)
		} else if ours != nil {
			t.Value, t.Owners, t.Secret, t.Lost = ours.Value, ours.Owners, ours.Secret, ours.Lost
			records = append(records, t)
		}
	}
	for _, left := range p.unreturned {
		goesToOther := slices.ContainsFunc(left.to, func(m field.Manager) bool { return m.Name == other.Manager })
		if goesToOther && all(left.to, p.isPatch) && journal.Find(records, left.Path) == nil {
			records = append(records, left.Taken)
		}
	}
	return records
}

// unreturned is a record whose value is not given back, because other managers want the field as it is.
type unreturned struct {
	Taken
	to []field.Manager
}

// isPatch reports whether m is the manager of a Patch that keeps a journal.
func (p *planner) isPatch(m field.Manager) bool {
	e := journal.Of(p.entries, m.Name)
	return e != nil && e.Patch
}

// leaveToSuccessor plans the delete of a Patch whose manager a newer Patch has taken over,
// as after a rename with a patchFieldManager. The fields are the successor's now, and so are the records.
func (p *planner) leaveToSuccessor() Plan {
	for _, t := range p.Last.Taken {
		p.unreturned = append(p.unreturned, unreturned{t, []field.Manager{p.me}})
	}
	p.passRecordsOn()
	return p.plan
}
