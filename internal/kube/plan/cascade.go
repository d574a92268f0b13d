package plan

import (
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"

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
	// Kept lists the stack's own objects that are meant to stay: retained, protected or still in the program.
	Kept []object.Ref
	// Unlisted says what could not be looked at, and why.
	Unlisted []string
}

// Empty reports whether it is known that nothing would be lost.
func (c Cascade) Empty() bool { return len(c.Foreign)+len(c.Kept)+len(c.Unlisted) == 0 }

// Lines describes the cascade in at most three lines, however large it is.
func (c Cascade) Lines() []string {
	var lines []string
	if len(c.Foreign) > 0 {
		lines = append(lines, count(c.Foreign)+" that this stack did not make: "+sample(c.Foreign))
	}
	if len(c.Kept) > 0 {
		lines = append(lines, count(c.Kept)+" that this stack made and does not mean to delete: "+sample(c.Kept))
	}
	if n := len(c.Unlisted); n > 0 {
		const shown = 3
		line := "whatever could not be listed: " + strings.Join(c.Unlisted[:min(n, shown)], "; ")
		if n > shown {
			line += fmt.Sprintf("; and %d more", n-shown)
		}
		lines = append(lines, line)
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
	share, total := map[string]int{}, map[string]int{}
	for _, ref := range refs {
		total[ref.Kind]++
	}
	for left := min(limit, len(refs)); left > 0; {
		served := map[string]bool{}
		for _, ref := range refs {
			if left > 0 && !served[ref.Kind] && share[ref.Kind] < total[ref.Kind] {
				served[ref.Kind] = true
				share[ref.Kind]++
				left--
			}
		}
	}
	var chosen []object.Ref
	for _, ref := range refs {
		if share[ref.Kind] > 0 {
			share[ref.Kind]--
			chosen = append(chosen, ref)
		}
	}
	return chosen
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

// Guarded reports whether the delete guard is on for an object. The live annotation counts
// first, then the declared one, then the setting. A misspelt value leaves the guard on.
func Guarded(live, declared doc.Object, setting bool) bool {
	for _, obj := range []doc.Object{live, declared} {
		if text := object.Annotation(obj, DeleteGuardAnnotation); text != "" {
			return text != "false"
		}
	}
	return setting
}

// Warning is what to say when the object is deleted all the same. It is "" for an empty cascade.
func (c Cascade) Warning(ref object.Ref) string {
	if c.Empty() {
		return ""
	}
	return fmt.Sprintf("deleting %s also deletes:%s\nThe provider setting deleteGuard would refuse such a delete", ref, c.list())
}

// Refusal is what to say when the guard keeps the object. It is "" for an empty cascade.
func (c Cascade) Refusal(ref object.Ref) string {
	if c.Empty() {
		return ""
	}
	annotate := append(append([]string{"kubectl", "annotate", "--overwrite"}, ref.Args()...), DeleteGuardAnnotation+"=false")
	return fmt.Sprintf("deleteGuard is on, so %s is not deleted. That would also delete:%s\n"+
		"To go on, move or delete those objects first. Or, to let them go with it, run this and then the same command again:\n  %s",
		ref, c.list(), shellquote.Join(annotate...))
}

func (c Cascade) list() string { return "\n  - " + strings.Join(c.Lines(), "\n  - ") }
