package testbed

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"golang.org/x/crypto/bcrypt"
	"k8s.io/client-go/util/cert"
)

// The login that a guarded Repository and a Registry require.
const (
	Username = "reader"
	Password = "repository-password"
)

// A Repository serves charts over HTTP on loopback.
type Repository struct {
	*httptest.Server
	// Dir holds its files.
	Dir string
	// Cert and Key are the paths of a guarded repository's TLS files. The certificate is self-signed, so it is also
	// the CA, and clients may present it as their own.
	Cert, Key string
	// Requests counts the HTTP requests that the repository has received.
	Requests atomic.Int64

	space Space
}

// certificate writes a certificate for 127.0.0.1, and its key.
func (s Space) certificate() (certFile, keyFile string) {
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	Must(s.T, err)
	dir := s.Folder(Files{"tls.crt": string(certificate), "tls.key": string(key)})
	return filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key")
}

// Repository starts an empty repository. A guarded one requires TLS, a client certificate and the login.
func (s Space) Repository(guarded bool) *Repository {
	r := &Repository{Dir: s.T.TempDir(), space: s}
	r.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		r.Requests.Add(1)
		if name, password, _ := req.BasicAuth(); guarded && (name != Username || password != Password) {
			http.Error(w, "who are you?", http.StatusUnauthorized)
			return
		}
		http.FileServer(http.Dir(r.Dir)).ServeHTTP(w, req)
	}))
	r.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.T.Cleanup(r.Close)
	if !guarded {
		r.Start()
		return r
	}
	r.Cert, r.Key = s.certificate()
	pair, err := tls.LoadX509KeyPair(r.Cert, r.Key)
	Must(s.T, err)
	r.TLS = &tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAnyClientCert}
	r.StartTLS()
	return r
}

// Publish packages a chart's folder as the given version, and returns the archive's path.
func (r *Repository) Publish(folder, name, version string, packageFlags ...string) string {
	r.space.Helm(append([]string{"package", folder, "--version", version, "--destination", r.Dir}, packageFlags...)...)
	r.space.Helm("repo", "index", r.Dir)
	return filepath.Join(r.Dir, name+"-"+version+".tgz")
}

// A Registry is a real OCI registry on loopback. It requires the login.
type Registry struct {
	Host string
	// CA is the path of the registry's certificate, or "" if it does not use TLS.
	CA string
	// Stop ends it.
	Stop func()

	space Space
}

// Registry starts a registry from the given binary, with TLS if secure is set.
func (s Space) Registry(binary string, secure bool) Registry {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(s.T, err)
	r, scheme, tlsConfig := Registry{Host: listener.Addr().String(), space: s}, "http", "{}"
	client := &http.Transport{DisableKeepAlives: true}
	if secure {
		var key string
		r.CA, key = s.certificate()
		scheme, tlsConfig = "https", fmt.Sprintf("{certificate: %q, key: %q}", r.CA, key)
		pem, err := os.ReadFile(r.CA)
		Must(s.T, err)
		client.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		client.TLSClientConfig.RootCAs.AppendCertsFromPEM(pem)
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(Password), bcrypt.MinCost)
	Must(s.T, err)
	cmd := exec.CommandContext(s.T.Context(), binary, "serve", "config.yaml")
	cmd.Env = []string{"OTEL_TRACES_EXPORTER=none"}
	cmd.Dir = s.Folder(Files{"config.yaml": fmt.Sprintf(`
		version: 0.1
		storage: {inmemory: {}}
		auth: {htpasswd: {realm: test, path: logins}}
		http: {addr: %q, tls: %s}`, r.Host, tlsConfig)})
	Must(s.T, os.WriteFile(filepath.Join(cmd.Dir, "logins"), fmt.Appendf(nil, "%s:%s\n", Username, hash), 0o600))
	listener.Close()
	Must(s.T, cmd.Start())
	r.Stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	s.T.Cleanup(r.Stop)
	Eventually(s.T, "the registry answers", func() bool {
		response, err := (&http.Client{Transport: client}).Get(scheme + "://" + r.Host + "/v2/")
		return err == nil && response.Body.Close() == nil
	})
	return r
}

// Push pushes a chart's archive to oci://HOST/charts with the real helm command.
func (r Registry) Push(archive string) {
	transport := "--plain-http"
	if r.CA != "" {
		transport = "--ca-file=" + r.CA
	}
	r.space.Helm("push", archive, "oci://"+r.Host+"/charts", transport, "--username", Username, "--password", Password)
}

// Keyring writes a keyring with a new signing key named charts, and returns its path.
func (s Space) Keyring() string {
	entity, err := openpgp.NewEntity("charts", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	Must(s.T, err)
	file, err := os.Create(filepath.Join(s.T.TempDir(), "keyring.gpg"))
	Must(s.T, err)
	Must(s.T, errors.Join(entity.SerializePrivate(file, nil), file.Close()))
	return file.Name()
}
