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

// This file has the restarts that cross a release's border. Its workloads restart, on request, for the program's ConfigMaps and
// Secrets, such as a chart's existingSecret. The program's workloads restart for the release's. An upgrade sees to the rest.

// podsPath stands for a restart in a diff.
var podsPath = doc.Keys("pods")

// writtenRestarts collects what one write leaves for the state.
type writtenRestarts struct {
	mu sync.Mutex
	// hasBegun is set once the write has come to its first object.
	hasBegun bool
	restart.ReleaseMemory
}

// restartsDue tells the run of the release's sources, and returns a change if the pods of some reader are older than one of theirs.
func (r Release) restartsDue(ctx context.Context, stored state.Release) (entries []wire.DiffEntry) {
	if !r.run.Record.Checked.Has(r.req.URN) { // a refresh writes nothing
		return nil
	}
	r.publish(stored.Restart)
	for _, reader := range stored.Restart.Readers {
		w := restart.Workload{Now: reader.Outline, Last: reader.Outline, Live: reader.Outline, Marks: reader.Marks, Release: string(r.req.URN)}
		if r.run.PlanRestart(ctx, r.req, w).Causes != nil {
			entries = []wire.DiffEntry{{At: podsPath, Kind: pulumirpc.PropertyDiff_UPDATE}}
		}
	}
	return entries
}

func (r Release) publish(m restart.ReleaseMemory) {
	for _, source := range m.Sources {
		r.run.PublishSource(r.req, source.Outline, source.Revision, false)
	}
}

// planRestart is called for each object of a new revision, before it is written. live may be nil.
func (r Release) planRestart(ctx context.Context, declared, live doc.Object, hasNewData bool) (p restart.Plan, err error) {
	stored, _ := state.DecodeRelease(r.req.Outputs.Object) // the write has checked it
	name, sources, next := object.RefOf(declared).String(), &r.run.Record.Sources, restart.ReleaseMemory{}
	if revision := stored.Restart.Sources[name].Revision; hasNewData || revision.At != 0 {
		if hasNewData {
			revision = sources.Next(revision)
		}
		next.Sources = map[string]restart.ReleaseSource{name: {Outline: restart.SourceOutline(declared), Revision: revision}}
		if r.req.Preview {
			r.publish(next)
		}
	} else if restart.Asks(declared) {
		last := stored.Restart.Readers[name]
		w := restart.Workload{Now: declared, Last: last.Outline, Live: live, Marks: last.Marks, Since: sources.Began(), Release: string(r.req.URN)}
		if !r.req.Preview {
			err = sources.AwaitWrites(ctx, w)
		}
		p = r.run.PlanRestart(ctx, r.req, w)
		next.Readers = map[string]restart.Reader{name: {Outline: restart.Outline(declared), Marks: p.Marks}}
	}
	r.written.add(next)
	return p, err
}

func (w *writtenRestarts) add(m restart.ReleaseMemory) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.hasBegun {
		w.hasBegun, w.Readers, w.Sources = true, map[string]restart.Reader{}, map[string]restart.ReleaseSource{}
	}
	maps.Copy(w.Readers, m.Readers)
	maps.Copy(w.Sources, m.Sources)
}

// restartsAfter returns what to store. Unless a write has succeeded, that stays as it is, so that a restart stays due.
func (r Release) restartsAfter(last *helmrelease.Revision) restart.ReleaseMemory {
	if r.written.hasBegun && last.Status() == helmrelease.Deployed {
		r.publish(r.written.ReleaseMemory)
		return r.written.ReleaseMemory
	}
	stored, _ := state.DecodeRelease(r.req.Outputs.Object) // the caller has checked it
	return stored.Restart
}
