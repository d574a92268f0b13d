package awsnative

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/aws/plan"
	"tenon/internal/aws/schema"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// Diff implements the protocol. An unchanged resource costs no request.
func (p *Provider) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	c, err := p.newCall(req.GetUrn(), req.GetId(), req.GetNews(), req.GetOldInputs(), req.GetOlds())
	if err != nil {
		return nil, err
	}
	if reflect.DeepEqual(c.news.Object, c.oldInputs.Object) && reflect.DeepEqual(c.news.Object, c.baseline()) {
		return c.unchanged(), nil
	}
	if err := c.load(ctx, recent); err != nil {
		return nil, c.fail(err)
	}
	d := c.compare(req.GetIgnoreChanges())
	if d.Replaces() { // nothing is destroyed on the word of an old schema
		if err := c.load(ctx, current); err != nil {
			return nil, c.fail(err)
		}
		d = c.compare(req.GetIgnoreChanges())
	}
	for _, doubt := range d.Doubts {
		c.log.Warn(fmt.Sprintf("%s cannot be updated, and nothing shows that the live resource differs, so it is left as it is; "+
			"`pulumi up --replace` would make it anew", c.kind.inputPath(doubt)))
	}
	return c.answer(d), nil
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
	return plan.Compare(c.ignoring(ignoreChanges, c.planInput()))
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

// collides reports whether a replacement could not stand beside the old resource:
// the schema says so, or it would have the same name or identifier.
func (c *call) collides() bool {
	t, in, rule := c.kind.schema(), c.planInput(), c.kind.nameRule()
	stays := func(p schema.Pointer) bool {
		now := p.Select(in.Now)
		generated := len(now) == 1 && p[0] == rule.Property && looksGenerated(doc.String(now[0]), c.urn.Name())
		return len(now) > 0 && !generated && reflect.DeepEqual(now, p.Select(in.Before))
	}
	identifierStays := !slices.ContainsFunc(t.Identifier, func(p schema.Pointer) bool { return !stays(p) })
	return t.ReplacementStrategy == "delete_then_create" || identifierStays || stays(schema.Pointer{rule.Property})
}
