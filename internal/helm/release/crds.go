package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/helm/render"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/await"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/crdcheck"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/parallel"
)

// This file deals with the chart's crds folder, which Helm installs once and never again.

// A CRDPolicy says when the CRDs of a crds folder are upgraded.
type CRDPolicy int

// CRDsWithChart upgrades a CRD when the chart's version changes, unless something could be lost by that.
const (
	CRDsWithChart CRDPolicy = iota
	CRDsAlways
	CRDsNever
)

// crdsOf returns the CRDs in the crds folders of the chart, and of the subcharts that the values turn on.
func (r Release) crdsOf(c fetch.Chart, values doc.Object) []member {
	if r.Options.SkipCRDs {
		return nil
	}
	var documents []manifest.Document
	for _, crd := range c.EnabledBy(values).DefinedKinds() {
		documents = append(documents, manifest.Document{Object: crd})
	}
	return r.place(documents)
}

// convergeCRD brings a CRD to the chart's, or with a DryRun writer asks the server what that would give. Nothing records
// what was declared last time, so it removes the fields of the spec that Helm has written and the chart lacks.
func (s *session) convergeCRD(ctx context.Context, f found, writer apply.Writer) Finding {
	body := f.Body()
	options, _ := s.Settings.Ownership.Annotated(body)
	out, err := s.job(f.member, writer).Upgrade(ctx, helmplan.UpgradeInput{Now: body, Live: f.live, Options: options}, func(in *helmplan.UpgradeInput) error {
		in.Earlier = []doc.Object{body, helmplan.HelmsPart(in.Kind.Shape, in.Live)}
		return nil
	})
	return Finding{Name: f.Ref.String(), Declared: body, Live: out.Live, Plan: out.Plan, Err: err, member: f.member, answer: out.Answer}
}

// A crdPlan says what becomes of the CRDs that differ from the crds folder.
type crdPlan struct {
	// written lists those that are upgraded or created, and left those that stay. The Err of one that stays says why, unless the policy does.
	written, left []Finding
	// unread says why some could not be compared.
	unread error
	// isNewChart is set if the CRDs are due for an upgrade because the chart has another version.
	isNewChart bool
}

// planCRDs compares the crds folder with the cluster. A missing CRD counts as written in an install too, where Helm creates it.
func (s *session) planCRDs(crds []member, isUpgrade, isNewChart bool) crdPlan {
	p, findings := crdPlan{isNewChart: isNewChart && s.Settings.CRDs == CRDsWithChart}, make([]Finding, len(crds))
	p.unread = cmp.Or(parallel.Each(s.readEach(s.ctx, crds), func(i int, f found) error {
		switch {
		case f.err != nil:
			return fmt.Errorf("%s: %w", f.Ref, f.err)
		case f.resource.GVK != f.GVK: // a version that the cluster no longer serves
		case f.live == nil && !p.isNewChart:
			findings[i] = Finding{Name: f.Ref.String(), Declared: f.Body(), Missing: true, member: f.member}
		default:
			findings[i] = s.convergeCRD(s.ctx, f, dryRun)
			findings[i].Missing = f.live == nil
			if isDue := p.isNewChart && findings[i].HasDrifted(); findings[i].Err != nil && !isDue { // the warning for one that is due gives its error
				return fmt.Errorf("%s: %w", f.Ref, findings[i].Err)
			}
		}
		return nil
	})...)
	for _, f := range slices.DeleteFunc(findings, func(f Finding) bool { return !f.HasDrifted() }) {
		if p.isNewChart {
			f.Err = cmp.Or(s.objection(f), f.Err)
		} else {
			f.Err = nil
		}
		if s.Settings.CRDs == CRDsAlways || f.Missing && !isUpgrade || p.isNewChart && f.Err == nil {
			p.written = append(p.written, f)
		} else {
			p.left = append(p.left, f)
		}
	}
	return p
}

// objection says why a CRD is not upgraded unless the user asks for it, whatever objects it has.
func (s *session) objection(f Finding) error {
	if f.Missing {
		return nil
	}
	if s.IsDeclared(f.Ref) || plan.HasResource(f.Live) {
		return errors.New("another resource manages it")
	} else if s.rules().IsAnothers(f.Live) {
		return errors.New("it belongs to the release " + plan.ReleaseOf(f.Live))
	}
	for _, c := range f.Plan.Changes {
		if c.At[0].Key == "spec" && len(c.Owners) > 0 && c.IsRivals() {
			return fmt.Errorf("%s has set its %s", c.Owners[0].Name, c.Name())
		}
	}
	switch upgrade := crdcheck.Compare(f.Live, f.Plan.After); {
	case len(upgrade.Unserved) > 0:
		return errors.New("the chart's no longer serves " + strings.Join(upgrade.Unserved, " and "))
	case len(upgrade.Dropped) > 0:
		return errors.New("the chart's drops " + strings.Join(doc.FirstFew(upgrade.Dropped, 3), ", "))
	}
	return nil
}

