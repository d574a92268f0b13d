package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kballard/go-shellquote"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/doc"
	helmplan "tenon/internal/helm/plan"
	"tenon/internal/kube/await"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/ready"
	"tenon/internal/kube/resize"
)

// A resizer gives a StatefulSet's claim templates another size: it expands the claims, deletes the set without its pods,
// creates a copy with the new sizes, and gives the copy's fields back to their owners. Each step can be seen from the cluster,
// so the next run goes on from wherever one has died. The rest of the update follows as an ordinary write.
type resizer struct {
	Job
	resource cluster.Resource
	// last and want are the set as it was declared last time, and as it is to be.
	last, want doc.Object
	// uid is the set's in the state.
	uid string
}

// remakeLimit bounds the time from the delete to the create. Neither a timeout nor Ctrl-C ends that sooner, since it would leave no set.
const remakeLimit = 2 * time.Minute

// announce says what the resize does to the claims, and refuses one that cannot be done.
func (z resizer) announce(ctx context.Context, live doc.Object) ([]resize.Growth, error) {
	growths, err := z.CheckGrowth(ctx, resize.WithSizesOf(live, z.want))
	if finalizers := doc.List(live, "metadata", "finalizers"); err == nil && len(finalizers) > 0 {
		reason := fmt.Sprintf("the StatefulSet must be deleted for a moment, and its finalizer %v could hold that up or act on it", finalizers[0])
		err = &resize.RefusalError{Set: object.RefOf(live), Reasons: []string{reason}}
	}
	if err == nil {
		z.Report.Info(resize.Message(growths))
	}
	return growths, err
}

// resize returns the new set, or nil after a dry run. tryRest is a dry run of the rest of
// the update. Nothing is written until that, the claims and the new set have all been accepted.
func (z resizer) resize(ctx context.Context, live doc.Object, tryRest func() error) (doc.Object, error) {
	growths, err := z.announce(ctx, live)
	if err == nil {
		err = tryRest()
	}
	if err != nil {
		return nil, err
	}
	z.Lenient = true // the server has stored all of the copy before
	trial := z.TryCreate(ctx, resize.Successor(live, z.want, z.uid), live)
	if !trial.Works {
		return nil, fmt.Errorf("it could not be made again with the new size, so it is left as it is: %w", trial.Answer)
	}
	if z.Writer.dryRun() {
		return nil, nil
	}
	if err := z.grow(ctx, growths); err != nil {
		return nil, err
	}
	// The garbage collector frees only the claims that it has heard of, and deletes any other.
	if err := z.KeepClaims(ctx, z.resource, live); err != nil {
		return nil, err
	}
	return z.remake(ctx, live, trial.needsRoom)
}

// remake deletes the set without its pods, and creates its successor. With needsRoom, it waits for a quota to notice the delete.
func (z resizer) remake(ctx context.Context, old doc.Object, needsRoom bool) (doc.Object, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), remakeLimit)
	defer cancel()
	var going doc.Object
	err := z.repeat(ctx, func(ctx context.Context) (err error) {
		going, err = z.resource.StartDelete(ctx, old, metav1.DeletePropagationOrphan, false)
		return err
	})
	model := old
	if err == nil && going != nil {
		model = resize.WithReplicasOf(old, going) // an autoscaler may have acted while the claims grew
		err = await.Waiter{Cluster: z.Cluster, Report: z.Report, Timeout: remakeLimit}.Gone(ctx, z.resource, going)
	}
	if err != nil {
		return nil, err
	}
	if needsRoom {
		z.AwaitRoom(ctx, resize.Successor(model, z.want, z.uid))
	}
	return z.create(ctx, model, old)
}

// create makes the successor of a set that has gone. It has the content of model, and the owners of old.
func (z resizer) create(ctx context.Context, model, old doc.Object) (live doc.Object, err error) {
	next := resize.Successor(model, z.want, z.uid)
	err = z.repeat(ctx, func(ctx context.Context) (err error) {
		live, err = z.resource.Create(ctx, next, cluster.Write{Manager: z.managerFor(next), Lenient: true})
		if cluster.FaultOf(err) == cluster.AlreadyExists { // the answer to an earlier attempt may have been lost
			if found, _ := z.resource.Get(ctx, object.RefOf(next)); resize.Replaces(found, z.uid) && !object.Terminating(found) {
				live, err = found, nil
			}
		}
		return err
	})
	if err != nil {
		// This hides the fault: the attempts are used up.
		return nil, errors.New("it was deleted in order to be made again, which has failed. Its pods and claims are untouched, and the next `pulumi up` makes it: " + err.Error())
	}
	return z.restoreOwners(ctx, live, old)
}

