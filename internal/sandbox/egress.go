package sandbox

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"os"
	"time"
)

// The API server calls webhooks, aggregated APIs and pods at whatever address an object gives.
// On the user's network, a Service's address may belong to a real machine. So the API server
// makes all those calls through a proxy that connects only to loopback.

const egressConfigFile = "egress.yaml"

// egressConfig takes the proxy's address. "cluster" covers Services, pods and nodes, and
// "controlplane" covers webhooks that have a URL. The API server insists on a client
// certificate, which the proxy does not check.
const egressConfig = `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
  - name: cluster
    connection: &proxy
      proxyProtocol: HTTPConnect
      transport:
        tcp:
          url: https://%s
          tlsConfig: {caBundle: ` + servingCert + `, clientCert: ` + servingCert + `, clientKey: ` + servingKey + `}
  - name: controlplane
    connection: *proxy
`

// startEgressProxy serves until running ends, and writes the file that points the API server at it.
func (d Dir) startEgressProxy(running context.Context) error {
	pair, err := tls.LoadX509KeyPair(d.path(servingCert), d.path(servingKey))
	if err != nil {
		return err
	}
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{pair}})
	if err != nil {
		return err
	}
	server := &http.Server{Handler: http.HandlerFunc(tunnel), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	context.AfterFunc(running, func() { server.Close() })
	go func() { _ = server.Serve(listener) }() // it returns only when it is closed
	return os.WriteFile(d.path(egressConfigFile), fmt.Appendf(nil, egressConfig, listener.Addr()), 0o600)
}

// onLoopback returns the address to dial for a host and port, if it is on loopback.
// It resolves no name, since a DNS query would leave the machine too.
func onLoopback(hostPort string) (address string, ok bool) {
	host, port, _ := net.SplitHostPort(hostPort)
	if host == "localhost" {
		host = "127.0.0.1"
	}
	ip, err := netip.ParseAddr(host)
	return net.JoinHostPort(host, port), err == nil && ip.IsLoopback()
}

// tunnel answers a CONNECT request. It writes the status line itself, because that is the only
// part of the answer that the API server repeats in its own error.
func tunnel(w http.ResponseWriter, req *http.Request) {
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	address, ok := onLoopback(req.Host)
	if !ok {
		fmt.Fprint(client, "HTTP/1.1 403 The sandbox runs no containers and reaches only loopback\r\n\r\n")
		return
	}
	target, err := net.Dial("tcp", address)
	if err != nil {
		fmt.Fprintf(client, "HTTP/1.1 502 %v\r\n\r\n", err)
		return
	}
	defer target.Close()
	fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(target, client)
		target.Close()
	}()
	_, _ = io.Copy(client, target)
}
