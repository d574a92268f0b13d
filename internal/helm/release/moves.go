package release

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/parallel"
)

// This file deals with the objects that move into a release, or out of it.

// takeOverHint completes the error about an object that exists already.
const takeOverHint = "\n  - to take it over, set the Release's takeOwnership; the provider's upsertExistingObjects does too, unless another release has the object"

// ID is the release's namespace and name.
func (r Release) ID() string { return r.Namespace + "/" + r.Name }

func (r Release) isAnothers(live doc.Object) bool {
	return plan.ReleaseOf(live) != "" && plan.ReleaseOf(live) != r.ID()
}

// hasMoved reports whether one of the release's objects now belongs to another release or resource.
func (r Release) hasMoved(live doc.Object) bool {
	return plan.IsAdopted(live) || r.isAnothers(live) || r.IsDeclared(object.RefOf(live))
}

// spare decides which of the objects that Helm is about to delete must stay: those that have moved,
// and a Namespace or a CRD that would take one of those with it. It reports whether any has moved.
func (op *operation) spare(objects []found) bool {
	var moved []object.Ref
	for _, f := range objects {
		if op.hasMoved(f.live) {
			moved, op.spared[f.liveRef()] = append(moved, f.liveRef()), true
			op.Report.Info(fmt.Sprintf("%s is not deleted, because another resource or release has it now", f.liveRef()))
		}
	}
	for _, f := range objects {
		defined, isCRD := object.DefinedKind(f.live)
		holds := func(ref object.Ref) bool {
			return isCRD && ref.GroupKind == defined || f.liveRef().GroupKind == kinds.Namespace && ref.Namespace == f.liveRef().Name
		}
		if i := slices.IndexFunc(moved, holds); i >= 0 && !op.spared[f.liveRef()] {
			op.spared[f.liveRef()] = true
			op.Report.Warn(fmt.Sprintf("%s is not deleted, because %s would go with it. Nothing manages it now", f.liveRef(), moved[i]))
		}
	}
	return moved != nil
}

// goesBack reports whether an object that the release lets go of returns to its earlier resource, because a move failed before
// it was written. That resource may then delete it, so this leaves out what a chart may want all the same, as a hook or in its crds folder.
func (f found) goesBack() bool {
	return plan.IsOnlyMarked(f.live) && !plan.Cascades(f.ref) && !plan.HasKeepPolicy(f.rendered) && !isHook(f.rendered) && !isHook(f.live)
}

// disown takes the release's marks off the objects that have moved to a resource, or go back to one.
func (op *operation) disown(ctx context.Context, objects []found) error {
	for _, f := range objects {
		if patch := plan.DisownPatch(f.live, op.ID()); patch != nil && (op.hasMoved(f.live) || f.goesBack()) {
			if err := op.merge(ctx, f, patch); err != nil {
				return err
			}
		}
	}
	return nil
}

// toTakeOver returns those of the existing objects that somebody else has, or an error if the user has not asked for one.
func (r Release) toTakeOver(existing []found) ([]found, error) {
	var foreign []found
	for _, f := range existing {
		switch {
		case r.owns(f.live):
			if !plan.HasResource(f.live) {
				continue
			}
		case r.Options.TakeOwnership:
		case r.isAnothers(f.live) && !plan.IsAdopted(f.live):
			return nil, fmt.Errorf("%s belongs to the release %s. Nothing was changed.%s", f.liveRef(), plan.ReleaseOf(f.live), takeOverHint)
		case !r.Settings.Adopt:
			return nil, fmt.Errorf("%s already exists, and a release never takes over an object unasked.%s", f.liveRef(), takeOverHint)
		}
		foreign = append(foreign, f)
	}
	return foreign, nil
}

// takeOver marks the existing objects that come into the release, so that their earlier resources spare them.
// A Chart has children for the crds folder too, and a v3 Chart for hooks, though Helm counts neither to a release.
func (op *operation) takeOver(existing []found, others []member) error {
	foreign, err := op.toTakeOver(existing)
	if err != nil {
		return err
	}
	if len(foreign) > 0 || op.Options.TakeOwnership {
		children, err := op.read(op.ctx, others)
		if err != nil && !cluster.FaultOf(err).Forbidden() { // Helm needs no permission to read them
			return err
		}
		foreign = append(foreign, slices.DeleteFunc(children, func(f found) bool { return !plan.HasResource(f.live) || op.IsDeclared(f.liveRef()) })...)
	}
	holder := plan.ReleaseHolderPrefix + strings.ToLower(rand.Text())
	for _, f := range foreign {
		op.taken[f.liveRef()] = true
	}
	return cmp.Or(parallel.Each(foreign, func(_ int, f found) error {
		return op.merge(op.ctx, f, doc.Object{"metadata": doc.Object{"uid": object.UID(f.live), "annotations": doc.Object{plan.HolderAnnotation: holder}}})
	})...)
}

// skipTakenHooks keeps an install from making again the hooks that it has taken over. One may hold a password or a claim.
func (op *operation) skipTakenHooks(next *Revision) {
	for _, hook := range next.record.Hooks {
		if slices.ContainsFunc(op.Refs(manifest.Salvage([]byte(hook.Manifest))), func(ref object.Ref) bool { return op.taken[ref] }) {
			hook.Events = slices.DeleteFunc(hook.Events, func(e releasev1.HookEvent) bool {
				return e == releasev1.HookPreInstall || e == releasev1.HookPostInstall
			})
		}
	}
}

func (op *operation) merge(ctx context.Context, f found, patch doc.Object) error {
	text, err := json.Marshal(patch)
	if err == nil {
		_, err = f.resource.Merge(ctx, f.liveRef(), text, cluster.Write{Manager: op.manager})
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.liveRef(), err)
	}
	return nil
}
