// Package listing answers the engine's List call, which finds the IDs of a kind's objects. The SDKs' List
// resources, such as ConfigMapList, are another thing, and are in package list.
package listing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"tenon/internal/doc"
	"tenon/internal/kube/cluster"
	"tenon/internal/kube/object"
	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/run"
	"tenon/internal/provider/wire"
)

// largestPage bounds what one call holds in memory. It is kubectl's size too.
const largestPage = 500

// An invalidArgument is a mistake in the call itself.
type invalidArgument struct{ error }

// Answer streams one page of the objects that a call asks for.
func Answer(r *run.Run, req *pulumirpc.ListRequest, stream wire.ListStream) error {
	given, err := wire.Decode(req.GetQuery())
	if err == nil {
		err = answer(r, req, given.Object, stream)
	}
	if err == nil {
		return nil
	}
	code := status.FromContextError(err).Code()
	if _, is := errors.AsType[invalidArgument](err); is {
		code = codes.InvalidArgument
	}
	return status.Error(code, wire.NewRedactor(given).Redact(fmt.Sprintf("listing %s: %v", req.GetToken(), err)))
}

func answer(r *run.Run, req *pulumirpc.ListRequest, given doc.Object, stream wire.ListStream) error {
	token, err := readToken(req.GetToken())
	if err != nil {
		return invalidArgument{err}
	}
	if doc.HasUnknown(given) {
		return wire.ListUnknown(stream)
	}
	q, err := readQuery(given)
	if err != nil {
		return invalidArgument{err}
	}
	if r.Cluster == nil {
		return r.NoCluster
	}
	ctx := stream.Context()
	served, err := kindOf(ctx, r.Cluster, token)
	switch {
	case err != nil:
		return err
	case !served.Listable:
		return invalidArgument{fmt.Errorf("the cluster does not list kind %s", served.GVK.Kind)}
	case !served.Namespaced && q.namespace != "":
		return invalidArgument{fmt.Errorf("a %s has no namespace: leave that out of the query", served.GVK.Kind)}
	}
	return wire.Pager{Largest: largestPage, Fetch: func(size int64, token string) ([]*wire.Listed, string, error) {
		q.selectors.Limit, q.selectors.Continue = size, token
		return fetch(ctx, served, q)
	}}.Answer(req, stream)
}

// readToken refuses the types that stand for no one kind.
func readToken(text string) (state.Token, error) {
	token, err := state.ParseToken(text)
	switch {
	case err != nil:
		return token, err
	case token.IsList(), token.Group == "" && token.Version != "v1", slices.Contains([]string{"helm.sh", "kustomize", "yaml"}, token.Group):
		return token, errors.New("only the objects of one kind can be listed: give that kind's type, as kubernetes:<group>/<version>:<Kind>")
	}
	return token, nil
}

// kindOf finds a type's kind in the type's own version, which is the one that an import reads through.
func kindOf(ctx context.Context, c *cluster.Cluster, token state.Token) (cluster.Resource, error) {
	served, err := c.Resource(ctx, token.GroupVersionKind)
	if target, isPatch := strings.CutSuffix(token.Kind, "Patch"); isPatch && cluster.FaultOf(err) == cluster.NotServed {
		return c.Resource(ctx, token.GroupVersion().WithKind(target))
	}
	return served, err
}

func fetch(ctx context.Context, served cluster.Resource, q query) (items []*wire.Listed, next string, err error) {
	page, err := served.MetadataPage(ctx, q.namespace, q.selectors)
	if err != nil {
		return nil, "", err
	}
	for _, item := range page.Items {
		items = append(items, &wire.Listed{Id: object.Ref{Namespace: item.Namespace, Name: item.Name}.ID(), Name: item.Name})
	}
	return items, page.Continue, nil
}
