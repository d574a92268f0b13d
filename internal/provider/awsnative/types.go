package awsnative

import (
	"context"
	"fmt"
	"slices"

	"tenon/internal/aws/cloudcontrol"
	"tenon/internal/aws/schema"
	"tenon/internal/aws/table"
	"tenon/internal/doc"
)

// A currency is how up to date a schema must be.
type currency int

const (
	// sufficient takes the table's, if that knows every property in the call.
	sufficient currency = iota
	// recent takes AWS's, or a copy from the last day.
	recent
	// current takes what AWS says in this run.
	current
)

// load sets the call's kind. It never goes back from AWS's schema to the table's.
func (c *call) load(ctx context.Context, need currency) error {
	if c.isExtension {
		c.kind = newExtension(doc.Overlay(c.baseline(), c.news.Object))
		return nil
	}
	if c.described && need < current {
		return nil
	}
	t, err := c.tableType(c.typeName)
	if err != nil {
		return err
	}
	if t == nil || need > sufficient || lacksAny(t, c.news.Object, c.oldInputs.Object) {
		described, err := c.client.Describe(ctx, c.typeName, need == current)
		switch {
		case err == nil:
			t, c.described = described, true
		case t == nil:
			return fmt.Errorf("its schema is not in Tenon's table, and cloudformation:DescribeType failed: %w", err)
		case !cloudcontrol.IsDenied(err):
			return fmt.Errorf("reading its schema with cloudformation:DescribeType: %w", err)
		default:
			c.log.Warn("the credentials may not call cloudformation:DescribeType, so Tenon goes by its own table of schemas, which is older than AWS's")
		}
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

// tableType returns nil for a type that the table has only by name.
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

func (k typed) stored(outputs doc.Object) doc.Object    { return k.declared(outputs) }
func (k typed) asInputs(model, _ doc.Object) doc.Object { return k.asOutputs(model) }
func (k typed) asOutputs(model doc.Object) doc.Object   { return doc.Map(k.t.Shape().ToSDK(model)) }
func (k typed) inputPath(p schema.Pointer) doc.Path     { return k.t.Shape().SDKPath(p) }
func (typed) outputPath(input doc.Path) doc.Path        { return input }
