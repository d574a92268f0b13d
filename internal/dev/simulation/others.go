package simulation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	"tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// The other managers.
const (
	vendor     = "vendor"
	rival      = "rival"
	person     = "kubectl-edit"
	autoscaler = "autoscaler"
	// secretSync applies stringData, which changes a Secret's key and does not take it from its owner.
	secretSync = "secret-sync"
	// unrecorded stands for an autoscaler whose write the server left out of managedFields, as it does if the replicas had no owner.
	unrecorded = "unrecorded"
)

// install makes an object that is not the stack's.
func (h *history) install(a address) {
	content := a.kind.base(0)
	for _, e := range a.kind.shared() {
		if e.required || h.chance(60) {
			content[e.path] = h.value(a.kind, e, vendor)
		}
	}
	body := &unstructured.Unstructured{Object: a.kind.object(a.name, content)}
	var err error
	if h.chance(30) {
		h.tell("%s creates %s %s", vendor, a, content)
		_, err = h.ledger.api(a.kind).Create(h.t.Context(), body, metav1.CreateOptions{FieldManager: vendor})
	} else {
		h.tell("%s applies %s %s", vendor, a, content)
		_, err = h.ledger.api(a.kind).Apply(h.t.Context(), a.name, body, metav1.ApplyOptions{FieldManager: vendor})
	}
	testbed.Must(h.t, err)
	o := h.ledger.note(a, h.ledger.read(a))
	o.applied[vendor] = content
	h.credit(o, vendor, o.fields)
}

// interfere has another manager do something to one resource's object.
func (h *history) interfere() {
	r := pick(h, h.program)
	o := h.objectOf(r)
	if o == nil {
		// Helm takes a namesake for its own if a revision has listed it, and upsertExistingObjects adopts any.
		adoptable := r.member && (h.release.chart.movable || len(h.oracle.release.ever[r]) > 0)
		if r.objectName != "" && !adoptable && len(h.stack.entriesOf(r)) == 0 && h.ledger.objects[r.address()] == nil && h.chance(30) {
			h.install(r.address()) // a namesake, which the resource must not take over
		}
		return
	}

	// Most writes aim at a declared field, since that is where managers meet.
	e := pick(h, r.kind.shared())
	if contested := slices.DeleteFunc(r.kind.shared(), func(e editable) bool { return r.values[e.path] == "" }); len(contested) > 0 && h.chance(70) {
		e = pick(h, contested)
	}
	_, scalable := r.kind.field(replicas)
	switch roll := h.random.IntN(100); {
	case roll >= 30 && r.kind == namespace && h.chance(80):
		h.lodgeClaim(o)
	case roll < 5 && !r.patch:
		h.remove(o)
	case roll < 15 && !r.patch && !e.required && o.fields[e.path] != "":
		h.edit(o, e.path, "")
	case roll < 35 && r.patch:
		h.apply(o, vendor, e)
	case roll < 35 && scalable:
		h.scale(o)
	case roll < 45 && !r.patch && r.kind == secret && e.secret && r.values[e.path] != "" && o.fields[e.path] == r.values[e.path]:
		h.syncSecret(o, e)
	case roll < 65:
		h.apply(o, rival, e)
	default:
		h.edit(o, e.path, h.value(o.kind, e, "hotfix"))
	}
}

// objectOf returns a Patch's target, a member's object, or the object that the state has for a resource. It may be nil.
func (h *history) objectOf(r *resource) *object {
	if o := h.ledger.objects[r.address()]; r.patch || r.member && o != nil && o.maker != nil {
		return o
	}
	for _, e := range h.stack.entriesOf(r) {
		if o := h.ledger.objects[addressOf(e)]; o != nil && o.uid == uidOf(e) && !e.Replaced {
			return o
		}
	}
	return nil
}

// credit records that a manager has written the fields.
func (h *history) credit(o *object, manager string, written fields) {
	for path, value := range written {
		o.theirs[path] = write{manager: manager, value: value}
	}
}

func (h *history) wrote(o *object, manager string, written fields, err error) {
	testbed.Must(h.t, err)
	h.credit(h.ledger.note(o.address, h.ledger.read(o.address)), manager, written)
}

func (h *history) apply(o *object, manager string, e editable) {
	content := fields{}
	maps.Copy(content, o.applied[manager])
	content[e.path] = h.value(o.kind, e, manager)
	o.applied[manager] = content
	h.tell("%s applies to %s %s", manager, o, content)
	h.wrote(o, manager, content, h.forceApply(o, manager, o.kind.object(o.name, content)))
}

func (h *history) syncSecret(o *object, e editable) {
	value, body := h.value(o.kind, e, "synced"), o.kind.object(o.name, nil)
	put(body, strings.Replace(e.path, "data.", "stringData.", 1), decode(value))
	h.tell("%s applies to %s %s=%s through stringData", secretSync, o, e.path, value)
	h.wrote(o, secretSync, fields{e.path: value}, h.forceApply(o, secretSync, body))
}

func (h *history) forceApply(o *object, manager string, body doc.Object) error {
	_, err := h.ledger.api(o.kind).Apply(h.t.Context(), o.name, &unstructured.Unstructured{Object: body},
		metav1.ApplyOptions{FieldManager: manager, Force: true})
	return err
}

func (h *history) edit(o *object, path, value string) {
	h.tell("%s sets %s of %s to %s", person, path, o, show(value))
	earlier := o.theirs[path]
	inOurItem := strings.HasSuffix(path, "].value") && o.fields[path] != "" && (earlier.manager == "" || earlier.inOurItem)
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		live := h.ledger.read(o.address)
		put(live, path, o.kind.stored(path, value))
		_, err := h.ledger.api(o.kind).Update(h.t.Context(), &unstructured.Unstructured{Object: live}, metav1.UpdateOptions{FieldManager: person})
		return err
	})
	h.wrote(o, person, nil, err)
	o.theirs[path] = write{manager: person, value: value, inOurItem: inOurItem}
}

func (h *history) scale(o *object) {
	count := h.value(o.kind, editable{}, autoscaler)
	h.tell("%s scales %s to %s", autoscaler, o, count)
	_, err := h.ledger.api(o.kind).Patch(h.t.Context(), o.name, types.MergePatchType, fmt.Appendf(nil, `{"spec":{"replicas":%s}}`, count),
		metav1.PatchOptions{FieldManager: autoscaler}, "scale")
	writer := autoscaler
	if !slices.ContainsFunc(doc.List(h.ledger.read(o.address), "metadata", "managedFields"), func(m any) bool { return doc.String(m, "manager") == autoscaler }) {
		writer = unrecorded
	}
	h.wrote(o, writer, fields{replicas: count}, err)
}

func (h *history) remove(o *object) {
	h.tell("kubectl deletes %s", o)
	for _, c := range h.ledger.claims {
		if c.holder == o && o.kind == namespace { // the ledger does not wait for the namespace's controller
			h.ledger.deleteClaim(c)
		}
	}
	testbed.Must(h.t, h.ledger.api(o.kind).Delete(h.t.Context(), o.name, metav1.DeleteOptions{}))
	h.ledger.note(o.address, h.ledger.read(o.address))
	h.ledger.forgetClaimsOf(o)
}
