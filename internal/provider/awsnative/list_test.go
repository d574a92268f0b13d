package awsnative_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"tenon/internal/aws/schema"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// A page collects the answer to one List call.
type page struct {
	grpc.ServerStream
	ctx   context.Context
	items []string
	next  string
}

func (p *page) Context() context.Context { return p.ctx }

func (p *page) Send(response *pulumirpc.ListResponse) error {
	switch {
	case response.GetComputed() != nil:
		p.items = append(p.items, "unknown")
	case response.GetResult() != nil:
		p.items = append(p.items, response.GetResult().GetId())
	}
	p.next = response.GetContinuation().GetContinuationToken()
	return nil
}

func TestList(t *testing.T) {
	a := start(t)
	for i := range 5 {
		a.resource(addonType).up(fmt.Sprint("clusterName: c, addonName: a", i))
	}
	a.resource(addonType).up("clusterName: other, addonName: a")
	list := func(typeName string, query doc.Object, size, limit int64, token string) (string, error) {
		var pages []string
		for {
			p := &page{ctx: t.Context()}
			err := a.provider.List(&pulumirpc.ListRequest{
				Token: schema.Token(typeName), Query: wire.Document{Object: query}.Encode(), PageSize: size, Limit: limit, ContinuationToken: token,
			}, p)
			if pages, token = append(pages, strings.Join(p.items, " ")), p.next; token == "" || err != nil {
				return strings.Join(pages, "; "), err
			}
		}
	}
	inCluster := doc.Object{"clusterName": "c"}
	for _, c := range []struct {
		query       doc.Object
		size, limit int64
		want        string
	}{
		{inCluster, 0, 0, "c|a0 c|a1 c|a2; c|a3 c|a4"},
		{inCluster, 2, 0, "c|a0 c|a1; c|a2; c|a3 c|a4"}, // the stand-in's pages have three items, whatever it is asked
		{inCluster, 2, 4, "c|a0 c|a1; c|a2; c|a3"},
		{doc.Object{"clusterName": doc.Unknown{}}, 0, 0, "unknown"},
	} {
		pages, err := list(addonType, c.query, c.size, c.limit, "")
		Must(t, err)
		Equal(t, "pages", pages, c.want)
	}

	_, err := list(addonType, doc.Object{"cluster": "c"}, 0, 0, "")
	Mentions(t, err, "the query needs clusterName", "cluster: there is no such property")
	_, err = list(addonType, inCluster, 0, 0, "?")
	Mentions(t, err, "start the list again")
	_, err = list("AWS::IAM::RolePolicy", nil, 0, 0, "")
	Mentions(t, err, "no list handler")
	_, err = list("AWS::No::Such", nil, 0, 0, "")
	Mentions(t, err, "not a type that can be listed")
}