// restoreOwners gives the fields of a new set, which are all its creator's, back to those who had them in the old one.
func (z resizer) restoreOwners(ctx context.Context, live, old doc.Object) (doc.Object, error) {
	ref, uid := object.RefOf(live), object.UID(live)
	err := z.repeat(ctx, func(ctx context.Context) (err error) {
		if live, err = z.resource.Get(ctx, ref); err != nil {
			return err
		} else if object.UID(live) != uid {
			return errors.New("somebody deleted it just after it was made again")
		} else if !z.ownsAll(live) {
			return nil
		}
		owners, err := resize.Owners(live, old, z.last, z.want)
		if err == nil {
			live, err = z.resource.SetOwners(ctx, live, owners, z.Manager)
		}
		if cluster.FaultOf(err) == cluster.Changed {
			return cluster.ErrRaced
		}
		return err
	})
	return live, err
}

// ownsAll reports whether a live set is a successor whose owners are still to be restored.
func (j Job) ownsAll(live doc.Object) bool {
	creator, ownsAll := resize.Creator(live)
	return ownsAll && (creator.Name == j.Manager || plan.IsPulumis(creator))
}

// resume finishes a resize that a run has died in, or that a person has begun by deleting the set without its pods. Call it if
// isInterrupted(live). old is the best copy of the set at hand. It returns the set as it is now, and whether a dry run has left the work undone.
func (z resizer) resume(ctx context.Context, live, old doc.Object) (_ doc.Object, isUndone bool, err error) {
	var orphans []doc.Object
	if live == nil {
		if orphans, err = z.orphansOf(ctx, old); len(orphans) == 0 {
			return nil, false, err
		}
	}
	isGone := live == nil || resize.IsOrphaning(live)
	if isGone {
		z.Report.Info("it was deleted without its pods, so it is made again around them")
		z.GrowClaims(ctx, resize.WithSizesOf(old, z.want))
	}
	switch {
	case z.Writer.dryRun():
		return live, true, nil
	case !isGone:
		live, err = z.restoreOwners(ctx, live, old)
	case live == nil:
		live, err = z.create(ctx, resize.WithRoomFor(old, z.last, z.want, orphans), old)
	default:
		live, err = z.remake(ctx, live, false)
	}
	return live, false, err
}

// orphansOf returns what the delete of a set has left behind. A set with no pods still leaves its revisions.
func (j Job) orphansOf(ctx context.Context, set doc.Object) (orphans []doc.Object, err error) {
	selector := ready.PodSelector(set)
	if selector == nil {
		return nil, nil
	}
	for _, kind := range []schema.GroupVersionKind{kinds.Pod.WithVersion("v1"), {Group: "apps", Version: "v1", Kind: "ControllerRevision"}} {
		r, err := j.Cluster.Resource(ctx, kind)
		if err != nil {
			return nil, err
		}
		selected, err := r.ListLabelled(ctx, object.RefOf(set).Namespace, selector.String())
		if err != nil && cluster.FaultOf(err) != cluster.Denied {
			return nil, err
		}
		orphans = append(orphans, resize.Orphans(set, selected)...)
	}
	return orphans, nil
}

// warnOfOrphans is told of a deleted resource whose object had gone already. A person may have left its pods on purpose, so they stay.
func (j Job) warnOfOrphans(ctx context.Context, stored doc.Object) {
	if j.Scope != plan.Whole || !resize.IsSet(stored) {
		return
	}
	orphans, _ := j.orphansOf(ctx, stored) // the delete itself has nothing left to do
	command := []string{"kubectl", "delete", "-n", object.RefOf(stored).Namespace}
	for _, orphan := range orphans {
		command = append(command, object.RefOf(orphan).Args()[0])
	}
	if len(orphans) > 0 {
		j.Report.Warn("it had been deleted without its pods, as in a resize that was interrupted. To delete what that has left, run: " + shellquote.Join(command...))
	}
}

// HasUnstoredResize reports whether a resize has got further than the stored set shows. live may be nil.
func (j Job) HasUnstoredResize(ctx context.Context, stored, live doc.Object) (bool, error) {
	if !resize.IsSet(stored) {
		return false, nil
	}
	if live == nil {
		orphans, err := j.orphansOf(ctx, stored)
		return len(orphans) > 0, err
	}
	return resize.Replaces(live, object.UID(stored)) || resize.IsOrphaning(live) && object.UID(live) == object.UID(stored), nil
}

