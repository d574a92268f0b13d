package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/helm/render"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/await"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/restart"
	"tenon/internal/parallel"
)

// This file finds what others have done to a release's objects, and undoes it. Both go by the stored manifest, so nothing is rendered.

var dryRun = apply.DryRun{Writer: apply.ClientSide{}}

// beginOnStored starts an operation on the objects of last. chart is called only if secrets must be found in them, and may return none.
func (r Release) beginOnStored(ctx context.Context, last *Revision, chart func() fetch.Chart) (*converger, helmplan.Transition, error) {
	objects, err := last.Objects()
	if err != nil {
		return nil, helmplan.Transition{}, err
	}
	secrets := sync.OnceValue(func() render.Secrets {
		if len(r.Secrets.StoredValues) == 0 {
			return render.Secrets{}
		}
		return r.secretsOf(ctx, last, chart(), objects)
	})
	m := &masker{isTemplated: func(doc.Object) bool { return true }, find: func([]manifest.Document) render.Secrets { return secrets() }, chart: last.chart(), names: r.ID()}
	m.see(slices.Concat(objects, last.hooks()))
	m.seeGenerated(last.generated())
	c := &converger{session: r.begin(ctx, last, m), keeps: helmplan.MendAll.KeepsInUpgrade}
	c.sides = func() sides { return sides{old: secrets, now: secrets(), hasSecrets: true, repeats: c.repeats} }
	c.ctx = cluster.WithWarnings(c.ctx, func(string) {}) // the server has given them when the revision was written
	t, err := c.transition(c.ctx, objects, objects)
	t.Target = slices.DeleteFunc(t.Target, func(m member) bool { return m.Ref.Name == "" })
	return c, t, c.fail(err)
}

// Survey compares each object of a revision with the cluster. It sends a dry run for each that differs, and stores nothing.
func (r Release) Survey(ctx context.Context, last *Revision, chart func() fetch.Chart) ([]Finding, error) {
	c, t, err := r.beginOnStored(ctx, last, chart)
	if err != nil {
		return nil, err
	}
	return c.sides().mask(c.survey(t)), nil
}

// Drift is Survey for the objects that have drifted, have moved or could not be read. It also warns of the unhealthy ones.
// If there are none of either, it does not call chart.
func (r Release) Drift(ctx context.Context, last *Revision, chart func() fetch.Chart) ([]Finding, error) {
	c, t, err := r.beginOnStored(ctx, last, chart)
	if err != nil {
		return nil, err
	}
	findings := c.survey(t)
	c.warnOfUnhealthy(findings)
	notable := slices.DeleteFunc(findings, func(f Finding) bool { return !f.HasDrifted() && f.Err == nil && f.MovedTo == "" })
	if len(notable) == 0 {
		return nil, nil
	}
	return c.sides().mask(notable), nil
}

// survey sets the fate of each missing object and each drifted field.
func (c *converger) survey(t helmplan.Transition) []Finding {
	findings := make([]Finding, len(t.Target))
	errs := parallel.Each(c.readEach(c.ctx, t.Target), func(i int, f found) error {
		findings[i] = Finding{member: f.member, Declared: c.rules().Marked(f.member), Live: f.live, was: f.Rendered}
		switch {
		case f.err != nil:
			return f.err
		case f.live == nil || object.Terminating(f.live):
			findings[i].Missing = !f.MayExpire()
		case plan.IsAdopted(f.live) || c.IsDeclared(f.Ref):
			findings[i].MovedTo = "another resource"
		case c.rules().IsAnothers(f.live):
			findings[i].MovedTo = "the release " + plan.ReleaseOf(f.live)
		default:
			f.GVK = f.resource.GVK
			f.Rendered = doc.Overlay(f.Rendered, doc.Object{"apiVersion": f.GVK.GroupVersion().String()}) // its own may no longer be served
			if findings[i] = c.converge(c.ctx, t, f, dryRun); findings[i].Plan.Before != nil {
				findings[i].Err = nil // the object was compared, though the server refuses the dry run
			}
		}
		return nil
	})
	for i := range findings {
		f := &findings[i]
		f.surveyor = c.session
		f.Err, f.Fate = c.fail(cmp.Or(errs[i], f.Err)), c.Settings.Mending.FateOfMissing(f.member, f.Live)
		for j, change := range f.Plan.Changes {
			f.Plan.Changes[j].Fate = c.Settings.Mending.FateOf(change)
		}
	}
	return findings
}

// HasDrifted reports whether the object is missing, or differs from its manifest.
func (f Finding) HasDrifted() bool { return f.Missing || len(f.Plan.Changes) > 0 }

// IsRestored reports whether Mend would write the object.
func (f Finding) IsRestored() bool { return f.has(finding.Restored) }

// IsLeft reports whether some of the object's drift would stay after Mend.
func (f Finding) IsLeft() bool { return f.has(finding.Left) }

