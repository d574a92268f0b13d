package release

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"helm.sh/helm/v4/pkg/action"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	anyrelease "helm.sh/helm/v4/pkg/release"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/await"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/parallel"
)

// Written is what Write learns that the release's record does not tell.
type Written struct {
	// SecretNames says that the name of some object may depend on a secret.
	SecretNames bool
	// CRDsCurrent says that the cluster has the chart's crds folder as it is.
	CRDsCurrent bool
}

// Write installs the chart, or upgrades to it if last exists. With adopting, it marks the
// release as taken over from whichever resource had it.
func (r Release) Write(ctx context.Context, c fetch.Chart, values doc.Object, last *Revision, adopting bool) (Written, error) {
	if err := r.checkLock(last, time.Now()); err != nil {
		return Written{}, err
	}
	d, err := r.newDraft(c, values, last)
	if err == nil {
		err = r.planDraftsCRDs(ctx, d, last)
	}
	if err != nil {
		return Written{}, err
	}
	if err := r.render(ctx, d, last); err != nil {
		return Written{}, r.maskRenderError(ctx, d, err)
	}
	converger, err := r.beginDraft(ctx, d, last)
	if err != nil {
		return Written{}, err
	}
	w := &writer{converger: converger, draft: d, last: last, adopting: adopting}
	areCRDsCurrent, err := w.write()
	if err == nil {
		w.showNotes()
	}
	isNamedBySecret := func(o manifest.Document) bool { return w.masker.found().InName(o.Object) }
	return Written{CRDsCurrent: areCRDsCurrent, SecretNames: d.template.HasSecrets() && slices.ContainsFunc(d.objects, isNamedBySecret)}, w.fail(err)
}

// A writer makes a draft the release's next revision.
type writer struct {
	*converger
	draft    *draft
	last     *Revision
	adopting bool
	// foreign lists the objects that are taken over. wroteObjects says that an earlier attempt has written some of the others.
	foreign      []found
	wroteObjects bool
	// hasOlderObjects says that an uninstall would delete some of those.
	hasOlderObjects bool
}

// write changes nothing until all that can be checked has been.
func (w *writer) write() (areCRDsCurrent bool, err error) {
	c, rec := &client{remover: w.remover(), converger: w.converger}, &recorder{complete: w.complete, stored: w.takeOver}
	cfg, err := c.open(rec)
	if err == nil {
		err = w.lint(w.draft.chart, w.draft.template.Values)
	}
	if err == nil {
		err = w.admit(c.remover)
	}
	if err == nil {
		err = w.unlock(cfg, w.last)
	}
	if err == nil {
		w.announceCRDs(w.draft.crdPlan, w.draft.isUpgrade())
		err = w.writeCRDs(w.draft.crdPlan.upgraded(w.draft.isUpgrade()))
	}
	if err != nil {
		return false, err
	}
	areCRDsCurrent = w.draft.crdPlan.isComplete()
	standIn, functions := w.draft.standIn()
	if cfg.CustomTemplateFuncs = functions; w.draft.isUpgrade() {
		attempt, err := w.upgrade(cfg).Run(w.Name, standIn, w.draft.template.Values)
		return areCRDsCurrent, explainDeadlock(attempt, releasev1.HookPostUpgrade, c.withCauses(err))
	}
	attempt, err := w.install(cfg).Run(standIn, w.draft.template.Values)
	return areCRDsCurrent, explainDeadlock(attempt, releasev1.HookPostInstall, c.withCauses(err))
}

