package cascade

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Judge sorts the items of a Namespace or a CRD. outside holds their owners that are not among them.
func Judge(container doc.Object, items, outside []Item, stack Stack) plan.Cascade {
	j := judge{Stack: stack, container: object.RefOf(container), inside: map[string]bool{}, byUID: map[string]Item{}, records: map[string]Item{}}
	for _, item := range slices.Concat(items, outside) {
		j.byUID[item.UID] = item
	}
	revision := func(record Item) int {
		n, _ := strconv.Atoi(doc.String(record.metadata, "metadata", "labels", "version"))
		return n
	}
	for _, item := range items {
		if j.inside[item.UID] = true; item.IsRecord && revision(item) >= revision(j.records[item.Release]) {
			j.records[item.Release] = item
		}
	}
	j.byUID[object.UID(container)] = Item{UID: object.UID(container), Terminating: true}

	var found plan.Cascade
	judged := map[string]bool{} // two API groups may serve one object
	for _, item := range items {
		if !item.matters() || judged[item.UID] {
			continue
		}
		judged[item.UID] = true
		relation := j.relation(item)
		switch {
		case relation == deletedByStack, relation != keptByStack && j.ownersAccountFor(item, map[string]bool{}):
			continue
		case relation == keptByStack:
			found.Kept = append(found.Kept, item.Ref)
		case relation == ownedByUnknownStack && j.Deletes != nil: // a provider, unlike doctor, cannot see the whole state
			found.Unsure = append(found.Unsure, item.Ref)
		default:
			found.Foreign = append(found.Foreign, item.Ref)
		}
		isPulumisClaim := (relation == keptByStack || relation == ownedByUnknownStack) && item.isClaim()
		isSomebodyElses := relation == ownedByOther && !item.isLeftByController()
		if item.isKeptData() || isPulumisClaim || isSomebodyElses {
			found.Guarded = append(found.Guarded, item.Ref)
		}
	}
	for _, refs := range [][]object.Ref{found.Foreign, found.Kept, found.Unsure, found.Guarded} {
		slices.SortFunc(refs, func(a, b object.Ref) int { return cmp.Compare(a.String(), b.String()) })
	}
	return found
}

type judge struct {
	Stack
	container object.Ref
	inside    map[string]bool
	byUID     map[string]Item
	// records holds the newest record of each Helm release in a Namespace.
	records map[string]Item
}

// A relation says whose an object is, and whether the stack deletes it.
type relation int

const (
	// ownerUnknown has no writer that says whose it is, as when a controller has made it.
	ownerUnknown relation = iota
	// ownedByOther belongs to another stack, a Helm release, a GitOps tool or a person.
	ownedByOther
	// deletedByStack is the stack's own, and is deleted in this run anyway.
	deletedByStack
	// keptByStack is the stack's own, and is not known to be deleted.
	keptByStack
	// ownedByUnknownStack was written by a Pulumi resource that names no stack, as under the official provider.
	ownedByUnknownStack
)

func (j judge) relation(item Item) relation {
	stays, stored := j.objects[item.UID]
	if !stored {
		stays, stored = j.releases[item.Release]
		stays = stays || stored && plan.HasKeepPolicy(item.metadata)
	}
	switch {
	case j.Deletes != nil && j.Deletes(item):
		return deletedByStack
	case stays, j.Declares != nil && j.Declares(item.Ref):
		return keptByStack
	case stored:
		return deletedByStack
	}
	record, hasRecord := j.records[item.Release]
	switch own := j.byWriters(item); {
	case item.Release == "" || plan.IsAdopted(item.metadata):
		return own
	case hasRecord:
		return j.byRecord(record)
	case own == ownedByOther && j.container.GroupKind == kinds.Namespace && strings.HasPrefix(item.Release, j.container.Name+"/"):
		return ownerUnknown // its release has been uninstalled, and has left it behind
	default:
		return own
	}
}

// byRecord returns the relation of a release's objects.
func (j judge) byRecord(record Item) relation {
	switch stack := doc.String(record.metadata, "metadata", "labels", journal.StackLabel); {
	case j.byWriters(record) != ownedByUnknownStack, stack != "" && stack != j.source.Origin().Stack:
		return ownedByOther
	case stack == "":
		return ownedByUnknownStack
	}
	return keptByStack
}

// byWriters goes by an object's managers. A Patch does not make an object its stack's, and a person's edit does not make it theirs.
func (j judge) byWriters(item Item) relation {
	authors := slices.DeleteFunc(plan.Authors(item.metadata, j.source), func(a plan.Author) bool { return a.IsPatch() || a.Entry == nil && j.patched[item.UID] })
	switch {
	case slices.ContainsFunc(authors, func(a plan.Author) bool { return a.Stack == plan.OtherStack }):
		return ownedByOther
	case slices.ContainsFunc(authors, func(a plan.Author) bool { return a.Stack == plan.ThisStack }):
		return keptByStack
	case len(authors) > 0:
		return ownedByUnknownStack
	case slices.ContainsFunc(object.Managers(item.metadata), plan.DeclaresObjects):
		return ownedByOther
	}
	return ownerUnknown
}

// ownersAccountFor reports whether an object need not be named, because each of its owners is being
// deleted, is the stack's own, is named in its place, or is itself accounted for. path guards against a cycle.
func (j judge) ownersAccountFor(item Item, path map[string]bool) bool {
	path[item.UID] = true
	defer delete(path, item.UID)
	for _, reference := range item.Owners {
		owner, known := j.byUID[string(reference.UID)]
		switch {
		case !known || path[owner.UID]:
			return false
		case owner.Terminating, j.relation(owner) == deletedByStack, j.relation(owner) == keptByStack:
		case j.inside[owner.UID] && owner.matters() && len(owner.Owners) == 0:
		case !j.ownersAccountFor(owner, path):
			return false
		}
	}
	return len(item.Owners) > 0
}
