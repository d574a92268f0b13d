package plan

import (
	"errors"
	"reflect"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/restart"
)

// Memory is what one write leaves for the next plan.
type Memory struct {
	// Declared is what the program declared when it was last applied.
	Declared doc.Object
	// Seen is the live object as the state has it: the server's answer to our last write, or a later copy.
	Seen    doc.Object
	Manager string
	// Taken lists what a Patch overwrote.
	Taken []Taken
	// Drifted lists fields that are still ours, but whose value in Seen is not the server's answer to our last write.
	Drifted []fieldpath.Path
	// Gained lists the fields that an interrupted write added. The program declared them then, though Declared lacks them.
	Gained []fieldpath.Path
	// Journal identifies the last entry of our journal that the memory takes account of.
	Journal journal.Mark
	// Restart says when a workload's pods are due to restart. No plan reads or sets it.
	Restart restart.Memory
	// Inherited marks state that the official provider wrote. Its Declared may hold
	// drift, or values that were never applied, so it is checked against EngineInputs,
	// which is the engine's own copy of the inputs, and against who owns what.
	Inherited    bool
	EngineInputs doc.Object

	// otherNames lists the names that an interrupted change of manager has left us with.
	otherNames []string
}

// Marks reports whether the memory's manager owns fields of live. That tells an object which
// was restored from a backup, and still has our fields, from a new object of the same name.
func (m Memory) Marks(live doc.Object) bool { return object.HasManager(live, m.Manager) }

// CarriedTo returns what still holds of the memory once another object has the name.
func (m Memory) CarriedTo(live doc.Object) Memory {
	if m.Marks(live) {
		return m
	}
	return Memory{Manager: m.Manager, Seen: m.Seen, Journal: m.Journal}
}

// Recover adds to the memory what the live object's journal knows and the state does not: the
// result of an interrupted write, or records that a deleted Patch has left to this one.
// token is the resource's journal.Token. Recover reports whether it added anything.
func (m Memory) Recover(live doc.Object, token string) (Memory, bool, error) {
	var newest *journal.Entry
	m.otherNames = nil
	entries := journal.Read(live)
	for _, e := range entries {
		if e.Created != m.Journal.Created || e.Manager != m.Manager && (token == "" || e.By != token) {
			continue
		}
		if m.otherNames = append(m.otherNames, e.Manager); newest == nil || e.At > newest.At {
			newest = &e
		}
	}
	isNews := newest != nil && newest.Mark != m.Journal
	if !isNews && !m.showsGains(live, entries) {
		return m, false, nil
	}
	gained, err := m.gainedIn(live)
	if err != nil {
		return m, false, err
	}
	if isNews {
		m.Journal, m.Taken = newest.Mark, mergeTaken(m.Taken, *newest, gained)
	} else { // a field that has only changed its owner was not written
		gained = field.Filter(gained, func(path fieldpath.Path) bool {
			return !reflect.DeepEqual(field.ValueAt(m.Seen, path), field.ValueAt(live, path))
		})
	}
	m.Gained = field.Paths(gained.Union(fieldpath.NewSet(m.Gained...)))
	return m, isNews, nil
}

// showsGains reports whether the fields that an interrupted write adds are told from the object's owners alone, with no new entry in
// the journal. That is done for custom resources, since operators copy their annotations to pods, which restart when one changes.
// It takes an earlier copy of the owners, and a manager under which no other resource writes.
func (m Memory) showsGains(live doc.Object, entries []journal.Entry) bool {
	if kinds.BuiltIn(object.RefOf(live).Group) || object.UID(live) != object.UID(m.Seen) || len(object.Managers(m.Seen)) == 0 {
		return false
	}
	if e := journal.Of(entries, m.Manager); e != nil {
		return e.Created == m.Journal.Created
	}
	return generatedName.MatchString(m.Manager) || slices.Contains(clientSideNames, m.Manager)
}

// gainedIn returns the fields that we own in the live object and did not own in Seen.
func (m Memory) gainedIn(live doc.Object) (*fieldpath.Set, error) {
	before, beforeErr := field.ReadOwners(m.Seen)
	after, afterErr := field.ReadOwners(live)
	// A POST also owns the server's defaults, so what it wrote cannot be told from its fields.
	declared := after.HeldBy(func(owner field.Manager) bool {
		return m.isManager(owner) && (m.Seen != nil || owner.Operation == field.Apply)
	})
	// The official provider's managers count too: their fields move to ours with no change of the program.
	earlier := before.HeldBy(func(owner field.Manager) bool {
		return m.isManager(owner) || m.Inherited && Whole.wroteEarlier(live, owner)
	})
	gained := field.Filter(declared.Difference(earlier), func(path fieldpath.Path) bool { return !journal.IsPath(path) && !path.Equals(HolderPath) })
	return gained, errors.Join(beforeErr, afterErr)
}

// isManager reports whether the owner is the memory's own manager.
func (m Memory) isManager(owner field.Manager) bool {
	return owner.Subresource == "" && owner.Name != "" && (owner.Name == m.Manager || slices.Contains(m.otherNames, owner.Name))
}

// mergeTaken returns the entry's records. Where the entry had to leave a value out, the
// stored record supplies it, provided that it was taken from the same write of the same owners.
func mergeTaken(stored []Taken, e journal.Entry, gained *fieldpath.Set) []Taken {
	if e.Overflow {
		merged := slices.Clone(stored)
		for _, path := range field.Paths(gained.Leaves()) {
			if journal.Find(stored, path) == nil {
				merged = append(merged, Taken{Path: path, Lost: true})
			}
		}
		return merged
	}
	merged := slices.Clone(e.Taken)
	for i, t := range merged {
		if known := journal.Find(stored, t.Path); t.Lost && known != nil && slices.Equal(known.Owners, t.Owners) {
			merged[i].Value, merged[i].Lost = known.Value, known.Lost
		}
	}
	return merged
}
