package run

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"time"

	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/memo"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// interrupted is what the run has found out in order to tell which objects an interrupted create has left.
type interrupted struct {
	// stored holds the UIDs of the objects whose state the engine has shown in this run.
	stored    Set[string]
	stacks    memo.Memo[string, *plan.Stack]
	histories memo.Memo[string, []wire.PastRun]
	lists     memo.Memo[object.Ref, []doc.Object]
}

// NoteStored records that the state has a resource for the object.
func (r *Run) NoteStored(live doc.Object) { r.interrupted.stored.Add(object.UID(live)) }

// Token returns the function that gives a resource's journal.Token for an object.
func (r *Run) Token(req *resource.Request) func(object.Ref) string {
	return func(ref object.Ref) string { return journal.Token(r.ProviderID, string(req.URN), ref) }
}

// AbandonedObject reports whether the create that wrote an entry on an object never reached the state.
// Without the stack's state and history that cannot be known, and the answer is no.
func (r *Run) AbandonedObject(ctx context.Context, req *resource.Request, live doc.Object, created journal.Entry) bool {
	if r.interrupted.stored.Has(object.UID(live)) {
		return false
	}
	stack := r.pastOf(ctx, req)
	return stack != nil && stack.Abandoned(live, created)
}

// MayRemake reports whether an abandoned object may be deleted, so that it can be made again with other values.
func (r *Run) MayRemake(ctx context.Context, req *resource.Request, live doc.Object) bool {
	stack := r.pastOf(ctx, req)
	return stack != nil && stack.MayRemake(live, *plan.CreateEntry(live, r.Token(req)(object.RefOf(live))))
}

// AbandonedRelease is AbandonedObject for the Helm release with the given ID and time of installation.
func (r *Run) AbandonedRelease(ctx context.Context, req *resource.Request, id string, installed time.Time) bool {
	stack := r.pastOf(ctx, req)
	return stack != nil && !stack.MayHaveRetained(installed.UnixMilli()) && !slices.ContainsFunc(r.StackState(ctx, req), func(s wire.Stored) bool {
		return s.ID == id && s.URN.Type() == req.URN.Type()
	})
}

// AbandonedPatch is AbandonedObject for a Patch. Going on with the fields of a Patch that
// was retained does no harm, so all that matters is that no stored resource has its manager.
func (r *Run) AbandonedPatch(ctx context.Context, req *resource.Request, created journal.Entry) bool {
	stored := r.ownStackState(ctx, req)
	if stored == nil {
		return !r.Record.Diffed.Has(req.URN)
	}
	return !slices.ContainsFunc(stored, func(s wire.Stored) bool { return !s.Creating && state.UsesManager(s.Outputs, created.Manager) })
}

// LeftoverName returns the name of the object that an interrupted create of an auto-named resource has left, or "".
// All the resources of one kind and namespace share one listing.
func (r *Run) LeftoverName(ctx context.Context, req *resource.Request, job apply.Job, obj doc.Object) (string, error) {
	place := object.RefOf(obj)
	place.Name = ""
	listed, err := r.interrupted.lists.Get(place, func() ([]doc.Object, error) {
		return job.ListJournaled(ctx, object.GVK(obj), place.Namespace, func() bool { return r.mayHaveLeftovers(ctx, req) })
	})
	token := r.Token(req)
	if !slices.ContainsFunc(listed, func(live doc.Object) bool {
		return !r.interrupted.stored.Has(object.UID(live)) && plan.CreateEntry(live, token(object.RefOf(live))) != nil
	}) {
		return "", err
	}
	stack := r.pastOf(ctx, req)
	if stack == nil {
		req.Log.Warn("an earlier run made an object for this resource, and `pulumi stack export` or `pulumi stack history` failed, " +
			"so it is not known whether that run was interrupted. A new object is made; `tenon doctor` names any that is left over")
		return "", nil
	}
	return object.RefOf(stack.Leftover(listed, token)).Name, nil
}

// mayHaveLeftovers reports whether the stack shows any sign of an interrupted create, or cannot be asked.
func (r *Run) mayHaveLeftovers(ctx context.Context, req *resource.Request) bool {
	if os.Getenv("PULUMI_SKIP_CHECKPOINTS") != "" { // an engine that is killed then leaves no sign
		return true
	}
	stored := r.ownStackState(ctx, req)
	history, err := r.historyOf(ctx, req)
	return stored == nil || err != nil || showsInterruption(stored, history)
}

