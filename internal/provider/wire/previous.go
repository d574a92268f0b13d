package wire

import (
	"context"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/doc"
)

// noteKey is the output of a component that holds its Note. The engine's display hides it.
const noteKey = "__tenon"

// Previous is what a component recorded at the end of its last complete construction.
type Previous struct {
	// Children lists the children that stand for objects.
	Children []Reference
	// Note is nil if that construction left none, as another provider's does not.
	Note doc.Object
}

// A Reference names a stored resource.
type Reference struct {
	URN urn.URN
	ID  string
}

// Previous asks the engine for the component's own stored outputs, as an SDK does in order to follow a reference to it.
func (c *Component) Previous(ctx context.Context) (Previous, error) {
	answer, err := c.monitor.Invoke(ctx, &pulumirpc.ResourceInvokeRequest{
		Tok: "pulumi:pulumi:getResource", Args: Document{Object: doc.Object{"urn": c.URN}}.Encode(), AcceptResources: true,
	})
	if err != nil {
		return Previous{}, fmt.Errorf("asking the engine for its earlier outputs: %w", err)
	}
	outputs := doc.Map(answer.GetReturn().AsMap(), "state")
	previous := Previous{Note: doc.Map(outputs, noteKey)}
	for _, reference := range doc.List(outputs, "resources") {
		if child := (Reference{urn.URN(doc.String(reference, "urn")), doc.String(reference, "id")}); child.URN.IsValid() && child.ID != "" {
			previous.Children = append(previous.Children, child)
		}
	}
	return previous, nil
}
