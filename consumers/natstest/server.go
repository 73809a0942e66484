// Package natstest runs real NATS servers for tests, on loopback with JetStream in
// a temporary folder, and a worker's NATS side on the real scorer.
//
// It may import consumers and scorer.
package natstest

import (
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const waitTimeout = time.Minute

// Server is a server that stops when its test ends.
type Server struct {
	t       testing.TB
	options *server.Options
	running *server.Server
}

// Start starts a server on a free port. The functions may change its options.
func Start(t testing.TB, configure ...func(*server.Options)) *Server {
	t.Helper()
	s := &Server{t: t, options: &server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoLog: true, NoSigs: true,
	}}
	for _, change := range configure {
		change(s.options)
	}
	t.Cleanup(s.Stop)
	s.Resume()
	s.options.Port = s.running.Addr().(*net.TCPAddr).Port
	return s
}

// StartCluster starts servers that form a cluster, and waits for its leader.
func StartCluster(t testing.TB, size int, configure ...func(*server.Options)) []*Server {
	t.Helper()
	// A node with JetStream will not start without a route, so all are chosen first.
	var ports []int
	var routes []*url.URL
	var reserved []net.Listener
	for range size {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		reserved, ports = append(reserved, listener), append(ports, listener.Addr().(*net.TCPAddr).Port)
		routes = append(routes, &url.URL{Scheme: "nats", Host: listener.Addr().String()})
	}
	var nodes []*Server
	for i, port := range ports {
		nodes = append(nodes, Start(t, func(options *server.Options) {
			options.ServerName, options.Routes = fmt.Sprint("node-", i), routes
			options.Cluster = server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: port}
			for _, change := range configure {
				change(options)
			}
			_ = reserved[i].Close()
		}))
	}
	Eventually(t, "the cluster has formed", func() bool {
		return slices.ContainsFunc(nodes, func(node *Server) bool { return len(node.running.JetStreamClusterPeers()) == size })
	})
	return nodes
}

// ConfigFile has [Start] read a nats-server configuration file.
func ConfigFile(t testing.TB, path string) func(*server.Options) {
	return func(options *server.Options) {
		options.StoreDir = "" // The file must name one: the server refuses to be told twice.
		if err := options.ProcessConfigFile(path); err != nil {
			t.Fatal(err)
		}
	}
}

// Config has [Start] read the text of a configuration file. $STORE in it stands for a
// temporary folder, which a jetstream block must name as its store_dir.
func Config(t testing.TB, text string) func(*server.Options) {
	return func(options *server.Options) {
		options.StoreDir = ""
		if err := options.ProcessConfigString(strings.ReplaceAll(text, "$STORE", strconv.Quote(t.TempDir()))); err != nil {
			t.Fatal(err)
		}
	}
}

// Stop shuts the server down. Its store remains.
func (s *Server) Stop() {
	if s.running != nil {
		s.running.Shutdown()
		s.running.WaitForShutdown()
	}
}

// Resume starts a stopped server again, on the same port and store.
func (s *Server) Resume() {
	s.t.Helper()
	var err error
	if s.running, err = server.NewServer(s.options.Clone()); err != nil {
		s.t.Fatal(err)
	}
	s.running.Start()
	if !s.running.ReadyForConnections(waitTimeout) {
		s.t.Fatal("the NATS server did not start")
	}
}

// URL returns the address for clients.
func (s *Server) URL() string { return s.running.ClientURL() }

// Connect returns a connection that outlasts restarts and closes with the test.
func (s *Server) Connect(options ...nats.Option) *nats.Conn {
	s.t.Helper()
	defaults := []nats.Option{nats.MaxReconnects(-1), nats.ReconnectWait(20 * time.Millisecond), nats.Timeout(waitTimeout)}
	conn, err := nats.Connect(s.URL(), append(defaults, options...)...)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(conn.Close)
	return conn
}

// JetStream is [Server.Connect] with the JetStream API.
func (s *Server) JetStream(options ...nats.Option) jetstream.JetStream {
	s.t.Helper()
	js, err := jetstream.New(s.Connect(options...))
	if err != nil {
		s.t.Fatal(err)
	}
	return js
}

// Eventually polls for a state that the server does not announce, such as a
// stream's length, and fails the test after a minute.
func Eventually(t testing.TB, what string, reached func() bool) {
	t.Helper()
	for deadline := time.Now().Add(waitTimeout); !reached(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}
