package apply

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/kballard/go-shellquote"
	"k8s.io/apimachinery/pkg/util/wait"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/kube/successor"
)

// A Trial is the answer to the question whether an object could be created.
type Trial struct {
	Admission cluster.Admission
	// Answer says why not, unless the object was admitted.
	Answer error
	// Works is set if the object was admitted, or lacks only the quota that deleting the old one frees.
	Works bool
	// needsRoom is set if the create can work only once the server has noticed that the old object is gone.
	needsRoom bool
}

// Objection says why the old object stays, given a trial that has failed.
func (t Trial) Objection() string {
	fault := cluster.FaultOf(t.Answer)
	if t.Admission == cluster.Undecided || t.Admission == cluster.Obstructed && (fault.Passing() || fault.Offline()) {
		return "its replacement could not be checked, so it is left as it is: " + t.Answer.Error()
	}
	return "its replacement would be refused, so it is left as it is: " + t.Answer.Error()
}

// TryCreate asks whether an object could be created once the old one, which may be nil, has gone. It changes nothing,
// and waits for nothing to arrive. The dry run has the real name, because a policy may depend on that.
func (j Job) TryCreate(ctx context.Context, obj, old doc.Object) Trial {
	j.Writer = DryRun{j.Writer}
	return j.try(ctx, obj, old)
}

func (j Job) try(ctx context.Context, obj, old doc.Object) Trial {
	body, freed := successor.WithoutFreed(obj, old)
	var t Trial
	err := j.repeat(ctx, func(ctx context.Context) error {
		if t = j.dryCreate(ctx, body); old != nil && (t.Admission == cluster.Admitted || t.Admission == cluster.OverQuota) {
			t = j.lookBeyond(ctx, t, body, old)
		}
		if t.Admission == cluster.Obstructed || t.Admission == cluster.ContentRefused && j.FreshSchema {
			return t.Answer
		}
		return nil
	})
	if err != nil {
		t.Answer = err // it also says whether time ran out, and what the last complete attempt met
	}
	t.needsRoom = freed || t.Admission == cluster.OverQuota
	return t
}

// dryCreate sends the one request by which Tenon asks about an object that it is not going to write now.
func (j Job) dryCreate(ctx context.Context, body doc.Object) Trial {
	r, err := j.Cluster.Resource(ctx, object.GVK(body))
	var kind plan.Kind
	if err == nil {
		kind, err = r.Kind(ctx)
	}
	if err == nil {
		body = kind.Shape.WithoutNulls(body)
		_, err = r.Create(ctx, body, cluster.Write{Manager: j.managerFor(body), DryRun: true, Lenient: j.Lenient})
	}
	admission := cluster.AdmissionOf(err)
	if admission != cluster.Admitted && admission != cluster.OverQuota {
		return Trial{Admission: admission, Answer: err}
	}
	// A POST accepts a variable that is set twice, which the real create does not.
	if invalid := plan.Validate(kind.Shape, body); invalid != nil && !j.FreshSchema && !j.Lenient {
		return Trial{Admission: cluster.ContentRefused, Answer: invalid}
	}
	if admission == cluster.Admitted {
		return Trial{Admission: admission, Works: true}
	}
	return Trial{Admission: admission, Answer: err}
}

// lastTrial is the trial just before the old object is deleted. Nothing else will make the create
// work by then, so it waits for what is missing, and objects unless the create is known to work.
func (j Job) lastTrial(ctx context.Context, next, old doc.Object) (needsRoom bool, objection string) {
	j.Timeout = cmp.Or(j.Timeout, cluster.ArrivalLimit)
	t := j.try(ctx, next, old)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return false, Trial{Admission: cluster.Undecided, Answer: ctx.Err()}.Objection()
	case t.Works:
		return t.needsRoom, ""
	}
	return false, t.Objection() + "\nWith another name, or none, the new object is created before the old one is deleted. " +
		"To go ahead at the risk of having neither, first run: " + shellquote.Join(append([]string{"kubectl", "delete"}, object.RefOf(old).Args()...)...)
}

// AwaitRoom waits until the server has noticed that a deleted object no longer uses its quota or its ports.
// If that takes too long it gives up in silence: the create that follows says what is wrong.
func (j Job) AwaitRoom(ctx context.Context, next doc.Object) {
	const pause, limit = 200 * time.Millisecond, 30 * time.Second
	_ = wait.PollUntilContextTimeout(cluster.Once(ctx), pause, limit, true, func(ctx context.Context) (bool, error) {
		t := j.dryCreate(ctx, next)
		return t.Admission != cluster.OverQuota && t.Admission != cluster.Obstructed, nil
	})
}
