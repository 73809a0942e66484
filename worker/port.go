package worker

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"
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
	p.server = &http.Server{Handler: p, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute}
	go p.server.Serve(listener) //nolint:errcheck // It returns only when the port is closed.
	return p, nil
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
