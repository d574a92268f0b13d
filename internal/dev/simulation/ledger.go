package simulation

import (
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	// resumable is set if that happened in a killed run. The stack's history then does not tell it from an interrupted create's object.
	resumable bool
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

func (l *ledger) api(k *kind) dynamic.ResourceInterface {
	return l.client.Resource(k.resource).Namespace(l.namespace)
}

// read returns the live object, or nil. It waits for the Deployment controller's
// report, which would otherwise race with the next write.
func (l *ledger) read(a address) doc.Object {
	for pause := 2 * time.Millisecond; ; pause *= 2 {
		live, err := l.api(a.kind).Get(l.t.Context(), a.name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return nil
		}
		testbed.Must(l.t, err)
		if a.kind != deployment || doc.Int(live.Object, "status", "observedGeneration") == live.GetGeneration() || pause > time.Minute {
			return live.Object
		}
		time.Sleep(pause + 10*time.Millisecond)
	}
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
		l.objects[a] = o
	}
	o.live, o.fields = live, flatten(live)
	return o
}
