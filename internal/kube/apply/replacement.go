package apply

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
)

// A Trial is the server's answer to a dry run of the create that is to replace an object.
type Trial struct {
	Admission cluster.Admission
	// Answer is the server's error, unless the object was admitted.
	Answer error
	// needsRoom is set if the create can work only once the server has noticed that the old object is gone.
	needsRoom bool
}

// mayWork reports whether the server has admitted the object, or lacks only the quota that deleting the old one frees.
func (t Trial) mayWork(old doc.Object) bool {
	return t.Admission == cluster.Admitted || t.Admission == cluster.OverQuota && plan.FreesQuota(old, cluster.ShortagesOf(t.Answer))
}

// Objection says why the old object stays, given a trial that has failed.
func (t Trial) Objection() string {
	fault := cluster.FaultOf(t.Answer)
	if t.Admission == cluster.Undecided || t.Admission == cluster.Obstructed && (fault.Passing() || fault.Offline()) {
		return "its replacement could not be checked, so it is left as it is: " + t.Answer.Error()
	}
	return "its replacement would be refused, so it is left as it is: " + t.Answer.Error()
}

// TryReplacement asks whether the successor could be created if the old object were gone. It waits for
// nothing to arrive. The dry run has the real name, because a policy may depend on that.
func (j Job) TryReplacement(ctx context.Context, successor, old doc.Object) Trial {
	j.Writer = DryRun{j.Writer}
	return j.try(ctx, successor, old)
}

func (j Job) try(ctx context.Context, successor, old doc.Object) Trial {
	body, freed := plan.WithoutFreed(successor, old)
	var t Trial
	err := j.retry(ctx, func() error {
		t = j.tryOnce(ctx, body)
		if t.Admission == cluster.Obstructed || t.Admission == cluster.ContentRefused && j.FreshSchema {
			return t.Answer
		}
		return nil
	})
	if err != nil {
		t.Answer = err // it also says whether time ran out, and what the last complete attempt met
	}
	if freed && t.Admission == cluster.PolicyRefused && cluster.MentionsAddresses(t.Answer) {
		t.Admission = cluster.Undecided // the policy may object only to what the dry run left out
	}
	t.needsRoom = freed || t.Admission == cluster.OverQuota
	return t
}

func (j Job) tryOnce(ctx context.Context, body doc.Object) Trial {
	r, err := j.Cluster.Resource(ctx, object.GVK(body))
	var kind plan.Kind
	if err == nil {
		kind, err = r.Kind(ctx)
	}
	if err == nil {
		body = kind.Shape.WithoutNulls(body)
		_, err = r.Create(ctx, body, cluster.Write{Manager: j.managerFor(body), DryRun: true})
	}
	admission := cluster.AdmissionOf(err)
	if admission != cluster.Admitted && admission != cluster.OverQuota {
		return Trial{Admission: admission, Answer: err}
	}
	// A POST accepts a repeated list key, which the real create does not.
	if invalid := plan.Validate(kind.Shape, body); invalid != nil && !j.FreshSchema {
		return Trial{Admission: cluster.ContentRefused, Answer: invalid}
	}
	if admission == cluster.Admitted {
		err = nil
	}
	return Trial{Admission: admission, Answer: err}
}

// lastTrial is the trial just before the old object is deleted. Nothing else will make the create
// work by then, so it waits for what is missing, and objects to any failure that the deletion will not cure.
func (j Job) lastTrial(ctx context.Context, successor, old doc.Object) (needsRoom bool, objection string) {
	j.Timeout = j.limit(arrivalLimit)
	t := j.try(ctx, successor, old)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return false, Trial{Admission: cluster.Undecided, Answer: ctx.Err()}.Objection()
	case t.Admission == cluster.Undecided:
		j.Report.Warn(fmt.Sprintf("its replacement could not be checked beforehand: %v", t.Answer))
	case !t.mayWork(old):
		objection = t.Objection()
	}
	return t.needsRoom, objection
}

// AwaitRoom waits until the server has noticed that a deleted object no longer uses its quota or its ports.
// If that takes too long it gives up in silence: the create that follows says what is wrong.
func (j Job) AwaitRoom(ctx context.Context, successor doc.Object) {
	const pause = 200 * time.Millisecond
	_ = wait.PollUntilContextTimeout(ctx, pause, raceLimit, true, func(ctx context.Context) (bool, error) {
		t := j.tryOnce(ctx, successor)
		return t.Admission != cluster.OverQuota && t.Admission != cluster.Obstructed, nil
	})
}
