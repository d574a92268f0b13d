package release

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/manifest"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// This file deals with the objects that move into a release, or out of it.

// takeOverHint completes the error about an object that exists already.
const takeOverHint = "\n  - to take it over, set the Release's takeOwnership; the provider's upsertExistingObjects does too, unless another release has the object"

// A found is a live object, with the means to write to it.
type found struct {
	resource cluster.Resource
	live     doc.Object
}

func (f found) ref() object.Ref { return object.RefOf(f.live) }

func (f found) merge(ctx context.Context, patch doc.Object) error {
	text, err := json.Marshal(patch)
	if err == nil {
		_, err = f.resource.Merge(ctx, f.ref(), text, cluster.Write{Manager: manager})
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.ref(), err)
	}
	return nil
}

// read returns those of the objects that exist.
func (op *operation) read(objects []id) ([]found, error) {
	var existing []found
	for _, o := range objects {
		if o.ref.Name == "" { // the server names it
			continue
		}
		var f found
		err := cluster.RetryRead(op.ctx, func() (err error) {
			f.resource, f.live, err = op.Cluster.Find(op.ctx, o.gvk, o.ref)
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s could not be read: %w", o.ref, err)
		} else if f.live != nil {
			existing = append(existing, f)
		}
	}
	return existing, nil
}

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
			moved, op.spared[f.ref()] = append(moved, f.ref()), true
			op.Report.Info(fmt.Sprintf("%s is not deleted, because another resource or release has it now", f.ref()))
		}
	}
	for _, f := range objects {
		defined, isCRD := object.DefinedKind(f.live)
		holds := func(ref object.Ref) bool {
			return isCRD && ref.GroupKind == defined || f.ref().GroupKind == kinds.Namespace && ref.Namespace == f.ref().Name
		}
		if i := slices.IndexFunc(moved, holds); i >= 0 && !op.spared[f.ref()] {
			op.spared[f.ref()] = true
			op.Report.Warn(fmt.Sprintf("%s is not deleted, because %s would go with it. Nothing manages it now", f.ref(), moved[i]))
		}
	}
	return moved != nil
}

// isSpared also knows a cluster-scoped custom resource by the namespace that place has given it.
func (op *operation) isSpared(o id) bool {
	return op.spared[o.ref] || op.spared[object.Ref{GroupKind: o.ref.GroupKind, Name: o.ref.Name}]
}

// disown takes the release's marks off the objects that have moved to a resource.
func (op *operation) disown(objects []found) error {
	for _, f := range objects {
		if patch := plan.DisownPatch(f.live, op.ID()); patch != nil && op.hasMoved(f.live) {
			if err := f.merge(op.ctx, patch); err != nil {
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
			return nil, fmt.Errorf("%s belongs to the release %s. Nothing was changed.%s", f.ref(), plan.ReleaseOf(f.live), takeOverHint)
		case !r.Settings.Adopt:
			return nil, fmt.Errorf("%s already exists, and a release never takes over an object unasked.%s", f.ref(), takeOverHint)
		}
		foreign = append(foreign, f)
	}
	return foreign, nil
}

// PreviewInstall returns the objects of Render, and says if an install would take some over.
// It may return them along with the error that would stop the install.
func (r Release) PreviewInstall(ctx context.Context, c fetch.Chart, values doc.Object) ([]manifest.Document, error) {
	objects, err := r.Render(ctx, c, values, nil)
	if err != nil {
		return nil, err
	}
	if !r.Options.TakeOwnership && !r.Settings.Adopt {
		return objects, nil
	}
	op := operation{Release: r, ctx: ctx}
	existing, _ := op.read(r.place(objects)) // the account of a preview may have fewer rights
	foreign, err := r.toTakeOver(existing)
	if len(foreign) > 0 {
		r.Report.Info(fmt.Sprintf("the release takes over existing objects (%d), and writes the chart's values to them", len(foreign)))
	}
	return objects, err
}

// takeOver marks the existing objects that come into the release, so that their earlier resources spare them.
// A Chart has children for the crds folder too, though Helm counts those to no release.
func (op *operation) takeOver(existing []found, crds []id) error {
	foreign, err := op.toTakeOver(existing)
	if err != nil {
		return err
	}
	if len(foreign) > 0 || op.Options.TakeOwnership {
		definitions, err := op.read(crds)
		if err != nil && !cluster.FaultOf(err).Forbidden() { // Helm needs no permission to read them
			return err
		}
		foreign = append(foreign, slices.DeleteFunc(definitions, func(f found) bool { return !plan.HasResource(f.live) || op.IsDeclared(f.ref()) })...)
	}
	holder := plan.ReleaseHolderPrefix + strings.ToLower(rand.Text())
	for _, f := range foreign {
		op.taken[f.ref()] = true
		patch := doc.Object{"metadata": doc.Object{"uid": object.UID(f.live), "annotations": doc.Object{plan.HolderAnnotation: holder}}}
		if err := f.merge(op.ctx, patch); err != nil {
			return err
		}
	}
	return nil
}

// explainClash adds the way out to Helm's refusal of an existing object, which has no type of its own.
func explainClash(err error) error {
	if err != nil && strings.Contains(err.Error(), "cannot be imported into the current release") {
		return fmt.Errorf("%w%s", err, takeOverHint)
	}
	return err
}
