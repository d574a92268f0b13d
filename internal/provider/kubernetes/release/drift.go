package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	helmplan "tenon/internal/helm/plan"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/field"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/settings"
	"tenon/internal/provider/wire"
)

// This file deals with what can be set right with no new revision: drift in the release's objects, a stale crds folder, and a secret in the plain state.

// A Survey is how a release stands to the state of its resource.
type Survey struct {
	// Missing says that the release is gone, Namesake that another has its name, and Adopted that another resource has it.
	// The rest is then empty.
	Missing, Namesake, Adopted bool
	// Revision, Status and ByTenon describe the newest revision. StoredRevision is the one that the state knows.
	Revision, StoredRevision int
	Status, Description      string
	ByTenon                  bool
	// Objects has a finding for each object of the newest revision, if that has succeeded.
	Objects []helmrelease.Finding
	// Attempted is set otherwise, and reads the objects of that revision.
	Attempted func() ([]helmrelease.Finding, error)
	// Departures lists where the newest revision's values and chart version (Old) are not the program's (New). The next update is then an upgrade.
	Departures []doc.Difference
}

// Survey reads the release and its objects, and changes nothing.
func (r Release) Survey(ctx context.Context) (Survey, error) {
	stored, err := state.DecodeRelease(r.req.Outputs.Object)
	if err != nil {
		return Survey{}, err
	}
	h, last, err := r.findStored(ctx, stored)
	switch {
	case err != nil || !last.Exists():
		return Survey{Missing: err == nil}, err
	case last.AdoptedAfter(stored.Status.Revision):
		return Survey{Adopted: true}, nil
	case isNamesake(h, last, stored):
		return Survey{Namesake: true}, nil
	}
	s := Survey{Revision: last.Number(), StoredRevision: stored.Status.Revision, Status: last.Status(), Description: last.Description(), ByTenon: last.IsTenons()}
	if last.Status() == helmrelease.Deployed {
		seen := stored
		seen.Values, seen.Status.Status = last.Values(), last.Status()
		_, seen.Version, _ = last.Chart()
		s.Departures = slices.DeleteFunc(releaseDrift(seen, r.req.OldInputs.Object), func(d doc.Difference) bool { return r.ignores(d.At) })
		s.Objects, err = h.Survey(ctx, last, r.storedChart(ctx, stored))
	} else {
		s.Attempted = func() ([]helmrelease.Finding, error) { return h.Survey(ctx, last, r.storedChart(ctx, stored)) }
	}
	return s, err
}

// storedChart returns a function that loads the chart that was last applied. Helm's record
// lacks the subcharts, and without them more of the objects counts as secret.
func (r Release) storedChart(ctx context.Context, stored state.Release) func() fetch.Chart {
	return func() (chart fetch.Chart) {
		if in, err := parseRelease(stored.Inputs); err == nil && in.Chart != "" {
			chart, _ = r.loadChart(ctx, in)
		}
		return chart
	}
}

// patchesOf returns the managers under which Patches have written to an object, unless they are known to be another stack's.
// A resource with no journal counts as one: a whole resource would have adopted the object.
func (r Release) patchesOf(_ context.Context, live doc.Object) (names []string) {
	for _, a := range plan.Authors(live, r.run.Source(r.req)) {
		if a.Operation == field.Apply && a.Stack != plan.OtherStack && (a.Entry == nil || a.IsPatch()) {
			names = append(names, a.Name)
		}
	}
	return names
}

// mending says which drift an update undoes.
func (r Release) mending() helmplan.Mending {
	switch setting := r.run.Settings.Helm.Drift; {
	case r.ignores(doc.Keys(state.DriftKey)) || setting == settings.DriftReport || setting == settings.DriftOff:
		return helmplan.MendNothing
	case setting == settings.DriftMend:
		return helmplan.MendAll
	}
	return helmplan.MendPersons
}

// mends reports whether the stored drift is a diff.
func (r Release) mends(stored state.Release) bool {
	return len(stored.Drift) > 0 && r.mending() == helmplan.MendAll || stored.DriftIsRestored && r.mending() == helmplan.MendPersons
}

