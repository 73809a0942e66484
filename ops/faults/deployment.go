package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/ops/internal/testbed"
)

// The names of docs/delivery.md, spelled out so that a change to them is noticed.
const (
	documentsStream = "READLEVEL_DOCUMENTS"
	resultsStream   = "READLEVEL_RESULTS"
	deadStream      = "READLEVEL_DEAD"
	sharedConsumer  = "readlevel-workers"
)

const (
	clusterSize = 3
	// ackWait is far below the default, so that most faults outlast it.
	ackWait = 2 * time.Second
)

// deployment is the processes under test. One goroutine does all the faults to it.
type deployment struct {
	servers, workers []*testbed.Process
	// proxies lead to the servers. Workers and the sender connect through them.
	proxies []*proxy
	// routes lead from one server to another, by their indexes.
	routes map[[2]int]*proxy
	// disks hold the servers' stores, on a system that can mount them.
	disks []*testbed.Disk
	// collector leads to an OTLP endpoint that accepts anything.
	collector *proxy
	js        jetstream.JetStream
	sender    *sender
	random    *rand.Rand
	longest   time.Duration
	// restarts counts the workers that were found dead and started again.
	restarts int
	closers  []func()
}

func (s *deployment) close() {
	for _, closer := range s.closers {
		closer()
	}
}

func (s *deployment) proxy(target string) (*proxy, error) {
	r, err := newProxy(target)
	if err == nil {
		s.closers = append(s.closers, r.close)
	}
	return r, err
}

// startServers forms the cluster, and returns the URL that clients use.
func (s *deployment) startServers(ctx context.Context, bed *testbed.Env, storeBytes int) (url string, err error) {
	var listeners, urls []string
	for range clusterSize {
		address, err := testbed.FreeAddress()
		if err != nil {
			return "", err
		}
		listeners = append(listeners, address)
	}
	config := filepath.Join(bed.Folder, "nats.conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, "jetstream { max_file_store: %d }", storeBytes), 0o600); err != nil {
		return "", err
	}
	// Servers advertise this address to each other, so that they find no way round the proxies.
	deadEnd, err := s.proxy("")
	if err != nil {
		return "", err
	}
	deadEnd.cut()
	for i, listener := range listeners {
		routes, err := s.routesFrom(i, listeners)
		if err != nil {
			return "", err
		}
		flags := []string{
			"-c", config, "-n", nodeName(i), "--cluster_name", "faults", "--cluster", "nats://" + listener,
			"--routes", routes, "--cluster_advertise", deadEnd.address(), "--no_advertise",
		}
		if len(s.disks) > 0 {
			flags = append(flags, "-sd", s.disks[i].Folder)
		}
		server, err := bed.NewServer(flags...)
		if err != nil {
			return "", err
		}
		client, err := s.proxy(strings.TrimPrefix(server.URL, "nats://"))
		if err != nil {
			return "", err
		}
		s.servers, s.proxies, urls = append(s.servers, server), append(s.proxies, client), append(urls, "nats://"+client.address())
	}
	return strings.Join(urls, ","), startAll(ctx, s.servers)
}

// routesFrom returns the URLs of new proxies from one server to each of the others.
func (s *deployment) routesFrom(from int, listeners []string) (string, error) {
	var urls []string
	for to, listener := range listeners {
		if to == from {
			continue
		}
		route, err := s.proxy(listener)
		if err != nil {
			return "", err
		}
		s.routes[[2]int{from, to}], urls = route, append(urls, "nats://"+route.address())
	}
	return strings.Join(urls, ","), nil
}

// leader returns the index of the server that leads a stream.
func (s *deployment) leader(ctx context.Context, name string) (index int, err error) {
	stream, err := s.stream(ctx, name)
	if err == nil {
		_, err = fmt.Sscanf(stream.CachedInfo().Cluster.Leader, "node-%d", &index)
	}
	return index, err
}

func nodeName(index int) string { return fmt.Sprint("node-", index) }

