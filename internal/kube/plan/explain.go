package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
)

// An Explainer puts a plan's findings into words.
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
func (e Explainer) Conflicts(conflicts []Conflict) string {
	var b strings.Builder
	if len(conflicts) == 1 {
		b.WriteString("another manager owns a field that the program would change\n")
	} else {
		fmt.Fprintf(&b, "other managers own %d fields that the program would change\n", len(conflicts))
	}
	for _, c := range conflicts {
		fmt.Fprintf(&b, "\n  %s\n    ours:   %s\n    theirs: %s\n", field.Spell(c.Path), c.show(c.Ours), c.show(c.Theirs))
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
	fmt.Fprintf(&b, "To yield to theirs, %s\n", e.annotate(YieldAnnotation, e.yieldRules(conflicts)))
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
func pathsByManager(conflicts []Conflict, existing map[string][]string) map[string][]string {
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
func (e Explainer) YieldLine(conflicts []Conflict) string {
	return annotationLine(YieldAnnotation, e.yieldRules(conflicts))
}

func (e Explainer) yieldRules(conflicts []Conflict) string {
	existing, _ := parseYield(object.Annotation(e.Declared, YieldAnnotation))
	return compactJSON(pathsByManager(conflicts, existing))
}

// Yield is the one line that reports a field left to another manager.
func (e Explainer) Yield(c Contested) string {
	return fmt.Sprintf("%s is left to %s, which set it to %s; the program says %s",
		field.Spell(c.Path), Names(c.Owners), c.show(c.Theirs), c.show(c.Ours))
}

// Lingering is the line that reports a dropped field which stays.
func (e Explainer) Lingering(c Contested) string {
	return fmt.Sprintf("%s is no longer declared but keeps its value, held by %s", field.Spell(c.Path), Names(c.Owners))
}

// Names lists managers for a message.
func Names(managers []field.Manager) string {
	names := make([]string, len(managers))
	for i, m := range managers {
		names[i] = m.String()
	}
	return strings.Join(names, " and ")
}

// Unseen is the warning that names the changes which no diff has shown.
func (Explainer) Unseen(changes []Contested) string {
	lines := []string{"the object has changed since Pulumi last read it, and this update overwrites that:"}
	for _, c := range changes {
		who := "removed by a writer of which the server keeps no record"
		if len(c.Owners) > 0 {
			who = "set by " + Names(c.Owners)
		} else if c.Theirs != nil {
			who = "set by a writer of which the server keeps no record"
		}
		lines = append(lines, fmt.Sprintf("  %s is %s, %s, and becomes %s", field.Spell(c.Path), c.show(c.Theirs), who, c.show(c.Ours)))
	}
	return strings.Join(append(lines, "To keep such a change, put it into the program, or name the field in ignoreChanges."), "\n")
}

// Displaced is the line that reports a value which is removed to make room for one of ours.
func (Explainer) Displaced(c Contested) string {
	return fmt.Sprintf("%s is removed, since it cannot stand beside %s; it is %s, set by %s", field.Spell(c.Path), c.Beside, c.show(c.Theirs), Names(c.Owners))
}

// Lost is the line that reports a value which cannot be given back.
func (Explainer) Lost(t Taken) string {
	return field.Spell(t.Path) + " cannot be given back, so it stays as the Patch left it. Its earlier value was secret or too large " +
		"for the object's journal, and this resource's state does not have it. Set it again with the tool that owned it"
}

// show spells one of the field's values for a message.
func (c Contested) show(v any) string {
	switch {
	case doc.HasUnknown(v):
		return "(not known yet)"
	case v != nil && c.Secret:
		return "[secret]"
	}
	return Quote(v)
}

// Quote spells a value for a message.
func Quote(v any) string {
	if v == nil {
		return "(absent)"
	}
	const longest = 200
	text := []rune(compactJSON(v))
	if len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return string(text)
}

func compactJSON(v any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return fmt.Sprint(v)
	}
	return strings.TrimSpace(b.String())
}
