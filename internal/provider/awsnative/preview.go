package awsnative

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"tenon/internal/aws/plan"
	"tenon/internal/aws/schema"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// preview returns the outputs as far as they are known without a request. What
// AWS sets is unknown, except that an update keeps the resource's name, ID and ARN.
func (c *call) preview() wire.Document {
	if c.isExtension {
		return wire.Document{Object: doc.Object{"outputs": doc.Unknown{}}}
	}
	t := c.kind.schema()
	short := strings.ToLower(t.Name[strings.LastIndex(t.Name, ":")+1:])
	outputs := doc.Overlay(c.news.Object, nil)
	for _, name := range t.Shape().Fields() {
		key, old := schema.TopName(name), c.outputs.Object[schema.TopName(name)]
		identifies := t.Identifier.Cover(schema.Pointer{name}) || t.CreateOnly.Cover(schema.Pointer{name}) ||
			slices.Contains([]string{"arn", "id", "name"}, strings.TrimPrefix(strings.ToLower(name), short))
		switch {
		case outputs[key] != nil:
		case old != nil && (identifies || t.IsInput(name) && c.oldInputs.Object[key] == nil):
			outputs[key] = old
		case !t.IsInput(name):
			outputs[key] = doc.Unknown{}
		}
	}
	return wire.Document{Object: outputs, Secrets: slices.Concat(c.news.Secrets, c.outputs.Secrets)}
}

// foresee fails a preview whose write AWS would refuse for the value of an edited property. A schema
// that AWS did not give in this run may be older than the service, so its objection is only a warning.
func (c *call) foresee(ctx context.Context) error {
	if len(c.faults()) == 0 {
		return nil
	}
	if err := c.load(ctx, current); err != nil {
		return err
	}
	_, stale := c.client.Describe(ctx, c.typeName, true) // load has asked already
	var refusals []error
	for _, fault := range c.faults() {
		if stale == nil && fault.Certain {
			refusals = append(refusals, fmt.Errorf("AWS would refuse %s: %s", c.kind.inputName(fault.At), fault.Reason))
		} else {
			c.log.Warn("AWS may refuse " + c.kind.inputName(fault.At) + ": " + fault.Reason)
		}
	}
	return errors.Join(refusals...)
}

func (c *call) faults() []schema.Fault {
	t, before := c.kind.schema(), c.kind.declared(c.oldInputs.Object)
	now := plan.Desired(t, c.kind.declared(c.news.Object))
	var faults []schema.Fault
	for _, name := range t.Shape().Fields() {
		if now[name] != nil && !reflect.DeepEqual(now[name], before[name]) {
			faults = append(faults, t.Shape().Field(name).Faults(schema.Pointer{name}, now[name])...)
		}
	}
	return faults
}
