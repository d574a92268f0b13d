package release

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"tenon/internal/change"
	"tenon/internal/change/summary"
	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/helm/render"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// This file puts findings into words.

// sides says what is secret in a release's old manifest and in its new one.
type sides struct {
	now render.Secrets
	// newest is for the newest stored revision, which differs from old if it is unfinished. Each takes two renders.
	old, newest func() render.Secrets
	// hasSecrets says that the new manifest is made of secret values. Otherwise now may still go by those that the last one had.
	hasSecrets bool
	// unfinished says that a revision whose secrets are not known may have written the live values.
	unfinished bool
	repeats    func(any) bool
}

// toNote returns the fields of an object of the new manifest that stay secret for as long as it is in force.
func (s sides) toNote(rendered doc.Object) []doc.Path {
	if !s.hasSecrets {
		s.now = render.Secrets{}
	}
	return s.in(rendered)
}

// in returns the secret fields of an object of the new manifest.
func (s sides) in(rendered doc.Object) []doc.Path {
	return append(s.now.In(rendered), doc.Where(object.Content(rendered), s.repeats)...)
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
		if f.Name, f.Secrets = nameIn(s.now, f.Rendered), s.in(f.Rendered); len(f.Plan.Changes)+len(f.Plan.Yields) > 0 {
			secrecy := helmplan.Secrecy{Now: f.Secrets, Live: s.unfinished, Repeats: s.repeats}
			if f.was != nil {
				secrecy.Last = s.old().In(f.was)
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
func (s *session) reportOthers(findings []Finding) {
	var lines []string
	var yields []finding.Yield
	var overwritten []finding.Field
	for _, f := range findings {
		for _, c := range f.Plan.Yields {
			if len(c.Owners) > 0 {
				yields = append(yields, finding.Yield{Object: f.Name, Field: c.Field})
			}
		}
		f.Plan.Changes = slices.DeleteFunc(slices.Clone(f.Plan.Changes), func(c helmplan.Change) bool { return !c.Overwrites })
		lines = append(lines, f.lines()...)
		for _, c := range f.Plan.Changes {
			if c.IsRivals() && len(c.Owners) > 0 && c.Hidden == "" && !c.Secret {
				overwritten = append(overwritten, c.Field)
			}
		}
	}
	if yields != nil {
		s.exact.Info(finding.LeftToControllers(yields))
	}
	if lines != nil {
		s.exact.Warn(listed("the upgrade overwrites changes that were made outside the release:", lines,
			"To keep such a change, put it into the values."+yieldAdvice(overwritten)))
	}
}

// yieldAdvice says how to leave fields to the managers that have set them.
func yieldAdvice(fields []finding.Field) string {
	if len(fields) == 0 {
		return ""
	}
	return " Or leave it to its manager, with the provider's setting yield or with:\n    " +
		"export TENON_YIELD=" + shellquote.Join(finding.Explainer{}.YieldRules(fields))
}

// DriftLines has a line for each missing object and each drifted field.
func DriftLines(findings []Finding) (lines []string) {
	for _, f := range findings {
		lines = append(lines, f.lines()...)
	}
	return lines
}

// lines says that the object is missing, or how each of its fields differs.
func (f Finding) lines() (lines []string) {
	if f.Missing && f.Fate == finding.Restored {
		return []string{f.Name + " is missing, and is made again"}
	} else if f.Missing {
		return []string{f.Name + " is missing"}
	}
	for _, c := range f.Plan.Changes {
		lines = append(lines, strings.Split(f.Name+" "+c.String(), "\n")...)
	}
	return lines
}

func crdLines(crds []Finding, verb string) []string {
	var lines []string
	for _, f := range crds {
		f.Plan = f.Plan.Masked(helmplan.Secrecy{Repeats: func(any) bool { return false }})
		what := cmp.Or(crdSummary(f), "only its metadata changes")
		if f.Missing {
			what = "the cluster lacks it"
		}
		lines = append(lines, f.Name+verb+": "+what)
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
		} else if c.Name() != "spec.versions" || c.Secret {
			parts = append(parts, c.Name()+" changes")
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
			} else if fields := change.Compare("", old, doc.Map(version)); len(fields) > 0 {
				parts = append(parts, name+" changes in "+summary.Count(len(fields), "field"))
			}
			delete(before, name)
		}
		for _, name := range slices.Sorted(maps.Keys(before)) {
			parts = append(parts, name+" is removed")
		}
	}
	return strings.Join(parts, ", ")
}
