package awsnative

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"tenon/internal/aws/schema"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

type listStream = grpc.ServerStreamingServer[pulumirpc.ListResponse]

// List implements the protocol. It streams one page of a type's identifiers, each of which can be imported.
func (p *Provider) List(req *pulumirpc.ListRequest, stream listStream) error {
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
		return stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Computed_{Computed: &pulumirpc.ListResponse_Computed{}}})
	}
	return c.fail(c.list(req, query.Object, stream))
}

// A bookmark is the content of a continuation token. AWS may ignore the size
// of a page that it is asked for, so a bookmark can point into one of its pages.
type bookmark struct {
	// Page is AWS's token for the page, and Skip how many of its items have been sent.
	Page string
	Skip int
	// Sent counts the items of all earlier calls, towards the limit.
	Sent int64
}

func (c *call) list(req *pulumirpc.ListRequest, query doc.Object, stream listStream) error {
	model, err := c.listQuery(stream.Context(), query)
	if err != nil {
		return err
	}
	var at bookmark
	if token := req.GetContinuationToken(); token != "" {
		text, err := base64.RawURLEncoding.DecodeString(token)
		if err != nil || json.Unmarshal(text, &at) != nil || at.Skip < 0 {
			return errors.New("the continuation token is not one that this provider gave: start the list again")
		}
	}
	const largestPage = 100
	size := int64(largestPage)
	if req.GetPageSize() > 0 {
		size = min(size, req.GetPageSize())
	}
	ids, next, err := c.resources().List(stream.Context(), model, int32(size), at.Page)
	if err != nil {
		return err
	}
	atLimit := func() bool { return req.GetLimit() > 0 && at.Sent >= req.GetLimit() }
	for ; at.Skip < len(ids) && size > 0 && !atLimit(); at.Skip, at.Sent, size = at.Skip+1, at.Sent+1, size-1 {
		result := &pulumirpc.ListResponse_Result{Id: ids[at.Skip]}
		if err := stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Result_{Result: result}}); err != nil {
			return err
		}
	}
	if atLimit() || at.Skip >= len(ids) && next == "" {
		return nil
	} else if at.Skip >= len(ids) {
		at.Page, at.Skip = next, 0
	}
	text, err := json.Marshal(at)
	if err != nil {
		return err
	}
	continuation := &pulumirpc.ListResponse_Continuation{ContinuationToken: base64.RawURLEncoding.EncodeToString(text)}
	return stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Continuation_{Continuation: continuation}})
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
