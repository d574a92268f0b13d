package simulation

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"tenon/internal/dev/engine"
	"tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// conclude ends a history with one `up --refresh` and a destroy, and judges the result of each.
func (h *history) conclude() {
	j, last := h.oracle, h.converge()
	for _, r := range h.program {
		j.judgeValues(r, h.objectOf(r), last)
	}
	h.judgeObjects()
	// To save time, only some histories go on, and all that have a Patch or a claim that a delete could take.
	if h.chance(70) && len(h.ledger.claims) == 0 && !slices.ContainsFunc(h.program, func(r *resource) bool { return r.patch }) {
		return
	}
	h.expectNoChange(command{verb: verbPreview})
	before := h.stack.export() // a destroyed stack names no cluster
	h.destroy()
	for _, r := range h.program {
		if !r.patch {
			continue
		}
		o := h.objectOf(r)
		switch trace := j.traceOfPatch(r, o); {
		case trace != "" && j.isAbandoned(o):
			h.consultDoctor(before, o)
		case trace != "":
			j.fail(givenBack, "after the destroy, %s", trace)
		}
	}
}

func (h *history) expectNoChange(preview command) {
	for _, s := range h.pulumi(preview, strike{}).preview {
		if s.Op != engine.OpSame && (s.Op != engine.OpRefresh || s.Err != nil) {
			h.oracle.fail(declaredHolds, "the next preview still has a step: %s of %s", s.Op, s.resource.name)
		}
	}
}

func (h *history) destroy() {
	for _, s := range h.pulumi(command{verb: verbDestroy, skipPreview: true}, strike{}).failures() {
		if !h.evictClaims(s) {
			h.oracle.fail(sameObjects, "the destroy of %s failed", s.resource.name)
		}
		h.destroy()
	}
}

// converge runs `up --refresh`. Three things may rightly stop it, and the operator then does as
// the error says and runs it again: a conflict, an object that is not the stack's under a resource's name, and a claim in a Namespace that is to go.
func (h *history) converge() *outcome {
	for {
		o := h.pulumi(command{verb: verbUp, refresh: true}, strike{})
		if len(o.failures()) == 0 {
			return o
		}
		s := o.failures()[0]
		switch r, obstacle := s.resource, h.ledger.objects[s.resource.address()]; {
		case isConflict(s.Err): // the oracle has found it real, and would not if the resource were forced already
			h.setForce(r, true)
		case s.Op.Deletes() && h.evictClaims(s):
		case r.patch || obstacle == nil || !s.Op.Creates() && s.Op != engine.OpPlan:
			h.oracle.fail(declaredHolds, "`up --refresh` does not recover: %s of %s failed", s.Op, r.name)
		case obstacle.maker == nil || obstacle.retained:
			h.remove(obstacle)
		case h.oracle.isAbandoned(obstacle):
			h.consultDoctor(h.stack.export(), obstacle)
			h.remove(obstacle)
		default:
			h.oracle.fail(sameObjects, "`up --refresh` does not recover: %s of %s failed, though %s is its own", s.Op, r.name, obstacle)
		}
	}
}

// judgeValues checks that an object has what a resource declares, and nothing that it no longer does.
func (j *oracle) judgeValues(r *resource, o *object, last *outcome) {
	declared := fields{}
	if r.declared {
		declared = r.fields()
		if o == nil || len(j.stack.entriesOf(r)) == 0 {
			j.fail(sameObjects, "the program declares %s, but the state or the cluster lacks it", r.name)
		}
	} else if o == nil {
		return
	}
	for _, path := range declared.paths() {
		yielded := o.holder(path) == autoscaler && !r.force && slices.ContainsFunc(last.real, func(s *step) bool {
			return s.resource == r && slices.ContainsFunc(s.messages, func(m engine.Message) bool { return strings.Contains(m.Text, path) })
		})
		if o.fields[path] != declared[path] && !yielded {
			j.fail(declaredHolds, "%s of %s is %s, but the program says %s", path, o, show(o.fields[path]), declared[path])
		}
	}
	for _, e := range r.editable {
		switch {
		case declared[e.path] != "" || e.path == replicas: // dropped replicas stay, for an autoscaler to take over
		case r.patch && !j.isAbandoned(o) && j.withheld(r, o, e) != "":
			j.fail(givenBack, "%s no longer declares it, but %s", r.name, j.withheld(r, o, e))
		case !r.patch && o.fields[e.path] != "" && o.holder(e.path) == "":
			j.fail(declaredHolds, "%s of %s is still %s, but the program no longer declares it", e.path, o, o.fields[e.path])
		}
	}
}

// withheld describes how a field differs from what others last made of it, or returns "". A
// secret value that the Patch's state never had need not come back, if a warning has said so.
func (j *oracle) withheld(r *resource, o *object, e editable) string {
	have, want := o.fields[e.path], o.theirs[e.path].value
	warned := slices.ContainsFunc(j.warnings, func(text string) bool { return strings.Contains(text, e.path) })
	if have == want || e.secret && j.forgetful[r] && have != "" && want != "" && warned {
		return ""
	}
	return e.path + " of " + o.String() + " is " + show(have) + ", and should be " + show(want)
}

// traceOfPatch describes something that a destroyed Patch has left on its target, or returns "".
func (j *oracle) traceOfPatch(r *resource, o *object) string {
	for _, e := range r.editable {
		if trace := j.withheld(r, o, e); trace != "" {
			return trace
		}
	}
	for _, key := range slices.Sorted(maps.Keys(doc.Map(o.live, "metadata", "annotations"))) {
		if isBookkeeping(key) {
			return o.String() + " still has the annotation " + key
		}
	}
	for _, entry := range doc.List(o.live, "metadata", "managedFields") {
		if manager := doc.String(entry, "manager"); strings.HasPrefix(manager, "pulumi-") {
			return manager + " still owns " + encode(doc.At(entry, "fieldsV1")) + " of " + o.String()
		}
	}
	return ""
}

// judgeObjects compares the state with a fresh listing of the namespace.
func (h *history) judgeObjects() {
	j, listed := h.oracle, map[string]bool{}
	for _, k := range kinds {
		if !slices.ContainsFunc(h.program, func(r *resource) bool { return r.kind == k }) {
			continue
		}
		list, err := h.ledger.api(k).List(h.t.Context(), metav1.ListOptions{FieldSelector: h.ledger.selector(k)})
		testbed.Must(h.t, err)
		for _, item := range list.Items {
			if item.GetName() == "kube-root-ca.crt" || isSetsClaim(k, item.GetName()) {
				continue
			}
			o := h.ledger.objects[address{k, item.GetName()}]
			if o == nil || !maps.Equal(o.fields, flatten(item.Object)) {
				h.t.Fatalf("the simulation has missed a write to %s %s", k.name, item.GetName())
			}
			listed[o.uid] = true
			switch holders := len(h.stack.holders(o.uid)); {
			case holders == 0 && o.maker != nil && j.isAbandoned(o):
				h.consultDoctor(h.stack.export(), o)
			case holders != 1 && o.maker != nil && !o.retained, holders != 0 && (o.maker == nil || o.retained):
				j.fail(sameObjects, "%s is in the state %d times", o, holders)
			}
		}
	}
	for _, e := range h.stack.entries {
		if !listed[uidOf(e)] {
			j.fail(sameObjects, "the state has %s, but the cluster does not", addressOf(e))
		}
	}
}
