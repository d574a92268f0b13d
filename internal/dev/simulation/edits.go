package simulation

import (
	"fmt"
	"slices"
)

// invent chooses a history's resources, and installs the objects that its Patches aim at.
func (h *history) invent() {
	for count := 2 + h.random.IntN(2); len(h.program) < count; {
		k, number := pick(h, kinds), len(h.program)+1
		r := &resource{kind: k, name: fmt.Sprint("r", number), editable: k.editable}
		switch roll := h.random.IntN(100); {
		case k == namespace && slices.ContainsFunc(h.program, func(r *resource) bool { return r.kind == k }):
			continue
		case k == namespace: // the histories of one seed would choose the same auto-name
			r.objectName = h.ledger.secondNamespace()
		case roll < 35 && k != statefulSet:
			r.patch, r.objectName, r.editable = true, fmt.Sprint("vendors-", number), k.shared()
			h.install(r.address())
		case roll < 70:
			r.objectName = fmt.Sprint("fixed-", number)
		}
		r.retain = !r.patch && h.chance(15)
		h.program = append(h.program, r)
		if r.patch && h.chance(30) {
			second := *r
			h.random.Shuffle(len(r.editable), func(i, j int) { r.editable[i], r.editable[j] = r.editable[j], r.editable[i] })
			second.name, second.editable, r.editable = fmt.Sprint("r", number+1), r.editable[:2], r.editable[2:]
			h.program = append(h.program, &second)
		}
	}
	h.fillIn()
}

// fillIn gives each resource its first values, and declares most of them.
func (h *history) fillIn() {
	for _, r := range h.program {
		r.values, r.force = fields{}, r.patch && h.chance(65) || h.chance(10)
		for _, e := range r.editable {
			if r.needs(e) || h.chance(50) && !h.wouldConflict(r, e) {
				r.values[e.path] = h.value(r.kind, e, "ours")
			}
		}
		if h.chance(75) {
			h.declare(r)
		}
	}
}

func (r *resource) needs(e editable) bool { return e.required && !r.patch }

func (h *history) wouldConflict(r *resource, e editable) bool {
	return r.patch && !r.force && h.objectOf(r).holder(e.path) != ""
}

func (h *history) declare(r *resource) {
	r.declared = true
	h.tell("the program declares %s", r)
}

// editProgram makes one change to the program.
func (h *history) editProgram() {
	r := pick(h, h.program)
	e := pick(h, r.editable)
	o := h.objectOf(r)
	switch roll := h.random.IntN(100); {
	case !r.declared:
		h.declare(r)
	case roll < 10:
		r.declared = false
		h.tell("the program no longer declares %s", r.name)
	case roll < 15:
		h.rename(r, true)
	case roll < 23 && (r.objectName == "" || r.patch):
		h.rename(r, false)
	case roll < 35 && r.replaceable():
		h.editImmutable(r)
	case roll >= 35 && roll < 39:
		h.setForce(r, !r.force)
	case roll < 58 && r.values[e.path] != "" && !r.needs(e):
		delete(r.values, e.path)
		h.tell("the program drops %s from %s", e.path, r.name)
	case roll < 80 && !r.patch && o != nil && o.holder(e.path) != "" && o.fields[e.path] != "":
		h.set(r, e.path, o.fields[e.path]) // it catches up with the cluster
	default:
		h.set(r, e.path, h.value(r.kind, e, "ours"))
		if h.wouldConflict(r, e) && h.chance(70) {
			h.setForce(r, true)
		}
	}
}

func (h *history) set(r *resource, path, value string) {
	r.values[path] = value
	h.tell("the program sets %s of %s to %s", path, r.name, value)
}

func (h *history) setForce(r *resource, force bool) {
	r.force = force
	h.tell("the program sets patchForce of %s to %t", r.name, force)
}

func (h *history) editImmutable(r *resource) {
	r.edition = h.next()
	h.tell("the program changes an immutable field of %s: %s", r.name, r.kind.base(r.edition))
}

func (h *history) rename(r *resource, alias bool) {
	old, how := r.name, "with no alias"
	r.name = fmt.Sprintf("%.2s-%d", old, h.next())
	if r.aliases = slices.Concat([]string{old}, r.aliases); alias {
		how = "with an alias"
	} else {
		r.aliases = nil
	}
	h.tell("the program renames %s to %s, %s", old, r.name, how)
}

// revert brings back an earlier version of the program, apart from its resources' names.
func (h *history) revert(version []content) {
	h.tell("the program is reverted to:")
	for i, r := range h.program {
		if r.content = version[i].clone(); r.declared {
			h.tell("    %s, edition %d", r, r.edition)
		}
	}
	if h.release != nil {
		h.tell("    %s", h.release.chart.form())
	}
}

// blunder makes an edit that cannot be deployed, and returns the way to mend it, or nil if it found none to make.
func (h *history) blunder(c *command) (mend func()) {
	switch r := pick(h, h.program); {
	case r.member:
		return h.refuseMember()
	case !r.declared || r.patch:
		return nil
	case r.replaceable() && h.chance(60):
		before := r.clone()
		h.editImmutable(r)
		h.set(r, refusedLabel, `"true"`)
		return func() {
			r.content = before
			h.tell("the program takes back the edit of %s that the policy refuses", r.name)
		}
	case r.objectName != "":
		aliases := slices.Concat([]string{r.name}, r.aliases)
		h.rename(r, false)
		c.continueOnError = h.chance(70)
		return func() {
			r.aliases = aliases
			h.tell("the program gives %s its alias", r.name)
		}
	}
	return nil
}
