package awsnative

import (
	"context"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// Check implements the protocol. Enums, patterns and limits are left to the preview of the write.
func (p *Provider) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	c, err := p.newCall(req.GetUrn(), "", req.GetNews(), req.GetOlds(), nil)
	if err != nil {
		return nil, err
	}
	c.useEarlierName(req.GetOldOutputs().GetFields()[nameKey].GetListValue().AsSlice())
	check := c.check
	if c.isEmulator() {
		check = c.checkEmulator
	}
	response := &pulumirpc.CheckResponse{Inputs: req.GetNews()}
	inputs, misfits, err := check(ctx, req)
	for _, m := range misfits {
		// With a property, the engine would print its value.
		response.Failures = append(response.Failures, &pulumirpc.CheckFailure{Reason: m.At.String() + ": " + m.Reason})
	}
	if inputs.Object != nil {
		response.Inputs = inputs.Encode()
	}
	return response, c.fail(err)
}

func (c *call) check(ctx context.Context, req *pulumirpc.CheckRequest) (wire.Document, []schema.Misfit, error) {
	if err := c.load(ctx, sufficient); err != nil {
		return wire.Document{}, nil, err
	}
	c.names.set(c.urn, nameRecord{})
	_, misfits := c.kind.schema().Shape().FromSDK(c.news.Object)
	if k, isExtension := c.kind.(extension); isExtension {
		misfits = k.misfits()
	}
	if len(misfits) > 0 || c.isExtension && doc.IsUnknown(c.news.Object["properties"]) {
		return wire.Document{}, misfits, nil
	}

	model := c.kind.declared(c.news.Object)
	if rule := c.kind.nameRule(); rule.Property != "" && model[rule.Property] == nil {
		name, err := c.name(rule, model, req)
		if err != nil {
			return wire.Document{}, nil, fmt.Errorf("%s: %w", c.kind.inputPath(schema.Pointer{rule.Property}), err)
		}
		if name != nil {
			model[rule.Property] = name
		}
	}
	inputs := wire.Document{Object: c.kind.asInputs(c.tagRules().WithDefaults(c.kind.schema(), model, c.defaultTags()), c.news.Object)}
	for _, path := range c.news.Secrets {
		if doc.HasNull(c.news.Object) { // dropping nulls moves a list's items
			path = path.UpToList()
		}
		// An object that mixed the SDKs' names with CloudFormation's now has only the latter.
		for len(path) > 1 && path.Get(inputs.Object) == nil && path.Get(c.news.Object) != nil {
			path = path[:len(path)-1]
		}
		inputs.Secrets = append(inputs.Secrets, path)
	}

	if len(c.omissions(model)) > 0 { // AWS may have relaxed what the table demands
		if err := c.load(ctx, recent); err != nil {
			return wire.Document{}, nil, err
		}
	}
	return inputs, c.omissions(model), nil
}

// defaultTags returns none for a resource that exists without tags, if adding one would replace it.
func (c *call) defaultTags() map[string]string {
	t, property := c.kind.schema(), c.tagRules().Property
	isUntagged := func(inputs wire.Document) bool { return c.kind.declared(inputs.Object)[property] == nil }
	isFixed := t.Lacks("update") || t.CreateOnly.Cover(schema.Pointer{property})
	if isFixed && len(c.oldInputs.Object) > 0 && isUntagged(c.oldInputs) && isUntagged(c.news) {
		return nil
	}
	return c.settings.defaultTags
}

// omissions lists the required properties that a model lacks, and the read-only ones that it sets.
func (c *call) omissions(model doc.Object) []schema.Misfit {
	var misfits []schema.Misfit
	t := c.kind.schema()
	for _, name := range t.Required {
		if model[name] == nil && t.IsInput(name) {
			misfits = append(misfits, schema.Misfit{At: c.kind.inputPath(schema.Pointer{name}), Reason: "it is required"})
		}
	}
	for _, name := range t.Shape().Fields() {
		if model[name] != nil && !t.IsInput(name) {
			misfits = append(misfits, schema.Misfit{At: c.kind.inputPath(schema.Pointer{name}), Reason: "AWS sets it, so a program cannot"})
		}
	}
	return misfits
}
