package run

import (
	"context"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/journal"
	"tenon/internal/kube/object"
	"tenon/internal/kube/plan"
	"tenon/internal/memo"
	"tenon/internal/parallel"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// A create marks its object as unfinished, so that the next run can go on with it after a kill. This file clears those marks.
// The engine never says that it has stored an answer. But it has once the run ends in order or has gone on for storeLimit,
// and once it has answered a component that registered the resource.

const storeLimit = time.Minute

type finishing struct {
	mu sync.Mutex
	// pending holds, for each resource, the functions that clear its marks. Each runs at most once.
	pending map[urn.URN][]func()
	// inBackground has those run one at a time before the end, so that they do not crowd out the run's other requests.
	inBackground sync.Mutex
	engine       memo.Memo[struct{}, wire.EngineState]
	// afterInterruption is set once this run, not being a preview, has met the work of one that did not end in order.
	afterInterruption atomic.Bool
	// unflagged holds, by their UIDs, the stored objects that such a run may have left marked.
	unflagged Table[string, doc.Object]
	// created gives, for each stored resource, when its create began.
	created Table[urn.URN, int64]
}

// WhenStored has finish called once the engine has stored the answer to the call in hand. An old engine gives no sign
// of that, so finish is called at once: a kill in the moment until the engine stores the answer is then not resumed.
func (r *Run) WhenStored(req *resource.Request, finish func(context.Context) error) {
	log := req.Log // the rest of the request can then be freed
	once := sync.OnceFunc(func() {
		ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
		defer cancel()
		if err := finish(ctx); err != nil {
			log.Warn("it could not be marked as finished, so a later create of this resource may take it up: " + err.Error())
		}
	})
	if r.engineState() == wire.Old {
		once()
		return
	}
	r.finishing.mu.Lock()
	defer r.finishing.mu.Unlock()
	if r.finishing.pending == nil {
		r.finishing.pending = map[urn.URN][]func(){}
	}
	r.finishing.pending[req.URN] = append(r.finishing.pending[req.URN], once)
	if storesEachStep() {
		time.AfterFunc(storeLimit, func() {
			if r.Engine.State() == wire.Current {
				once()
			}
		})
	}
}

// storesEachStep is false if the engine has been told to store nothing before the end of the run.
func storesEachStep() bool { return os.Getenv("PULUMI_SKIP_CHECKPOINTS") == "" }

// NoteRegistered clears the marks of a component's child, while the run goes on. A large CRD's costs the server as much as its create.
func (r *Run) NoteRegistered(child string) {
	if !storesEachStep() {
		return
	}
	r.finishing.mu.Lock()
	defer r.finishing.mu.Unlock()
	for _, finish := range r.finishing.pending[urn.URN(child)] {
		go func() { // the end of the run waits for it
			r.finishing.inBackground.Lock()
			defer r.finishing.inBackground.Unlock()
			finish()
		}()
	}
}

// engineState asks the engine once a run.
func (r *Run) engineState() wire.EngineState {
	state, _ := r.finishing.engine.Get(struct{}{}, func() (wire.EngineState, error) { return r.Engine.State(), nil })
	return state
}

// FinishWhenStored clears the mark of an object that the request has written, if it has one that needs clearing.
// Without the provider's ID any does, since a stack of the same name in another backend would take it for its own.
func (r *Run) FinishWhenStored(req *resource.Request, declared, live doc.Object) {
	if plan.IsUnfinished(live) && (plan.NeedsFinishing(declared) || r.ProviderID == "") {
		identity, job := identityOf(live), r.Job(req.Log)
		r.WhenStored(req, func(ctx context.Context) error { return job.SetFlag(ctx, identity, journal.Stored) })
	}
}

// identityOf returns the little that is needed to flag a live object, so that the rest can be freed.
func identityOf(live doc.Object) doc.Object {
	return doc.Overlay(object.Stub(live), doc.Object{"metadata": doc.Object{"uid": object.UID(live), "labels": doc.At(live, "metadata", "labels")}})
}

// NoteInterruption records that the request has met the work of a run that did not end in order. That run has cleared no mark.
func (r *Run) NoteInterruption(req *resource.Request) {
	if !req.Preview {
		r.finishing.afterInterruption.Store(true)
	}
}

func (r *Run) finishAll() {
	r.finishing.mu.Lock()
	pending := slices.Concat(slices.Collect(maps.Values(r.finishing.pending))...)
	r.finishing.mu.Unlock()
	if r.finishing.afterInterruption.Load() {
		for uid := range r.finishing.unflagged.Keys {
			pending = append(pending, func() { r.finishEarlier(uid) })
		}
	}
	if len(pending) > 0 && r.Engine.State() == wire.Current {
		parallel.Each(pending, func(_ int, finish func()) error {
			finish()
			return nil
		})
	}
}

// finishEarlier clears the mark, if there is one, of an object that an earlier run has stored. After a failure it stays as it was.
func (r *Run) finishEarlier(uid string) {
	stored, _ := r.finishing.unflagged.Get(uid)
	ctx, ref := context.Background(), object.RefOf(stored)
	neighbours, _ := r.Cluster.SharedMetadata(ctx, cluster.Listing{GVK: object.GVK(stored), Namespace: ref.Namespace})
	if live := neighbours[ref.Name]; object.UID(live) == uid && plan.IsUnfinished(live) {
		_ = r.Job(r.Engine.Log("", wire.Redactor{})).SetFlag(ctx, live, journal.Stored)
	}
}

// LeftoverName returns the name of the object that an interrupted create of an auto-named resource has left, or "".
// All the resources of one kind and namespace share one listing.
func (r *Run) LeftoverName(ctx context.Context, req *resource.Request, obj doc.Object) (string, error) {
	listing, source := cluster.Listing{GVK: object.GVK(obj), Namespace: object.RefOf(obj).Namespace}, r.Source(req)
	if plan.TakesLabel(obj) {
		listing.Labels = journal.Label
	}
	byResource, err := r.listings.Get(listing, func() (map[string][]doc.Object, error) {
		objects, err := r.Cluster.SharedMetadata(ctx, listing)
		if cluster.FaultOf(err).Forbidden() {
			return nil, nil
		}
		byResource := map[string][]doc.Object{}
		for _, live := range objects {
			for _, e := range journal.Read(live) {
				byResource[e.Resource] = append(byResource[e.Resource], live)
			}
		}
		return byResource, err
	})
	created, _ := r.finishing.created.Get(req.URN)
	name := object.RefOf(plan.Leftover(byResource[source.Origin().Resource], source, created)).Name
	if stored, isReplaced := r.Record.Objects.Get(req.URN); isReplaced && stored.Name == name { // as under replaceWith, which has no diff
		return "", err
	}
	return name, err
}
