package awsnative

import (
	pulumi "github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"tenon/internal/aws/plan"
	"tenon/internal/doc"
)

// ignoring makes the plan's input agree with a model from AWS at the paths under
// ignoreChanges. The engine has undone the program's edits there; this covers drift.
func (c *call) ignoring(paths []string, in plan.Input, model doc.Object) plan.Input {
	if len(paths) == 0 {
		return in
	}
	// A write-only value is not in the live model, and stays as declared.
	live := c.kind.asInputs(plan.Outputs(in.Type, model, in.Now), c.news.Object)
	follow := func(model doc.Object) doc.Object {
		inputs := doc.Clone(c.kind.asInputs(model, c.news.Object))
		for _, text := range paths {
			if path, err := pulumi.ParsePropertyPath(text); err == nil && len(path) > 0 { // the engine passes over others too
				copyDeclared(inputs, live, path)
			}
		}
		return c.kind.declared(inputs)
	}
	in.Now, in.Before, in.Baseline = follow(in.Now), follow(in.Before), follow(in.Baseline)
	return in
}

// copyDeclared replaces the values that a path names in to with those in from.
func copyDeclared(to, from any, path pulumi.PropertyPath) {
	for key, child := range doc.Map(to) {
		switch source := doc.Map(from)[key]; {
		case path[0] != key && path[0] != "*":
		case len(path) > 1:
			copyDeclared(child, source, path[1:])
		default:
			doc.Map(to)[key] = source
		}
	}
	items, sources := doc.List(to), doc.List(from)
	for i := range min(len(items), len(sources)) {
		switch {
		case path[0] != i && path[0] != "*":
		case len(path) > 1:
			copyDeclared(items[i], sources[i], path[1:])
		default:
			items[i] = sources[i]
		}
	}
}
