package main

import (
	"io"
	"net"
	"sync"
)

// proxy passes TCP connections on to an address, and can cut them.
type proxy struct {
	listener net.Listener
	target   string

	mu     sync.Mutex
	open   map[net.Conn]bool
	broken bool
}

func newProxy(target string) (*proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &proxy{listener: listener, target: target, open: map[net.Conn]bool{}}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go r.pass(conn)
		}
	}()
	return r, nil
}

func (r *proxy) address() string { return r.listener.Addr().String() }

func (r *proxy) pass(near net.Conn) {
	defer near.Close()
	if !r.track(near, true) {
		return
	}
	defer r.track(near, false)
	far, err := net.Dial("tcp", r.target)
	if err != nil {
		return
	}
	// However either direction ends, both ends are closed.
	go func() { _, _ = io.Copy(far, near); far.Close() }()
	_, _ = io.Copy(near, far)
}

func (r *proxy) track(conn net.Conn, open bool) (passing bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if delete(r.open, conn); open && !r.broken {
		r.open[conn] = true
	}
	return !r.broken
}

// cut drops the connections, with what is on its way, and refuses new ones until restore.
func (r *proxy) cut() (restore func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.broken = true
	for conn := range r.open {
		conn.Close()
	}
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.broken = false
	}
}

func (r *proxy) close() {
	r.listener.Close()
	r.cut()
}