// reportDrift warns of the drift in the release's objects, and returns it for the state, with whether any is restored by default. It never fails a refresh.
func (r Release) reportDrift(ctx context.Context, h helmrelease.Release, last *helmrelease.Revision, stored state.Release) (lines []string, isRestored bool) {
	if r.run.Settings.Helm.Drift == settings.DriftOff || last.Status() != helmrelease.Deployed { // the next update is an upgrade anyway
		return nil, false
	}
	findings, err := h.Drift(ctx, last, r.storedChart(ctx, stored))
	var unread []string
	for _, f := range findings {
		if f.Err != nil {
			unread, err = append(unread, f.Name), f.Err
		} else if f.MovedTo != "" {
			r.req.Log.Info(f.Name + " is not compared, because " + f.MovedTo + " has it now")
		}
	}
	if err != nil {
		r.req.Log.Warn(fmt.Sprintf("drift may go unseen, because %s could not be compared: %v\nWith helmDrift set to off, as by `export TENON_HELM_DRIFT=off`, a refresh does not read them",
			cmp.Or(strings.Join(unread, ", "), "the release's objects"), err))
	}
	if lines = helmrelease.DriftLines(findings); len(lines) == 0 {
		if err != nil && last.Number() == stored.Status.Revision {
			return stored.Drift, stored.DriftIsRestored // it has not been seen to be gone
		}
		return nil, false
	}
	isRestored = slices.ContainsFunc(findings, helmrelease.Finding.IsRestored)
	advice := "`pulumi up` restores this"
	if slices.ContainsFunc(findings, helmrelease.Finding.IsLeft) {
		advice = "What is not restored above stays until the next upgrade. To have `pulumi up` restore it all, set the provider's helmDrift to mend"
	}
	r.req.Log.Warn(fmt.Sprintf("the objects differ from revision %d of the release:\n  %s\n%s", last.Number(), strings.Join(lines, "\n  "), advice))
	const mostStored = 50
	if len(lines) > mostStored {
		lines = append(lines[:mostStored], fmt.Sprintf("and %d more lines", len(lines)-mostStored))
	}
	for i, line := range lines {
		lines[i] = r.req.Redactor.Redact(line)
	}
	return lines, isRestored && r.mending() == helmplan.MendPersons
}

// crdsPath stands for the crds folder in a diff.
var crdsPath = doc.Keys("crds")

// repairs returns the diff of a release whose inputs have not changed. It makes requests only if helmUpgradeCrds was set after the last write.
func (r Release) repairs(ctx context.Context, stored state.Release) (entries []wire.DiffEntry) {
	if r.mends(stored) {
		entries = append(entries, wire.DiffEntry{At: doc.Keys(state.DriftKey), Kind: pulumirpc.PropertyDiff_DELETE})
	}
	if !stored.Inherited && r.hasPlainSecret() { // under the value's own path, the engine would print it
		entries = append(entries, wire.DiffEntry{At: doc.Keys("secrets"), Kind: pulumirpc.PropertyDiff_UPDATE})
	}
	if r.run.Settings.Helm.CRDs != helmrelease.CRDsAlways || stored.CRDsCurrent || r.run.Cluster == nil || r.ignores(crdsPath) {
		return entries
	}
	in, err := parseRelease(r.req.News.Object)
	var chart fetch.Chart
	if err == nil {
		chart, err = r.loadChart(ctx, in)
	}
	isStale := false
	if err == nil {
		h := r.handle(in)
		h.Secrets = r.secrets(nil)
		isStale, err = h.HasStaleCRDs(ctx, chart, doc.Map(r.req.News.Object, "values"))
	}
	if isStale {
		return append(entries, wire.DiffEntry{At: crdsPath, Kind: pulumirpc.PropertyDiff_UPDATE})
	} else if err != nil {
		r.req.Log.Warn("the chart's crds folder could not be compared with the cluster: " + err.Error())
	}
	return entries
}

// needsOnlyRepairs reports whether an update can do without a new revision.
func (r Release) needsOnlyRepairs(ctx context.Context, in releaseInputs, stored state.Release, last *helmrelease.Revision) bool {
	return last.Exists() && last.Status() == helmrelease.Deployed && last.Number() == stored.Status.Revision &&
		len(r.edits(ctx, stored)) == 0 && len(r.repairs(ctx, stored)) > 0 && !r.renewsCertificate(ctx, in, stored)
}

// repair carries the repairs out. After a failure the state stays as it is, so the next update tries again.
func (r Release) repair(ctx context.Context, h helmrelease.Release, chart fetch.Chart, last *helmrelease.Revision, stored state.Release) (resource.Outcome, error) {
	if r.hasPlainSecret() {
		r.req.Log.Info("the state has a secret value in plain text, so it is encrypted, with no new revision")
	}
	var err error
	if h.Settings.CRDs == helmrelease.CRDsAlways && !stored.CRDsCurrent && !r.ignores(crdsPath) {
		err, stored.CRDsCurrent = h.UpgradeCRDs(ctx, chart, doc.Map(r.req.News.Object, "values"), last, r.req.Preview), true
	}
	if err == nil && r.mends(stored) {
		err = h.Mend(ctx, last, func() fetch.Chart { return chart }, r.req.Preview)
		stored.Drift, stored.DriftIsRestored = nil, false
	}
	if _, isSure := errors.AsType[helmrelease.SureFailure](err); isSure || err != nil && !r.req.Preview {
		return resource.Outcome{}, err
	} else if err != nil {
		r.warnUnconfirmed(err)
	}
	return r.outcomeOf(ctx, h, last, stored), nil
}
