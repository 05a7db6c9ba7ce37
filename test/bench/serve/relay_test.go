package serve_test

import (
	"context"
	"io"
	"net"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

// relay returns an address on loopback that leads to target through this process.
// The API server reaches upfront's Service in that way, so a webhook that it called directly would have a hop less.
func relay(s *e2e.Scope, target string) string {
	listener, err := new(net.ListenConfig).Listen(s.T.Context(), "tcp", "127.0.0.1:0")
	s.Expect(err).NotTo(HaveOccurred())
	s.T.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go forward(s.T.Context(), conn, target)
		}
	}()
	return listener.Addr().String()
}

func forward(ctx context.Context, conn net.Conn, target string) {
	defer conn.Close()
	backend, err := new(net.Dialer).DialContext(ctx, "tcp", target)
	if err != nil {
		return
	}
	defer backend.Close()
	go func() {
		_, _ = io.Copy(backend, conn)
		_ = backend.Close()
	}()
	_, _ = io.Copy(conn, backend)
}
