package worker

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/readlevel/readlevel/worker/internal/api"
)

// checkTimeout is how long one short inference may take before it counts as hung.
const checkTimeout = 10 * time.Second

// port is the worker's HTTP port. It answers from the start, so that probes can
// tell a worker that is warming up from one that is dead.
type port struct {
	*http.ServeMux
	server   *http.Server
	listener net.Listener
	checks   atomic.Pointer[checks]
	api      atomic.Pointer[http.Handler]
}

// checks answer the probes of a worker that has started.
type checks struct {
	healthy func(context.Context) error
	ready   func() error
}

func listen(address string, metrics http.Handler) (*port, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot open the HTTP port: %w; change READLEVEL_HTTP_ADDR", err)
	}
	p := &port{ServeMux: http.NewServeMux(), listener: listener}
	p.Handle("GET /metrics", metrics)
	p.Handle("GET /healthz", probe(p.healthy))
	p.Handle("GET /readyz", probe(p.ready))
	p.mountAPI(api.Starting())
	for _, path := range api.Paths() {
		p.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { (*p.api.Load()).ServeHTTP(w, r) })
	}
	p.server = &http.Server{
		Handler: p, MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
	}
	go p.server.Serve(listener) //nolint:errcheck // It returns only when the port is closed.
	return p, nil
}

func (p *port) mountAPI(handler http.Handler) { p.api.Store(&handler) }

// isLoopback reports whether only this host can reach the port. A caller's own address
// would not tell: a sidecar proxy forwards strangers from loopback.
func (p *port) isLoopback() bool { return p.listener.Addr().(*net.TCPAddr).IP.IsLoopback() }

// close lets the last answers leave, and then closes every connection.
func (p *port) close(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = p.server.Shutdown(ctx) // It fails only by waiting for a connection that Close ends.
	return p.server.Close()
}

// healthy does not fail for an outage of another server, which a restart would not fix.
func (p *port) healthy(ctx context.Context) error {
	c := p.checks.Load()
	if c == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	return c.healthy(ctx)
}

func (p *port) ready(ctx context.Context) error {
	c := p.checks.Load()
	if c == nil {
		return errors.New("starting")
	}
	if err := c.ready(); err != nil {
		return err
	}
	return p.healthy(ctx)
}

func probe(check func(context.Context) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := check(r.Context()); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
}
