package sandbox

import (
	"net"
	"slices"
	"testing"
)

func TestReservedPortsGoOnlyToThoseWhoAskForThem(t *testing.T) {
	ports, err := reservePorts(100)
	if err != nil {
		t.Fatal(err)
	}
	listen := func(port string) string {
		listener, err := net.Listen("tcp", "127.0.0.1:"+port)
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		_, port, _ = net.SplitHostPort(listener.Addr().String())
		return port
	}
	for range 3000 {
		if port := listen("0"); slices.Contains(ports, port) {
			t.Fatalf("a server that asked for any port was given %s", port)
		}
	}
	for _, port := range ports {
		listen(port)
	}
}
