package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// DeleteGuardAnnotation overrides the setting deleteGuard for one Namespace or CRD.
const DeleteGuardAnnotation = "tenon/deleteGuard"

// Cascades reports whether deleting the object deletes others that do not name it as their owner.
func Cascades(ref object.Ref) bool {
	return ref.GroupKind == kinds.Namespace || ref.GroupKind == kinds.CRD
}

// A Cascade is what would be lost with a Namespace or a CRD.
type Cascade struct {
	// Foreign lists the objects that the stack did not make.
	Foreign []object.Ref
	// Kept lists the stack's own objects that it has not deleted, and Unsure those of Pulumi resources that name no stack.
	Kept, Unsure []object.Ref
	// Guarded lists those of all three that stop a delete by default: what is known to be another's, and claims and Secrets that are meant to stay.
	Guarded []object.Ref
	// Unlisted says what could not be looked at, and why.
	Unlisted []string
}

// Empty reports whether it is known that nothing would be lost.
func (c Cascade) Empty() bool { return len(c.Objects())+len(c.Unlisted) == 0 }

// Objects lists all that is known to be lost.
func (c Cascade) Objects() []object.Ref { return slices.Concat(c.Foreign, c.Kept, c.Unsure) }

// Lines describes the cascade in at most four lines, however large it is.
func (c Cascade) Lines() []string {
	var lines []string
	if len(c.Foreign) > 0 {
		lines = append(lines, count(c.Foreign)+" that this stack did not make: "+sample(c.Foreign))
	}
	if len(c.Kept) > 0 {
		lines = append(lines, count(c.Kept)+" that this stack made and does not mean to delete: "+sample(c.Kept))
	}
	if len(c.Unsure) > 0 {
		lines = append(lines, count(c.Unsure)+" that this or another Pulumi stack made: "+sample(c.Unsure))
	}
	if len(c.Unlisted) > 0 {
		lines = append(lines, "whatever could not be listed: "+strings.Join(doc.FirstFew(c.Unlisted, 3), "; "))
	}
	return lines
}

func count(refs []object.Ref) string {
	if len(refs) == 1 {
		return "1 object"
	}
	return fmt.Sprintf("%d objects", len(refs))
}

// Sample returns at most limit of the objects, in their order. It takes them from each
// kind in turn, so that a hundred ConfigMaps do not hide one PersistentVolumeClaim.
func Sample(refs []object.Ref, limit int) []object.Ref {
	turns, seen := map[object.Ref]int{}, map[string]int{}
	for _, ref := range refs {
		turns[ref] = seen[ref.Kind]
		seen[ref.Kind]++
	}
	chosen := slices.SortedStableFunc(slices.Values(refs), func(a, b object.Ref) int { return turns[a] - turns[b] })[:min(limit, len(refs))]
	return slices.DeleteFunc(slices.Clone(refs), func(ref object.Ref) bool { return !slices.Contains(chosen, ref) })
}

func sample(refs []object.Ref) string {
	const shown = 20
	var names []string
	for _, ref := range Sample(refs, shown) {
		names = append(names, ref.String())
	}
	if len(refs) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(refs)-shown))
	}
	return strings.Join(names, ", ")
}

// A Guard is a value of the setting deleteGuard.
type Guard int

// By default a cascade's Guarded objects stop a delete. GuardAll has anything stop it, and GuardNothing only warns.
const (
	GuardByDefault Guard = iota
	GuardAll
	GuardNothing
)

// ParseGuard reads the setting or the annotation. A misspelt value guards all.
func ParseGuard(text string) Guard {
	switch text {
	case "":
		return GuardByDefault
	case "false":
		return GuardNothing
	}
	return GuardAll
}

// For returns the guard of one object. The live annotation counts first, then the declared one, then the setting.
func (g Guard) For(live, declared doc.Object) Guard {
	return cmp.Or(ParseGuard(object.Annotation(live, DeleteGuardAnnotation)), ParseGuard(object.Annotation(declared, DeleteGuardAnnotation)), g)
}

// IsRefusedBy reports whether the guard keeps the Namespace or CRD.
func (c Cascade) IsRefusedBy(g Guard) bool {
	return g == GuardAll && !c.Empty() || g == GuardByDefault && len(c.Guarded) > 0
}

// Warning is what to say when the object is deleted all the same. It is "" for an empty cascade.
func (c Cascade) Warning(ref object.Ref) string {
	if c.Empty() {
		return ""
	}
	return fmt.Sprintf("deleting %s also deletes:%s", ref, c.list())
}

// Refusal is what to say when the guard keeps the object.
func (c Cascade) Refusal(ref object.Ref, g Guard) string {
	cause, order := "deleteGuard is on", ""
	if g == GuardByDefault {
		cause = "it holds what is somebody else's, or is meant to stay (" + sample(c.Guarded) + ")"
	}
	if len(c.Kept)+len(c.Unsure) > 0 {
		order = fmt.Sprintf(" If this stack deletes one of them anyway, give its resource a dependsOn on the %s, and no deletedWith, so that it goes first.", ref.Kind)
	}
	return fmt.Sprintf("%s, so %s is not deleted. That would also delete:%s\n"+
		"To go on, move or delete those objects first.%s Or, to let them go with it, run this and then the same command again:\n  %s",
		cause, ref, c.list(), order, ref.Command("kubectl", "annotate", "--overwrite")+" "+DeleteGuardAnnotation+"=false")
}

func (c Cascade) list() string { return "\n  - " + strings.Join(c.Lines(), "\n  - ") }
