package cluster

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// service stands in for kube-proxy. The API server connects through it, and it
// passes connections for upfront's Service to the ready replicas in turn. It dials nothing else.
type service struct {
	socket   string
	listener net.Listener

	mu        sync.Mutex
	clusterIP string
	endpoints []string
	next      int
}

func newService(ctx context.Context) (*service, error) {
	// A socket's path has room for only 108 bytes, which the cluster's folder may exceed.
	dir, err := os.MkdirTemp("", "upfront-egress")
	if err != nil {
		return nil, err
	}
	s := &service{socket: filepath.Join(dir, "socket")}
	s.listener, err = new(net.ListenConfig).Listen(ctx, "unix", s.socket)
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			conn, err := s.listener.Accept()
			if err != nil {
				return
			}
			go s.tunnel(ctx, conn)
		}
	}()
	return s, nil
}

func (s *service) close() {
	_ = s.listener.Close()
	_ = os.RemoveAll(filepath.Dir(s.socket))
}

func (s *service) tunnel(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	request, err := http.ReadRequest(bufio.NewReader(conn))
	if err != nil {
		return
	}
	backend, err := new(net.Dialer).DialContext(ctx, "tcp", s.endpoint(request.Host))
	if err != nil {
		_, _ = io.WriteString(conn, "HTTP/1.1 503 No Endpoints\r\n\r\n")
		return
	}
	defer backend.Close()
	_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(backend, conn)
		_ = backend.Close()
	}()
	_, _ = io.Copy(conn, backend)
}

// endpoint returns "" if no replica serves target.
func (s *service) endpoint(target string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if target != net.JoinHostPort(s.clusterIP, "443") || len(s.endpoints) == 0 {
		return ""
	}
	s.next++
	return s.endpoints[s.next%len(s.endpoints)]
}

func (s *service) setClusterIP(ip string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clusterIP = ip
}

func (s *service) setReady(endpoint string, ready bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endpoints = slices.DeleteFunc(s.endpoints, func(e string) bool { return e == endpoint })
	if ready {
		s.endpoints = append(s.endpoints, endpoint)
	}
}
