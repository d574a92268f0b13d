package preview

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"tenon/internal/change"
	"tenon/internal/cli/inspect"
)

// A Page is all that an update would do. It holds no secret. Its JSON is the command's.
type Page struct {
	Verdict Verdict `json:"verdict"`
	// Incomplete is set if an error has stopped the preview, so that the update may do more than the page shows.
	Incomplete bool `json:"incomplete"`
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
	// Dangerous means that data is lost, or something is replaced or overwritten.
	Dangerous Verdict = "danger"
	// Refused means that the update would fail on a resource, as for a conflict or a protected resource.
	Refused Verdict = "refused"
	// Failed means that there is no telling, as when the program fails or a cluster cannot be read.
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
	tellNamesakesApart(page.Changes, resources)
	if outputs := in.Events.Outputs(); outputs != nil && len(errs) == 0 {
		page.Changes = append(page.Changes, change.Plan{Object: "Stack outputs", Action: change.Update, Fields: outputs})
	}
	for i, p := range page.Changes {
		page.Changes[i].Fields = p.Masked(secrets).Fields
	}
	slices.SortFunc(page.Changes, func(a, b change.Plan) int {
		return cmp.Or(cmp.Compare(a.Object, b.Object), cmp.Compare(a.URN, b.URN), cmp.Compare(a.Via, b.Via))
	})
	page.Changes = slices.CompactFunc(page.Changes, isSameHook)
	page.Incomplete = len(errs) > 0
	isUnread := deletes.Failures != nil || page.Incomplete && endsInRefresh(in.Events.Steps) ||
		slices.ContainsFunc(errs, func(m inspect.Message) bool { return m.URN.IsValid() && isProvider(inspect.Step{URN: m.URN}) })
	switch {
	case !isUnread && slices.ContainsFunc(page.Changes, func(p change.Plan) bool { return has(p, change.Refusal) }):
		page.Verdict = Refused
	case page.Incomplete:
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

// endsInRefresh reports whether the engine has stopped while it was still reading the resources.
func endsInRefresh(steps []inspect.Step) bool {
	return len(steps) > 0 && steps[len(steps)-1].Op == "refresh"
}

// isAmbientPlugin reports whether a warning only says that a provider was found on PATH, as it is under `tenon run`.
func isAmbientPlugin(warning string) bool {
	return strings.HasPrefix(warning, "using pulumi-") && strings.Contains(warning, " from $PATH ")
}

func isDangerous(p change.Plan) bool {
	return p.Action == change.Replace && !isRoutineReplacement(p) || has(p, change.DataLoss) || slices.ContainsFunc(p.Fields, overwrites)
}

// isRoutineReplacement reports whether a replacement is the ordinary way to change the object. It is
// for a Job, and for a ConfigMap or a Secret that gets a new name before the old one goes.
func isRoutineReplacement(p change.Plan) bool {
	kind, _, _ := strings.Cut(p.Object, " ")
	isDeletedFirst := p.Via != "" || slices.ContainsFunc(p.Notes, func(n change.Note) bool { return n.Text == deletedFirst })
	return kind == "Job" || (kind == "ConfigMap" || kind == "Secret") && !isDeletedFirst
}

// isSameHook reports whether two plans are those of one hook that runs both before and after a Chart's objects.
func isSameHook(a, b change.Plan) bool {
	a.URN = b.URN
	return a.Via != "" && a.Action == change.Create && reflect.DeepEqual(a, b)
}

// tellNamesakesApart adds the provider to the names that several providers' objects share, as in a stack with two clusters.
func tellNamesakesApart(plans []change.Plan, resources map[string]*resource) {
	providerOf := func(p change.Plan) string {
		if p.Action == change.None { // an object that moves between providers is still one object
			return ""
		}
		return resources[p.URN].step.Provider
	}
	first, isShared := map[string]string{}, map[string]bool{}
	for _, p := range plans {
		first[p.Object] = cmp.Or(first[p.Object], providerOf(p))
		isShared[p.Object] = isShared[p.Object] || providerOf(p) != "" && providerOf(p) != first[p.Object]
	}
	for i, p := range plans {
		if isShared[p.Object] && providerOf(p) != "" {
			plans[i].Object += " (provider " + providerOf(p) + ")"
		}
	}
}

func has(p change.Plan, topic change.Topic) bool {
	return slices.ContainsFunc(p.Notes, func(n change.Note) bool { return n.Topic == topic })
}

func overwrites(f change.Field) bool { return f.Overwrites }
