package awsnative

import (
	"context"
	"slices"

	"tenon/internal/aws/plan"
	"tenon/internal/aws/schema"
	"tenon/internal/change"
	"tenon/internal/doc"
)

// title names the resource for a report.
func (c *call) title() string {
	if c.id == "" || c.redactor.Finds(c.id) {
		return c.typeName + " " + c.urn.Name()
	}
	return c.typeName + " " + c.id
}

// reportName leaves the action and the fields to Pulumi's diff, but for the inputs that hold a write-only value.
func (c *call) reportName() {
	if !c.log.WantsPlans() {
		return
	}
	p := change.Plan{Object: c.title()}
	for _, pointer := range c.kind.schema().WriteOnly {
		at := c.kind.inputPath(pointer)
		if len(at) > 0 && (at.Get(c.news.Object) != nil || at.Get(c.oldInputs.Object) != nil) {
			p.Hidden = append(p.Hidden, at[0].Key)
		}
	}
	c.log.Plan(p)
}

// fields spells a difference as the program does, part by part. If it holds a secret or a write-only value, it is one masked field.
func (c *call) fields(d plan.Difference) []change.Field {
	t, at := c.kind.schema(), c.kind.inputPath(d.Path)
	isSecret := c.news.HasSecret(at) || c.oldInputs.HasSecret(at) || c.outputs.HasSecret(c.kind.outputPath(at))
	isWriteOnly := t.WriteOnly.Cover(d.Path) || t.WriteOnly.Inside(d.Path, d.Declared)
	fields := []change.Field{{Path: at.String(), Old: masked(d.Live), New: masked(d.Declared)}}
	switch {
	case isWriteOnly && d.Unseen && !d.Adds: // no read shows the old value
		fields[0].Old = change.Secret
	case !isSecret && !isWriteOnly && !c.redactor.Finds([]any{d.Live, d.Declared}):
		fields = change.Compare(at.String(), c.spelled(d.Path, d.Live), c.spelled(d.Path, d.Declared))
	}
	for i := range fields {
		fields[i].Replaces, fields[i].Overwrites = d.Replaces, d.IsOthers
	}
	return fields
}

func masked(v any) any {
	if v == nil {
		return nil
	}
	return change.Secret
}

// spelled returns the value at a path of the model in the program's names.
func (c *call) spelled(path schema.Pointer, v any) any {
	if v == nil || c.isExtension || slices.Equal(path, schema.Pointer{c.tagRules().Property}) && doc.Map(v) != nil {
		return v
	}
	model := doc.Object{}
	doc.Set(model, v, path...)
	return c.kind.inputPath(path).Get(c.kind.asOutputs(model))
}

// reportUpdate tells `tenon preview` what an update will change. It reads the resource, to show whose values are overwritten.
func (u *update) reportUpdate(ctx context.Context) {
	if u.isExtension && doc.IsUnknown(u.news.Object["properties"]) {
		u.reportName()
		return
	}
	p := change.Plan{Object: u.title(), Action: change.Update}
	live, err := u.resources().Get(ctx, u.id)
	switch {
	case err != nil:
		live = u.in.Stored
		p.Note(change.Warning, "could not be read, so it is compared with Pulumi's state", err.Error())
	case live == nil:
		live = u.in.Stored
		p.Note(change.Refusal, "was deleted outside Pulumi, so the update will fail: run `pulumi refresh` first")
	case u.hasMissed(u.history):
		prior := u.priorModel(u.in)
		u.hide(plan.Changed(u.in, prior, live))
		u.in = plan.Recover(u.in, prior, live).Proven
	default:
		u.in = u.resumed(u.in, live)
	}
	for _, d := range plan.Differences(u.heeding(live), live) {
		p.Fields = append(p.Fields, u.fields(d)...)
	}
	if p.Fields == nil && len(u.patch(u.in, u.ignoreChanges, live, "").Operations) > 0 {
		p.Fields = []change.Field{{Path: "(values that AWS does not return)", Old: change.Unknown, New: change.Secret}}
	}
	u.log.Plan(p)
}
