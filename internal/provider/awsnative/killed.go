package awsnative

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/aws/cloudcontrol"
	"tenon/internal/aws/plan"
	"tenon/internal/doc"
)

// This file deals with updates that AWS lists and the state does not know. Such an update is
// a killed run's, or else another tool's. See plan.Effect for how the two are told apart.

// history returns the resource's updates. A preview must work with no connection to AWS, so a failure only warns.
func (c *call) history(ctx context.Context) *cloudcontrol.History {
	h, err := c.resources().History(ctx, c.id, cmp.Or(c.stamp, c.owner()), doc.String(c.updates))
	c.warnIfUnlisted(err)
	return h
}

// hasMissed reports whether the state has missed an update. State from another provider does not say which it knows.
func (c *call) hasMissed(h *cloudcontrol.History) bool { return h.Unknown > 0 && c.updates != nil }

// priorModel returns the last model that was read before any update that the state has missed.
func (c *call) priorModel(in plan.Input) doc.Object {
	if c.prior != nil {
		return c.prior
	}
	return in.Stored
}

// hide makes the values at some places secret in the state that the call returns.
func (c *call) hide(marks []plan.Mark) {
	for _, mark := range marks {
		c.news.Secrets = append(c.news.Secrets, c.kind.inputPath(mark.Path()))
	}
}

// noteMissed is for a refresh. A missed update's program is not known, so every value that it may have written
// counts as secret. The update stays unknown to the state, since only the next `up` can take it back.
func (c *call) noteMissed(ctx context.Context, in plan.Input, live doc.Object) {
	h, prior := c.history(ctx), c.priorModel(in)
	if h.Unknown > 0 {
		c.hide(plan.Changed(in, prior, live))
	}
	if c.hasMissed(h) {
		c.prior = prior
	} else if h.IsListed {
		c.acknowledge(h)
	}
}

// acknowledge has the state know all the updates so far.
func (c *call) acknowledge(h *cloudcontrol.History) {
	if c.prior = nil; h.IsListed || c.updates != nil {
		c.updates = h.Known()
	}
}

// needsRecovery reports whether a missed update may have left the resource unlike its program, and says so.
// That is only a warning, since a property in the diff would set off replaceOnChanges, and would show its value.
func (c *call) needsRecovery(ctx context.Context, ignoreChanges []string) bool {
	h := c.history(ctx)
	if !c.hasMissed(h) {
		return false
	}
	const missed = "the state has missed an update of %s, as it does when a run is killed. "
	live, err := c.resources().Get(ctx, c.id)
	if h.IsBusy || err != nil {
		c.log.Warn(fmt.Sprintf(missed+"`pulumi up` waits for it to end, and then makes what it changed agree with the program", c.id))
		return true
	}
	if live == nil || c.loadFor(ctx, live) != nil {
		return false
	}
	in := c.planInput()
	prior := c.priorModel(in)
	if len(c.patch(plan.Recover(in, prior, live).Proven, ignoreChanges, live, "").Operations) == 0 {
		return false
	}
	text := fmt.Sprintf(missed+"`pulumi up` sends the program again", c.id)
	if changed := plan.Changed(in, prior, live); len(changed) > 0 {
		text += ", and may restore or remove what has changed since: " + c.inputNames(changed)
	}
	c.log.Warn(text)
	return true
}

// inputNames spells the places of some marks for a message.
func (c *call) inputNames(marks []plan.Mark) string {
	var names []string
	for _, mark := range marks {
		names = append(names, c.kind.inputName(mark.Path()))
	}
	return strings.Join(slices.Compact(names), ", ")
}
