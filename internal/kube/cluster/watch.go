package cluster

import (
	"context"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"

	"tenon/internal/doc"
	"tenon/internal/kube/object"
)

type watchKey struct {
	gvk       schema.GroupVersionKind
	namespace string
}

// A Watch mirrors the objects of one kind in one namespace, for every waiter.
// What it returns is shared and must not be changed.
type Watch struct {
	mu        sync.Mutex
	objects   cache.Indexer // by name, and by the UID of each owner
	listed    bool          // the first listing has arrived
	refused   bool
	broken    bool // its last request failed
	listeners map[chan<- struct{}]func(doc.Object) bool
}

// Watch returns the shared watch, starting it if need be.
func (r Resource) Watch(namespace string) *Watch {
	if !r.Namespaced {
		namespace = ""
	}
	w, _ := r.cluster.watches.Get(watchKey{r.GVK, namespace}, func() (*Watch, error) {
		w := &Watch{objects: cache.NewIndexer(nameOf, cache.Indexers{byOwner: ownersOf}), listeners: map[chan<- struct{}]func(doc.Object) bool{}}
		ctx, stop := context.WithCancel(r.cluster.lifetime)
		note := func(err error) {
			refused := apierrors.IsForbidden(err) || apierrors.IsMethodNotSupported(err)
			w.change(nil, func() { w.broken, w.refused = err != nil, w.refused || refused })
			if refused {
				stop()
			}
		}
		client := r.in(namespace)
		source := listThenWatch{&cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
				list, err := client.List(ctx, options)
				note(err)
				return list, err
			},
			WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
				events, err := client.Watch(ctx, options)
				note(err)
				return events, err
			},
		}}
		go cache.NewReflector(source, &unstructured.Unstructured{}, mirror{w}, 0).RunWithContext(ctx)
		return w, nil
	})
	return w
}

// listThenWatch turns off the streamed listing, which older clusters break.
type listThenWatch struct{ *cache.ListWatch }

func (listThenWatch) IsWatchListSemanticsUnSupported() bool { return true }

// LastCopy asks the server, which remembers recent changes, how an object that has
// gone ended. seen is the latest copy at hand. It returns nil if the server does not tell.
func (r Resource) LastCopy(ctx context.Context, seen doc.Object) doc.Object {
	ref := object.RefOf(seen)
	events, err := r.in(ref.Namespace).Watch(ctx, metav1.ListOptions{
		FieldSelector: fields.OneTermEqualSelector("metadata.name", ref.Name).String(), ResourceVersion: object.ResourceVersion(seen),
	})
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

// Notify sends on wake, without blocking, whenever an object that matches may have
// changed. matches sees each new copy, and a deleted object's last. The returned function stops that.
func (w *Watch) Notify(wake chan<- struct{}, matches func(doc.Object) bool) (stop func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.listeners[wake] = matches
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.listeners, wake)
	}
}

// Get returns the named object, or nil. The mirror can lag behind a write, and
// is empty until listed is true.
func (w *Watch) Get(name string) (obj doc.Object, listed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if item, found, _ := w.objects.GetByKey(name); found { // an indexer in memory never fails
		obj = item.(*unstructured.Unstructured).Object
	}
	return obj, w.listed
}

// All returns every object, in no order.
func (w *Watch) All() []doc.Object { return documents(w.objects.List()) }

// OwnedBy returns the objects whose owner references have the UID.
func (w *Watch) OwnedBy(uid string) []doc.Object {
	items, _ := w.objects.ByIndex(byOwner, uid) // it fails only for an index that does not exist
	return documents(items)
}

const byOwner = "owner"

func nameOf(item any) (string, error) { return item.(*unstructured.Unstructured).GetName(), nil }

func ownersOf(item any) ([]string, error) {
	return object.OwnerUIDs(item.(*unstructured.Unstructured).Object), nil
}

func documents(items []any) []doc.Object {
	objects := make([]doc.Object, len(items))
	for i, item := range items {
		objects[i] = item.(*unstructured.Unstructured).Object
	}
	return objects
}

// Refused reports that the server does not let us list or watch the kind.
func (w *Watch) Refused() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.refused
}

// Working reports whether the mirror is being kept up to date.
func (w *Watch) Working() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !w.refused && !w.broken
}

// change edits the mirror and wakes those who care about the object; nil wakes all.
func (w *Watch) change(obj doc.Object, edit func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	edit()
	for wake, matches := range w.listeners {
		if obj == nil || matches(obj) {
			select {
			case wake <- struct{}{}:
			default:
			}
		}
	}
}

// mirror is the side of a Watch that the reflector writes to.
type mirror struct{ *Watch }

func (m mirror) Add(obj any) error { return m.Update(obj) }

func (m mirror) Update(obj any) (err error) {
	m.change(obj.(*unstructured.Unstructured).Object, func() { err = m.objects.Update(obj) })
	return err
}

func (m mirror) Delete(obj any) (err error) {
	m.change(obj.(*unstructured.Unstructured).Object, func() { err = m.objects.Delete(obj) })
	return err
}

func (m mirror) Replace(list []any, version string) (err error) {
	m.change(nil, func() { m.listed, err = true, m.objects.Replace(list, version) })
	return err
}

func (mirror) Resync() error { return nil }
