package release

import (
	"errors"
	"slices"

	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/crdcheck"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/parallel"
)

// This file holds a CRD's objects against the schema that a release is about to give it.

// checkCRDs returns for each finding nil, unless it is of a CRD whose change must be refused. The release's own objects count as the transition leaves them.
func (s *session) checkCRDs(findings []Finding, t helmplan.Transition) []error {
	redeclared := map[object.Ref]doc.Object{}
	for _, m := range t.Dropped {
		if !m.OutlivesUninstall() {
			redeclared[m.Ref] = nil
		}
	}
	for _, m := range t.Target {
		redeclared[m.Ref] = m.Rendered
	}
	return parallel.Each(findings, func(_ int, f Finding) error {
		if f.Ref.GroupKind != kinds.CRD || f.Live == nil || !changesSpec(f) {
			return nil
		}
		job := s.job(f.member, dryRun)
		job.Options = s.Settings.Ownership
		job.Redeclared = func(ref object.Ref) (doc.Object, bool) {
			declared, is := redeclared[ref]
			return declared, is
		}
		_, isTemplate := redeclared[f.Ref]
		err := job.CheckCRD(s.ctx, f.Live, f.Plan.After, !isTemplate && s.Settings.CRDs != CRDsAlways)
		if _, isHarm := errors.AsType[*apply.CRDHarm](err); isHarm {
			return SureFailure{err}
		}
		return err
	})
}

func changesSpec(f Finding) bool {
	return slices.ContainsFunc(f.Plan.Changes, func(c helmplan.Change) bool { return c.At[0].Key == "spec" && c.Fate != finding.Left })
}

// checkTemplatedCRDs is checkCRDs for a write, which has no findings yet. It sends a dry run only for a CRD whose schema may narrow.
func (c *converger) checkTemplatedCRDs(t helmplan.Transition) error {
	crds := c.readEach(c.ctx, slices.DeleteFunc(slices.Clone(t.Target), func(m member) bool { return m.Ref.GroupKind != kinds.CRD }))
	findings := make([]Finding, len(crds))
	errs := parallel.Each(crds, func(i int, f found) error {
		if f.live != nil && len(crdcheck.Compare(f.live, f.Rendered).Checks) > 0 {
			findings[i] = c.converge(c.ctx, t, f, dryRun)
		}
		if cluster.FaultOf(f.err).Forbidden() { // the write fails too, unless it is a create
			return nil
		}
		return f.err
	})
	return errors.Join(slices.Concat(errs, c.checkCRDs(findings, t))...)
}
