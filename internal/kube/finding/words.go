package finding

import (
	"encoding/json"
	"fmt"
	"strings"

	"sigs.k8s.io/yaml"

	"tenon/internal/doc"
	"tenon/internal/kube/field"
	"tenon/internal/textdiff"
)

// String is the sentence about the field, with the lines of Diff indented under it.
func (f Field) String() string {
	return strings.Join(append([]string{f.Sentence(doc.Printable)}, f.Diff()...), "\n    ")
}

// Sentence says what the field is, who made it so, and what becomes of it. All text that
// comes from a cluster or a program goes through quote, so that the output's format need not obey it.
func (f Field) Sentence(quote func(string) string) string {
	name, owners := quote(f.Name()), quote(Names(f.Owners))
	theirs, ours := f.Values()
	theirs, ours = quote(theirs), quote(ours)
	by := ""
	if len(f.Owners) > 0 {
		by = " by " + owners
	}
	var text string
	switch {
	case f.Order:
		text = name + " has its items in another order"
	case f.Theirs == nil && f.Hidden != "":
		text = name + " lacks " + f.Hidden + " whose name is secret"
	case f.Fate == Yielded && by != "":
		text = name + " is left to " + owners + ", which set it to " + theirs + f.outcome(ours)
	case f.Diff() != nil:
		text = name + " was changed" + by + " (- declared, + live)"
	case by != "":
		text = name + " is " + theirs + ", set" + by + f.outcome(ours)
	default:
		text = name + " is " + theirs + f.outcome(ours)
	}
	if f.Beside != "" {
		text += "; it cannot stand beside " + quote(f.Beside)
	}
	if f.Note != "" {
		text += "; " + f.Note
	}
	if f.Cause != "" {
		text += ": " + quote(f.Cause)
	}
	return text
}

func (f Field) outcome(ours string) string {
	declarer := "the program"
	if f.InRelease {
		declarer = "the release"
	}
	switch {
	case f.Forgotten:
		return ""
	case f.Fate == Restored && f.Ours == nil:
		return ", and is removed"
	case f.Fate == Restored:
		return ", and becomes " + ours
	case f.Ours == nil:
		return "; " + declarer + " does not declare it"
	}
	return "; " + declarer + " has " + ours
}

// Values spells the live value and the declared one.
func (f Field) Values() (theirs, ours string) {
	return show(f.Theirs, f.Secret), show(f.Ours, f.Secret && !f.OursIsPublic)
}

func show(v any, isSecret bool) string {
	switch {
	case doc.HasUnknown(v):
		return "(not known yet)"
	case v != nil && isSecret:
		return "[secret]"
	}
	return Quote(v)
}

// IsLong reports whether a value is best shown line by line, and not in a sentence.
func IsLong(v any) bool {
	const longestInline = 100
	return len([]rune(Quote(v))) > longestInline || strings.Contains(strings.TrimSpace(doc.String(v)), "\n")
}

// Diff returns the lines in which a long live value differs from the declared one, or nil if the sentence has the values.
func (f Field) Diff() []string {
	isShown := !f.Secret && !f.Order && !doc.HasUnknown(f.Ours) && f.Fate != Yielded
	if !isShown || f.Ours == nil || f.Theirs == nil || !IsLong(f.Ours) && !IsLong(f.Theirs) {
		return nil
	}
	return textdiff.Lines(AsText(f.Ours), AsText(f.Theirs))
}

// AsText returns a string as it is, nothing for an absent value, and any other value as YAML.
func AsText(v any) string {
	if text, isText := v.(string); isText || v == nil {
		return text
	}
	text, _ := yaml.Marshal(v) // it was JSON before
	return string(text)
}

// Names lists managers for a message.
func Names(managers []field.Manager) string {
	names := make([]string, len(managers))
	for i, m := range managers {
		names[i] = m.String()
	}
	return strings.Join(names, " and ")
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
