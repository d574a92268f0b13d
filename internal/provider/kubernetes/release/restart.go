package release

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/restart"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// restarts implements helmrelease.Restarts for one request. The release's ConfigMaps and Secrets tell the run their
// revisions, and its workloads compare those with their marks, just as resources of their own do.
type restarts struct {
	run    *run.Run
	req    *resource.Request
	stored restart.ReleaseMemory
	// noted holds what the request has learnt of the objects that it has come to.
	noted run.Table[object.Ref, restart.ReleaseObject]
}

func newRestarts(r *run.Run, req *resource.Request) *restarts {
	stored, _ := state.DecodeRelease(req.Outputs.Object) // each call reports a damaged state itself
	return &restarts{run: r, req: req, stored: stored.Restart}
}

// due tells the run of the release's sources, and returns a change if the pods of some workload are older than one of theirs.
func (r *restarts) due(ctx context.Context) (entries []wire.DiffEntry) {
	if !r.run.Record.Checked.Has(r.req.URN) { // a refresh writes nothing
		return nil
	}
	for _, source := range r.stored.Sources {
		r.run.PublishSource(r.req, source.Outline, source.Revision, false)
	}
	for _, reader := range r.stored.Readers {
		if r.run.PlanRestart(ctx, r.req, r.workload(reader.Outline, reader.Outline)).Causes != nil {
			entries = []wire.DiffEntry{{At: doc.Keys("pods"), Kind: pulumirpc.PropertyDiff_UPDATE}}
		}
	}
	return entries
}

func (r *restarts) workload(declared, live doc.Object) restart.Workload {
	last, since := r.stored.Readers[object.RefOf(declared).String()], r.run.Record.Sources.Began()
	for _, read := range restart.Reads(declared) {
		// Pods that the state has no marks for may be older than the data that an interrupted run has written.
		if source, isNoted := r.noted.Get(read.Ref); isNoted && source.Revision != r.stored.Sources[read.Ref.String()].Revision {
			since = min(since, source.Revision.At-1)
		}
	}
	return restart.Workload{Now: declared, Last: last.Outline, Live: live, Marks: last.Marks, Since: since, InChart: true, Release: string(r.req.URN)}
}

func (r *restarts) Revisions(source object.Ref) (stored, next restart.Revision) {
	stored = r.stored.Sources[source.String()].Revision
	return stored, r.run.Record.Sources.Next(stored)
}

func (r *restarts) SetRevision(source doc.Object, revision restart.Revision) {
	r.noted.Put(object.RefOf(source), restart.ReleaseObject{Outline: restart.Outline(source), Memory: restart.Memory{Revision: revision}})
	if r.run.Record.Checked.Has(r.req.URN) {
		r.run.PublishSource(r.req, source, revision, false)
	}
}

func (r *restarts) Plan(ctx context.Context, declared, live doc.Object) (restart.Plan, error) {
	w := r.workload(declared, live)
	if err := r.run.AwaitSources(ctx, r.req, w); err != nil {
		return restart.Plan{}, err
	}
	p := r.run.PlanRestart(ctx, r.req, w)
	r.noted.Put(object.RefOf(declared), restart.ReleaseObject{Outline: restart.Outline(declared), Memory: restart.Memory{Marks: p.Marks}})
	return p, nil
}

// memory returns what to store for the objects of a revision that has succeeded.
func (r *restarts) memory(objects []object.Ref) restart.ReleaseMemory {
	m := restart.ReleaseMemory{Readers: map[string]restart.ReleaseObject{}, Sources: map[string]restart.ReleaseObject{}}
	for _, ref := range objects {
		name := ref.String()
		reader, source := r.stored.Readers[name], r.stored.Sources[name]
		if noted, isNoted := r.noted.Get(ref); isNoted {
			reader, source = noted, noted
		}
		if restart.Reads(reader.Outline) != nil {
			m.Readers[name] = reader
		} else if source.Revision.At != 0 {
			m.Sources[name] = source
		}
	}
	return m
}
