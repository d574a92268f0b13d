package main

import (
	"io"
	"net"
	"sync/atomic"
	"time"
)

// A link is the network between a contender and the cluster. It passes on the encrypted bytes, delays them, and counts them.
type link struct {
	net.Listener
	// received is how many bytes the cluster has sent.
	received atomic.Int64
}

func newLink(server string, roundTrip time.Duration) (*link, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	l := &link{Listener: listener}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", server)
			if err != nil {
				near.Close()
				continue
			}
			go carry(far, near, roundTrip/2, new(atomic.Int64))
			go carry(near, far, roundTrip/2, &l.received)
		}
	}()
	return l, nil
}

// carry copies one direction of a connection. Each piece arrives after the delay, and holds up no other.
func carry(to io.WriteCloser, from io.Reader, delay time.Duration, count *atomic.Int64) {
	type piece struct {
		data []byte
		due  time.Time
	}
	underWay := make(chan piece, 4096)
	go func() {
		defer to.Close()
		for p := range underWay {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data) // the reader of the other direction notices a closed connection
		}
	}()
	defer close(underWay)
	for buffer := make([]byte, 64<<10); ; {
		n, err := from.Read(buffer)
		count.Add(int64(n))
		underWay <- piece{append([]byte(nil), buffer[:n]...), time.Now().Add(delay)}
		if err != nil {
			return
		}
	}
}
