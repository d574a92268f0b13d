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

// A Stamp is what an operation says about itself in the journal.
type Stamp struct {
	// Token and Origin are those of the resource's journal.Source.
	Token  string
	Origin journal.Origin
	// At is when the operation began, in milliseconds since 1970.
	At int64
	// Creating is set if the operation is the resource's create.
	Creating bool
}

// Entry returns the journal entry for a write of declared. secrets are the positions of its secret inputs.
func (s Stamp) Entry(manager string, last journal.Mark, declared doc.Object, secrets []doc.Path) journal.Entry {
	byKind := object.SecretPaths(declared)
	secrets = slices.DeleteFunc(slices.Clone(secrets), func(path doc.Path) bool { return slices.ContainsFunc(byKind, path.HasPrefix) })
	// Each entry of a resource gets a later time than the last, even if this machine's clock is behind.
	mark := journal.Mark{Created: last.Created, At: max(s.At, last.At+1)}
	return journal.Entry{Manager: manager, By: s.Token, Origin: s.Origin, Mark: mark, New: s.Creating, Secrets: journal.SecretKeys(secrets)}
}

// ownEntry returns the entry under our manager's name, or nil if there is none or another resource wrote it.
func (p *planner) ownEntry() *journal.Entry {
	if e := journal.Of(p.entries, p.Manager); e != nil && e.Created == p.Last.Journal.Created {
		return e
	}
	return nil
}

// isSuperseded reports whether a newer Patch has begun to write under our manager's name.
func (p *planner) isSuperseded() bool {
	e := journal.Of(p.entries, p.Manager)
	return e != nil && e.Patch && e.Created > p.Last.Journal.Created
}

// writeJournal adds our entry to the body. An entry changes only if the next run
// could not work out from the state and the live values alone what this write did.
func (p *planner) writeJournal(body doc.Object) {
	path, current := journal.Path(p.Manager), p.ownEntry()
	if len(p.others(path)) > 0 { // `tenon release` may have given it away
		p.claim(fieldpath.NewSet(path), func(field.Manager) bool { return true })
	}
	if p.Stamp != nil && p.Stamp.Creating && p.Scope == Whole && journal.HasLabel(p.Live) {
		p.shape.Put(body, journal.LabelPath, "true")
	}
	p.plan.Memory.Journal = p.Last.Journal
	if p.Leaving {
		if current == nil || !p.KeepJournal || len(p.plan.Returns) == 0 {
			return
		}
		p.plan.Again = true // the journal has the only copy of some record, so it goes last
	} else if next, isNews := p.nextEntry(body, current); isNews {
		p.shape.Put(body, path, next.Encode())
		p.plan.Memory.Journal, p.plan.Journals, p.valuesDiffer = next.Mark, true, true
		if p.mustStoreEntryFirst(next, current) {
			p.plan.Notes = append(p.plan.Notes, next)
		}
		return
	}
	if current != nil {
		p.shape.Put(body, path, object.Annotation(p.Live, journal.Key(p.Manager)))
	}
}

// nextEntry returns the entry for this write, and whether it needs writing.
func (p *planner) nextEntry(body doc.Object, current *journal.Entry) (journal.Entry, bool) {
	if p.Stamp == nil {
		return journal.Entry{}, false
	}
	next := p.Stamp.Entry(p.Manager, p.Last.Journal, p.Now, p.Secrets)
	next.Patch, next.Taken = p.Scope == Patch, slices.Concat(p.plan.Memory.Taken, p.plan.Returns)
	gains := !p.Last.showsGains(p.Live, p.entries) && !p.shape.Tree(body).Fields().Difference(p.found.HeldBy(p.wroteForUs)).Empty()
	// A kept object must name its resource, which takes it up again after a destroy.
	unnamed := HasKeepPolicy(p.Now) && (current == nil || current.Resource != next.Resource)
	hasNewData := p.valuesDiffer && p.Options.NewData.At != 0
	if hasNewData {
		next.NewData = p.Options.NewData
	} else if current != nil {
		next.NewData = current.NewData
	}
	if current == nil {
		return next, next.New || p.isRenaming() || p.tookMore || hasNewData || p.valuesDiffer && (gains || len(next.Secrets) > 0 || unnamed)
	}
	newSecrets := !slices.EqualFunc(current.Secrets, next.Secrets, slices.Equal)
	// A record that has been given back must leave the entry, or a deleted Patch could pass it on again.
	isStale := len(current.Taken) > len(p.plan.Memory.Taken)
	return next, next.New && current.At < p.Stamp.At || p.tookMore || hasNewData || p.valuesDiffer && (gains || newSecrets || isStale || unnamed)
}

func (p *planner) isRenaming() bool { return p.Last.Manager != "" && p.Last.Manager != p.Manager }

// mustStoreEntryFirst reports whether the entry must be stored before ownership moves. The move
// is a write of its own, and would wipe out who owned a removed field, or our earlier name.
func (p *planner) mustStoreEntryFirst(next journal.Entry, current *journal.Entry) bool {
	return current == nil && p.isRenaming() || slices.ContainsFunc(next.Taken, func(t Taken) bool {
		known := p.record(t.Path)
		return t.Removed && (known == nil || !reflect.DeepEqual(known.Value, t.Value))
	})
}