// admit refuses a kind that is not served, a delete that would take too much with it, a CRD that does not fit its objects, and an object that is somebody else's.
// It notes the objects that the user has asked to take over.
func (w *writer) admit(remover *remover) error {
	d := w.draft
	t, err := w.transition(w.ctx, w.objectsOf(w.past.base), d.objects)
	if err == nil {
		err = cmp.Or(w.checkServed(t.Target, d.crds), remover.checkDropped(w.ctx, t))
	}
	if err == nil {
		err = errors.Join(w.checkTemplatedCRDs(t), w.checkFolder(&d.crdPlan, t))
	}
	if err != nil {
		return err
	}
	isKnown := func(m member, live doc.Object) bool { return !w.adopting && t.IsCarriedOver(m.Ref, live) }
	existing, err := w.read(w.ctx, slices.DeleteFunc(slices.Clone(t.Target), func(m member) bool { return isKnown(m, nil) }))
	if err != nil {
		return err
	}
	for _, f := range slices.DeleteFunc(existing, func(f found) bool { return isKnown(f.member, f.live) }) {
		isForeign, err := w.rules().MustTakeOver(f.live)
		if err != nil {
			return err
		} else if isForeign {
			w.foreign = append(w.foreign, f)
		}
		w.wroteObjects = w.wroteObjects || w.rules().Owns(f.live)
		w.hasOlderObjects = w.hasOlderObjects || w.rules().Owns(f.live) && !f.OutlivesUninstall()
	}
	if (len(w.foreign) > 0 || w.Options.TakeOwnership) && (w.adopting || !d.isUpgrade()) {
		children, err := w.read(w.ctx, w.besideManifest(t))
		if err != nil && !cluster.FaultOf(err).Forbidden() { // Helm needs no permission to read them
			return err
		}
		w.foreign = append(w.foreign, slices.DeleteFunc(children, func(f found) bool { return !plan.HasResource(f.live) || w.IsDeclared(f.liveRef()) })...)
	}
	for _, f := range w.foreign {
		w.taken[f.liveRef()] = true
	}
	return nil
}

// besideManifest returns the crds folder and an install's hooks. Helm counts neither to a release, but a Chart may have children for them.
func (w *writer) besideManifest(t helmplan.Transition) []member {
	hooks := slices.DeleteFunc(w.place(manifest.Items(w.draft.rendered.Hooks)), func(m member) bool {
		return w.draft.isUpgrade() || !runsAt(m.Rendered, "-install") || slices.Contains(helmplan.Refs(t.Target), m.Ref)
	})
	return slices.Concat(w.draft.crds, hooks)
}

// runsAt reports whether one of a hook's events has the text in it.
func runsAt(hook doc.Object, text string) bool {
	return !object.HasUnknownHookEvent(hook) && strings.Contains(strings.ToLower(object.Annotation(hook, object.HookAnnotation)), text)
}

// complete edits the new record before it is stored.
func (w *writer) complete(next *Revision) {
	if next.record.Chart = w.draft.storedChart(); w.draft.isUpgrade() {
		return
	}
	if w.last.Exists() {
		next.resume(w.last, w.wroteObjects)
	}
	for _, hook := range next.record.Hooks { // one that is taken over may hold a password or a claim
		if slices.ContainsFunc(w.Refs(manifest.Salvage([]byte(hook.Manifest))), func(ref object.Ref) bool { return w.taken[ref] }) {
			skipEvents(hook, releasev1.HookPreInstall, releasev1.HookPostInstall)
		}
	}
}

// takeOver marks the objects that come into the release, so that their earlier resources spare them.
// Helm's record comes first: without one, nothing would ever delete a marked object.
func (w *writer) takeOver() error {
	nonce := strings.ToLower(rand.Text())
	return cmp.Or(parallel.Each(w.foreign, func(_ int, f found) error { return w.merge(w.ctx, f, w.rules().TakeOverPatch(f.live, nonce)) })...)
}

// labels returns those of our labels that say who has made and who has adopted the release.
func (w *writer) labels() map[string]string {
	labels := map[string]string{creatorLabel: w.Creator}
	if w.last.Exists() { // an install inherits no labels
		labels[creatorLabel], labels[adoptedLabel] = w.last.record.Labels[creatorLabel], w.last.record.Labels[adoptedLabel]
		if w.adopting {
			labels[adoptedLabel] = strconv.Itoa(w.last.Number() + 1)
		}
	}
	maps.DeleteFunc(labels, func(_, value string) bool { return value == "" })
	return labels
}

