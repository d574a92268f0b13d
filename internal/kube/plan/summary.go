package plan

import (
	"fmt"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/finding"
)

// Summary describes a plan in one line, for the debug log. It has no value in it, and no key from inside a secret.
func (plan Plan) Summary(secrets []doc.Path) string {
	var parts []string
	add := func(applies bool, part string) {
		if applies && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	for _, c := range plan.Changes {
		part := [...]string{Add: "add", Remove: "remove", Update: "update"}[c.Op] + " " + outsideSecrets(c.At, secrets).String()
		if c.Drift {
			part += " (drift)"
		}
		if c.Replaces {
			part += " (replaces)"
		}
		add(true, part)
	}
	add(len(plan.Changes) == 0, "no change")
	for _, c := range plan.Conflicts {
		add(true, fmt.Sprintf("conflict with %s at %s", finding.Names(c.Owners), outsideSecrets(c.At, secrets)))
	}
	for _, c := range plan.Yields {
		add(true, fmt.Sprintf("yield %s to %s", outsideSecrets(c.At, secrets), finding.Names(c.Owners)))
	}
	add(len(plan.Notes) > 0, "store the journal first")
	add(plan.Owners != nil, "move ownership")
	add(plan.Body != nil && !plan.Force, "apply")
	add(plan.Body != nil && plan.Force, "apply with force")
	add(len(plan.Returns) > 0, fmt.Sprintf("give back %d of the fields", len(plan.Returns)))
	add(plan.Again, "plan again")
	return strings.Join(parts, "; ")
}

// outsideSecrets cuts a path where it enters a secret. Any index matches any other, since a live list may have another order.
func outsideSecrets(at doc.Path, secrets []doc.Path) doc.Path {
	alike := func(a, b doc.Step) bool { return a == b || a.IsIndex && b.IsIndex }
	for _, secret := range secrets {
		if len(secret) < len(at) && slices.EqualFunc(secret, at[:len(secret)], alike) {
			at = at[:len(secret)]
		}
	}
	return at
}

// String names the outcome for the debug log.
func (o CreateOutcome) String() string {
	return [...]string{New: "create it once the name is free", Made: "this create has made it", Resume: "resume", Adopt: "adopt", Clash: "clash"}[o]
}

// String names the outcome for the debug log.
func (o DeleteOutcome) String() string {
	return [...]string{Spare: "spare", RemoveObject: "remove", Withdraw: "withdraw", Refuse: "refuse", HandOver: "hand over"}[o]
}
