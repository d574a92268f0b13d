package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/action"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	anyrelease "helm.sh/helm/v4/pkg/release"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/await"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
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
	t, err := r.template(values, last)
	if err != nil {
		return Written{}, err
	}
	if err := r.checkLimits(ctx, c, t); err != nil {
		return Written{}, err
	}

	op, err := r.beginWrite(ctx, c, t, last)
	if err != nil {
		return Written{}, err
	}
	err = op.write(c.Clone(), render.ForHelm(values, r.Settings.Integers), last, adopting)
	if err != nil && op.revision == nil && t.HasSecrets() {
		// If a template or the post-renderer failed, no object exists yet to tell what its error quotes.
		if _, renderErr := render.Render(ctx, c, t); renderErr != nil {
			err = render.MaskError(ctx, c, t, renderErr)
		}
	}
	written := Written{CRDsCurrent: op.crdsCurrent}
	if op.revision != nil && t.HasSecrets() {
		objects, _ := op.revision.Objects()
		written.SecretNames = slices.ContainsFunc(objects, func(d manifest.Document) bool { return op.masker.found().InName(d.Object) })
	}
	return written, op.fail(err)
}

// beginWrite starts an install or an upgrade of the chart, or its preview.
func (r Release) beginWrite(ctx context.Context, c fetch.Chart, t render.Template, last *Revision) (*operation, error) {
	isTemplated := func(obj doc.Object) bool { return object.RefOf(obj).GroupKind != kinds.CRD }
	op, err := r.begin(ctx, last, isTemplated, func(seen []manifest.Document) render.Secrets {
		trial := t
		if !trial.HasSecrets() {
			trial.SecretValues = r.Secrets.StoredValues // a rollback can quote the old objects
		}
		if trial.HasSecrets() && !last.Exists() {
			trial.Capabilities, _ = r.capabilities() // the crds folder has added APIs by now
		}
		return render.FindSecrets(ctx, c, trial, seen)
	})
	if err != nil {
		return nil, err
	}
	return op, op.fail(op.startFrom(last, c))
}

// checkLimits renders the chart once before the SDK does, because the SDK parses the result with no limits. It leaves
// other errors to the SDK, which first installs the crds folder. The post-renderer's output is checked when it runs.
func (r Release) checkLimits(ctx context.Context, c fetch.Chart, t render.Template) error {
	t.PostRenderer, t.CRDs = render.PostRenderer{}, !r.Options.SkipCRDs
	if _, err := render.Render(ctx, c, t); manifest.IsPastLimit(err) {
		return err
	}
	return nil
}

func (op *operation) write(c fetch.Chart, values doc.Object, last *Revision, adopting bool) error {
	if err := op.lint(c, values); err != nil {
		return err
	}
	labels := map[string]string{ownerLabel: op.Owner}
	if !last.Exists() {
		if op.Creator != "" {
			labels[creatorLabel] = op.Creator
		}
		return op.install(c, values, nil, labels)
	}
	for _, key := range []string{adoptedLabel, creatorLabel} { // an install inherits no labels
		if value := last.record.Labels[key]; value != "" {
			labels[key] = value
		}
	}
	if adopting {
		labels[adoptedLabel] = strconv.Itoa(last.Number() + 1)
	}
	resumes := op.resumesInstall(last)
	if err := op.recoverPending(last); err != nil {
		return err
	}
	if !resumes {
		return op.upgrade(c, values, last, labels, adopting)
	}
	if op.Options.KeepsValues() {
		values = doc.Overlay(last.record.Config, values)
	}
	return op.install(c, values, last, labels)
}

