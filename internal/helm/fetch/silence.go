package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"
)

// silenceLimit is how long a server may send nothing. Helm allows as long for a whole download, which a slow link can exceed.
var silenceLimit = 2 * time.Minute

// dialImpatiently opens a connection whose reads fail after silenceLimit.
func dialImpatiently(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: 30 * time.Second}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return impatientConn{conn, silenceLimit}, nil
}

type impatientConn struct {
	net.Conn
	limit time.Duration
}

func (c impatientConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(c.limit)); err != nil {
		return 0, err
	}
	n, err := c.Conn.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = fmt.Errorf("the server sent nothing for %s", c.limit)
	}
	return n, err
}
