package cluster

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"

	"tenon/internal/doc"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/object"
)

// A Selection is some of a kind's objects in one namespace: the one that has Name, or else those that Labels matches.
type Selection struct {
	Namespace, Name string
	Labels          labels.Selector
}

func (s Selection) narrow(options metav1.ListOptions) metav1.ListOptions {
	if s.Name != "" {
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", s.Name).String()
	} else {
		options.LabelSelector = s.Labels.String()
	}
	return options
}

func (s Selection) matches(c change) bool {
	if s.Name != "" {
		return c.name == s.Name
	}
	return s.Labels.Matches(c.labels)
}

// A Snapshot is all the objects of a selection at one resourceVersion. The zero Snapshot says that they are not known.
type Snapshot struct {
	Objects []doc.Object
	Version string
}

// Snapshot lists a selection.
func (r Resource) Snapshot(ctx context.Context, s Selection) (Snapshot, error) {
	list, err := r.page(ctx, s.Namespace, s.narrow(metav1.ListOptions{}))
	if err != nil {
		return Snapshot{}, err
	}
	snapshot := Snapshot{Version: list.GetResourceVersion()}
	for _, item := range list.Items {
		snapshot.Objects = append(snapshot.Objects, item.Object)
	}
	return snapshot, nil
}

// A Watch mirrors the objects of a selection. What it returns must not be changed.
type Watch struct {
	resource  Resource
	selection Selection
	wake      chan<- struct{}
	ctx       context.Context
	// Stop ends the watch.
	Stop context.CancelFunc

	mu      sync.Mutex
	objects map[string]doc.Object
	// version is the resourceVersion that the mirror has reached. It is "" until the objects are known.
	version string
	// deleted holds the last copy of each deleted object, by UID. Only a selection by name keeps them.
	deleted map[string]doc.Object
	// broken records that its last request failed.
	broken bool
}

// Watch follows a selection from what is known of it, so it lists nothing unless the server has forgotten
// the changes since. It sends on wake, without blocking, whenever something may have changed.
func (r Resource) Watch(s Selection, known Snapshot, wake chan<- struct{}) *Watch {
	if !r.Namespaced {
		s.Namespace = ""
	}
	w := &Watch{resource: r, selection: s, wake: wake, objects: map[string]doc.Object{}, deleted: map[string]doc.Object{}}
	w.ctx, w.Stop = context.WithCancel(r.cluster.lifetime)
	if r.Standard { // an aggregated API need not be able to start a watch at an object's version
		w.version = known.Version
		for _, obj := range known.Objects {
			w.objects[object.RefOf(obj).Name] = obj
		}
	}
	// A shared request also brings changes that nobody waits for, and one CRD can be a megabyte.
	if w.version == "" || r.GVK.GroupKind() == kinds.CRD || !r.feed(s.Namespace).join(w, known.Version) {
		go w.run()
	}
	return w
}

// run keeps the mirror up to date through requests of its own.
func (w *Watch) run() {
	note := func(err error) {
		w.edit(func() { w.broken = err != nil })
		if apierrors.IsForbidden(err) || apierrors.IsMethodNotSupported(err) {
			w.Stop()
		}
	}
	client, isFirst := w.resource.in(w.selection.Namespace), true
	source := listThenWatch{&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
			if known := w.Snapshot(); isFirst && known.Version != "" {
				isFirst = false
				return known.asList(), nil
			}
			isFirst = false
			list, err := client.List(ctx, w.selection.narrow(metav1.ListOptions{}))
			note(err)
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			events, err := client.Watch(ctx, w.selection.narrow(options))
			note(err)
			return events, err
		},
	}}
	// The first pause is short, since a version that is too old is no fault of the server's.
	pauses := &wait.Backoff{Duration: 10 * time.Millisecond, Factor: 10, Jitter: 1, Steps: 5, Cap: 15 * time.Second}
	cache.NewReflectorWithOptions(source, &unstructured.Unstructured{}, mirror{w}, cache.ReflectorOptions{Backoff: pauses}).RunWithContext(w.ctx)
}

func (s Snapshot) asList() *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	list.SetResourceVersion(s.Version)
	for _, obj := range s.Objects {
		list.Items = append(list.Items, unstructured.Unstructured{Object: obj})
	}
	return list
}

// listThenWatch turns off the streamed listing, which older clusters break.
type listThenWatch struct{ *cache.ListWatch }

func (listThenWatch) IsWatchListSemanticsUnSupported() bool { return true }

// LastCopy asks the server, which remembers recent changes, how an object that has
// gone ended. seen is the latest copy at hand. It returns nil if the server does not tell.
func (r Resource) LastCopy(ctx context.Context, seen doc.Object) doc.Object {
	ref := object.RefOf(seen)
	events, err := r.in(ref.Namespace).Watch(ctx, Selection{Name: ref.Name}.narrow(metav1.ListOptions{ResourceVersion: object.ResourceVersion(seen)}))
	if err != nil {
		return nil
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		if last, is := event.Object.(*unstructured.Unstructured); is && event.Type == watch.Deleted && object.UID(last.Object) == object.UID(seen) {
			return last.Object
		}
	}
	return nil
}

// Snapshot returns what the mirror has. It can lag behind a write.
func (w *Watch) Snapshot() Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	return Snapshot{Objects: slices.Collect(maps.Values(w.objects)), Version: w.version}
}

// Get returns the named object, or nil. The mirror is empty until listed is true.
func (w *Watch) Get(name string) (obj doc.Object, listed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.objects[name], w.version != ""
}

// Deleted returns the last copy of an object that a selection by name has seen go, or nil.
func (w *Watch) Deleted(uid string) doc.Object {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.deleted[uid]
}

// Working reports whether the mirror is being kept up to date.
func (w *Watch) Working() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !w.broken
}

// edit changes the mirror, and wakes its waiter.
func (w *Watch) edit(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// record takes in a new copy of an object, or the last of one that has left the selection.
func (w *Watch) record(obj doc.Object, hasLeft bool) {
	w.edit(func() {
		name := object.RefOf(obj).Name
		if w.version = object.ResourceVersion(obj); !hasLeft {
			w.objects[name] = obj
			return
		}
		if delete(w.objects, name); name == w.selection.Name {
			w.deleted[object.UID(obj)] = obj
		}
	})
}

// mirror is the side of a Watch that the reflector writes to.
type mirror struct{ *Watch }

func (m mirror) Add(obj any) error { return m.Update(obj) }

func (m mirror) Update(obj any) error {
	m.record(obj.(*unstructured.Unstructured).Object, false)
	return nil
}

func (m mirror) Delete(obj any) error {
	m.record(obj.(*unstructured.Unstructured).Object, true)
	return nil
}

func (m mirror) Replace(list []any, version string) error {
	m.edit(func() {
		clear(m.objects)
		for _, item := range list {
			obj := item.(*unstructured.Unstructured)
			m.objects[obj.GetName()] = obj.Object
		}
		m.version = version
	})
	return nil
}

func (mirror) Resync() error { return nil }
