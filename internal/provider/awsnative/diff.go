package awsnative

import (
	"context"
	"reflect"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/aws/plan"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// Diff implements the protocol. An unchanged resource costs no request of its own.
func (p *Provider) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	c, err := p.newCall(req.GetUrn(), req.GetId(), req.GetNews(), req.GetOldInputs(), req.GetOlds())
	if err != nil {
		return nil, err
	}
	if c.isEmulator() {
		return c.diffEmulator(), nil
	}
	c.current.Store([2]string{c.typeName, c.id}, c.stamp)
	c.predecessors.Store(c.urn, predecessor{c.id, c.stamp})
	if c.isDeleted(ctx) {
		return c.deleted(), nil
	}
	response, err := c.diff(ctx, req.GetIgnoreChanges())
	if err == nil && len(response.GetReplaces()) == 0 && c.needsRecovery(ctx, req.GetIgnoreChanges()) {
		response.Changes = pulumirpc.DiffResponse_DIFF_SOME
	}
	if response.GetChanges() == pulumirpc.DiffResponse_DIFF_NONE {
		c.log.WarnOfPlainCopies(c.news, c.outputs)
	}
	return response, c.fail(err)
}

// diff compares the program with the state.
func (c *call) diff(ctx context.Context, ignoreChanges []string) (*pulumirpc.DiffResponse, error) {
	edited := !reflect.DeepEqual(c.news.Object, c.oldInputs.Object)
	if !edited && reflect.DeepEqual(c.news.Object, c.baseline()) && c.outputs.Object[attemptedKey] == nil && len(c.unsure()) == 0 {
		return c.unchanged(), nil
	}
	var d plan.Diff
	// A schema is asked of AWS only for a resource that changes, and afresh before anything is destroyed.
	for _, want := range []freshness{sufficient, recent, current} {
		if want == recent && !edited && len(d.Changes) == 0 || want == current && !d.Replaces() {
			break
		}
		if err := c.load(ctx, want); err != nil {
			return nil, err
		}
		d = c.compare(ignoreChanges)
	}
	c.warn(d.Notices)
	response := c.answer(d)
	if d.Replaces() && response.GetDeleteBeforeReplace() { // without a preview, the create would be refused only after the delete
		return response, c.foresee(ctx)
	}
	return response, nil
}

// deleted asks for a resource to be made again, since a run that was killed has deleted it.
func (c *call) deleted() *pulumirpc.DiffResponse {
	c.log.Warn(c.id + " was deleted by a request whose end the state does not know, so it is made again")
	response := wire.DiffResponse([]wire.DiffEntry{{At: doc.Keys("id"), Kind: pulumirpc.PropertyDiff_UPDATE, Replaces: true}})
	response.DeleteBeforeReplace = true
	return response
}

// unchanged answers from the table alone. The engine may still be told to replace
// the resource, and then needs the order; with no schema, deleting first always works.
func (c *call) unchanged() *pulumirpc.DiffResponse {
	response := wire.DiffResponse(nil)
	response.DeleteBeforeReplace = true
	if t, _ := c.tableType(c.typeName); t != nil && !c.isExtension {
		c.kind = typed{t}
		response.DeleteBeforeReplace = c.collides()
	}
	return response
}

func (c *call) compare(ignoreChanges []string) plan.Diff {
	if c.isExtension && doc.IsUnknown(c.news.Object["properties"]) {
		return plan.Diff{Changes: []plan.Change{{}}}
	}
	in := c.planInput()
	return plan.Compare(c.ignoring(ignoreChanges, in, in.Stored))
}

func (c *call) answer(d plan.Diff) *pulumirpc.DiffResponse {
	var entries []wire.DiffEntry
	for _, change := range d.Changes {
		e := wire.DiffEntry{At: c.kind.inputPath(change.Path), Kind: pulumirpc.PropertyDiff_UPDATE, Replaces: change.Replaces, FromInputs: !change.Drift}
		if change.Removes {
			e.Kind = pulumirpc.PropertyDiff_DELETE
		} else if change.Adds || change.Drift && c.kind.outputPath(e.At).Get(c.outputs.Object) == nil {
			e.Kind = pulumirpc.PropertyDiff_ADD
		}
		entries = append(entries, e)
	}
	if c.isExtension && c.news.Object["type"] != c.baseline()["type"] {
		entries = append(entries, wire.DiffEntry{At: doc.Keys("type"), Kind: pulumirpc.PropertyDiff_UPDATE, Replaces: true, FromInputs: true})
	}
	response := wire.DiffResponse(entries)
	response.DeleteBeforeReplace = c.collides()
	return response
}

func (c *call) collides() bool {
	return plan.Collides(c.planInput(), c.kind.nameRule().Property, c.names.get(c.urn).renewed)
}
