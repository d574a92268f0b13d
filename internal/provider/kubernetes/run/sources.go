package run

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"tenon/internal/kube/object"
	"tenon/internal/kube/restart"
	"tenon/internal/provider/kubernetes/resource"
)

// Sources connects the program's ConfigMaps and Secrets with the workloads that read them. The engine
// asks about a resource only after those that it depends on, so a workload finds its sources here with no request.
// The zero Sources is empty, and safe for concurrent use.
type Sources struct {
	mu    sync.Mutex
	began int64
	known map[object.Ref]restart.Source
	// writes has a channel for each source whose new data is still to be written. It is closed when that write has ended.
	writes map[object.Ref]chan struct{}
	// readers holds, for each source, the workloads that have been planned, as they are afterwards.
	readers map[object.Ref]map[object.Ref]restart.Workload
}

// writeLimit bounds the wait for a source's write. The engine drops a planned step, with no notice, once another has failed.
const writeLimit = time.Minute

func (s *Sources) lock() {
	if s.mu.Lock(); s.known == nil {
		s.began = time.Now().UnixMilli()
		s.known, s.writes = map[object.Ref]restart.Source{}, map[object.Ref]chan struct{}{}
		s.readers = map[object.Ref]map[object.Ref]restart.Workload{}
	}
}

// Began returns a time before any of this run's revisions.
func (s *Sources) Began() int64 {
	s.lock()
	defer s.mu.Unlock()
	return s.began
}

// Next returns the revision that follows another. It is later even if this machine's clock is behind.
func (s *Sources) Next(last restart.Revision) restart.Revision {
	return restart.Revision{At: max(s.Began()+1, time.Now().UnixMilli(), last.At+1)}
}

// Get returns what the run knows of a source, and whether its new data is still to be written.
func (s *Sources) Get(ref object.Ref) (source restart.Source, isKnown, isPending bool) {
	s.lock()
	defer s.mu.Unlock()
	source, isKnown = s.known[ref]
	return source, isKnown, s.writes[ref] != nil
}

// put records a source. It returns the workloads that should restart for it, but have been planned already.
func (s *Sources) put(ref object.Ref, source restart.Source, isPending bool) (missed []object.Ref) {
	s.lock()
	defer s.mu.Unlock()
	s.known[ref] = source
	if write := s.writes[ref]; isPending && write == nil {
		s.writes[ref] = make(chan struct{})
	} else if !isPending && write != nil {
		close(write)
		delete(s.writes, ref)
	}
	for reader, workload := range s.readers[ref] {
		// A release's diff plans its workloads, and its update plans them again after its own sources.
		if workload.Release != source.Resource && slices.Contains(workload.Plan(s.known).Causes, ref) {
			missed = append(missed, reader)
		}
	}
	slices.SortFunc(missed, func(a, b object.Ref) int { return strings.Compare(a.String(), b.String()) })
	return missed
}

// plan plans a workload's restart. A pending write counts as made. It adds to sources those that the run knows.
func (s *Sources) plan(w restart.Workload, sources map[object.Ref]restart.Source) restart.Plan {
	s.lock()
	defer s.mu.Unlock()
	reads := restart.Reads(w.Now)
	for _, r := range reads {
		if source, isKnown := s.known[r.Ref]; isKnown {
			sources[r.Ref] = source
		}
	}
	p := w.Plan(sources)
	for _, r := range reads {
		if s.readers[r.Ref] == nil {
			s.readers[r.Ref] = map[object.Ref]restart.Workload{}
		}
		s.readers[r.Ref][object.RefOf(w.Now)] = w.After(p)
	}
	return p
}

// AwaitSources waits, unless in a preview, for the pending writes of the sources
// that a workload restarts for. The engine does not, unless the workload depends on them.
func (r *Run) AwaitSources(ctx context.Context, req *resource.Request, w restart.Workload) error {
	if req.Preview {
		return nil
	}
	return r.Record.Sources.awaitWrites(ctx, w)
}

func (s *Sources) awaitWrites(ctx context.Context, w restart.Workload) error {
	ctx, cancel := context.WithTimeout(ctx, writeLimit)
	defer cancel()
	for _, r := range restart.Reads(w.Now) {
		s.lock()
		source, write := s.known[r.Ref], s.writes[r.Ref]
		s.mu.Unlock()
		if write == nil || !w.RestartsFor(source) {
			continue
		}
		select {
		case <-write:
		case <-ctx.Done():
			return fmt.Errorf("it reads %s, whose new data has not been written, so it is left as it is. Add that resource to the dependsOn option of this one", r)
		}
	}
	return nil
}
