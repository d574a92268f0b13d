package finding

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
)

// The annotations with which a program settles a conflict.
const (
	ForceAnnotation = "pulumi.com/patchForce"
	YieldAnnotation = "tenon/yield"
)

// An Explainer says how a program can end a conflict.
type Explainer struct {
	// Declared is the object as the program has it.
	Declared doc.Object
	// Annotate is nil for a resource whose metadata the program writes itself.
	Annotate Annotate
}

// Annotate says how to give a resource an annotation: an instruction, and under it the lines to paste.
type Annotate func(key, value string) string

func (e Explainer) annotate(key, value string) string {
	if e.Annotate != nil {
		return e.Annotate(key, value)
	}
	return "add to metadata.annotations:\n    " + annotationLine(key, value)
}

// annotationLine is quoted to read the same in YAML, TypeScript and Python.
func annotationLine(key, value string) string {
	if strings.ContainsAny(value, `'\`) || !strings.Contains(value, `"`) {
		return fmt.Sprintf("%q: %s", key, compactJSON(value))
	}
	return fmt.Sprintf("%q: '%s'", key, value)
}

// Conflicts says who has what, and gives the lines that would end the dispute.
func (e Explainer) Conflicts(conflicts []Field) string {
	var b strings.Builder
	if len(conflicts) == 1 {
		b.WriteString("another manager owns a field that the program would change\n")
	} else {
		fmt.Fprintf(&b, "other managers own %d fields that the program would change\n", len(conflicts))
	}
	for _, c := range conflicts {
		theirs, ours := c.Values()
		fmt.Fprintf(&b, "\n  %s\n    ours:   %s\n    theirs: %s\n", doc.Printable(c.Name()), doc.Printable(ours), doc.Printable(theirs))
		if c.Beside != "" {
			fmt.Fprintf(&b, "    reason: it cannot stand beside %s, which the program sets\n", c.Beside)
		}
		for _, m := range c.Owners {
			fmt.Fprintf(&b, "    owner:  %s", m)
			if m.Time != "" {
				fmt.Fprintf(&b, ", since its write at %s or earlier", m.Time)
			}
			b.WriteString("\n")
		}
	}

	fmt.Fprintf(&b, "\nTo force our value, %s\n", e.annotate(ForceAnnotation, "true"))
	fmt.Fprintf(&b, "To yield to theirs, %s\n", e.annotate(YieldAnnotation, e.YieldRules(conflicts)))
	b.WriteString("To release it from an owner that no longer writes, run:")
	byManager := pathsByManager(conflicts, nil)
	for _, manager := range slices.Sorted(maps.Keys(byManager)) {
		fmt.Fprintf(&b, "\n    %s", ReleaseCommand(object.RefOf(e.Declared), manager, byManager[manager]...))
	}
	return b.String()
}

// ReleaseCommand is the shell command that makes a manager give up the paths, or all it has.
func ReleaseCommand(ref object.Ref, manager string, paths ...string) string {
	words := append(append([]string{"tenon", "release"}, ref.Args()...), "--manager", manager)
	command := shellquote.Join(words...)
	for _, path := range paths {
		command += " '" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return command
}

// pathsByManager adds each conflict's path under its owners' names.
func pathsByManager(conflicts []Field, existing map[string][]string) map[string][]string {
	paths := map[string][]string{}
	maps.Copy(paths, existing)
	for _, c := range conflicts {
		for _, m := range c.Owners {
			paths[m.Name] = slices.Compact(append(paths[m.Name], field.Spell(c.Path)))
		}
	}
	return paths
}

// YieldLine is the annotation that yields the fields, with the rules that the object has already.
func (e Explainer) YieldLine(conflicts []Field) string {
	return annotationLine(YieldAnnotation, e.YieldRules(conflicts))
}

// YieldRules is the value of that annotation, or of the setting yield.
func (e Explainer) YieldRules(conflicts []Field) string {
	var existing map[string][]string
	_ = json.Unmarshal([]byte(object.Annotation(e.Declared, YieldAnnotation)), &existing) // it may also be true or false
	return compactJSON(pathsByManager(conflicts, existing))
}

// Unseen is the warning that names the changes which no diff has shown.
func Unseen(changes []Field) string {
	lines := []string{"the object has changed since Pulumi last read it, and this update overwrites that:"}
	for _, f := range changes {
		lines = append(lines, "  "+f.As(Restored).String())
	}
	return strings.Join(append(lines, "To keep such a change, put it into the program, or name the field in ignoreChanges."), "\n")
}

// Lingering is the line that reports a dropped field which stays.
func Lingering(f Field) string {
	return doc.Printable(fmt.Sprintf("%s is no longer declared but keeps its value, held by %s", f.Name(), Names(f.Owners)))
}

// Lost is the line that reports a value which a Patch cannot give back.
func Lost(path fieldpath.Path) string {
	return doc.Printable(field.Spell(path)) + " cannot be given back, so it stays as the Patch left it. Its earlier value was secret or too large " +
		"for the object's journal, and this resource's state does not have it. Set it again with the tool that owned it"
}
