package apply

import (
	"context"
	"errors"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
)

// This file has the writes that undo people's changes outside an update. They leave the journal as the state knows it.

// Remake creates an object that was deleted. It fails if one of its name exists.
func (j Job) Remake(ctx context.Context, obj doc.Object) (live doc.Object, err error) {
	err = j.repeat(ctx, func(ctx context.Context) error {
		r, err := j.Cluster.Resource(ctx, object.GVK(obj))
		if err == nil {
			live, err = j.Writer.create(ctx, j, r, obj)
		}
		return err
	})
	return live, err
}

// Edit gives an object the content that edit returns for it, in one write. If somebody
// else writes first, edit is asked again. live is the object as the caller has read it.
func (j Job) Edit(ctx context.Context, live doc.Object, edit func(live doc.Object) (doc.Object, error)) (answer doc.Object, err error) {
	err = j.withNewest(ctx, live, func(ctx context.Context, r cluster.Resource, live doc.Object) error {
		after, err := edit(live)
		if err == nil {
			answer, err = mergeInto(ctx, r, live, object.Content(live), after, cluster.Write{Manager: j.Manager, DryRun: j.Writer.dryRun(), Lenient: j.Lenient})
		}
		return err
	})
	return answer, err
}

// OwnAsApplied gives an object the owners that it would have if the Edit from before to answer had been an apply of declared.
// An edit is listed apart from the manager's applies, and also owns the defaults that the server fills in.
func (j Job) OwnAsApplied(ctx context.Context, shape field.Shape, declared, before, answer doc.Object) error {
	applier := field.Manager{Name: j.Manager, Operation: field.Apply, APIVersion: doc.String(answer, "apiVersion")}
	editor := applier
	editor.Operation = field.Update
	earlier, err := field.ReadOwners(before)
	if err != nil {
		return err
	}
	return j.withNewest(ctx, answer, func(ctx context.Context, r cluster.Resource, live doc.Object) error {
		owners, err := field.ReadOwners(live)
		if edited := owners.HeldBy(editor.Is).Difference(earlier.HeldBy(editor.Is)); err == nil && !edited.Empty() {
			owners = owners.Revoke(editor.Is, edited).Grant(applier, edited.Intersection(shape.Tree(declared).Fields()))
			_, err = r.SetOwners(ctx, live, owners, j.Manager)
		}
		return err
	})
}

// withNewest makes a write that is locked to a copy of an object, and repeats it with a new copy for as long as it loses races.
func (j Job) withNewest(ctx context.Context, known doc.Object, write func(context.Context, cluster.Resource, doc.Object) error) error {
	isFirst := true
	return j.repeat(ctx, func(ctx context.Context) error {
		live := known
		r, err := j.Cluster.Resource(ctx, object.GVK(known))
		if err == nil && !isFirst {
			live, err = r.Get(ctx, object.RefOf(known))
		}
		if isFirst = false; err != nil {
			return err
		} else if object.UID(live) != object.UID(known) {
			return errors.New("it was deleted meanwhile")
		}
		if err = write(ctx, r, live); cluster.FaultOf(err) == cluster.Changed {
			return cluster.ErrRaced
		}
		return err
	})
}
