package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/helm/render"
	"tenon/internal/kube/apply"
	"tenon/internal/kube/await"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/parallel"
)

// This file deals with the chart's crds folder, which Helm installs once and never again.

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

// staleCRDs returns the CRDs that are missing, or differ from the chart's. It may return some along with an error.
func (s *session) staleCRDs(ctx context.Context, crds []member) ([]Finding, error) {
	findings := make([]Finding, len(crds))
	err := cmp.Or(parallel.Each(s.readEach(ctx, crds), func(i int, f found) error {
		switch {
		case f.err != nil:
			return fmt.Errorf("%s: %w", f.Ref, f.err)
		case f.resource.GVK != f.GVK: // a version that the cluster no longer serves
		case f.live == nil:
			findings[i] = Finding{Name: f.Ref.String(), Declared: f.Body(), Missing: true, member: f.member}
		default:
			if findings[i] = s.convergeCRD(ctx, f, dryRun); findings[i].Err != nil {
				return fmt.Errorf("%s: %w", f.Ref, findings[i].Err)
			}
		}
		return nil
	})...)
	return slices.DeleteFunc(findings, func(f Finding) bool { return !f.HasDrifted() }), err
}

// announceCRDs returns the stale CRDs, which for an install are only those that exist. It says that they
// are upgraded if the user has opted in, and otherwise warns of those whose spec differs.
func (s *session) announceCRDs(crds []member, isUpgrade bool) ([]Finding, error) {
	stale, err := s.staleCRDs(s.ctx, crds)
	stale = slices.DeleteFunc(stale, func(f Finding) bool { return f.Missing && !isUpgrade })
	notable := slices.DeleteFunc(slices.Clone(stale), func(f Finding) bool {
		return !f.Missing && !slices.ContainsFunc(f.Plan.Changes, func(c helmplan.Change) bool { return c.At[0].Key == "spec" })
	})
	if s.Settings.UpgradeCRDs && err == nil && len(stale) > 0 {
		s.tellCRDs(stale)
		s.Report.Info(listed("the chart's crds folder is applied:", crdLines(stale, " will be upgraded"), ""))
	} else if !s.Settings.UpgradeCRDs && len(notable) > 0 {
		s.Report.Warn(listed("Helm never upgrades a chart's crds folder, so these differ from the cluster's:", crdLines(notable, " is stale"),
			"To have them upgraded, set TENON_HELM_UPGRADE_CRDS=true or the provider's helmUpgradeCrds"))
	}
	return stale, err
}

// refreshCRDs upgrades the stale CRDs if the user has opted in, and otherwise warns of them. It reports whether none is stale afterwards.
func (s *session) refreshCRDs(crds []member, isUpgrade bool) (areCurrent bool, err error) {
	stale, err := s.announceCRDs(crds, isUpgrade)
	switch {
	case !s.Settings.UpgradeCRDs:
		return err == nil && len(stale) == 0, nil // Helm needs no permission to read or write them
	case err != nil || len(stale) == 0:
		return err == nil, err
	}
	err = errors.Join(parallel.Each(stale, func(_ int, f Finding) error {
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
	return err == nil, err
}

// HasStaleCRDs reports whether the chart's crds folder differs from the cluster.
func (r Release) HasStaleCRDs(ctx context.Context, c fetch.Chart, values doc.Object) (bool, error) {
	crds := r.crdsOf(c, render.ForHelm(values, r.Settings.Integers))
	if len(crds) == 0 {
		return false, nil
	}
	stale, err := r.begin(ctx, nil, &masker{}).staleCRDs(ctx, crds) // a CRD is no template, so there is nothing to mask
	return len(stale) > 0, err
}

// UpgradeCRDs applies the chart's crds folder with no new revision. In a preview it only says what would change.
func (r Release) UpgradeCRDs(ctx context.Context, c fetch.Chart, values doc.Object, last *Revision, isPreview bool) (err error) {
	s, crds := r.begin(ctx, last, &masker{}), r.crdsOf(c, render.ForHelm(values, r.Settings.Integers))
	if isPreview {
		_, err = s.announceCRDs(crds, true)
	} else {
		_, err = s.refreshCRDs(crds, true)
	}
	return err
}