// checkFolder holds the objects of each CRD that is to be written against its new schema.
// One that fails is left as it is, unless the user has asked for the upgrade: that is then refused.
func (s *session) checkFolder(p *crdPlan, t helmplan.Transition) error {
	errs := s.checkCRDs(p.written, t)
	if s.Settings.CRDs == CRDsAlways {
		return cmp.Or(errors.Join(errs...), p.unread) // otherwise Helm needs no permission to read or write them
	}
	var passed []Finding
	for i, f := range p.written {
		if f.Err = errs[i]; f.Err == nil {
			passed = append(passed, f)
			continue
		}
		if harm, is := errors.AsType[*apply.CRDHarm](f.Err); is {
			f.Err = errors.New(strings.Join(harm.Lines, "\n    "))
		}
		p.left = append(p.left, f)
	}
	p.written = passed
	return nil
}

// announceCRDs names the CRDs that are upgraded, and warns of those whose spec stays different.
func (s *session) announceCRDs(p crdPlan, isUpgrade bool) {
	s.tellCRDs(p.written)
	if written := p.upgraded(isUpgrade); len(written) > 0 {
		s.Report.Info(listed("the chart's crds folder is applied:", crdLines(written, " will be upgraded"), ""))
	}
	notable := slices.DeleteFunc(slices.Clone(p.left), func(f Finding) bool { return !f.Missing && !changesSpec(f) })
	lines := crdLines(notable, " is stale")
	for i, f := range notable {
		if cluster.FaultOf(f.Err) == cluster.Denied { // a preview may run under another account than its update
			lines[i] += ". Only an account with more permissions upgrades it:\n    " + f.Err.Error()
		} else if f.Err != nil {
			lines[i] += ". It is not upgraded because:\n    " + f.Err.Error()
		}
	}
	if p.isNewChart && p.unread != nil {
		lines = append(lines, "some may be stale, but could not be compared: "+p.unread.Error())
	}
	if len(lines) > 0 {
		s.Report.Warn(listed("these CRDs of the chart's crds folder are left as the cluster has them:", lines,
			"To have them upgraded, set TENON_HELM_UPGRADE_CRDS=true or the provider's helmUpgradeCrds"))
	}
}

// upgraded returns the written CRDs without those that Helm creates in an install.
func (p crdPlan) upgraded(isUpgrade bool) []Finding {
	return slices.DeleteFunc(slices.Clone(p.written), func(f Finding) bool { return f.Missing && !isUpgrade })
}

// isComplete reports whether the plan leaves the cluster with the crds folder as it is.
func (p crdPlan) isComplete() bool { return p.unread == nil && len(p.left) == 0 }

// writeCRDs upgrades or creates CRDs, and waits until they are served.
func (s *session) writeCRDs(crds []Finding) error {
	return errors.Join(parallel.Each(crds, func(_ int, f Finding) error {
		written := s.convergeCRD(s.ctx, found{member: f.member, live: f.Live}, apply.ClientSide{})
		served, err := s.Cluster.Resource(s.ctx, f.GVK)
		if err = cmp.Or(written.Err, err); err == nil {
			objectWaiter := await.Waiter{Cluster: s.Cluster, Report: about{s.Report, f.Ref}, Timeout: s.Options.timeout()}
			_, err = objectWaiter.Ready(s.ctx, served, f.Declared, written.answer)
		}
		if kind, _ := object.DefinedKind(f.Declared); err == nil {
			s.Cluster.Forget(kind.Group)
			return nil
		}
		return fmt.Errorf("%s: %w", f.Ref, err)
	})...)
}

// planFolder begins the work on the crds folder of a release whose revision stays. A CRD is no template, so there is nothing to mask.
func (r Release) planFolder(ctx context.Context, c fetch.Chart, values doc.Object, last *Revision) (*session, crdPlan) {
	s := r.begin(ctx, last, &masker{})
	return s, s.planCRDs(r.crdsOf(c, render.ForHelm(values, r.Settings.Integers)), true, false)
}

// HasStaleCRDs reports whether the chart's crds folder differs from the cluster.
func (r Release) HasStaleCRDs(ctx context.Context, c fetch.Chart, values doc.Object) (bool, error) {
	_, p := r.planFolder(ctx, c, values, nil)
	return len(p.written)+len(p.left) > 0, p.unread
}

// UpgradeCRDs applies the chart's crds folder with no new revision. In a preview it only says what would change.
func (r Release) UpgradeCRDs(ctx context.Context, c fetch.Chart, values doc.Object, last *Revision, isPreview bool) error {
	s, p := r.planFolder(ctx, c, values, last)
	if err := s.checkFolder(&p, helmplan.Transition{}); err != nil {
		return err
	}
	if s.announceCRDs(p, true); isPreview {
		return nil
	}
	return s.writeCRDs(p.written)
}
