package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"helm.sh/helm/v4/pkg/kube"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/await"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/parallel"
)

// This file finds what others have done to a release's objects, and undoes it. Both go by the stored manifest, so nothing is rendered.

var dryRun = apply.DryRun{Writer: apply.ClientSide{}}

// beginOnStored starts an operation on the objects of last. chart is called only if secrets must be found in them, and may return none.
func (r Release) beginOnStored(ctx context.Context, last *Revision, chart func() fetch.Chart) (*operation, transition, error) {
	objects, err := last.Objects()
	if err != nil {
		return nil, transition{}, err
	}
	secrets := sync.OnceValue(func() render.Secrets {
		if len(r.Secrets.StoredValues) == 0 {
			return render.Secrets{}
		}
		return r.secretsOf(ctx, last, chart(), objects)
	})
	op, err := r.begin(ctx, last, func(doc.Object) bool { return true }, func([]manifest.Document) render.Secrets { return secrets() })
	if err != nil {
		return nil, transition{}, err
	}
	op.masker.see(objects)
	op.mends, op.sides = true, func() sides { return sides{old: secrets(), now: secrets(), repeats: r.Secrets.Repeats} }
	op.ctx = cluster.WithWarnings(op.ctx, func(string) {}) // the server has given them when the revision was written
	t, err := op.transition(op.ctx, objects, objects)
	t.target = slices.DeleteFunc(t.target, func(m member) bool { return m.ref.Name == "" })
	return op, t, op.fail(err)
}

// Survey compares each object of a revision with the cluster. It sends a dry run for each that differs, and stores nothing.
func (r Release) Survey(ctx context.Context, last *Revision, chart func() fetch.Chart) ([]Finding, error) {
	op, t, err := r.beginOnStored(ctx, last, chart)
	if err != nil {
		return nil, err
	}
	return op.sides().mask(op.survey(t)), nil
}

// Drift is Survey for the objects that have drifted, have moved or could not be read. If there are none, it does not call chart.
func (r Release) Drift(ctx context.Context, last *Revision, chart func() fetch.Chart) ([]Finding, error) {
	op, t, err := r.beginOnStored(ctx, last, chart)
	if err != nil {
		return nil, err
	}
	notable := slices.DeleteFunc(op.survey(t), func(f Finding) bool { return !f.HasDrifted() && f.Err == nil && f.MovedTo == "" })
	if len(notable) == 0 {
		return nil, nil
	}
	return op.sides().mask(notable), nil
}

func (op *operation) survey(t transition) []Finding {
	findings := make([]Finding, len(t.target))
	errs := parallel.Each(op.readEach(op.ctx, t.target), func(i int, f found) error {
		findings[i] = Finding{Ref: f.ref, Declared: op.marked(f.member), Live: f.live, member: f.member, was: f.rendered}
		switch {
		case f.err != nil:
			return f.err
		case f.live == nil || object.Terminating(f.live):
			findings[i].Missing = !mayExpire(f.rendered)
		case plan.IsAdopted(f.live) || op.IsDeclared(f.ref):
			findings[i].MovedTo = "another resource"
		case op.isAnothers(f.live):
			findings[i].MovedTo = "the release " + plan.ReleaseOf(f.live)
		default:
			f.gvk = f.resource.GVK
			f.rendered = doc.Overlay(f.rendered, doc.Object{"apiVersion": f.gvk.GroupVersion().String()}) // its own may no longer be served
			if findings[i] = op.converge(op.ctx, t, f, dryRun); findings[i].Plan.Before != nil {
				findings[i].Err, findings[i].refusal = nil, findings[i].Err
			}
		}
		return nil
	})
	for i := range findings {
		findings[i].Err = op.fail(cmp.Or(errs[i], findings[i].Err))
	}
	return findings
}

// HasDrifted reports whether Mend would write the object.
func (f Finding) HasDrifted() bool { return f.Missing || len(f.Plan.Changes) > 0 }

// Mend brings the objects of a revision back to its manifest, and waits for them. It stores no revision and runs no hook.
// In a preview it only says what it would do.
func (r Release) Mend(ctx context.Context, last *Revision, chart func() fetch.Chart, isPreview bool) error {
	op, t, err := r.beginOnStored(ctx, last, chart)
	if err != nil {
		return err
	}
	findings := op.sides().mask(op.survey(t))
	var drifted []found
	var refusal error
	for _, f := range findings {
		if f.Err != nil {
			return fmt.Errorf("%s could not be read: %w", f.Name, f.Err)
		} else if f.HasDrifted() {
			drifted = append(drifted, found{member: f.member, live: f.Live})
		}
		if f.refusal != nil {
			refusal = fmt.Errorf("%s: %w", f.Name, f.refusal)
		}
	}
	if len(drifted) > 0 {
		op.exact.Info(listed(fmt.Sprintf("these objects go back to revision %d, with no new revision and no hook:", last.Number()), restoreLines(findings), ""))
	}
	if isPreview {
		return op.fail(refusal)
	}
	if err := kindByKind(drifted, func(_ int, f found) error { return op.mend(t, f) }); err != nil {
		return op.fail(err)
	}
	// An earlier run may have mended an object, and failed in this wait.
	var all kube.ResourceList
	for _, f := range findings {
		if f.MovedTo == "" {
			all = append(all, f.info())
		}
	}
	w := waiter{Release: op.Release, ctx: op.ctx, hooksOnly: op.Options.waitStrategy() == kube.HookOnlyStrategy}
	if op.Options.WaitForJobs {
		return op.fail(w.WaitWithJobs(all, op.Options.timeout()))
	}
	return op.fail(w.Wait(all, op.Options.timeout()))
}

func (op *operation) mend(t transition, f found) (err error) {
	if object.Terminating(f.live) {
		if f.resource, err = op.Cluster.AnyVersion(op.ctx, f.gvk); err == nil {
			err = await.Waiter{Cluster: op.Cluster, Report: about{op.Report, f.ref}, Timeout: op.Options.timeout()}.Gone(op.ctx, f.resource, f.live)
		}
		f.live = nil
	}
	if err == nil {
		err = op.converge(op.ctx, t, f, apply.ClientSide{}).Err
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.ref, err)
	}
	return nil
}