// Both install and upgrade are recorded as client-side, so that the helm command goes on that way.
func (op *operation) install(c fetch.Chart, values doc.Object, resumed *Revision, labels map[string]string) error {
	o, install := op.Options, action.NewInstall(op.cfg)
	install.ReleaseName, install.Namespace, install.CreateNamespace = op.Name, op.Namespace, o.CreateNamespace
	install.ServerSideApply, install.TakeOwnership = false, o.TakeOwnership || op.Settings.Adopt
	install.Replace = true // Write has seen that there is no release, or only an uninstalled or an unfinished one
	install.WaitStrategy, install.WaitForJobs, install.Timeout = o.waitStrategy(), o.WaitForJobs, o.timeout()
	install.RollbackOnFailure, install.DisableHooks, install.SkipCRDs = o.Atomic, o.NoInstallHooks, o.SkipCRDs
	install.DisableOpenAPIValidation, install.SubNotes = o.DisableOpenAPIValidation, o.SubchartNotes
	install.Description, install.Labels = o.Description, labels
	install.PostRenderer, install.PostRenderStrategy = op.postRenderer(), action.PostRenderStrategyNoHooks
	crds := op.crdsOf(c, values)
	op.beforeRevision = func(next *Revision) error {
		target := op.place(op.objectsOf(next))
		if err := op.checkServed(target, crds); err != nil {
			return err
		}
		existing, err := op.read(op.ctx, target)
		if err != nil {
			return err
		}
		if resumed != nil {
			resume(resumed, next, slices.ContainsFunc(existing, func(f found) bool { return op.owns(f.live) }))
		}
		hooks := slices.DeleteFunc(op.place(next.hooks(releasev1.HookPreInstall, releasev1.HookPostInstall)), func(m member) bool {
			return slices.Contains(refsOf(target), m.ref)
		})
		if err := op.takeOver(existing, slices.Concat(crds, hooks)); err != nil {
			return err
		}
		op.skipTakenHooks(next)
		if o.Atomic && (resumed != nil || len(op.taken) > 0) {
			install.RollbackOnFailure = false
			op.Report.Info("atomic does not uninstall the release if this install fails, since some of its objects are older")
		}
		op.crdsCurrent, err = op.refreshCRDs(slices.DeleteFunc(crds, op.hasPosted), false)
		return err
	}
	install.SkipSchemaValidation = op.keepNullDefaults(c, values, nil)
	attempt, err := install.Run(c.Loaded, values)
	return explainDeadlock(attempt, releasev1.HookPostInstall, err)
}

func (op *operation) upgrade(c fetch.Chart, values doc.Object, last *Revision, labels map[string]string, adopting bool) error {
	crds := op.crdsOf(c, values)
	var err error
	if op.crdsCurrent, err = op.refreshCRDs(crds, false); err != nil {
		return err
	}
	op.replaces = op.Options.ForceUpdate
	op.beforeRevision = func(next *Revision) error {
		t, err := op.transition(op.ctx, op.base, op.objectsOf(next))
		if err == nil {
			err = cmp.Or(op.checkServed(t.target, crds), op.checkDropped(op.ctx, t))
		}
		if err != nil {
			return err
		}
		existing, err := op.read(op.ctx, slices.DeleteFunc(slices.Clone(t.target), func(m member) bool { return !adopting && op.isCarriedOver(t, m.ref, nil) }))
		if err != nil {
			return err
		} else if !adopting {
			return op.takeOver(slices.DeleteFunc(existing, func(f found) bool { return op.isCarriedOver(t, f.ref, f.live) }), nil)
		}
		return op.takeOver(existing, crds)
	}
	o, upgrade := op.Options, action.NewUpgrade(op.cfg)
	upgrade.Namespace, upgrade.MaxHistory = op.Namespace, o.MaxHistory
	upgrade.ServerSideApply, upgrade.TakeOwnership, upgrade.ForceReplace = "false", o.TakeOwnership || op.Settings.Adopt, o.ForceUpdate
	// Unless one of these is set, Helm keeps the old values when the program gives none.
	upgrade.ReuseValues, upgrade.ResetValues = o.KeepsValues(), !o.KeepsValues()
	upgrade.WaitStrategy, upgrade.WaitForJobs, upgrade.Timeout = o.waitStrategy(), o.WaitForJobs, o.timeout()
	upgrade.RollbackOnFailure, upgrade.CleanupOnFail, upgrade.DisableHooks = o.Atomic, o.CleanupOnFail, o.NoUpgradeHooks
	upgrade.DisableOpenAPIValidation, upgrade.SubNotes = o.DisableOpenAPIValidation, o.SubchartNotes
	upgrade.Description, upgrade.Labels = o.Description, labels
	upgrade.PostRenderer, upgrade.PostRenderStrategy = op.postRenderer(), action.PostRenderStrategyNoHooks
	if o.RecreatePods {
		op.cfg.KubeClient = podRecreator{op.cfg.KubeClient, op.ctx, op.Release}
	}
	upgrade.SkipSchemaValidation = op.keepNullDefaults(c, values, last)
	attempt, err := upgrade.Run(op.Name, c.Loaded, values)
	return explainDeadlock(attempt, releasev1.HookPostUpgrade, err)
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