func (s *deployment) startWorkers(ctx context.Context, bed *testbed.Env, env ...string) (err error) {
	otlp := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }))
	if s.collector, err = s.proxy(otlp.Listener.Addr().String()); err != nil {
		return err
	}
	s.closers = append(s.closers, otlp.Close)
	for range clusterSize {
		worker, err := bed.NewWorker(append(env,
			"READLEVEL_DEVICE=cpu", "READLEVEL_ACK_WAIT="+ackWait.String(), "READLEVEL_RETRY_DELAY=100ms", "READLEVEL_IN_FLIGHT=256",
			"READLEVEL_DOCUMENTS_MAX_BYTES=8000000", "READLEVEL_METRICS_MAX_BYTES=1000000",
			"OTEL_EXPORTER_OTLP_ENDPOINT=http://"+s.collector.address(), "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
			"OTEL_METRIC_EXPORT_INTERVAL=1000", "OTEL_BSP_SCHEDULE_DELAY=500")...)
		if err != nil {
			return err
		}
		s.workers = append(s.workers, worker)
	}
	return startAll(ctx, s.workers)
}

func (s *deployment) connect(url string) error {
	conn, err := nats.Connect(url, nats.MaxReconnects(-1), nats.ReconnectWait(100*time.Millisecond), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	if err != nil {
		return err
	}
	s.closers = append(s.closers, conn.Close)
	s.js, err = jetstream.New(conn, jetstream.WithDefaultTimeout(2*time.Second))
	return err
}

// startAll launches the processes that do not run, and waits until all are ready.
func startAll(ctx context.Context, processes []*testbed.Process) (err error) {
	for _, p := range processes {
		if !p.Running() {
			err = errors.Join(err, p.Launch())
		}
	}
	for _, p := range processes {
		if err == nil {
			err = p.AwaitReady(ctx)
		}
	}
	return err
}

// await polls until reached returns nil, and meanwhile restarts dead workers, as an
// orchestrator would.
func (s *deployment) await(ctx context.Context, reached func() error) error {
	return testbed.Await(ctx, func() error {
		for _, worker := range s.workers {
			if !worker.Running() {
				s.restarts++
				if err := worker.Launch(); err != nil {
					return errors.Join(testbed.ErrEnded, err)
				}
			}
		}
		return reached()
	})
}

// awaitWorkers waits until every worker is ready.
func (s *deployment) awaitWorkers(ctx context.Context) error {
	return s.await(ctx, func() (err error) {
		for _, worker := range s.workers {
			_, notReady := worker.Get(ctx, "/readyz")
			err = errors.Join(err, notReady)
		}
		return err
	})
}

// awaitEmptyQueue waits until the workers have settled every document.
func (s *deployment) awaitEmptyQueue(ctx context.Context) error {
	return s.await(ctx, func() error {
		stream, err := s.js.Stream(ctx, documentsStream)
		if err == nil && stream.CachedInfo().State.Msgs > 0 {
			time.Sleep(100 * time.Millisecond) // The question is not free.
			return fmt.Errorf("%d documents wait", stream.CachedInfo().State.Msgs)
		}
		return err
	})
}

// backlog describes the documents that have no answer yet.
func (s *deployment) backlog(ctx context.Context) string {
	consumer, err := s.js.Consumer(ctx, documentsStream, sharedConsumer)
	if err != nil {
		return "the consumer does not answer"
	}
	info := consumer.CachedInfo()
	return fmt.Sprintf("%d waiting, %d delivered, %d of them more than once", info.NumPending, info.NumAckPending, info.NumRedelivered)
}

func (s *deployment) stream(ctx context.Context, name string) (stream jetstream.Stream, err error) {
	err = testbed.Await(ctx, func() error {
		if stream, err = s.js.Stream(ctx, name); err == nil && stream.CachedInfo().Cluster.Leader == "" {
			return errors.New(name + " has no leader")
		}
		return err
	})
	return stream, err
}

// wait lets a fault last for a random time.
func (s *deployment) wait(ctx context.Context) {
	select {
	case <-time.After(time.Duration(s.random.Int64N(int64(s.longest)))):
	case <-ctx.Done():
	}
}

func pick[T any](s *deployment, choices ...T) T { return choices[s.random.IntN(len(choices))] }
