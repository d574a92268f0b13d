package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	"helm.sh/helm/v4/pkg/getter"
	"helm.sh/helm/v4/pkg/registry"
	repo "helm.sh/helm/v4/pkg/repo/v1"

	"tenon/internal/kube/manifest"
)

// Access holds the credentials and TLS settings for a repository or a registry.
type Access struct {
	Username, Password string
	// CA, Cert and Key are in PEM.
	CA, Cert, Key []byte
	// PlainHTTP talks to a registry without TLS.
	PlainHTTP bool
	// RegistryConfig, if set, is the file of registry logins.
	RegistryConfig string

	insecure, passEverywhere bool
}

// WithFiles fills in CA, Cert and Key from the named files, unless they are set already.
func (a Access) WithFiles(ca, cert, key string) (_ Access, err error) {
	for into, path := range map[*[]byte]string{&a.CA: ca, &a.Cert: cert, &a.Key: key} {
		if path != "" && len(*into) == 0 {
			if *into, err = os.ReadFile(path); err != nil {
				return a, err
			}
		}
	}
	return a, nil
}

// completedBy fills in what the program left out from an entry in Helm's list of repositories.
func (a Access) completedBy(entry *repo.Entry) (Access, error) {
	if a.Username == "" {
		a.Username, a.Password = entry.Username, entry.Password
	}
	a.insecure, a.passEverywhere = entry.InsecureSkipTLSVerify, entry.PassCredentialsAll
	return a.WithFiles(entry.CAFile, entry.CertFile, entry.KeyFile)
}

func (a Access) transport() (*http.Transport, error) {
	config := &tls.Config{InsecureSkipVerify: a.insecure}
	if len(a.CA) > 0 {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(a.CA) {
			return nil, errors.New("caFile holds no certificate in PEM")
		}
	}
	if len(a.Cert)+len(a.Key) > 0 {
		pair, err := tls.X509KeyPair(a.Cert, a.Key)
		if err != nil {
			return nil, fmt.Errorf("certFile and keyFile: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig, transport.DialContext = config, dialWithReadTimeout
	transport.DisableCompression = true // some servers label a .tgz as gzip-encoded, and Go would then unzip it
	return transport, nil
}

// Some servers tell by Helm's headers whether to send a file or a page about it.
const (
	acceptArchive = "application/gzip,application/octet-stream"
	userAgent     = "Helm/4 (Tenon)"
)

// download gets a URL, with accept as the Accept header unless it is "". A scheme other than HTTP's is left to Helm's downloader plugins.
func (s *Store) download(ctx context.Context, location, accept string, access Access) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return nil, errors.New("its URL is malformed")
	}
	if scheme := req.URL.Scheme; scheme != "http" && scheme != "https" {
		return s.downloadByPlugin(scheme, location, access)
	}
	transport, err := access.transport()
	if err != nil {
		return nil, err
	}
	defer transport.CloseIdleConnections()
	req.Header.Set("User-Agent", userAgent)
	if accept != "" {
		req.Header.Set("Accept", accept)
	}
	if access.Username != "" {
		req.SetBasicAuth(access.Username, access.Password)
	}
	return manifest.Download(&http.Client{Transport: bounded{ctx, retryWhileBusy(transport)}}, req, archive.MaxDecompressedChartSize)
}

// downloadByPlugin runs the downloader plugin for a scheme. As in Helm 3, the plugins' path may list several folders.
func (s *Store) downloadByPlugin(scheme, location string, access Access) ([]byte, error) {
	env := s.env()
	for _, env.PluginsDirectory = range filepath.SplitList(env.PluginsDirectory) {
		plugin, err := getter.All(env).ByScheme(scheme)
		if err != nil {
			continue
		}
		data, err := plugin.Get(location, getter.WithURL(location), getter.WithBasicAuth(access.Username, access.Password))
		if err != nil {
			return nil, err
		}
		return data.Bytes(), nil
	}
	return nil, fmt.Errorf("no Helm plugin downloads from %s://", scheme)
}

// bounded adds a context and a size limit to the requests of Helm's registry client, which has neither, and makes an error of a busy answer.
type bounded struct {
	ctx  context.Context
	next http.RoundTripper
}

func (b bounded) RoundTrip(req *http.Request) (*http.Response, error) {
	response, err := b.next.RoundTrip(req.WithContext(b.ctx))
	if err != nil {
		return nil, err
	} else if isBusy(response) {
		return nil, errors.Join(unavailable{errors.New("the server answered " + response.Status)}, response.Body.Close())
	}
	response.Body = http.MaxBytesReader(nil, response.Body, archive.MaxDecompressedChartSize+1) // one more, so that Download names the limit
	return response, nil
}

// pull gets a chart from an OCI registry. With no credentials, those of helm registry login or Docker apply.
//
// Helm 3 falls back to plain HTTP with any registry, which lets anyone on the way read the login
// and swap the chart. That is done here only for a registry on this machine.
func (s *Store) pull(ctx context.Context, source Source) (packaged, error) {
	p, err := s.pullOnce(ctx, source)
	if !errors.Is(err, http.ErrSchemeMismatch) {
		return p, err
	}
	if !isLoopback(source.Chart) {
		return p, fmt.Errorf("%w\nThe registry has no TLS. A helm.sh/v4:Chart can use it with plainHttp; for any other resource, "+
			"download the chart with `helm pull --plain-http` and give its path", err)
	}
	source.Access.PlainHTTP = true
	return s.pullOnce(ctx, source)
}

func isLoopback(location string) bool {
	u, err := url.Parse(location)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}

func (s *Store) pullOnce(ctx context.Context, source Source) (packaged, error) {
	transport, err := source.Access.transport()
	if err != nil {
		return packaged{}, err
	}
	defer transport.CloseIdleConnections()
	options := []registry.ClientOption{
		registry.ClientOptHTTPClient(&http.Client{Transport: bounded{ctx, retryWhileBusy(transport)}}), registry.ClientOptEnableCache(true),
		registry.ClientOptCredentialsFile(cmp.Or(source.Access.RegistryConfig, s.env().RegistryConfig)),
		registry.ClientOptBasicAuth(source.Access.Username, source.Access.Password),
	}
	if source.Access.PlainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	client, err := registry.NewClient(options...)
	if err != nil {
		return packaged{}, err
	}
	location, err := url.Parse(source.Chart)
	if err != nil {
		return packaged{}, errors.New("its URL is malformed")
	}
	if _, location, err = client.ValidateReference(source.Chart, source.Version, location); err != nil {
		return packaged{}, err
	}
	pulled, err := client.Pull(location.Host+"/"+strings.TrimPrefix(location.Path, "/"), registry.PullOptWithProv(source.Verify))
	if err != nil {
		return packaged{}, err
	}
	return packaged{pulled.Chart.Data, pulled.Prov.Data}, nil
}

func sameServer(a, b string) bool {
	first, firstErr := url.Parse(a)
	second, secondErr := url.Parse(b)
	return firstErr == nil && secondErr == nil && first.Scheme == second.Scheme && first.Host == second.Host
}

// display returns a chart's path or URL for a message, without any credentials.
func display(location string) string {
	if u, err := url.Parse(location); err == nil && u.Host != "" {
		return manifest.Display(u)
	}
	return location
}
