package cluster

import (
	"context"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/watch"

	"tenon/internal/kube/object"
)

const (
	// ownWatches is how many Watches of one kind and namespace make a request of their own before the later ones share one.
	ownWatches = 4
	// idleLimit is how long the shared request stays open with no Watch to serve.
	idleLimit = 5 * time.Second
	// strangersPerWatch is how many changes that no Watch wants it may bring, for each Watch that it has served.
	strangersPerWatch = 20
	// remembered is how many changes it remembers, at least, for a Watch that joins after them.
	remembered = 256
)

type feedKey struct {
	gvk       schema.GroupVersionKind
	namespace string
}

// A feed lets many Watches of one kind and namespace share one request. It lists nothing, and so
// brings only changes. It is only a saving: a Watch that it cannot serve whole makes its own request.
type feed struct {
	resource  Resource
	namespace string

	mu sync.Mutex
	// alone holds the versions of the Watches that have been turned away since the last stream began.
	alone  []string
	stream *stream
}

// A stream is one shared request. Its feed's lock guards it.
type stream struct {
	// members gives, for each Watch, the version at which it joined.
	members map[*Watch]string
	// recent is every change that has come with a later version than since.
	since  string
	recent []change
	// allowance is how many more changes may come that no member wants.
	allowance int
	idle      *time.Timer
}

// A change is what a feed remembers of an event.
type change struct {
	name, version string
	labels        labels.Set
}

func (r Resource) feed(namespace string) *feed {
	f, _ := r.cluster.feeds.Get(feedKey{r.GVK, namespace}, func() (*feed, error) { return &feed{resource: r, namespace: namespace}, nil })
	return f
}

// compareVersions orders the resourceVersions of one standard kind. join admits only those that can be ordered.
func compareVersions(a, b string) int {
	order, _ := resourceversion.CompareResourceVersion(a, b)
	return order
}

// join reports whether the feed will bring the Watch every change after the version.
func (f *feed) join(w *Watch, version string) bool {
	if _, err := resourceversion.CompareResourceVersion(version, version); err != nil {
		return false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.stream == nil {
		if f.alone = append(f.alone, version); len(f.alone) <= ownWatches {
			return false
		}
		f.open(slices.MinFunc(f.alone, compareVersions)) // writes that were made side by side come here in any order
	}
	s := f.stream
	if s.hasPassed(w, version) {
		return false
	}
	s.members[w], s.allowance = version, s.allowance+strangersPerWatch
	context.AfterFunc(w.ctx, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(s.members, w)
		s.idle.Reset(idleLimit)
	})
	return true
}

// hasPassed reports whether the stream may have gone past a change that a Watch at the version has not seen.
func (s *stream) hasPassed(w *Watch, version string) bool {
	return compareVersions(version, s.since) < 0 ||
		slices.ContainsFunc(s.recent, func(c change) bool { return compareVersions(c.version, version) > 0 && w.concerns(c) })
}

// concerns reports whether an object is in the selection after a change, or was before.
func (w *Watch) concerns(c change) bool {
	known, _ := w.Get(c.name)
	return known != nil || w.selection.matches(c)
}

func (f *feed) open(since string) {
	s := &stream{members: map[*Watch]string{}, since: since, allowance: ownWatches * strangersPerWatch}
	ctx, stop := context.WithCancel(f.resource.cluster.lifetime)
	s.idle = time.AfterFunc(idleLimit, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if len(s.members) == 0 {
			stop()
		}
	})
	f.stream, f.alone = s, nil
	go func() {
		defer stop()
		defer f.close(s)
		events, err := f.resource.in(f.namespace).Watch(ctx, metav1.ListOptions{ResourceVersion: since})
		if err != nil {
			return
		}
		defer events.Stop()
		for event := range events.ResultChan() {
			obj, is := event.Object.(*unstructured.Unstructured)
			if !is || event.Type == watch.Error || !f.deliver(s, obj, event.Type == watch.Deleted) {
				return
			}
		}
	}()
}

// deliver hands an event to the members that it concerns. It reports whether the stream is still worth having.
func (f *feed) deliver(s *stream, obj *unstructured.Unstructured, deleted bool) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	c := change{name: obj.GetName(), version: object.ResourceVersion(obj.Object), labels: obj.GetLabels()}
	if s.recent = append(s.recent, c); len(s.recent) > 2*remembered {
		s.since, s.recent = s.recent[remembered-1].version, slices.Delete(s.recent, 0, remembered)
	}
	wanted := false
	for w, joined := range s.members {
		if compareVersions(c.version, joined) > 0 && w.concerns(c) {
			w.record(obj.Object, deleted || !w.selection.matches(c))
			wanted = true
		}
	}
	if !wanted {
		s.allowance--
	}
	return s.allowance > 0
}

// close ends a stream, for whatever reason. Each member goes on by itself from where it is.
func (f *feed) close(s *stream) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stream = nil
	for w := range s.members {
		go w.run()
	}
}
