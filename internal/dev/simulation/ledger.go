package simulation

import (
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// A ledger is the simulation's own account of a namespace: what is there, and who put it
// there. It comes from watching who writes, and never from managedFields or the provider's state.
type ledger struct {
	t         *testing.T
	client    dynamic.Interface
	namespace string
	objects   map[address]*object
	claims    []heldClaim
}

// An object is one live object. A namesake that comes later is another.
type object struct {
	address
	uid    string
	live   doc.Object
	fields fields
	// maker is the resource whose step created it, or nil if somebody else did.
	maker *resource
	// retained is set once retainOnDelete has taken it out of the state.
	retained bool
	// finished is set once the run that stored it has ended in order, so that the provider could mark it as stored.
	finished bool
	// theirs holds the last write of another manager to each field.
	theirs map[string]write
	// applied holds what each other manager applies, so that its next apply prunes nothing.
	applied map[string]fields
}

// A write is a value that another manager set. It is "" for a removal.
type write struct {
	manager, value string
	// inOurItem is set for an edit inside a list item that only the stack has put there. It goes when the stack drops the item.
	inOurItem bool
	// halfReturned is set if a step that then failed has put the value back. The Patch may still own it, and so may set it again.
	halfReturned bool
}

// holder returns the other manager whose value the field has now, or "".
func (o *object) holder(path string) string {
	if w := o.theirs[path]; w.value == o.fields[path] {
		return w.manager
	}
	return ""
}

// secondNamespace is the name of the Namespace that the program may declare. None of its other resources is in it.
func (l *ledger) secondNamespace() string { return l.namespace + "-second" }

func (l *ledger) api(k *kind) dynamic.ResourceInterface {
	if k == namespace {
		return l.client.Resource(k.resource)
	}
	return l.client.Resource(k.resource).Namespace(l.namespace)
}

// selector narrows a listing through api to the history's own objects.
func (l *ledger) selector(k *kind) string {
	if k == namespace {
		return "metadata.name=" + l.secondNamespace()
	}
	return ""
}

func (l *ledger) get(api dynamic.ResourceInterface, name string) doc.Object {
	live, err := api.Get(l.t.Context(), name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	testbed.Must(l.t, err)
	return live.Object
}

func (l *ledger) await(what string, holds func() bool) {
	for pause := 2 * time.Millisecond; !holds(); pause *= 2 {
		if pause > time.Minute {
			l.t.Fatalf("the simulation has waited in vain until %s", what)
		}
		time.Sleep(pause + 10*time.Millisecond)
	}
}

func isTerminating(live doc.Object) bool { return doc.At(live, "metadata", "deletionTimestamp") != nil }

// read returns the live object, or nil. It waits for a delete to end, and for a
// controller's report, which would otherwise race with the next write.
func (l *ledger) read(a address) (live doc.Object) {
	l.await(a.String()+" settles", func() bool {
		live = l.get(l.api(a.kind), a.name)
		if a.kind == namespace && isTerminating(live) { // its controller would take five seconds
			delete(live, "spec")
			_, _ = l.api(a.kind).Update(l.t.Context(), &unstructured.Unstructured{Object: live}, metav1.UpdateOptions{}, "finalize") // the next read tells
		}
		reported := doc.Int(live, "status", "observedGeneration") == doc.Int(live, "metadata", "generation")
		return !isTerminating(live) && (reported || a.kind != deployment && a.kind != statefulSet)
	})
	return live
}

// note records what is at an address now, and returns it. live may be nil.
func (l *ledger) note(a address, live doc.Object) *object {
	if live == nil {
		delete(l.objects, a)
		return nil
	}
	o, uid := l.objects[a], doc.String(live, "metadata", "uid")
	if o == nil || o.uid != uid {
		o = &object{address: a, uid: uid, theirs: map[string]write{}, applied: map[string]fields{}}
		if l.objects[a] = o; a.kind == statefulSet {
			l.awaitClaimOf(o)
		}
	}
	o.live, o.fields = live, flatten(live)
	return o
}
