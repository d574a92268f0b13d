package run

import (
	"context"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/change"
	"tenon/internal/doc"
	"tenon/internal/kube/object"
	"tenon/internal/kube/report"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

// A Record is what the run has shown so far. A preview needs it to tell what is
// missing from what is only still to come.
type Record struct {
	// CRDScopes says, for the kind of each CRD in the program, whether its objects have a namespace.
	CRDScopes Table[schema.GroupKind, bool]
	// CRDWrites holds the kind of each CRD that the run has created or updated, or would.
	CRDWrites Set[schema.GroupKind]
	// ExpandingClasses holds each StorageClass with allowVolumeExpansion that the run has written, or would.
	ExpandingClasses Set[string]
	// Sources holds the program's ConfigMaps and Secrets, and the workloads that read them.
	Sources Sources
	// Creations holds the objects that the run has begun to create, or would.
	Creations Set[object.Ref]
	// Checked holds the resources that the program has declared. It stays empty in a refresh and a destroy.
	Checked Set[urn.URN]
	// Declared holds the whole objects that the program has declared.
	Declared Table[object.Ref, Declaration]
	// Releases holds the Releases that the program has declared.
	Releases Table[urn.URN, Release]
	// Dropped holds the objects with data that a Release's upgrade deletes, or would.
	Dropped Table[object.Ref, urn.URN]
	// Hooks holds the objects that a v4 Chart renders as hooks, and that Helm would leave after they have run.
	Hooks Set[object.Ref]
	// HookPlans holds the plans of the Charts' hooks, if `tenon preview` has asked for plans.
	HookPlans Table[ChartEvent, []change.Plan]
	// namedRecords holds the Helm releases whose record a warning has dealt with, each with the resource that gave it.
	namedRecords Table[string, *resource.Request]
	// flaggedReleases holds those that FlagRelease has dealt with.
	flaggedReleases Set[string]
	// Objects gives the object that each resource, other than a List, has last declared.
	Objects Table[urn.URN, object.Ref]
	// Rules holds the namespaces whose admission rules the program changes, and "" if it changes the cluster's.
	Rules Set[string]
	// Removals holds the objects that the run has been told to delete, each with its UID.
	Removals Table[object.Ref, string]
	// FailedCreates holds the objects that the program wants, and that the run could not create.
	FailedCreates Set[object.Ref]
	// Stored holds the UIDs of the objects that the engine has shown in the state of a whole resource.
	Stored Set[string]
	// Writers holds the stored resources that the engine has shown, by the objects that they write.
	Writers Table[writer, storedResource]
	// Resumed holds the UIDs of the objects that a create has gone on with.
	Resumed Set[string]
	// Adopted gives the holder's token for each object that a create has adopted.
	Adopted Table[Adoption, string]
	// KeptWhole holds the CRDs of components with replaceOnChanges. To another provider a packed schema is a change, which would replace them.
	KeptWhole Set[object.Ref]
	// BesidePacked holds the children of the components that have a packed CRD.
	BesidePacked Set[object.Ref]
	// Rollbacks holds the tokens of the resources whose update only undoes an interrupted run's write.
	Rollbacks Set[string]
	// Charts holds what the run has seen of v4 Charts, which decides whether delete hooks run.
	Charts Set[ChartFact]
	// Keepers holds a function for each child that keeps a Chart's generated values, while it is being registered.
	Keepers Table[string, *Keeper]
	// Diffed holds the resources that the engine has compared with their state, so those that existed before.
	Diffed Set[urn.URN]
	// Secrets gives the secret paths of each whole resource that has any. The object's journal has them
	// only after a write, and there is none if the program merely marks an unchanged value as secret.
	Secrets Table[object.Ref, []doc.Path]
	// Files gives, for each file that the run renders, the name of the first resource that rendered it.
	Files Table[string, string]
}

// A Release is what the run's other resources may ask of a Release that the program has declared.
type Release struct {
	// Awaited is set for as long as its create is still to come.
	Awaited bool
	// Objects renders its objects.
	Objects func(context.Context) []object.Ref
	// Try says why its create would fail.
	Try func(context.Context) error
	// TakeBack undoes what another resource has declared for one of its objects.
	TakeBack func(ctx context.Context, declared doc.Object, log report.Reporter) error
}

// An Adoption names a resource, and the object that it has adopted.
type Adoption struct {
	By  urn.URN
	UID string
}

// A ChartFact is one thing that the run has seen of a Chart.
type ChartFact struct{ What, Namespace, Name string }

// A Keeper connects the engine's calls about a child that keeps generated values with the Chart that is registering it.
type Keeper struct {
	// Update turns the stored values into those to store now. With renew, it takes none from the live objects.
	Update func(stored string, renew bool) (any, error)
	// WasRegistered says that the Chart's last update had the child.
	WasRegistered bool
	// HasState is set once the engine has checked the child with its old inputs, and Changed if those were for another chart or other values.
	HasState, Changed bool
	// Deleted holds the child's values once the engine has deleted it.
	Deleted *string
}

// A Declaration is the program's word that it wants an object.
type Declaration struct {
	URN urn.URN
	// Awaited is the object, for as long as its create is still to come. Redactor knows its secrets.
	Awaited  doc.Object
	Redactor wire.Redactor
}

// A Table is a map that is safe for concurrent use. The zero Table is empty.
type Table[K comparable, V any] struct{ entries sync.Map }

// Put stores a value.
func (t *Table[K, V]) Put(key K, v V) { t.entries.Store(key, v) }

// PutFirst stores a value unless the key has one, and returns the key's value.
func (t *Table[K, V]) PutFirst(key K, v V) V {
	stored, _ := t.entries.LoadOrStore(key, v)
	return stored.(V)
}

// Get returns the key's value, and whether it has one.
func (t *Table[K, V]) Get(key K) (V, bool) {
	stored, found := t.entries.Load(key)
	v, _ := stored.(V)
	return v, found
}

// Delete removes the key.
func (t *Table[K, V]) Delete(key K) { t.entries.Delete(key) }

// All yields the keys with their values, in no order.
func (t *Table[K, V]) All(yield func(K, V) bool) {
	t.entries.Range(func(key, v any) bool { return yield(key.(K), v.(V)) })
}

// Keys yields the keys, in no order.
func (t *Table[K, V]) Keys(yield func(K) bool) {
	t.entries.Range(func(key, _ any) bool { return yield(key.(K)) })
}

// Has reports whether the key has a value.
func (t *Table[K, V]) Has(key K) bool {
	_, found := t.entries.Load(key)
	return found
}

// A Set is a Table of keys alone.
type Set[K comparable] struct{ Table[K, struct{}] }

// Add puts a key into the set.
func (s *Set[K]) Add(key K) { s.Put(key, struct{}{}) }
