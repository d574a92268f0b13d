package cluster

import (
	"context"
	"maps"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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
	objects   map[string]doc.Object            // nil until the first listing
	owned     map[string]map[string]doc.Object // the same, by the UID of each owner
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
		w := &Watch{listeners: map[chan<- struct{}]func(doc.Object) bool{}}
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

// Notify sends on wake, without blocking, whenever an object that matches may have
// changed. The returned function stops that.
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
	return w.objects[name], w.objects != nil
}

// All returns every object, in no order.
func (w *Watch) All() []doc.Object {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Values(w.objects))
}

// OwnedBy returns the objects whose owner references have the UID.
func (w *Watch) OwnedBy(uid string) []doc.Object {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Values(w.owned[uid]))
}

// Refused reports that the server does not let us list or watch the kind.
func (w *Watch) Refused() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.refused
}

// Sound reports whether the mirror is being kept up.
func (w *Watch) Sound() bool {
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

func (m mirror) Update(obj any) error {
	u := obj.(*unstructured.Unstructured)
	m.change(u.Object, func() { m.put(u) })
	return nil
}

func (m mirror) Delete(obj any) error {
	u := obj.(*unstructured.Unstructured)
	m.change(u.Object, func() { m.drop(u.GetName()) })
	return nil
}

func (m mirror) Replace(list []any, _ string) error {
	m.change(nil, func() {
		m.objects, m.owned = map[string]doc.Object{}, map[string]map[string]doc.Object{}
		for _, obj := range list {
			m.put(obj.(*unstructured.Unstructured))
		}
	})
	return nil
}

func (m mirror) put(u *unstructured.Unstructured) {
	m.drop(u.GetName())
	m.objects[u.GetName()] = u.Object
	for _, uid := range object.OwnerUIDs(u.Object) {
		if m.owned[uid] == nil {
			m.owned[uid] = map[string]doc.Object{}
		}
		m.owned[uid][u.GetName()] = u.Object
	}
}

func (m mirror) drop(name string) {
	for _, uid := range object.OwnerUIDs(m.objects[name]) {
		delete(m.owned[uid], name)
	}
	delete(m.objects, name)
}

func (mirror) Resync() error { return nil }
