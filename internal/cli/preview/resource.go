package preview

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"tenon/internal/change"
	"tenon/internal/cli/inspect"
)

// A resource has all that the engine and the providers have said about one URN.
type resource struct {
	// step is the one that says most about it. It is zero if the resource has failed before it had one.
	step inspect.Step
	// deletesFirst says that it is deleted before its replacement is created, and isRetained that its delete leaves it.
	deletesFirst, isRetained bool
	plans                    []change.Plan
	// said has the diagnostics.
	said []change.Note
}

// stepActions has the engine's operations, and what they do.
var stepActions = map[string]change.Action{
	"same": "", "read": "", "refresh": "", "": "",
	"create": change.Create, "update": change.Update, "delete": change.Delete, "delete-replaced": change.Delete, "import": change.Adopt,
	"create-replacement": change.Replace, "replace": change.Replace, "import-replacement": change.Replace,
	"discard": change.None, "discard-replaced": change.None, "read-replacement": change.None, "remove-pending-replace": change.None,
}

// actionOf takes an operation that it does not know for an update.
func actionOf(s inspect.Step) change.Action {
	if action, isKnown := stepActions[s.Op]; isKnown {
		return action
	}
	return change.Update
}

func resourcesOf(steps []inspect.Step, plans []change.Plan, messages []inspect.Message) map[string]*resource {
	all := map[string]*resource{}
	get := func(urn string) *resource {
		if all[urn] == nil {
			all[urn] = &resource{}
		}
		return all[urn]
	}
	renamed := map[string]string{}
	for _, s := range steps {
		if s.OldURN != "" && s.OldURN != s.URN {
			renamed[string(s.OldURN)] = string(s.URN)
		}
	}
	for _, s := range steps {
		r := get(cmp.Or(renamed[string(s.URN)], string(s.URN)))
		r.isRetained = r.isRetained || s.Deletes() && s.Retained
		r.deletesFirst = r.deletesFirst || s.Replaces() && r.step.Deletes()
		if r.step.URN == "" || weight(s) > weight(r.step) {
			r.step = s
		}
	}
	for _, m := range messages {
		if m.URN.IsValid() && get(string(m.URN)).step.URN == "" {
			get(string(m.URN)).step = inspect.Step{Op: "same", URN: m.URN}
		}
	}
	for _, p := range plans {
		if r := all[p.URN]; r != nil {
			r.plans = append(r.plans, p)
		}
	}
	return all
}

// weight orders the steps of one resource by how much they say.
func weight(s inspect.Step) int {
	switch action := actionOf(s); {
	case action == change.Replace:
		return 4 + min(len(s.Fields), 1)
	case action != "" && !s.Deletes():
		return 3
	case action != "":
		return 2
	case s.Op == "refresh":
		return 0
	}
	return 1
}

func (r *resource) isStack() bool { return r.step.URN.Type() == "pulumi:pulumi:Stack" }

var lacksPermission = regexp.MustCompile(`^the server could not confirm[^\n]*: permission refused: `)

// hear takes a diagnostic. isOurs says that it comes from the planning of a delete.
func (r *resource) hear(severity, text string, isOurs bool) {
	switch {
	case severity == "error" && isOurs:
		r.said = append(r.said, change.Note{Topic: change.Warning, Text: text})
	case severity == "error":
		r.said = append(r.said, change.Note{Topic: change.Refusal, Text: strings.TrimPrefix(text, "Preview failed: ")})
	case severity == "warning" && lacksPermission.MatchString(text): // with a read-only account, each object has this in words of its own
		r.said = append(r.said, change.Note{Topic: change.Warning, Text: "this account may not write it, so the server has not checked the change"})
	case severity == "warning":
		r.said = append(r.said, change.Note{Topic: change.Warning, Text: text})
	case severity == "info" && actionOf(r.step) != "":
		r.said = append(r.said, change.Note{Topic: change.Info, Text: text})
	}
}

// changes returns a plan for the resource, and one for each of its objects that changes. A plan with no action only has
// notes. early holds the IDs of the objects that are deleted before a create can clash with them.
func (r *resource) changes(early map[string]bool) (all []change.Plan) {
	said := slices.DeleteFunc(slices.Clone(r.said), r.repeatsPlan)
	var own change.Plan
	parts := map[[2]string]*change.Plan{}
	for _, p := range r.plans {
		if p.Action == change.Create && early[p.ID] {
			p.Notes = slices.DeleteFunc(slices.Clone(p.Notes), func(n change.Note) bool { return n.Topic == change.Refusal })
		}
		if p.Action == change.Adopt && p.Via == "" && actionOf(r.step) == change.Replace {
			p.Via = "the replacement of " + r.step.URN.Name()
		}
		switch key := [2]string{p.Via, p.Object}; {
		case p.Via == "":
			own = merge(own, p)
		case parts[key] == nil || strings.Contains(p.Object, change.Secret):
			if parts[key] != nil { // objects with secret names look alike
				all = append(all, *parts[key])
			}
			parts[key] = &p
		default:
			*parts[key] = merge(*parts[key], p)
		}
	}
	for _, p := range parts {
		all = append(all, *p)
	}
	all = slices.DeleteFunc(all, func(p change.Plan) bool { return p.Action == change.None && p.Notes == nil })
	// A Patch or a List is shown by its objects alone.
	isShown := len(parts) > 0 && own.Object == "" && actionOf(r.step) != change.Replace
	if own = r.complete(own, isShown); isShown && len(all) == 0 && actionOf(r.step) != "" {
		own.Action = change.None
	}
	for _, n := range said {
		n.Text = strings.TrimPrefix(n.Text, own.Object+": ")
		own.Notes = append(own.Notes, n)
	}
	if own.Action != "" || own.Notes != nil {
		all = append(all, own)
	}
	return all
}

// repeatsPlan reports whether a message says what a plan does.
func (r *resource) repeatsPlan(said change.Note) bool {
	return said.Topic != change.Refusal && slices.ContainsFunc(r.plans, func(p change.Plan) bool {
		return slices.ContainsFunc(p.Notes, func(n change.Note) bool { return strings.Contains(said.Text, n.Text) }) ||
			slices.ContainsFunc(p.Fields, func(f change.Field) bool { return f.Overwrites && namesField(said.Text, f.Path) })
	})
}

// namesField reports whether a text has the path of a field, or of one around it.
func namesField(text, path string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool { return strings.Contains(word, ".") && strings.HasPrefix(path, word) })
}

// merge joins two plans about one object. The second may be its delete.
func merge(a, b change.Plan) change.Plan {
	merged := change.Plan{
		URN: b.URN, Object: cmp.Or(a.Object, b.Object), Via: b.Via, ID: cmp.Or(a.ID, b.ID), Action: cmp.Or(a.Action, b.Action),
		Fields: slices.Concat(a.Fields, b.Fields), Notes: slices.Concat(a.Notes, b.Notes),
	}
	if b.Action == change.Delete && a.Action != "" {
		merged.Object, merged.ID, merged.Action = b.Object, b.ID, change.Replace
		if a.Action == change.Create {
			merged.Fields = nil
		}
	}
	return merged
}

const deletedFirst = "it is deleted before its replacement is created"

// complete adds what the engine knows to the resource's own plan. With isShown, other plans have its action.
func (r *resource) complete(p change.Plan, isShown bool) change.Plan {
	s, action := r.step, actionOf(r.step)
	p.URN, p.Object = string(s.URN), cmp.Or(p.Object, nameOf(s))
	switch {
	case isShown || action == "":
	case s.IsComponent || isChartHelper(s) || isProvider(s) && (action == change.Create || action == change.Delete):
		p.Action = change.None
	case action == change.Replace:
		if p.Action != change.Replace || p.Fields == nil {
			p.Action, p.Fields = change.Replace, fieldsOf(s, r.plans)
		}
		if r.deletesFirst && !r.isRetained {
			p.Note(change.Info, deletedFirst)
		}
	case p.Action == "":
		p.Action, p.Fields = action, fieldsOf(s, r.plans)
	case action == change.Adopt:
		p.Action = action
	}
	if s.Notes != nil {
		p.Action, p.Notes = cmp.Or(p.Action, change.None), slices.Concat(p.Notes, s.Notes)
	}
	if p.Action == change.Delete && r.isRetained {
		p.Action = change.Forget
	}
	if r.isRetained && p.Action != change.None {
		p.Note(change.Info, "it is not deleted, because of retainOnDelete")
	} else if (p.Action == change.Delete || p.Action == change.Replace) && holdsData(s) && !has(p, change.DataLoss) {
		p.Note(change.DataLoss, "the data in it is deleted")
	}
	return p
}
