package sandbox

import "testing"

func TestOnlyLoopbackAddressesAreDialled(t *testing.T) {
	for hostPort, want := range map[string]string{
		"127.0.0.1:443": "127.0.0.1:443", "[::1]:443": "[::1]:443", "localhost:8443": "127.0.0.1:8443",
		"10.96.0.10:443": "", "198.18.0.1:80": "", "0.0.0.0:443": "", ":443": "", "127.0.0.1": "",
		"web.default.svc:443": "", "localhost.example.com:443": "", "127.0.0.1.example.com:443": "",
	} {
		if address, ok := onLoopback(hostPort); ok != (want != "") || ok && address != want {
			t.Errorf("%s: have %q, %t; want %q", hostPort, address, ok, want)
		}
	}
}
