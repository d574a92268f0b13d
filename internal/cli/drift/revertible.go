package drift

import (
	"cmp"
	"reflect"
	"slices"

	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/deviation"
	"tenon/internal/kube/field"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
)

// This file decides which drift a revert undoes. It does no I/O.

// A step is what a revert does for one resource's part in one object.
type step struct {
	sighting
	stack *surveyedStack
	// whole is what has happened to the object, with the action restore if the revert sets that right.
	whole *Event
	// undone lists the fields that are put back or removed, and left those that stay, each with a note of why.
	undone, left []finding.Field
}

// stepFor sorts a sighting's drift into what is undone and what is left.
func (v survey) stepFor(stack *surveyedStack, s sighting) step {
	sharing := v.sharing[s.key()]
	st := step{sighting: s, stack: stack}
	isHeldUp := false
	if event := s.eventAmong(sharing); event != nil {
		st.whole = new(v.revertOf(*event, stack, s))
		isHeldUp = st.whole.Action != finding.Restored
	}
	for _, f := range s.deviations {
		if f.Fate == finding.Yielded || s.isPatched(f, sharing) || s.isOverridden(f, sharing) {
			continue
		}
		if reason := v.whyLeft(s, f); reason != "" || isHeldUp {
			st.leave(f, reason)
		} else {
			f.Fate, f.Note = finding.Restored, ""
			st.undone = append(st.undone, f)
		}
	}
	return st
}

func (st *step) leave(f finding.Field, reason string) {
	f.Fate, f.Note = finding.Left, reason
	st.left = append(st.left, f)
}

// isOverridden reports whether a Patch declares its own value for a whole resource's field. That one is then put back.
func (s sighting) isOverridden(f finding.Field, sharing []sighting) bool {
	return s.in.Scope == plan.Whole && slices.ContainsFunc(sharing, func(other sighting) bool {
		if other.in.Scope != plan.Patch {
			return false
		}
		n := other.in.Kind.Shape.Tree(other.in.Now).Find(f.Path)
		return n != nil && n.IsLeaf()
	})
}

// whyLeft says why a field is not reverted, or returns "".
func (v survey) whyLeft(s sighting, f finding.Field) string {
	switch {
	case f.Path == nil, f.Order:
		return "only an upgrade restores it"
	case !deviation.ByPeople(f):
		return "not only people's tools have written it"
	case f.Forgotten:
		return "the state has lost the program's value, so only `pulumi up` restores it"
	case len(f.Owners) == 0 && s.isAhead():
		return "an update that the state does not know of has written the object, so only `pulumi up` sets it right"
	case f.Ours == nil && field.Spell(f.Path) == "spec.replicas" && doc.Int(s.in.Live, "spec", "replicas") > 0 && v.hasAutoscaler(s):
		return "it has an autoscaler, and would fall to one pod"
	}
	return ""
}

// isAhead reports whether the resource itself has written the object since its state was stored, as an interrupted or a running update has.
func (s sighting) isAhead() bool {
	if s.member.IsRelease() {
		return false // its objects are compared with the newest revision
	}
	stored, _ := state.Decode(s.member.Outputs.Object, s.member.OldInputs.Object) // the scan has decoded it before
	owners, _ := field.ReadOwners(s.in.Live)
	ours := owners.HeldBy(func(m field.Manager) bool { return m.Name == s.manager })
	return s.in.Last.Journal.At > stored.Memory.Journal.At || slices.ContainsFunc(s.deviations, func(f finding.Field) bool {
		return len(f.Owners) == 0 && f.Theirs != nil && ours.Has(f.Path)
	})
}

// hasAutoscaler reports whether one of the stacks' objects scales this one.
func (v survey) hasAutoscaler(s sighting) bool {
	ref := object.RefOf(s.in.Live)
	for _, stack := range v.stacks {
		for _, other := range stack.sightings {
			if doc.String(other.in.Live, "spec", "scaleTargetRef", "name") == ref.Name && object.RefOf(other.in.Live).Namespace == ref.Namespace {
				return true
			}
		}
	}
	return false
}