// Both install and upgrade are recorded as client-side, so that the helm command goes on that way.
func (w *writer) install(cfg *action.Configuration) *action.Install {
	o, install := w.Options, action.NewInstall(cfg)
	install.ReleaseName, install.Namespace, install.CreateNamespace = w.Name, w.Namespace, o.CreateNamespace
	install.ServerSideApply = false
	install.Replace = true // there is no release, or only an uninstalled or an unfinished one
	install.WaitStrategy, install.WaitForJobs, install.Timeout = o.waitStrategy(), o.WaitForJobs, o.timeout()
	install.RollbackOnFailure, install.DisableHooks, install.SkipCRDs = o.Atomic, o.NoInstallHooks, o.SkipCRDs
	install.SubNotes, install.Description, install.Labels = o.SubchartNotes, o.Description, w.labels()
	if o.Atomic && (w.last.Exists() || len(w.taken) > 0 || w.hasOlderObjects) {
		install.RollbackOnFailure = false
		w.Report.Info("atomic does not uninstall the release if this install fails, since some of its objects are older")
	}
	w.Replaced = install.RollbackOnFailure // a StatefulSet may find the claims of an earlier release, and must not take them with it
	return install
}

func (w *writer) upgrade(cfg *action.Configuration) *action.Upgrade {
	o, upgrade := w.Options, action.NewUpgrade(cfg)
	upgrade.Namespace, upgrade.MaxHistory, upgrade.ServerSideApply = w.Namespace, o.MaxHistory, "false"
	upgrade.ResetValues = true // the draft has those that are reused
	upgrade.WaitStrategy, upgrade.WaitForJobs, upgrade.Timeout = o.waitStrategy(), o.WaitForJobs, o.timeout()
	upgrade.RollbackOnFailure, upgrade.CleanupOnFail, upgrade.DisableHooks = o.Atomic, o.CleanupOnFail, o.NoUpgradeHooks
	upgrade.SubNotes, upgrade.Description, upgrade.Labels = o.SubchartNotes, o.Description, w.labels()
	return upgrade
}

// explainDeadlock adds to a failed wait the hooks that Helm runs only after the wait, since the objects may need them.
func explainDeadlock(attempt anyrelease.Releaser, event releasev1.HookEvent, err error) error {
	tried, _ := attempt.(*releasev1.Release)
	if tried == nil || !errors.Is(err, await.ErrNotReady) {
		return err
	}
	var waiting []string
	for _, hook := range tried.Hooks {
		if slices.Contains(hook.Events, event) && hook.LastRun.StartedAt.IsZero() {
			waiting = append(waiting, hook.Kind+" "+hook.Name)
		}
	}
	if err = fmt.Errorf("%w\nThe input timeout sets the limit, and skipAwait skips the wait", err); waiting == nil {
		return err
	}
	return fmt.Errorf("%w\nThe %s hooks (%s) have not run: Helm runs them only after this wait. If the objects need them to become ready, set skipAwait",
		err, event, strings.Join(waiting, ", "))
}

func (r Release) lint(c fetch.Chart, values doc.Object) error {
	if !r.Options.Lint {
		return nil
	}
	dir, err := os.MkdirTemp("", "tenon-helm-") // the linter reads only from files
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	archive, err := chartutil.Save(c.Loaded, dir)
	if err != nil {
		return err
	}
	lint := action.NewLint()
	lint.Namespace = r.Namespace
	if err := errors.Join(lint.Run([]string{archive}, doc.Clone(values)).Errors...); err != nil {
		return fmt.Errorf("the chart fails its lint: %w", err)
	}
	return nil
}
