package sandbox

import (
	"fmt"
	"net"
	"strconv"
)

// reservePorts returns free ports on loopback for programs that are about to start.
func reservePorts(n int) ([]string, error) {
	ports := make([]string, n)
	for i := range ports {
		port, err := reservePort()
		if err != nil {
			return nil, fmt.Errorf("finding a free port: %w", err)
		}
		ports[i] = strconv.Itoa(port)
	}
	return ports, nil
}

// reservePort leaves a closed connection on a free port. While that is in the state TIME_WAIT, the
// system gives the port to no server that asks for any port, but one that names it can listen on it.
func reservePort() (int, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return 0, err
	}
	defer client.Close()
	server, err := listener.Accept()
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, server.Close() // the side that closes first keeps the state
}
