package awsnative

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/aws/cloudcontrol"
	"tenon/internal/aws/schema"
	"tenon/internal/aws/table"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// A freshness is how up to date a schema should be.
type freshness int

const (
	// sufficient takes the table's, if that knows every property in the call.
	sufficient freshness = iota
	// recent takes AWS's, or a copy from the last day.
	recent
	// current takes what AWS says in this run.
	current
)

// load sets the call's kind. If AWS does not supply a schema, for whatever reason, the table serves.
// Once a call has AWS's schema, it never goes back to the table's.
func (c *call) load(ctx context.Context, want freshness) error {
	t, err := c.tableType(c.typeName)
	switch {
	case err != nil:
		return err
	case c.isExtension:
		notes := schema.Notes{HoldsData: t != nil && t.Notes.HoldsData}
		c.kind = newExtension(doc.Overlay(c.baseline(), c.news.Object), notes)
		return nil
	case c.described && want < current:
		return nil
	case t != nil && want == sufficient && !lacksAny(t, c.news.Object, c.oldInputs.Object):
		c.kind = typed{t}
		return nil
	}
	described, err := c.client.Describe(ctx, c.typeName, want == current)
	switch {
	case err == nil && t != nil:
		t, c.described = described.WithNotesOf(t), true
	case err == nil:
		t, c.described = described, true
	case c.described:
		return nil
	case t == nil:
		return fmt.Errorf("its schema is not in Tenon's table, and cloudformation:DescribeType failed: %w", err)
	case !errors.Is(err, cloudcontrol.ErrNoEndpoint):
		c.fallback.Do(func() {
			reason, _, _ := strings.Cut(err.Error(), "\n")
			c.Engine.Log("", wire.Redactor{}).Warn("cloudformation:DescribeType failed, so Tenon goes by its own table of schemas, " +
				"which may be older than AWS's (" + reason + ")")
		})
	}
	c.kind = typed{t}
	return nil
}

// loadFor is load for a model that AWS has returned, which may have properties that the table lacks.
func (c *call) loadFor(ctx context.Context, live doc.Object) error {
	if err := c.load(ctx, sufficient); err != nil || c.isExtension || !lacksAny(c.kind.schema(), c.kind.asOutputs(live)) {
		return err
	}
	return c.load(ctx, recent)
}

func lacksAny(t *schema.Type, documents ...doc.Object) bool {
	return slices.ContainsFunc(documents, func(d doc.Object) bool {
		_, misfits := t.Shape().FromSDK(d)
		return len(misfits) > 0
	})
}

// tableType returns nil for a type that the table lacks.
func (p *Provider) tableType(name string) (*schema.Type, error) {
	return p.tableTypes.Get(name, func() (*schema.Type, error) { return parseTableType(name) })
}

func parseTableType(name string) (*schema.Type, error) {
	data, err := table.Schema(name)
	if err != nil || len(data) == 0 {
		return nil, err
	}
	return schema.Parse(data)
}

// typed is the kind of a resource that the SDKs have a class for.
type typed struct{ t *schema.Type }

func (k typed) schema() *schema.Type            { return k.t }
func (k typed) tags() (string, schema.TagStyle) { return k.t.Tags() }
func (k typed) nameRule() schema.NameRule       { return k.t.NameRule() }

func (k typed) declared(inputs doc.Object) doc.Object {
	model, _ := k.t.Shape().FromSDK(inputs) // Check reports what does not fit
	return model
}

func (k typed) asInputs(model, program doc.Object) doc.Object {
	return k.t.Shape().SpelledLike(k.asOutputs(model), program)
}

func (k typed) stored(outputs doc.Object) doc.Object  { return k.declared(outputs) }
func (k typed) asOutputs(model doc.Object) doc.Object { return doc.Map(k.t.Shape().ToSDK(model)) }
func (k typed) inputPath(p schema.Pointer) doc.Path   { return k.t.Shape().SDKPath(p) }
func (k typed) inputName(p schema.Pointer) string     { return k.t.Shape().SDKText(p) }
func (typed) outputPath(input doc.Path) doc.Path      { return input }
