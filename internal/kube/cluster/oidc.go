package cluster

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // it renews the tokens
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"tenon/internal/userdir"
)

// Some OIDC issuers accept a refresh token only once, and a run has a process for each of its providers. client-go reads
// the kubeconfig once, so all but the first to renew would fail. This file has them take turns, and read the file first.

const (
	oidcName       = "oidc"
	sharedOIDCName = "tenon-oidc"
	// tokenMargin is less than the ten seconds that client-go leaves a token before it renews it.
	tokenMargin = 5 * time.Second
	// turnLimit bounds the wait for another process's renewal.
	turnLimit = 30 * time.Second
)

func init() {
	// A persister is the only value of ours that client-go hands to the factory. Registering fails only for a name that is taken.
	_ = rest.RegisterAuthProviderPlugin(sharedOIDCName, func(_ string, _ map[string]string, l rest.AuthProviderConfigPersister) (rest.AuthProvider, error) {
		return l.(*login), nil
	})
}

// ShareLogin has a connection that logs in by OIDC use the newest tokens in the target's kubeconfig. client is what config was made from.
func (t Target) ShareLogin(client clientcmd.ClientConfig, config *rest.Config) {
	file, err := client.RawConfig()
	if err != nil || !usesOIDC(config) || config.AuthConfigPersister == nil {
		return
	}
	t.Context = cmp.Or(t.Context, file.CurrentContext) // the user may switch to another during the run
	shared := &login{target: t, host: config.Host, stored: config.AuthProvider, persister: config.AuthConfigPersister}
	config.AuthProvider, config.AuthConfigPersister = &api.AuthProviderConfig{Name: sharedOIDCName}, shared
}

func usesOIDC(config *rest.Config) bool {
	return config.AuthProvider != nil && config.AuthProvider.Name == oidcName
}

// A login gives each request the token of one user of a kubeconfig.
type login struct {
	target    Target
	host      string
	persister rest.AuthProviderConfigPersister

	mu            sync.Mutex
	stored        *api.AuthProviderConfig
	authorization string
	goodUntil     time.Time
}

// Login implements rest.AuthProvider.
func (l *login) Login() error { return nil }

// Persist implements rest.AuthProviderConfigPersister. If the file is read-only, the renewed token still serves this run.
func (l *login) Persist(config map[string]string) error {
	_ = l.persister.Persist(config)
	return nil
}

// WrapTransport implements rest.AuthProvider.
func (l *login) WrapTransport(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(req *http.Request) (*http.Response, error) {
		authorization, err := l.authorize(req.Context())
		if err != nil {
			return nil, err
		}
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", authorization)
		return next.RoundTrip(req)
	})
}

// authorize returns the value of the Authorization header.
func (l *login) authorize(ctx context.Context) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Now().Before(l.goodUntil) {
		return l.authorization, nil
	}
	defer takeTurn(ctx)()
	l.reread()
	// client-go keeps one provider for each address, with the tokens that it first saw.
	provider, err := rest.GetAuthProvider(l.host+" "+l.stored.Config["id-token"]+" "+l.stored.Config["refresh-token"], l.stored, l)
	if err != nil {
		return "", err
	}
	// The provider shows its token only to a transport. This one sends nothing.
	response, err := provider.WrapTransport(roundTripper(func(req *http.Request) (*http.Response, error) {
		l.authorization, l.goodUntil = req.Header.Get("Authorization"), time.Now().Add(tokenMargin)
		return &http.Response{Body: http.NoBody}, nil
	})).RoundTrip(&http.Request{Header: http.Header{}})
	if err != nil {
		return "", err
	}
	return l.authorization, response.Body.Close()
}

// reread takes the tokens that the kubeconfig has now, unless it cannot be read or leads elsewhere.
func (l *login) reread() {
	client, err := l.target.ClientConfig()
	if err != nil {
		return
	}
	if config, err := client.ClientConfig(); err == nil && usesOIDC(config) && config.Host == l.host {
		l.stored = config.AuthProvider
	}
}

// takeTurn waits until no other process of Tenon's renews a token. If the lock cannot be had, the caller goes on without it.
func takeTurn(ctx context.Context) (done func()) {
	path, err := userdir.Cache("oidc.lock")
	if err != nil || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return func() {}
	}
	ctx, cancel := context.WithTimeout(ctx, turnLimit)
	defer cancel()
	lock := flock.New(path)
	_, _ = lock.TryLockContext(ctx, 20*time.Millisecond)
	return func() { lock.Close() }
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }
