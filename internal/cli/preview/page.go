package preview

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tenon/internal/change"
	"tenon/internal/cli/inspect"
)

// A Page is all that an update would do. It holds no secret. Its JSON is the command's.
type Page struct {
	Verdict Verdict `json:"verdict"`
	// Errors says why the preview is incomplete, if the reason is no resource's refusal.
	Errors []string `json:"errors"`
	// Warnings are those that are about no resource.
	Warnings []string      `json:"warnings"`
	Changes  []change.Plan `json:"changes"`
}

// A Verdict is the page in one word.
type Verdict string

// The verdicts. Their names are part of the command's output.
const (
	Unchanged Verdict = "no-change"
	Changed   Verdict = "change"
	// Dangerous means that data is lost, or something is refused, replaced or overwritten.
	Dangerous Verdict = "danger"
	// Failed means that the update may do more than the page shows.
	Failed Verdict = "failed"
)

// Input is what a page is made from.
type Input struct {
	Stored []inspect.Stored
	Events inspect.Events
	// Plans are the providers'.
	Plans  []change.Plan
	Access inspect.Access
}

// Make plans the deletes, and joins them with the rest.
func Make(ctx context.Context, in Input) (Page, error) {
	deletes, err := inspect.PlanDeletes(ctx, in.Stored, in.Events, in.Plans, in.Access)
	if err != nil {
		return Page{}, err
	}
	return compile(in, deletes), nil
}

// compile does no I/O.
func compile(in Input, deletes inspect.Deletes) Page {
	page := Page{Errors: []string{}, Warnings: []string{}, Changes: []change.Plan{}}
	secrets := inspect.SecretsOf(in.Stored)
	messages := slices.Concat(in.Events.Messages, deletes.Failures)
	resources := resourcesOf(in.Events.Steps, slices.Concat(in.Plans, deletes.Plans), messages)
	errs := slices.DeleteFunc(slices.Clone(messages), func(m inspect.Message) bool { return !isError(m) })
	// A program that fails may only print why.
	isProgramsFault := len(errs) > 0 && !slices.ContainsFunc(errs, func(m inspect.Message) bool { return m.URN.IsValid() && !resources[string(m.URN)].isStack() })
	for _, m := range messages {
		text := secrets.Redact(m.Text)
		switch r := resources[string(m.URN)]; {
		case r != nil && !r.isStack():
			r.hear(m.Severity, text, slices.Contains(deletes.Failures, m))
		case text == "preview failed" && len(errs) > 1, text == "", m.Severity == "debug":
		case (isError(m) || m.Severity == "info" && isProgramsFault) && !slices.Contains(page.Errors, text):
			page.Errors = append(page.Errors, text)
		case m.Severity == "warning" && !slices.Contains(page.Warnings, text) && !isAmbientPlugin(text):
			page.Warnings = append(page.Warnings, text)
		}
	}
	for _, r := range resources {
		page.Changes = append(page.Changes, r.changes(deletes.Early)...)
	}
	if in.Events.Outputs != nil && len(errs) == 0 {
		page.Changes = append(page.Changes, change.Plan{Object: "Stack outputs", Action: change.Update, Fields: in.Events.Outputs})
	}
	for i, p := range page.Changes {
		page.Changes[i].Fields = p.Masked(secrets).Fields
	}
	slices.SortFunc(page.Changes, func(a, b change.Plan) int {
		return cmp.Or(cmp.Compare(a.Object, b.Object), cmp.Compare(a.URN, b.URN), cmp.Compare(a.Via, b.Via))
	})
	switch {
	case len(errs) > 0:
		page.Verdict = Failed
	case slices.ContainsFunc(page.Changes, isDangerous):
		page.Verdict = Dangerous
	case slices.ContainsFunc(page.Changes, func(p change.Plan) bool { return p.Action != "" }):
		page.Verdict = Changed
	default:
		page.Verdict = Unchanged
	}
	return page
}

// isAmbientPlugin reports whether a warning only says that a provider was found on PATH, as it is under `tenon run`.
func isAmbientPlugin(warning string) bool {
	return strings.HasPrefix(warning, "using pulumi-") && strings.Contains(warning, " from $PATH ")
}

func isDangerous(p change.Plan) bool {
	return p.Action == change.Replace || has(p, change.DataLoss) || has(p, change.Refusal) || slices.ContainsFunc(p.Fields, overwrites)
}

func has(p change.Plan, topic change.Topic) bool {
	return slices.ContainsFunc(p.Notes, func(n change.Note) bool { return n.Topic == topic })
}

func overwrites(f change.Field) bool { return f.Overwrites }
