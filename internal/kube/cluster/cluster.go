// Package cluster is the connection to one API server. It loads nothing until
// asked, and then only for the API group in question.
package cluster

import (
	"context"
	"fmt"
	"runtime"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // kubeconfigs with an OIDC auth-provider
	"k8s.io/client-go/rest"

	"tenon/internal/kube/field"
	"tenon/internal/version"
)

// A Cluster is safe for concurrent use.
type Cluster struct {
	host    string
	rest    *rest.RESTClient
	dynamic *dynamic.DynamicClient

	resources memo[schema.GroupVersion, []Resource]
	index     memo[struct{}, openAPIIndex]
	models    memo[string, field.Models]
	shapes    memo[shapeKey, field.Shape]
	watches   memo[watchKey, *Watch]

	lifetime context.Context // of the watches
	// Close stops the watches.
	Close context.CancelFunc
}

// New prepares a connection. It makes no request.
func New(config *rest.Config) (*Cluster, error) {
	config = dynamic.ConfigFor(config)
	config.UserAgent = fmt.Sprintf("pulumi-kubernetes/tenon-%s (%s/%s)", version.Tenon, runtime.GOOS, runtime.GOARCH)
	config.WarningHandlerWithContext = warningRouter{}
	if config.QPS == 0 {
		config.QPS = -1 // the server's own fairness governs
	}
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, err
	}
	c := &Cluster{host: config.Host, rest: client, dynamic: dynamic.New(client)}
	c.lifetime, c.Close = context.WithCancel(context.Background())
	return c, nil
}

type warningsKey struct{}

// WithWarnings returns a context whose requests pass the server's warnings to warn.
func WithWarnings(ctx context.Context, warn func(string)) context.Context {
	return context.WithValue(ctx, warningsKey{}, warn)
}

type warningRouter struct{}

func (warningRouter) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if warn, ok := ctx.Value(warningsKey{}).(func(string)); ok {
		warn(text)
	}
}
