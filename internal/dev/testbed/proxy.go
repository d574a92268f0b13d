package testbed

import (
	"encoding/pem"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd/api"
)

// A Fault answers a request in the API server's place, or passes it on to it.
type Fault func(w http.ResponseWriter, req *http.Request, server http.Handler)

// A Proxy stands between a client and the sandbox's API server.
type Proxy struct {
	*httptest.Server
	space Space
	fault atomic.Pointer[Fault]
}

// Proxy starts a proxy, which passes every request on until a fault is injected.
func (s Space) Proxy() *Proxy {
	config, err := s.dir.Config()
	Must(s.T, err)
	transport, err := rest.TransportFor(rest.AnonymousClientConfig(config))
	Must(s.T, err)
	target, err := url.Parse(config.Host)
	Must(s.T, err)
	silence := log.New(io.Discard, "", 0)
	server := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, Transport: transport, FlushInterval: -1, ErrorLog: silence,
	}

	p := &Proxy{space: s}
	p.Inject(nil)
	p.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if fault := *p.fault.Load(); fault != nil {
			fault(w, req, server)
		} else {
			server.ServeHTTP(w, req)
		}
	}))
	p.Config.ErrorLog = silence
	p.StartTLS()
	s.T.Cleanup(func() {
		p.CloseClientConnections()
		p.Close()
	})
	return p
}

// Inject sets the fault that handles all later requests. With nil, they are passed on again.
func (p *Proxy) Inject(fault Fault) { p.fault.Store(&fault) }

// Forward gives the client an answer that a fault has held back.
func Forward(w http.ResponseWriter, answer *httptest.ResponseRecorder) {
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w) // the client may have gone
}

// Kubeconfig returns a kubeconfig that leads through the proxy. edit may be nil.
func (p *Proxy) Kubeconfig(edit func(*api.AuthInfo)) string {
	return p.space.Kubeconfig(func(cluster *api.Cluster, user *api.AuthInfo) {
		cluster.Server, cluster.CertificateAuthorityData = p.URL, CertificateOf(p.Server)
		if edit != nil {
			edit(user)
		}
	})
}

// CertificateOf returns a test server's certificate in PEM.
func CertificateOf(server *httptest.Server) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
}
