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
	// Secrets lists the positions in Declared whose values must not be shown.
	Secrets []doc.Path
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
		fmt.Fprintf(&b, "\n  %s\n    ours:   %s\n    theirs: %s\n", field.Spell(c.Path), e.value(c, c.Ours), e.value(c, c.Theirs))
		for _, m := range c.Owners {
			fmt.Fprintf(&b, "    owner:  %s", m)
			if m.Time != "" {
				fmt.Fprintf(&b, ", since its write at %s or earlier", m.Time)
			}
			b.WriteString("\n")
		}
	}

	fmt.Fprintf(&b, "\nTo force our value, add to metadata.annotations:\n    %q: \"true\"\n", ForceAnnotation)
	fmt.Fprintf(&b, "To yield to theirs, add to metadata.annotations:\n    %s\n", e.YieldLine(conflicts))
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

// YieldLine is the annotation that yields the fields, with the rules that the
// object has already. It is quoted to read the same in YAML, TypeScript and Python.
func (e Explainer) YieldLine(conflicts []Conflict) string {
	existing, _ := parseYield(object.Annotation(e.Declared, YieldAnnotation))
	text := compactJSON(pathsByManager(conflicts, existing))
	if strings.ContainsAny(text, `'\`) {
		return fmt.Sprintf("%q: %s", YieldAnnotation, compactJSON(text))
	}
	return fmt.Sprintf("%q: '%s'", YieldAnnotation, text)
}

// Yield is the one line that reports a field left to another manager.
func (e Explainer) Yield(c Contested) string {
	return fmt.Sprintf("%s is left to %s, which set it to %s; the program says %s",
		field.Spell(c.Path), Names(c.Owners), e.value(c, c.Theirs), e.value(c, c.Ours))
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

func (e Explainer) value(c Contested, v any) string {
	if v != nil && slices.ContainsFunc(e.Secrets, func(s doc.Path) bool { return c.At.HasPrefix(s) || s.HasPrefix(c.At) }) {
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
