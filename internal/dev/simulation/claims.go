package simulation

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"tenon/internal/dev/engine"
	"tenon/internal/dev/testbed"
	"tenon/internal/doc"
)

// This file follows the claims that no resource declares, and that a delete may still take with it: those of a
// StatefulSet, and those that others keep in the stack's Namespace.

// claimTemplate is the name of each StatefulSet's one claim template.
const claimTemplate = "data"

// A heldClaim is a claim that would go with another object.
type heldClaim struct {
	namespace, name, uid string
	// holder is the StatefulSet or the Namespace.
	holder *object
}

func (c heldClaim) String() string { return "the claim " + c.name + " of " + c.holder.String() }

func isSetsClaim(k *kind, name string) bool {
	return k == claim && strings.HasPrefix(name, claimTemplate+"-")
}

func (l *ledger) readClaim(namespace, name string) doc.Object {
	return l.get(l.client.Resource(claim.resource).Namespace(namespace), name)
}

func (l *ledger) deleteClaim(c heldClaim) {
	testbed.Must(l.t, l.client.Resource(claim.resource).Namespace(c.namespace).Delete(l.t.Context(), c.name, metav1.DeleteOptions{}))
	l.await(c.String()+" goes", func() bool { return l.readClaim(c.namespace, c.name) == nil })
}

// awaitClaimOf records a StatefulSet's claim, once the controller has tied it to the set.
func (l *ledger) awaitClaimOf(set *object) {
	c := heldClaim{namespace: l.namespace, name: claimTemplate + "-" + set.name + "-0", holder: set}
	l.await(c.String()+" is made", func() bool {
		live := l.readClaim(c.namespace, c.name)
		c.uid = doc.String(live, "metadata", "uid")
		return slices.Contains(ownersOf(live), set.uid)
	})
	l.claims = append(slices.DeleteFunc(l.claims, func(known heldClaim) bool { return known.uid == c.uid }), c)
}

func ownersOf(live doc.Object) (uids []string) {
	for _, owner := range doc.List(live, "metadata", "ownerReferences") {
		uids = append(uids, doc.String(owner, "uid"))
	}
	return uids
}

// isLost reports whether a claim has gone, or is left to a controller that will delete it.
func (l *ledger) isLost(c heldClaim) bool {
	live, holderLives := l.readClaim(c.namespace, c.name), l.objects[c.holder.address] == c.holder
	switch {
	case doc.String(live, "metadata", "uid") != c.uid || isTerminating(live):
		return true
	case c.holder.kind == namespace:
		return !holderLives
	}
	return !holderLives && slices.Contains(ownersOf(live), c.holder.uid)
}

// forgetClaimsOf is told of an object whose claims may go with it. It waits for those of a StatefulSet that do.
func (l *ledger) forgetClaimsOf(holder *object) {
	l.claims = slices.DeleteFunc(l.claims, func(c heldClaim) bool {
		if c.holder == holder && holder.kind == statefulSet && l.isLost(c) {
			l.await(c.String()+" goes", func() bool { return l.readClaim(c.namespace, c.name) == nil })
		}
		return c.holder == holder
	})
}

// judgeClaims checks that a step has cost no claim, unless it has deleted a StatefulSet that the program has given up.
func (j *oracle) judgeClaims(o *outcome, s *step) {
	givenUp := s.Op == engine.OpDelete || s.Op == engine.OpDeleteReplaced && !slices.Contains(o.declared, s.resource)
	for _, c := range slices.Clone(j.claims) {
		switch {
		case !j.isLost(c):
		case givenUp && c.holder.kind == statefulSet && c.holder.uid == uidOf(s.Old):
			j.forgetClaimsOf(c.holder)
		default:
			j.fail(claimsKept, "%s of %s has cost %s", s.Op, s.resource.name, c)
		}
	}
}

// lodgeClaim has somebody else put a claim in the stack's Namespace.
func (h *history) lodgeClaim(holder *object) {
	c := heldClaim{namespace: holder.name, name: h.word("theirs"), holder: holder}
	body, manager := &unstructured.Unstructured{Object: claim.object(c.name, claim.base(0))}, pick(h, []string{"kubectl-create", "helm", "argocd-controller"})
	h.tell("%s creates %s", manager, c)
	made, err := h.ledger.client.Resource(claim.resource).Namespace(c.namespace).Create(h.t.Context(), body, metav1.CreateOptions{FieldManager: manager})
	testbed.Must(h.t, err)
	c.uid = string(made.GetUID())
	h.ledger.claims = append(h.ledger.claims, c)
}

// evictClaims does what the refusal of a Namespace's delete asks for: it removes the claims that the error names. It reports whether there were any.
func (h *history) evictClaims(refused *step) bool {
	before := len(h.ledger.claims)
	h.ledger.claims = slices.DeleteFunc(h.ledger.claims, func(c heldClaim) bool {
		if c.holder.address != refused.resource.address() || c.holder.kind != namespace || !strings.Contains(refused.Err.Error(), c.name) {
			return false
		}
		h.tell("kubectl deletes %s", c)
		h.world.count("refused for a claim")
		h.ledger.deleteClaim(c)
		return true
	})
	return len(h.ledger.claims) < before
}
