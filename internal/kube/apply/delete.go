package apply

import (
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/field"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// Delete deletes the object that stored describes, and waits until it is gone.
// For a Patch, or an object that another resource has adopted, it only withdraws our fields.
func (j Job) Delete(ctx context.Context, stored doc.Object, last plan.Memory) error {
	u := updater{Job: j, last: last}
	u.Holder = ""
	var r cluster.Resource
	var terminating doc.Object
	// An object that has not changed since we saw it needs no read first.
	unread := !j.Patch && object.UID(stored) != "" && object.Annotation(stored, plan.HolderAnnotation) == j.Holder
	remove := func(live doc.Object, lock bool) error {
		gone, err := r.Delete(ctx, live, propagation(last.Declared), lock)
		if err == nil && !gone {
			terminating = live
		}
		return err
	}
	err := j.retry(ctx, func() error {
		var live doc.Object
		var err error
		if unread {
			unread = false
			if r, err = j.Cluster.Resource(ctx, object.GVK(stored)); err == nil && r.Standard && remove(stored, true) == nil {
				return nil
			}
		}
		if r, live, err = j.Cluster.Find(ctx, object.GVK(stored), object.RefOf(stored)); err != nil || live == nil {
			return err
		}
		restored := j.Patch && last.Marks(live)
		if uid := object.UID(stored); uid != "" && uid != object.UID(live) && !restored {
			j.Report.Info("it is gone already; the object that now has its name is left alone")
			return nil
		}
		if j.Patch {
			return u.withdraw(ctx, r, live)
		}
		if holder := object.Annotation(live, plan.HolderAnnotation); holder != "" && holder != j.Holder {
			j.Report.Info("another resource has adopted the object, so it is not deleted")
			return u.handOver(ctx, r, live)
		}
		if err = remove(live, false); lostRace(err) {
			return errRaced
		}
		return err
	})
	if err != nil || terminating == nil || !waitsForDeletion(last.Declared) {
		return err
	}
	return j.AwaitGone(ctx, r, terminating)
}

func propagation(declared doc.Object) metav1.DeletionPropagation {
	switch strings.ToLower(object.Annotation(declared, plan.PropagationAnnotation)) {
	case "background":
		return metav1.DeletePropagationBackground
	case "orphan":
		return metav1.DeletePropagationOrphan
	}
	return metav1.DeletePropagationForeground
}

// waitsForDeletion reports whether to wait. skipAwait reaches a delete only for
// the kinds that programs have always relied on it for.
func waitsForDeletion(declared doc.Object) bool {
	switch object.RefOf(declared).GroupKind.String() {
	case "Namespace", "Pod", "ReplicationController", "Job.batch", "DaemonSet.apps", "Deployment.apps", "StatefulSet.apps":
		return object.Annotation(declared, plan.SkipAwaitAnnotation) != "true"
	}
	return true
}

// withdraw applies nothing, which prunes our fields and gives back what was
// taken. If the object would be invalid without some, they go to the keeper:
// first those that the server names, and failing that, all.
func (u *updater) withdraw(ctx context.Context, r cluster.Resource, live doc.Object) error {
	u.declared = object.Stub(live)
	err := u.converge(ctx, r, live)
	for _, everything := range []bool{false, true} {
		if !IsInvalid(err) {
			break
		}
		kind, kindErr := KindOf(ctx, r)
		if kindErr != nil {
			return kindErr
		}
		u.keep = needed(kind.Shape.Tree(live), causes(err), everything)
		err = u.converge(ctx, r, live)
	}
	if err == nil {
		u.report()
	}
	return err
}

// needed returns the fields that a refusal names.
func needed(live *field.Node, named []metav1.StatusCause, everything bool) *fieldpath.Set {
	if everything {
		return live.Fields()
	}
	set := fieldpath.NewSet()
	for _, cause := range named {
		if pattern, err := field.ParsePattern(cause.Field); err == nil {
			for _, n := range pattern.Select(live) {
				set = set.Union(n.Fields())
			}
		}
	}
	return set
}

// handOver leaves an adopted object to its new resource. If that writes under
// our own manager's name, there is nothing of ours left to withdraw.
func (u *updater) handOver(ctx context.Context, r cluster.Resource, live doc.Object) error {
	owners, err := field.ReadOwners(live)
	if err != nil {
		return err
	}
	for _, m := range owners.Of(plan.HolderPath) {
		if m.Name == u.Manager {
			return nil
		}
	}
	u.Patch = true
	if err := u.withdraw(ctx, r, live); err != nil {
		return fmt.Errorf("withdrawing from the adopted object: %w", err)
	}
	return nil
}
