package drift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"tenon/internal/change/summary"
	"tenon/internal/doc"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/deviation"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/parallel"
)

// A Revert undoes what people have changed in the stacks' objects.
type Revert struct {
	// Plan shows all that Apply may write, with the action restore, and the drift that it leaves.
	Plan   Report
	survey survey
	steps  []step
}

// PlanRevert reads the stacks' objects, and has the server check each edit in a dry run. The caller must Close the revert.
func PlanRevert(ctx context.Context, options Options, stacks ...Stack) (*Revert, error) {
	v, err := read(ctx, options, stacks)
	r := &Revert{survey: v}
	for _, stack := range v.stacks {
		var steps []step
		for _, s := range stack.sightings {
			if s.err == nil {
				steps = append(steps, v.stepFor(stack, s))
			}
		}
		parallel.Each(steps, func(i int, _ step) error {
			v.try(ctx, &steps[i])
			return nil
		})
		part := Report{Unread: v.compile(stack).Unread}
		for _, st := range steps {
			if o := v.objectOf(st, slices.Concat(st.undone, st.left)); o.HasDrifted() {
				part.Objects = append(part.Objects, o)
			}
			if st.acts() {
				r.steps = append(r.steps, st)
			}
		}
		r.Plan.addStack(stack.Name, part)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		r.Close()
		return nil, err
	}
	r.Plan.sort()
	r.Plan.proposal = r.proposal()
	return r, nil
}

// Close ends the connections.
func (r *Revert) Close() { r.survey.close() }

// IsEmpty reports whether there is nothing to revert.
func (r *Revert) IsEmpty() bool { return len(r.steps) == 0 }

// Outdated returns the URNs of those resources of the stack with the given index whose state must be refreshed after the revert.
func (r *Revert) Outdated(stack int) []string {
	var urns []string
	for _, st := range r.steps {
		if urn := string(st.member.URN); st.stack == r.survey.stacks[stack] && st.outdatesState() && !slices.Contains(urns, urn) {
			urns = append(urns, urn)
		}
	}
	return urns
}

// proposal sums the plan up.
func (r *Revert) proposal() []string {
	totals := r.Plan.totals()
	sentences := []string{"There is nothing to revert."}
	if !r.IsEmpty() {
		sentences[0] = summary.Count(totals[finding.Restored], "change") + " can be reverted."
	}
	if n := totals[finding.Left]; n > 0 {
		sentences = append(sentences, summary.Count(n, "change")+" will stay.")
	}
	if slices.ContainsFunc(r.steps, step.outdatesState) {
		sentences = append(sentences, "Some of the resources then need a refresh of their state.")
	}
	return sentences
}

func (v survey) objectOf(st step, fields []finding.Field) Object {
	o := Object{Stack: st.stack.Name, Object: st.name, URN: string(st.member.URN), Via: st.via, Event: st.whole, Fields: []Field{}}
	for _, f := range fields {
		o.addField(st.describe(f, v.secrets))
	}
	return o
}

// try leaves out of a step the fields that the server would not take, or would put back.
func (v survey) try(ctx context.Context, st *step) {
	if len(st.undone) == 0 {
		return
	}
	job := st.job()
	job.Writer = apply.DryRun{Writer: job.Writer}
	answer, err := st.edit(ctx, job, st.undone)
	// A field that cannot be changed must not hold up the others.
	if fault := cluster.FaultOf(err); fault.BadContent() || fault == cluster.Rejected {
		var accepted []finding.Field
		for _, f := range st.undone {
			if next, err := st.edit(ctx, job, append(slices.Clip(accepted), f)); err != nil {
				f.Cause = v.cause(*st, f, err)
				st.leave(f, "the server refuses the change")
			} else {
				answer, accepted = next, append(accepted, f)
			}
		}
		st.undone = accepted
	}
	if answer == nil { // after any other failure the write itself will tell
		return
	}
	st.undone = slices.DeleteFunc(st.undone, func(f finding.Field) bool {
		before, after := st.in.Kind.Shape.Tree(st.in.Live).Find(f.Path), st.in.Kind.Shape.Tree(answer).Find(f.Path)
		comesBack := before != nil && after != nil && reflect.DeepEqual(before.Value, after.Value)
		if comesBack {
			st.leave(f, "the server puts that value back")
		}
		return comesBack
	})
}

