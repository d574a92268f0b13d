package awsnative

import (
	"slices"
	"strings"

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
