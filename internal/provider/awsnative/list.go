package awsnative

import (
	"context"
	"errors"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// List implements the protocol. It streams one page of a type's identifiers, each of which can be imported.
func (p *Provider) List(req *pulumirpc.ListRequest, stream wire.ListStream) error {
	query, err := wire.Decode(req.GetQuery())
	c := &call{Provider: p, typeName: schema.TypeName(req.GetToken()), redactor: wire.NewRedactor(query)}
	c.log = p.Engine.Log("", c.redactor)
	switch {
	case err != nil:
		return err
	case p.client == nil:
		return errors.New("the provider has not been configured")
	case c.typeName == "":
		return fmt.Errorf("%q is not a type that can be listed", req.GetToken())
	case doc.HasUnknown(query.Object):
		return wire.ListUnknown(stream)
	}
	return c.fail(c.list(req, query.Object, stream))
}

func (c *call) list(req *pulumirpc.ListRequest, query doc.Object, stream wire.ListStream) error {
	model, err := c.listQuery(stream.Context(), query)
	if err != nil {
		return err
	}
	return wire.Pager{Largest: 100, Fetch: func(size int64, token string) ([]*wire.Listed, string, error) {
		ids, next, err := c.resources().List(stream.Context(), model, int32(size), token)
		items := make([]*wire.Listed, len(ids))
		for i, id := range ids {
			items[i] = &wire.Listed{Id: id}
		}
		return items, next, err
	}}.Answer(req, stream)
}

// listQuery checks a query against the list handler's schema, and returns it in CloudFormation's names.
func (c *call) listQuery(ctx context.Context, query doc.Object) (doc.Object, error) {
	var model doc.Object
	var fault error
	for _, want := range []freshness{sufficient, recent} { // AWS may accept what the table does not
		if err := c.load(ctx, want); err != nil {
			return nil, err
		}
		if model, fault = convertQuery(c.kind.schema(), query); fault == nil {
			break
		}
	}
	return model, fault
}

func convertQuery(t *schema.Type, query doc.Object) (doc.Object, error) {
	if t.Lacks("list") {
		return nil, errors.New("the type has no list handler, so Cloud Control cannot list it")
	}
	shape := t.ListQuery()
	if !shape.IsStruct() {
		shape = t.Shape() // a handler that does not describe its input is given a part of the model
	}
	model, misfits := shape.FromSDK(query)
	var faults []error
	for _, m := range misfits {
		faults = append(faults, fmt.Errorf("the query's %s: %s", m.At, m.Reason))
	}
	for _, name := range t.ListQuery().Fields() {
		if t.ListQuery().Requires(name) && model[name] == nil {
			faults = append(faults, fmt.Errorf("the query needs %s", shape.SDKName(name)))
		}
	}
	return model, errors.Join(faults...)
}