// MayHaveUnstoredResize is the part of HasUnstoredResize that a set's cluster.SharedMetadata can tell. That lists only what Pulumi has written.
func MayHaveUnstoredResize(stored, metadata doc.Object) bool {
	isGone := metadata == nil && slices.ContainsFunc(object.Managers(stored), plan.IsPulumis)
	return resize.IsSet(stored) && (isGone || resize.IsOrphaning(metadata) || resize.Replaces(metadata, object.UID(stored)))
}

func (u *updater) resizer(r cluster.Resource, want doc.Object) resizer {
	return resizer{Job: u.Job, resource: r, last: u.last.Declared, want: want, uid: u.uid}
}

// isWholeSet reports whether the updater may make its object again. A Patch never does.
func (u *updater) isWholeSet() bool { return u.Scope == plan.Whole && resize.IsSet(u.declared) }

// isInterrupted reports whether a set, which may be nil, could be in the middle of a resize.
func (j Job) isInterrupted(live doc.Object) bool {
	return live == nil || resize.IsOrphaning(live) || j.ownsAll(live)
}

// isResuming is isInterrupted for a resource's own set.
func (u *updater) isResuming(live doc.Object) bool {
	isOurs := live == nil || object.UID(live) == u.uid || resize.Replaces(live, u.uid)
	return u.isWholeSet() && u.last.Seen != nil && isOurs && u.isInterrupted(live)
}

// resumeResize goes on from the stored set. It takes the sizes from a plan, which knows what is ignored or left to others.
func (u *updater) resumeResize(ctx context.Context, r cluster.Resource, live doc.Object) (_ doc.Object, isUndone bool, err error) {
	stored := u.last.Seen
	if err := u.makePlan(ctx, r, stored); err != nil {
		return nil, false, err
	}
	want := resize.WithSizesOf(resize.WithSizesOf(u.declared, stored), u.plan.Body)
	return u.resizer(r, want).resume(ctx, live, stored)
}

// resize carries out a plan that changes the sizes of a set's claim templates.
func (u *updater) resize(ctx context.Context, r cluster.Resource, live doc.Object) error {
	want, rest := u.plan.Body, *u
	rest.Writer, rest.plan.Body = DryRun{u.Writer}, resize.WithSizesOf(want, live)
	next, err := u.resizer(r, want).resize(ctx, live, func() error { return rest.Writer.update(ctx, &rest, r, live) })
	if err != nil {
		return err
	}
	if u.Writer.dryRun() {
		u.result = rest.result
		u.result.Live = doc.Overlay(resize.WithSizesOf(rest.result.Live, want), doc.Object{"metadata": doc.Object{"uid": doc.Unknown{}}})
		return nil
	}
	if resize.Differs(next, want) {
		return errors.New("it was made again, but the server has stored another size in its claim templates than the program declares")
	}
	return u.carryOut(ctx, r, next)
}

// resumeInRelease is resume for an object of a release. It leaves the object that is there afterwards in out.Live.
func (j Job) resumeInRelease(ctx context.Context, in helmplan.UpgradeInput, out *Upgraded) error {
	if !j.ResizesInRelease || !resize.IsSet(in.Now) || in.Earlier == nil || !j.isInterrupted(out.Live) {
		return nil
	}
	live, _, err := j.resizerInRelease(in, out, in.Now).resume(ctx, out.Live, in.Now)
	if err == nil {
		out.Live = live
	}
	return err
}

func (j Job) resizerInRelease(in helmplan.UpgradeInput, out *Upgraded, want doc.Object) resizer {
	z := resizer{Job: j, resource: out.Resource, last: in.Now, want: want, uid: object.UID(out.Live)}
	if len(in.Earlier) > 0 {
		z.last = in.Earlier[0]
	}
	return z
}

// resizeInRelease carries out an upgrade's plan that changes the sizes of a set's claim templates.
func (j Job) resizeInRelease(ctx context.Context, in helmplan.UpgradeInput, out *Upgraded) error {
	trial, planned := j, out.Plan
	trial.Writer = DryRun{j.Writer}
	next, err := j.resizerInRelease(in, out, planned.After).resize(ctx, out.Live, func() (err error) {
		out.Answer, err = mergeInto(ctx, out.Resource, out.Live, planned.Before, resize.WithSizesOf(planned.After, out.Live), trial.asHelm())
		return err
	})
	if err != nil {
		return err
	}
	if j.Writer.dryRun() {
		out.Answer = resize.WithSizesOf(out.Answer, planned.After)
		out.Plan = planned.Confirmed(out.Answer)
		return nil
	}
	j.ResizesInRelease, out.Live = false, next
	return j.patch(ctx, in, func(*helmplan.UpgradeInput) error { return nil }, out)
}