// cause returns the server's reason to refuse a field, unless that could quote a secret.
func (v survey) cause(st step, f finding.Field, err error) string {
	if f.Secret || len(st.in.Secrets)+len(journal.SecretPaths(st.in.Live)) > 0 {
		return ""
	}
	return strings.Join(strings.Fields(v.redact(st.sighting, err)), " ")
}

// Apply carries out the plan. It returns what it has reverted, and an error for each object that it has not.
func (r *Revert) Apply(ctx context.Context) (reverted []Object, err error) {
	// A Namespace or a CRD comes before what needs it, and an object before its Patches.
	rank := func(st step) int {
		switch {
		case st.in.Scope == plan.Patch:
			return 2
		case plan.Cascades(object.RefOf(st.in.Now)):
			return 0
		}
		return 1
	}
	var failures []error
	remade := map[string]doc.Object{}
	for _, st := range slices.SortedStableFunc(slices.Values(r.steps), func(a, b step) int { return rank(a) - rank(b) }) {
		if ctx.Err() != nil {
			return reverted, errors.New("interrupted; run the command again to revert the rest")
		} else if err := st.apply(ctx, remade); err != nil {
			failures = append(failures, fmt.Errorf("%s was not reverted: %s", st.name, r.survey.redact(st.sighting, err)))
		} else {
			reverted = append(reverted, r.survey.objectOf(st, st.undone))
		}
	}
	return reverted, errors.Join(failures...)
}

// apply makes the step's writes. remade holds the objects that have been made again, by their keys.
func (st step) apply(ctx context.Context, remade map[string]doc.Object) (err error) {
	job := st.job()
	switch {
	case len(st.undone) > 0:
		answer, err := st.edit(ctx, job, st.undone)
		if err != nil || job.Writer != (apply.ServerSide{}) {
			return err
		}
		return job.OwnAsApplied(ctx, st.in.Kind.Shape, st.in.Now, st.in.Live, answer)
	case st.in.Live != nil: // only its state is out of date
	case st.member.IsRelease():
		remade[st.key()], err = job.PostAsHelm(ctx, st.remade())
	case st.in.Scope == plan.Whole:
		remade[st.key()], err = job.Remake(ctx, st.remade())
	case remade[st.key()] == nil:
		err = errors.New("the object to patch is still missing")
	default:
		_, err = job.Overwrite(ctx, doc.Overlay(st.remade(), doc.Object{"metadata": doc.Object{"uid": object.UID(remade[st.key()])}}))
	}
	return err
}

func (st step) job() apply.Job {
	job := st.provider.Run.Job(st.member.Log)
	job.Manager, job.Lenient, job.Timeout = st.writer(), st.member.IsRelease(), 30*time.Second
	if st.member.IsRelease() || st.manager == "" || st.provider.Run.Settings.ClientSide && st.in.Scope == plan.Whole {
		job.Writer = apply.ClientSide{}
	}
	return job
}

// edit undoes the fields in one write, provided that they are still as the plan has shown them.
func (st step) edit(ctx context.Context, job apply.Job, fields []finding.Field) (doc.Object, error) {
	shape := st.in.Kind.Shape
	return job.Edit(ctx, st.in.Live, func(live doc.Object) (doc.Object, error) {
		if slices.ContainsFunc(fields, func(f finding.Field) bool { return !deviation.Same(shape, st.in.Live, live, f) }) {
			return nil, errors.New("it has changed since it was shown; run the command again")
		}
		return deviation.Undo(shape, st.in.Now, live, fields)
	})
}
