package apply

import (
	"fmt"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/kube/finding"
	"tenon/internal/kube/plan"
)

// Summary describes a plan in one line, for the debug log. It has no value in it, and no key from inside a secret.
func Summary(p plan.Plan, secrets []doc.Path) string {
	var parts []string
	add := func(applies bool, part string) {
		if applies && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	for _, c := range p.Changes {
		part := [...]string{plan.Add: "add", plan.Remove: "remove", plan.Update: "update"}[c.Op] + " " + outsideSecrets(c.At, secrets).String()
		if c.Drift {
			part += " (drift)"
		}
		if c.Replaces {
			part += " (replaces)"
		}
		add(true, part)
	}
	add(len(p.Changes) == 0, "no change")
	for _, c := range p.Conflicts {
		add(true, fmt.Sprintf("conflict with %s at %s", finding.Names(c.Owners), outsideSecrets(c.At, secrets)))
	}
	for _, c := range p.Yields {
		add(true, fmt.Sprintf("yield %s to %s", outsideSecrets(c.At, secrets), finding.Names(c.Owners)))
	}
	add(len(p.Notes) > 0, "store the journal first")
	add(p.Owners != nil, "move ownership")
	add(p.Body != nil && p.ByMerge, "merge")
	add(p.Body != nil && !p.ByMerge && !p.Force, "apply")
	add(p.Body != nil && !p.ByMerge && p.Force, "apply with force")
	add(len(p.Returns) > 0, fmt.Sprintf("give back %d of the fields", len(p.Returns)))
	add(p.Again, "plan again")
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
