package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/ops/internal/rig"
)

// The names of docs/delivery.md, spelled out so that a change to them is noticed.
const (
	documentsStream = "READLEVEL_DOCUMENTS"
	resultsStream   = "READLEVEL_RESULTS"
	deadStream      = "READLEVEL_DEAD"
	sharedConsumer  = "readlevel-workers"
)

const (
	siteSize = 3
	// ackWait is far below the default, so that most faults outlast it.
	ackWait = 2 * time.Second
)

// site is the processes under test. One goroutine does all the faults to it.
type site struct {
	servers, workers []*rig.Process
	// links lead to the servers. Workers and the sender connect through them.
	links []*relay
	// collector leads to an OTLP endpoint that accepts anything.
	collector *relay
	js        jetstream.JetStream
	sender    *sender
	random    *rand.Rand
	longest   time.Duration
	// restarts counts the workers that were found dead and started again.
	restarts int
	closers  []func()
}

func (s *site) close() {
	for _, closer := range s.closers {
		closer()
	}
}

func (s *site) relay(target string) (*relay, error) {
	r, err := newRelay(target)
	if err == nil {
		s.closers = append(s.closers, r.close)
	}
	return r, err
}

// startServers forms the cluster, and returns the URL that clients use.
func (s *site) startServers(ctx context.Context, r *rig.Rig) (url string, err error) {
	var routes, urls []string
	for range siteSize {
		address, err := rig.FreeAddress()
		if err != nil {
			return "", err
		}
		routes = append(routes, "nats://"+address)
	}
	for i, route := range routes {
		server, err := r.NewServer("-n", nodeName(i), "--cluster_name", "faults", "--cluster", route, "--routes", strings.Join(routes, ","), "--no_advertise")
		if err != nil {
			return "", err
		}
		link, err := s.relay(strings.TrimPrefix(server.URL, "nats://"))
		if err != nil {
			return "", err
		}
		s.servers, s.links, urls = append(s.servers, server), append(s.links, link), append(urls, "nats://"+link.address())
	}
	return strings.Join(urls, ","), startAll(ctx, s.servers)
}

func nodeName(index int) string { return fmt.Sprint("node-", index) }

func (s *site) startWorkers(ctx context.Context, r *rig.Rig, env ...string) (err error) {
	otlp := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }))
	if s.collector, err = s.relay(otlp.Listener.Addr().String()); err != nil {
		return err
	}
	s.closers = append(s.closers, otlp.Close)
	for range siteSize {
		worker, err := r.NewWorker(append(env,
			"READLEVEL_DEVICE=cpu", "READLEVEL_ACK_WAIT="+ackWait.String(), "READLEVEL_RETRY_DELAY=100ms", "READLEVEL_IN_FLIGHT=256",
			"OTEL_EXPORTER_OTLP_ENDPOINT=http://"+s.collector.address(), "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
			"OTEL_METRIC_EXPORT_INTERVAL=1000", "OTEL_BSP_SCHEDULE_DELAY=500")...)
		if err != nil {
			return err
		}
		s.workers = append(s.workers, worker)
	}
	return startAll(ctx, s.workers)
}

func (s *site) connect(url string) error {
	conn, err := nats.Connect(url, nats.MaxReconnects(-1), nats.ReconnectWait(100*time.Millisecond), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	if err != nil {
		return err
	}
	s.closers = append(s.closers, conn.Close)
	s.js, err = jetstream.New(conn, jetstream.WithDefaultTimeout(2*time.Second))
	return err
}

// startAll launches the processes that do not run, and waits until all are ready.
func startAll(ctx context.Context, processes []*rig.Process) (err error) {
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
func (s *site) await(ctx context.Context, reached func() error) error {
	return rig.Await(ctx, func() error {
		for _, worker := range s.workers {
			if !worker.Running() {
				s.restarts++
				if err := worker.Launch(); err != nil {
					return errors.Join(rig.ErrEnded, err)
				}
			}
		}
		return reached()
	})
}

// awaitWorkers waits until every worker is ready.
func (s *site) awaitWorkers(ctx context.Context) error {
	return s.await(ctx, func() (err error) {
		for _, worker := range s.workers {
			_, notReady := worker.Get(ctx, "/readyz")
			err = errors.Join(err, notReady)
		}
		return err
	})
}

// awaitEmptyQueue waits until the workers have settled every document.
func (s *site) awaitEmptyQueue(ctx context.Context) error {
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
func (s *site) backlog(ctx context.Context) string {
	consumer, err := s.js.Consumer(ctx, documentsStream, sharedConsumer)
	if err != nil {
		return "the consumer does not answer"
	}
	info := consumer.CachedInfo()
	return fmt.Sprintf("%d waiting, %d delivered, %d of them more than once", info.NumPending, info.NumAckPending, info.NumRedelivered)
}

func (s *site) stream(ctx context.Context, name string) (stream jetstream.Stream, err error) {
	err = rig.Await(ctx, func() error {
		if stream, err = s.js.Stream(ctx, name); err == nil && stream.CachedInfo().Cluster.Leader == "" {
			return errors.New(name + " has no leader")
		}
		return err
	})
	return stream, err
}

// last lets a fault last for a while.
func (s *site) last(ctx context.Context) {
	select {
	case <-time.After(time.Duration(s.random.Int64N(int64(s.longest)))):
	case <-ctx.Done():
	}
}

func pick[T any](s *site, choices ...T) T { return choices[s.random.IntN(len(choices))] }
