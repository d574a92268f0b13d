package release

import (
	"slices"
	"sync"

	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// This file deals with what a failed or an interrupted revision has left.

// unfinished returns the revisions since the last that succeeded, oldest first. Any of their objects may be on the
// cluster, but Helm looks at one manifest only. It also returns the revision that succeeded, or nil.
func (op *operation) unfinished(last *Revision) (since []*Revision, deployed *Revision, err error) {
	if !last.Exists() {
		return nil, nil, nil
	} else if last.Status() == Deployed {
		return nil, last, nil
	}
	all, err := op.history(op.cfg)
	if err != nil {
		return nil, nil, err
	}
	for _, v := range all {
		switch {
		case v.Status() == Deployed:
			since, deployed = nil, v
		case v.FirstDeployed().Equal(last.FirstDeployed()): // others are the history of an uninstalled namesake
			since = append(since, v)
		}
	}
	return since, deployed, nil
}

// objectsOf returns the objects of the revisions, each once, as the first revision that has it declares it.
// A manifest that cannot be read adds none: Helm wrote nothing of it either.
func (r Release) objectsOf(revisions ...*Revision) []manifest.Document {
	var all []manifest.Document
	seen := map[object.Ref]bool{}
	for _, v := range revisions {
		if v == nil {
			continue
		}
		objects, _ := v.Objects()
		for i, o := range r.place(objects) {
			if !seen[o.ref] {
				seen[o.ref], all = true, append(all, objects[i])
			}
		}
	}
	return all
}

// hasWritten reports whether some revision has written a live object. An unfinished one may not have come to it,
// and then it is still whoever's it was.
func (op *operation) hasWritten(t transition, ref object.Ref, live doc.Object) bool {
	return t.base[ref] != nil && !op.isBaseUnfinished || t.earlier[ref] != nil && plan.ReleaseOf(live) == op.ID()
}

// isCarriedOver reports whether an object is the release's from the revision that the upgrade starts at, so that nobody
// need be asked for it. With a nil live, it says whether that is known without a read.
func (op *operation) isCarriedOver(t transition, ref object.Ref, live doc.Object) bool {
	return t.base[ref] != nil && op.hasWritten(t, ref, live)
}

// resumesInstall reports whether last is an install that ended before its hooks had run.
// An upgrade would never run them, so the chart is installed again, over the objects that exist.
func (r Release) resumesInstall(last *Revision) bool {
	if !last.Exists() || !last.isInstall() || r.Options.NoInstallHooks {
		return false
	}
	status := last.record.Info.Status
	return (status == common.StatusPendingInstall || status == common.StatusFailed) && slices.ContainsFunc(last.record.Hooks, func(h *releasev1.Hook) bool {
		return isInstallHook(h) && h.LastRun.Phase != releasev1.HookPhaseSucceeded
	})
}

func isInstallHook(h *releasev1.Hook) bool {
	return slices.Contains(h.Events, releasev1.HookPreInstall) || slices.Contains(h.Events, releasev1.HookPostInstall)
}

// resume makes next the continuation of the install last. If that got as far as to write objects, its pre-install
// hooks are not run again: one may have made a password or a claim that those objects use.
func resume(last, next *Revision, wroteObjects bool) {
	next.record.Info.FirstDeployed = last.FirstDeployed()
	for _, hook := range next.record.Hooks {
		i := slices.IndexFunc(last.record.Hooks, func(old *releasev1.Hook) bool { return old.Kind == hook.Kind && old.Name == hook.Name })
		if i < 0 || !isInstallHook(hook) {
			continue
		}
		old := last.record.Hooks[i]
		ran := !old.LastRun.StartedAt.IsZero() && old.LastRun.Phase != releasev1.HookPhaseFailed
		if wroteObjects && (ran || !slices.Contains(old.Events, releasev1.HookPreInstall)) { // an earlier attempt may have skipped it too
			hook.Events = slices.DeleteFunc(hook.Events, func(e releasev1.HookEvent) bool { return e == releasev1.HookPreInstall })
		}
		// What the earlier attempt left of a hook would be in the way.
		if len(hook.DeletePolicies) > 0 && !slices.Contains(hook.DeletePolicies, releasev1.HookBeforeHookCreation) {
			hook.DeletePolicies = append(hook.DeletePolicies, releasev1.HookBeforeHookCreation)
		}
	}
}

// startFrom has an install or an upgrade of the chart go on from last, which may be nil.
func (op *operation) startFrom(last *Revision, c fetch.Chart) error {
	attempts, base, err := op.unfinished(last)
	if err != nil {
		return err
	}
	if op.attempts = attempts; base == nil && last.Exists() && !op.resumesInstall(last) {
		base, op.isBaseUnfinished = last, true // Helm compares with this one if none has succeeded
	}
	if base != nil {
		if op.base, err = base.Objects(); err != nil {
			return err
		}
		op.masker.see(op.base) // the server may quote the live objects
	}
	op.sides = sync.OnceValue(func() sides {
		s := sides{now: op.masker.found(), unfinished: len(attempts) > 0 && op.Secrets.Ever, repeats: op.Secrets.Repeats}
		if base != nil {
			s.old = op.secretsOf(op.ctx, base, c, op.base)
		}
		s.newest = sync.OnceValue(func() render.Secrets {
			if !last.Exists() || last == base {
				return s.old
			}
			return op.secretsOf(op.ctx, last, c, op.objectsOf(last))
		})
		return s
	})
	return nil
}
