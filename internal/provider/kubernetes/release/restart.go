package release

import (
	"context"
	"maps"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	helmrelease "tenon/internal/helm/release"
	"tenon/internal/kube/object"
	"tenon/internal/kube/restart"
	"tenon/internal/kube/state"
	"tenon/internal/provider/wire"
)

// This file restarts those of a release's workloads that ask for it, when a ConfigMap or Secret of
// the program changes, such as a chart's existingSecret. An upgrade sees to the release's own sources.

// podsPath stands for such a restart in a diff.
var podsPath = doc.Keys("pods")

// writtenReaders holds the readers as one write leaves them. byName is nil until that has come to its first object.
type writtenReaders struct {
	mu     sync.Mutex
	byName map[string]restart.Reader
}

// restartsDue returns a change if the pods of some reader are older than one of its sources.
func (r Release) restartsDue(stored state.Release) (entries []wire.DiffEntry) {
	if !r.run.Record.Checked.Has(r.req.URN) { // a refresh writes nothing
		return nil
	}
	for _, reader := range stored.Readers {
		w := restart.Workload{Now: reader.Outline, Last: reader.Outline, Live: reader.Outline, Marks: reader.Marks}
		if r.run.Record.Sources.Plan(w).Causes != nil {
			entries = []wire.DiffEntry{{At: podsPath, Kind: pulumirpc.PropertyDiff_UPDATE}}
		}
	}
	return entries
}

// planRestart is called for each object of a new revision. live may be nil.
func (r Release) planRestart(ctx context.Context, declared, live doc.Object) (p restart.Plan, err error) {
	name, readers := object.RefOf(declared).String(), map[string]restart.Reader{}
	if restart.Asks(declared) {
		stored, _ := state.DecodeRelease(r.req.Outputs.Object) // the write has checked it
		last, sources := stored.Readers[name], &r.run.Record.Sources
		w := restart.Workload{Now: declared, Last: last.Outline, Live: live, Marks: last.Marks, Since: sources.Began()}
		if !r.req.Preview {
			err = sources.AwaitWrites(ctx, w)
		}
		p = sources.Plan(w)
		readers[name] = restart.Reader{Outline: restart.Outline(declared), Marks: p.Marks}
	}
	r.written.mu.Lock()
	defer r.written.mu.Unlock()
	if r.written.byName == nil {
		r.written.byName = map[string]restart.Reader{}
	}
	maps.Copy(r.written.byName, readers)
	return p, err
}

// readersAfter returns the readers to store. Unless a write has succeeded, they stay as they are, so that a restart stays due.
func (r Release) readersAfter(last *helmrelease.Revision) map[string]restart.Reader {
	if r.written.byName != nil && last.Status() == helmrelease.Deployed {
		return r.written.byName
	}
	stored, _ := state.DecodeRelease(r.req.Outputs.Object) // the caller has checked it
	return stored.Readers
}