// revertOf returns an event with what a revert does about it.
func (v survey) revertOf(event Event, stack *surveyedStack, s sighting) Event {
	words, action := "", finding.Left
	switch {
	case event.Type == Recreated && s.isRemadeByPerson():
		words, action = "; the state takes the new one", finding.Restored
	case event.Type != Missing:
	case s.in.Scope == plan.Patch:
		if slices.ContainsFunc(v.sharing[s.key()], func(other sighting) bool { return other.in.Scope == plan.Whole && stack.whyNotRemade(other) == "" }) {
			words, action = ", and is patched once it is made again", finding.Restored
		}
	case stack.whyNotRemade(s) != "":
		words = "; " + stack.whyNotRemade(s)
	default:
		words, action = ", and is made again as declared", finding.Restored
	}
	return Event{event.Type, event.Summary + words, action}
}

// isRemadeByPerson is false if the object that now has the name may be another deployment's. An interrupted revert counts as a person.
func (s sighting) isRemadeByPerson() bool {
	managers := object.Managers(s.in.Live)
	return object.HasManager(s.in.Live, s.manager) || slices.ContainsFunc(managers, plan.StandsForPerson) && !slices.ContainsFunc(managers, func(m field.Manager) bool {
		return plan.IsPulumis(m) || plan.DeclaresObjects(m) && !plan.IsPerson(m)
	})
}

// whyNotRemade says why a missing object is not made again, or returns "".
func (stack *surveyedStack) whyNotRemade(s sighting) string {
	isThere := func(other sighting) bool {
		return other.provider == s.provider && other.in.Live != nil && !other.isGone
	}
	switch kind := object.RefOf(s.in.Now).GroupKind; {
	case s.in.Now == nil || s.err != nil:
		return "`pulumi up --refresh` makes it again"
	case kind == kinds.Job || kind == kinds.Pod:
		return "making it again would run it again"
	case s.isUnproven() && !slices.ContainsFunc(stack.sightings, isThere):
		return "nothing shows that this is the cluster that it was on"
	}
	return ""
}

// writer is the field manager to write as. A resource that was imported, and has never written, has none of its own.
func (s sighting) writer() string { return cmp.Or(s.manager, plan.Keeper) }

// remade returns the object as the resource last sent it, with the annotations by which it recognises its own write.
func (s sighting) remade() doc.Object {
	if s.member.IsRelease() {
		return helmplan.WithSecrets(s.in.Now, nil, s.manager, s.in.Secrets)
	}
	obj := doc.Clone(s.in.Now)
	doc.Set(obj, object.RefOf(s.before).Name, "metadata", "name") // the server may have chosen it
	keys := []string{journal.Key(s.manager)}
	if s.in.Scope == plan.Whole {
		keys = append(keys, plan.HolderAnnotation)
	}
	for _, key := range keys {
		if text := object.Annotation(s.before, key); text != "" {
			doc.Set(obj, text, "metadata", "annotations", key)
		}
	}
	return obj
}

func (st step) restoresWhole() bool { return st.whole != nil && st.whole.Action == finding.Restored }

func (st step) acts() bool { return st.restoresWhole() || len(st.undone) > 0 }

// outdatesState reports whether the next preview would show a change unless the resource is refreshed after the step.
func (st step) outdatesState() bool {
	if st.member.IsRelease() {
		return len(doc.List(st.member.Outputs.Object, state.DriftKey)) > 0
	}
	declared, stored := st.in.Kind.Shape.Tree(st.in.Now), st.in.Kind.Shape.Tree(st.before)
	return st.isGone || slices.ContainsFunc(st.undone, func(f finding.Field) bool {
		if n := declared.Find(f.Path); n != nil {
			return !n.PartOf(stored.Find(f.Path))
		}
		n := stored.Find(f.Path)
		return n != nil && reflect.DeepEqual(n.Value, f.Theirs)
	})
}
