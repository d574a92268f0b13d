package kubernetes_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/tools/clientcmd/api"

	. "tenon/internal/dev/testbed"
)

func TestAKubeconfigsProxyIsUsed(t *testing.T) {
	t.Parallel()
	space := Use(t)
	var tunnels atomic.Int64
	var server string
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		tunnels.Add(1)
		far, err := net.Dial("tcp", server)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		defer near.Close()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near) }()
		_, _ = io.Copy(near, far)
	}))
	defer proxy.Close()
	r := configure(space).resource("v1", "ConfigMap", "c")
	r.up("data: {a: x}")
	r.run = configure(space, "kubeconfig: "+space.Kubeconfig(func(cluster *api.Cluster, _ *api.AuthInfo) {
		server, cluster.ProxyURL = strings.TrimPrefix(cluster.Server, "https://"), proxy.URL
	}))
	r.up("data: {a: z}")
	Equal(t, "data, and that it went through the proxy", []any{r.live.At("data a"), tunnels.Load() > 0}, []any{"z", true})
}

func TestAFailingCredentialPluginIsNamedAndLosesNothing(t *testing.T) {
	r := start(t).resource("v1", "ConfigMap", "c")
	r.up("{}")
	plugin := filepath.Join(r.Folder(Files{"login": "#!/bin/sh\nexit 3"}), "login")
	r.run = configure(r.Space, "deleteUnreachable: true", "kubeconfig: "+r.Kubeconfig(func(_ *api.Cluster, user *api.AuthInfo) {
		user.Token, user.Exec = "", &api.ExecConfig{APIVersion: "client.authentication.k8s.io/v1", Command: plugin, InteractiveMode: api.NeverExecInteractiveMode}
	}))
	Mentions(t, r.tryDestroy(), plugin, "exit code 3")
}

func TestWhatIsSkippedWhileUnreachableStaysAsItIs(t *testing.T) {
	r := start(t).resource("v1", "ConfigMap", "c")
	r.up("data: {a: x}")
	before := r.state()
	r.run = configure(r.Space, "skipUpdateUnreachable: true", "kubeconfig: "+r.Unreachable())
	r.up("data: {a: z}")
	r.refresh()
	Equal(t, "state", r.state(), before)
	Mentions(t, r.logged(), "left as it is", "not refreshed")
}

func TestCredentialsThatNoLongerWorkDoNotMakeAClusterUnreachable(t *testing.T) {
	r := start(t).resource("v1", "ConfigMap", "c")
	r.up("{}")
	issuer := httptest.NewServer(http.NotFoundHandler())
	issuer.Close()
	oidc := func(more ...string) func(*api.AuthInfo) {
		expired := "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp": 1}`)) + ".x"
		config := map[string]string{"idp-issuer-url": issuer.URL, "client-id": fmt.Sprint(more), "id-token": expired}
		for _, key := range more {
			config[key] = "x"
		}
		return func(user *api.AuthInfo) { user.AuthProvider = &api.AuthProviderConfig{Name: "oidc", Config: config} }
	}
	for name, edit := range map[string]func(*api.AuthInfo){
		"an expired token":            oidc(),
		"an issuer that is down":      oidc("refresh-token"),
		"a provider that has gone":    func(user *api.AuthInfo) { user.AuthProvider = &api.AuthProviderConfig{Name: "gcp"} },
		"a token's file that is gone": func(user *api.AuthInfo) { user.TokenFile = filepath.Join(t.TempDir(), "token") },
	} {
		later := r.anotherRun("deleteUnreachable: true", "kubeconfig: "+r.Kubeconfig(func(_ *api.Cluster, user *api.AuthInfo) {
			user.Token = ""
			edit(user)
		}))
		if _, err := later.readID(); err == nil || !strings.Contains(err.Error(), "credentials") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
