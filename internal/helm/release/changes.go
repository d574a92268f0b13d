package release

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"tenon/internal/doc"
	"tenon/internal/helm/render"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/textdiff"
)

// This file puts findings into words.

// sides says what is secret in a release's old manifest and in its new one.
type sides struct {
	old, now render.Secrets
	// newest is for the newest stored revision, which differs from old if it is unfinished. Finding that out takes two renders.
	newest func() render.Secrets
	// unfinished says that a revision whose secrets are not known may have written the live values.
	unfinished bool
	repeats    func(any) bool
}

func nameIn(secrets render.Secrets, rendered doc.Object) string {
	ref := object.RefOf(rendered)
	if secrets.InName(rendered) {
		return ref.Kind + " [secret]"
	}
	ref.Name = cmp.Or(ref.Name, doc.String(rendered, "metadata", "generateName")+"...")
	return ref.String()
}

// mask names the findings, and marks their secret values.
func (s sides) mask(findings []Finding) []Finding {
	for i := range findings {
		f := &findings[i]
		if f.Name, f.Secrets = nameIn(s.now, f.rendered), s.now.In(f.rendered); len(f.Plan.Changes)+len(f.Plan.Yields) > 0 {
			secrecy := plan.Secrecy{Now: f.Secrets, Live: s.unfinished, Repeats: s.repeats}
			if f.was != nil {
				secrecy.Last = s.old.In(f.was)
			}
			f.Plan = f.Plan.Masked(secrecy)
		}
	}
	return findings
}

// listed returns a message with indented lines under its first, and advice after them.
func listed(title string, lines []string, advice string) string {
	return strings.TrimSuffix(title+"\n  "+strings.Join(lines, "\n  ")+"\n"+advice, "\n")
}

// reportOthers tells what an upgrade does to the changes of others.
func (op *operation) reportOthers(findings []Finding) {
	for _, f := range findings {
		for _, c := range f.Plan.Yields {
			theirs, ours := c.Values()
			if len(c.Owners) > 0 {
				op.exact.Info(fmt.Sprintf("%s %s is left to %s, which set it to %s; the chart says %s", f.Name, c.Field, plan.Names(c.Owners), theirs, ours))
			}
		}
	}
	var lines []string
	for _, f := range findings {
		f.Plan.Changes = slices.DeleteFunc(slices.Clone(f.Plan.Changes), func(c plan.FieldChange) bool { return !c.Overwrites })
		lines = append(lines, restoreLines([]Finding{f})...)
	}
	if lines != nil {
		op.exact.Warn(listed("the upgrade overwrites changes that were made outside the release:", lines,
			"To keep such a change, put it into the values, or name its manager and field in the provider's yield setting."))
	}
}

// DriftLines has a line for each missing object and each drifted field.
func DriftLines(findings []Finding) []string {
	return othersLines(findings, "is missing", "; the release has ")
}

func restoreLines(findings []Finding) []string {
	return othersLines(findings, "is missing, and is made again", ", and becomes ")
}

func othersLines(findings []Finding, missing, beforeOurs string) []string {
	var lines []string
	for _, f := range findings {
		if f.Missing {
			lines = append(lines, f.Name+" "+missing)
		}
		for _, c := range f.Plan.Changes {
			who := "by a writer of which the server keeps no record"
			if len(c.Owners) > 0 {
				who = "by " + plan.Names(c.Owners)
			}
			theirs, ours := c.Values()
			switch details := lineDiff(c); {
			case c.Order:
				lines = append(lines, fmt.Sprintf("%s %s has its items in another order", f.Name, c.Field))
			case details != nil:
				lines = append(append(lines, fmt.Sprintf("%s %s was changed %s (- live, + the release's):", f.Name, c.Field, who)), details...)
			case c.Theirs == nil && c.Hidden != "":
				lines = append(lines, fmt.Sprintf("%s %s lacks %s whose name is secret", f.Name, c.Field, c.Hidden))
			case c.Theirs == nil:
				lines = append(lines, fmt.Sprintf("%s %s was removed%s%s", f.Name, c.Field, beforeOurs, ours))
			default:
				lines = append(lines, fmt.Sprintf("%s %s is %s, set %s%s%s", f.Name, c.Field, theirs, who, beforeOurs, ours))
			}
		}
	}
	return lines
}

// lineDiff returns the indented lines in which two long values differ, or nil if the values are best shown whole.
func lineDiff(c plan.FieldChange) []string {
	const longest = 100
	theirs, ours := c.Values()
	if c.Secret || c.Order || c.Theirs == nil || c.Ours == nil {
		return nil
	}
	before, after := asText(c.Theirs), asText(c.Ours)
	_, isText := c.Ours.(string)
	if max(len(theirs), len(ours)) <= longest && (!isText || !strings.Contains(strings.TrimSpace(before)+strings.TrimSpace(after), "\n")) {
		return nil
	}
	return indented(textdiff.Lines(before, after))
}

func indented(lines []string) []string {
	for i, line := range lines {
		lines[i] = "    " + line
	}
	return lines
}

func asText(v any) string {
	if text, isText := v.(string); isText {
		return text
	}
	text, _ := yaml.Marshal(v) // it was JSON before
	return string(text)
}

// An edit is a change of one field, with the objects that have that very change.
type edit struct {
	text    string
	details []string
	names   []string
	change  plan.FieldChange
}

// shorten cuts each line diff down to its first change, if together they would fill several screens.
func shorten(edits []*edit) {
	const mostLines = 150
	total := 0
	for _, e := range edits {
		total += len(e.details)
	}
	for _, e := range edits {
		if total > mostLines && e.details != nil {
			first, others := textdiff.First(asText(e.change.Theirs), asText(e.change.Ours))
			if e.details = indented(first); others == 1 {
				e.text += " (1 more line changes)"
			} else if others > 1 {
				e.text += fmt.Sprintf(" (%d more lines change)", others)
			}
		}
	}
}

// changeLines has a line for each object that comes or goes, each CRD that changes, and each change of a field in the others.
// A change that several objects have in common, such as a version label's, is given once.
func changeLines(findings []Finding, dropped []string) []string {
	var lines, crds []string
	var edits []*edit
	known := map[string]*edit{}
	for _, f := range findings {
		changes := f.Plan.Changes
		if f.Live == nil {
			lines = append(lines, "+ "+f.Name)
		} else if summary := crdSummary(f); summary != "" {
			crds = append(crds, "~ "+f.Name+": "+summary)
			changes = slices.DeleteFunc(slices.Clone(changes), func(c plan.FieldChange) bool { return c.At[0].Key == "spec" })
		}
		for _, c := range changes {
			theirs, ours := c.Values()
			e := &edit{text: fmt.Sprintf("%s: %s => %s", c.Field, theirs, ours), details: lineDiff(c), change: c}
			switch {
			case c.Order:
				e.text = c.Field + ": the items change places"
			case c.Hidden != "":
				e.text = c.Field + ": " + hiddenChange(c, changes)
			case e.details != nil:
				e.text = c.Field + ":"
			}
			key := e.text + strings.Join(e.details, "\n")
			if c.Secret && !c.OursIsPublic {
				key += f.Name // the values may differ
			}
			if known[key] == nil {
				known[key], edits = e, append(edits, e)
			}
			known[key].names = slices.Compact(append(known[key].names, f.Name))
		}
	}
	shorten(edits)
	var shared, single []string
	for _, e := range edits {
		switch len(e.names) {
		case 1:
			single = append(append(single, "~ "+e.names[0]+" "+e.text), e.details...)
		case 2:
			shared = append(append(shared, "~ "+e.names[0]+" and "+e.names[1]+" "+e.text), e.details...)
		default:
			shared = append(append(shared, fmt.Sprintf("~ %s and %d other objects %s", e.names[0], len(e.names)-1, e.text)), e.details...)
		}
	}
	for _, name := range dropped {
		lines = append(lines, "- "+name)
	}
	return slices.Concat(lines, crds, shared, single)
}

// hiddenChange describes a change inside a secret map or list. All the changes in one of those get the same words.
func hiddenChange(c plan.FieldChange, all []plan.FieldChange) string {
	var had, has bool
	for _, other := range all {
		if other.Field == c.Field {
			had, has = had || other.Theirs != nil, has || other.Ours != nil
		}
	}
	switch {
	case !has:
		return c.Hidden + " is removed"
	case !had:
		return c.Hidden + " is added"
	}
	return "[secret] => [secret]"
}

func crdLines(crds []Finding, verb string) []string {
	var lines []string
	for _, f := range crds {
		f.Plan = f.Plan.Masked(plan.Secrecy{Repeats: func(any) bool { return false }})
		summary := cmp.Or(crdSummary(f), "only its metadata changes")
		if f.Missing {
			summary = "the cluster lacks it"
		}
		lines = append(lines, f.Name+verb+": "+summary)
	}
	return lines
}

// crdSummary says in a few words how a CRD's spec changes. It returns "" for any other object.
func crdSummary(f Finding) string {
	if f.Ref.GroupKind != kinds.CRD {
		return ""
	}
	var parts []string
	for _, c := range f.Plan.Changes {
		if c.At[0].Key != "spec" {
			continue
		} else if c.Field != "spec.versions" || c.Secret {
			parts = append(parts, c.Field+" changes")
			continue
		}
		before := map[string]doc.Object{}
		for _, version := range doc.List(c.Theirs) {
			before[doc.String(version, "name")] = doc.Map(version)
		}
		for _, version := range doc.List(c.Ours) {
			name := doc.String(version, "name")
			if old := before[name]; old == nil {
				parts = append(parts, name+" is added")
			} else if len(doc.Compare(old, doc.Map(version))) > 0 {
				parts = append(parts, name+" changes")
			}
			delete(before, name)
		}
		for _, name := range slices.Sorted(maps.Keys(before)) {
			parts = append(parts, name+" is removed")
		}
	}
	return strings.Join(parts, ", ")
}
