package apply

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// ClientSide writes by POST and merge patch, for a program that has turned server-side apply off.
type ClientSide struct{}

func (ClientSide) newManager(string, doc.Object) string { return plan.ClientSideManager }

// ownsAllItSends is false because a merge patch owns only what it changes.
func (ClientSide) ownsAllItSends() bool { return false }

func (ClientSide) dryRun() bool { return false }

func (ClientSide) create(ctx context.Context, j Job, r cluster.Resource, declared doc.Object) (doc.Object, error) {
	shape, err := r.Shape(ctx)
	if err != nil {
		return nil, err
	}
	declared = shape.WithoutNulls(declared)
	// A POST accepts a variable that is set twice, which is refused in either mode.
	if err := plan.Validate(shape, declared); err != nil && !j.FreshSchema {
		return nil, err
	}
	return r.Create(ctx, declared, j.write(false))
}

func (ClientSide) update(ctx context.Context, u *updater, r cluster.Resource, live doc.Object) error {
	live, err := u.mergeTogether(ctx, r, live, u.Writer.dryRun())
	if u.noteWrite(err) == nil {
		u.finish(r, live, u.plan.Memory)
	}
	return err
}

func (c ClientSide) tryUpdate(ctx context.Context, u *updater, r cluster.Resource, live doc.Object) error {
	return c.update(ctx, u, r, live)
}

// mergeTogether sends the plan's predicted outcome as one merge patch. That is how a
// plan with several writes gets its dry run, and how any is carried out client-side.
func (u *updater) mergeTogether(ctx context.Context, r cluster.Resource, live doc.Object, dryRun bool) (doc.Object, error) {
	if u.plan.Body == nil {
		return live, nil
	}
	predicted, err := u.plan.Predict(live)
	if err != nil {
		return nil, err
	}
	if reflect.DeepEqual(predicted, object.Content(live)) {
		return live, nil
	}
	return mergeInto(ctx, r, live, object.Content(live), predicted, cluster.Write{Manager: u.Manager, DryRun: dryRun})
}

// mergeInto sends the merge patch that takes a live object's content from before to after. It fails if the object has changed since it was read.
func mergeInto(ctx context.Context, r cluster.Resource, live, before, after doc.Object, w cluster.Write) (doc.Object, error) {
	from, fromErr := json.Marshal(before)
	to, toErr := json.Marshal(doc.Overlay(after, doc.Object{"metadata": doc.Object{"resourceVersion": object.ResourceVersion(live)}}))
	if err := errors.Join(fromErr, toErr); err != nil {
		return nil, err
	}
	patch, err := jsonpatch.CreateMergePatch(from, to)
	if err != nil {
		return nil, err
	}
	return r.Merge(ctx, object.RefOf(live), patch, w)
}