func (f Finding) has(fate finding.Fate) bool {
	return f.Missing && f.Fate == fate || slices.ContainsFunc(f.Plan.Changes, func(c helmplan.Change) bool { return c.Fate == fate })
}

// Mend brings the objects of a revision back to its manifest, as far as the settings say, and waits for them. It stores
// no revision and runs no hook. In a preview it only says what it would do.
func (r Release) Mend(ctx context.Context, last *Revision, chart func() fetch.Chart, isPreview bool) error {
	c, t, err := r.beginOnStored(ctx, last, chart)
	if err != nil {
		return err
	}
	var restored []Finding
	var drifted []found
	var awaited []member
	findings := c.sides().mask(c.survey(t))
	mayRestart := slices.ContainsFunc(findings, c.mayHaveNewData)
	for _, f := range findings {
		switch {
		case f.Err != nil && !cluster.FaultOf(f.Err).Forbidden():
			return fmt.Errorf("%s could not be read: %w", f.Name, f.Err)
		case f.IsRestored():
			restored, drifted = append(restored, f), append(drifted, found{member: f.member, live: f.Live})
		case mayRestart && restart.Rolls(f.Rendered) && f.Err == nil && f.MovedTo == "" && !f.Missing: // it is written only if it restarts
			drifted = append(drifted, found{member: f.member, live: f.Live})
		}
		// An earlier run may have mended an object, and failed in the wait.
		if f.Err == nil && f.MovedTo == "" && (f.IsRestored() || !f.HasDrifted()) {
			awaited = append(awaited, f.member)
		}
	}
	if err := errors.Join(c.checkCRDs(restored, t)...); err != nil {
		return c.fail(err)
	}
	if len(restored) > 0 {
		c.exact.Info(listed(fmt.Sprintf("these objects go back to revision %d, with no new revision and no hook:", last.Number()), DriftLines(restored), ""))
	}
	c.isUpdate = true
	c.keeps = func(object.Ref) helmplan.KeptDrift { return r.Settings.Mending.Keeps() }
	if isPreview {
		c.tellMending(restored)
		drifted = slices.DeleteFunc(drifted, func(f found) bool { return f.live == nil || object.Terminating(f.live) })
		return c.fail(kindByKind(drifted, func(_ int, f found) error { return c.mend(t, f, dryRun) }))
	}
	if err := kindByKind(drifted, func(_ int, f found) error { return c.mend(t, f, apply.ClientSide{}) }); err != nil {
		return c.fail(err)
	}
	return c.fail(waiter{c.session, r.Options.skipsWait()}.ready(awaited, r.Options.timeout(), r.Options.WaitForJobs))
}

// TakeBack undoes what a resource declared for an object of the revision, now that it has handed the object back. Others' changes stay.
func (r Release) TakeBack(ctx context.Context, last *Revision, chart func() fetch.Chart, declared doc.Object) error {
	c, stored, err := r.beginOnStored(ctx, last, chart)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(stored.Target, func(m member) bool { return m.Ref == object.RefOf(declared) })
	if i < 0 {
		return nil
	}
	c.keeps = func(object.Ref) helmplan.KeptDrift { return helmplan.KeepAll }
	t, err := c.transition(c.ctx, []manifest.Document{{Object: declared}}, []manifest.Document{{Object: stored.Target[i].Rendered}})
	if err != nil {
		return c.fail(err)
	}
	f := c.readEach(c.ctx, t.Target)[0]
	isPreview := r.Forecast != nil // the resource has not let go yet
	if f.err != nil || f.live == nil || plan.IsAdopted(f.live) && !isPreview || c.rules().IsAnothers(f.live) {
		return c.fail(f.err)
	}
	if c.taken = map[object.Ref]bool{f.Ref: true}; isPreview {
		c.tell(f.Ref, planOf(c.sides().mask([]Finding{c.converge(c.ctx, t, f, dryRun)})[0]))
		return nil
	}
	err = c.mend(t, f, apply.ClientSide{})
	if fault := cluster.FaultOf(err); fault.BadContent() || fault == cluster.Rejected { // such as a claim that has grown
		c.Report.Warn("the object keeps the values of the resource that had it: " + c.fail(err).Error())
		return nil
	}
	return c.fail(err)
}

func (c *converger) mend(t helmplan.Transition, f found, writer apply.Writer) (err error) {
	if object.Terminating(f.live) {
		if f.resource, err = c.Cluster.AnyVersion(c.ctx, f.GVK); err == nil {
			err = await.Waiter{Cluster: c.Cluster, Report: about{c.Report, f.Ref}, Timeout: c.Options.timeout()}.Gone(c.ctx, f.resource, f.live)
		}
		f.live = nil
	}
	if err == nil {
		err = c.converge(c.ctx, t, f, writer).Err
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.Ref, err)
	}
	return nil
}
