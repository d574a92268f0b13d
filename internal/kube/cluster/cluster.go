// Package cluster is the connection to one API server. It loads nothing until
// asked, and then only for the API group in question.
package cluster

import (
	"context"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"tenon/internal/kube/field"
	"tenon/internal/memo"
	"tenon/internal/version"
)

// A Cluster is safe for concurrent use.
type Cluster struct {
	config   *rest.Config
	identity Identity
	// pathPrefix is the path in the server's address, by which a gateway may tell its clusters apart.
	pathPrefix string
	// answered records that the server has answered once, so that a lost connection may well return.
	answered atomic.Bool
	// noContact is the error of the one attempt that makeContact makes.
	contact   sync.Once
	noContact error

	rest    *rest.RESTClient
	dynamic *dynamic.DynamicClient

	resources memo.Memo[schema.GroupVersion, []Resource]
	index     memo.Memo[struct{}, openAPIIndex]
	models    memo.Memo[string, field.Models]
	shapes    memo.Memo[shapeKey, field.Shape]
	uid       memo.Memo[struct{}, string]
	undefined memo.Memo[schema.GroupKind, struct{}] // the kinds that are known to have no CRD
	listings  memo.Memo[Listing, listed]
	feeds     memo.Memo[feedKey, *feed]

	lifetime context.Context // of the watches and the shared reads
	// Close stops the watches.
	Close context.CancelFunc
}

// New prepares a connection. It makes no request.
func New(config *rest.Config) (*Cluster, error) {
	config = rest.CopyConfig(config)
	config.UserAgent = fmt.Sprintf("pulumi-kubernetes/tenon-%s (%s/%s)", version.Tenon, runtime.GOOS, runtime.GOARCH)
	if config.QPS == 0 {
		config.QPS = -1 // the server's own fairness governs
	}
	c := &Cluster{config: config, identity: identify(config)}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return transport{next, c} })

	config = dynamic.ConfigFor(config)
	config.NegotiatedSerializer = directDecoding{config.NegotiatedSerializer}
	config.WarningHandlerWithContext = warningRouter{}
	var err error
	if c.rest, err = rest.UnversionedRESTClientFor(config); err != nil {
		return nil, badCredentials(err)
	}
	c.dynamic, c.pathPrefix = dynamic.New(c.rest), strings.TrimSuffix(c.rest.Get().AbsPath().URL().Path, "/")
	c.lifetime, c.Close = context.WithCancel(context.Background())
	return c, nil
}

// Config returns the connection's settings, for a library that makes its own clients.
func (c *Cluster) Config() *rest.Config { return rest.CopyConfig(c.config) }

type warningsKey struct{}

// WithWarnings returns a context whose requests pass the server's warnings to warn.
func WithWarnings(ctx context.Context, warn func(string)) context.Context {
	return context.WithValue(ctx, warningsKey{}, warn)
}

type warningRouter struct{}

func (warningRouter) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	Warn(ctx, text)
}

// Warn passes a warning of the server to the function that the context has for those, if any.
func Warn(ctx context.Context, text string) {
	if warn, ok := ctx.Value(warningsKey{}).(func(string)); ok {
		warn(text)
	}
}