// showsInterruption looks for a pending create and for a run that failed. A refresh can have
// cleared the pending create of a killed engine, so one counts too until an update has succeeded.
func showsInterruption(stored []wire.Stored, newestFirst []wire.PastRun) bool {
	converged := false
	for i, past := range newestFirst {
		isThisRun := i == 0 && past.Result == "in-progress"
		if !isThisRun && (past.Result != "succeeded" || past.Kind == "refresh" && !converged) {
			return true
		}
		converged = converged || !isThisRun && past.Kind == "update"
	}
	return slices.ContainsFunc(stored, func(s wire.Stored) bool { return s.Creating })
}

// ownStackState is StackState, checked to be this provider's own stack and not one of the same name in another backend or organisation.
func (r *Run) ownStackState(ctx context.Context, req *resource.Request) []wire.Stored {
	stored := r.StackState(ctx, req)
	if !slices.ContainsFunc(stored, func(s wire.Stored) bool { return s.ID == r.ProviderID }) {
		return nil
	}
	return stored
}

// historyLength is how many of the stack's latest runs are looked at.
const historyLength = 50

// pastOf returns what the stack's state and history say, or nil if they cannot be had.
func (r *Run) pastOf(ctx context.Context, req *resource.Request) *plan.Stack {
	stack, _ := r.interrupted.stacks.Get(req.Stack(), func() (*plan.Stack, error) {
		stored := r.ownStackState(ctx, req)
		if stored == nil {
			return nil, errors.New("the stack's state cannot be had")
		}
		history, err := r.historyOf(ctx, req)
		if err != nil {
			return nil, err
		}
		return describeStack(stored, history), nil
	})
	return stack
}

func (r *Run) historyOf(ctx context.Context, req *resource.Request) ([]wire.PastRun, error) {
	return r.interrupted.histories.Get(req.Stack(), func() ([]wire.PastRun, error) {
		text, err := askCLI(ctx, req, "history", "--json", "--page-size="+strconv.Itoa(historyLength))
		if err != nil {
			return nil, err
		}
		return wire.ReadHistory(text)
	})
}

// MayHaveKept reports whether a delete in this stack can have left the object. The entry's mark has only names, so this is
// what tells the stack from a namesake in another backend. If the CLI cannot be asked, the mark must do.
func (r *Run) MayHaveKept(ctx context.Context, req *resource.Request, live doc.Object, last journal.Entry) bool {
	history, err := r.historyOf(ctx, req)
	stack := describeStack(r.StackState(ctx, req), history)
	return !r.Record.Diffed.Has(req.URN) && !stack.Has(live) && (err != nil || stack.MayHaveRetained(last.At))
}

func describeStack(stored []wire.Stored, history []wire.PastRun) *plan.Stack {
	stack := &plan.Stack{UIDs: map[string]bool{}, IDs: map[string]bool{}, Forgetful: len(history) >= historyLength}
	for _, s := range stored {
		token, err := state.ParseToken(string(s.URN.Type()))
		if err != nil || s.Creating || token.IsPatchOf(doc.String(s.Outputs, "kind")) {
			continue
		}
		for _, obj := range append([]any{s.Outputs}, doc.List(s.Outputs, "items")...) {
			if stack.UIDs[object.UID(doc.Map(obj))] = true; doc.IsUnknown(doc.At(obj, "metadata", "uid")) {
				stack.IDs[s.ID] = true
			}
		}
	}
	for _, past := range history {
		run := plan.PastRun{Start: roundedUp(past.Start), End: roundedUp(past.End), Converged: past.Kind == "update" && past.Result == "succeeded"}
		// A failed run counts a replacement as soon as it begins, and may be the very run that was interrupted.
		run.Dropped = past.Kind != "refresh" && (past.Changes["delete"] > 0 || past.Result == "succeeded" && past.Changes["replace"] > 0)
		stack.Runs = append(stack.Runs, run)
	}
	return stack
}

// roundedUp returns the last millisecond that a time in the history can stand for: the CLI rounds down to a second.
func roundedUp(t time.Time) int64 {
	if t.Nanosecond() == 0 {
		return t.UnixMilli() + 999
	}
	return t.UnixMilli()
}
