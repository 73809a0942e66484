package main

import (
	"context"
	"errors"
	"syscall"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/ops/internal/rig"
)

// fault breaks something, lets that last, and mends what an operator would.
type fault struct {
	name string
	do   func(*site, context.Context) error
}

func allFaults() []fault {
	return []fault{
		{"kill a worker", (*site).killWorker},
		{"pause a worker", signalWorker(syscall.SIGSTOP, syscall.SIGCONT, 1)},
		{"fail inference", signalWorker(syscall.SIGUSR1, syscall.SIGHUP, 1)},
		{"hang inference", signalWorker(syscall.SIGUSR2, syscall.SIGHUP, 4)}, // Long enough, at times, to be noticed.
		{"restart the workers in turn", (*site).restartWorkers},
		{"send a document that crashes the process", (*site).poison},
		{"kill a stream's leader", (*site).killLeader},
		{"restart the cluster", (*site).restartCluster},
		{"cut the connections", (*site).cutConnections},
		{"delete the consumer", (*site).deleteConsumer},
		{"fill the result stream, and kill a worker that waits", (*site).fillResults},
		{"take the collector away", (*site).removeCollector},
	}
}

func (s *site) killWorker(ctx context.Context) error {
	pick(s, s.workers...).Kill()
	s.last(ctx)
	return nil
}

func signalWorker(start, end syscall.Signal, lengths int) func(*site, context.Context) error {
	return func(s *site, ctx context.Context) error {
		worker := pick(s, s.workers...)
		err := worker.Signal(start)
		for range lengths {
			s.last(ctx)
		}
		return errors.Join(err, worker.Signal(end))
	}
}

func (s *site) restartWorkers(ctx context.Context) error {
	for _, worker := range s.workers {
		if err := worker.Stop(); err != nil {
			return err
		}
		if err := worker.Start(ctx); err != nil {
			return err
		}
	}
	return nil
}

// poison lasts until the document is given up, so that no later fault is done to a
// worker that it has just killed.
func (s *site) poison(ctx context.Context) error {
	seq, err := s.sender.sendPoison(ctx)
	if err != nil {
		return err
	}
	stream, err := s.stream(ctx, documentsStream)
	if err != nil {
		return err
	}
	return s.await(ctx, func() error {
		if _, err := stream.GetMsg(ctx, seq); !errors.Is(err, jetstream.ErrMsgNotFound) {
			return errors.Join(errors.New("the poison is still in the queue"), err)
		}
		return nil
	})
}

func (s *site) killLeader(ctx context.Context) error {
	stream, err := s.stream(ctx, pick(s, documentsStream, resultsStream))
	if err != nil {
		return err
	}
	for i, server := range s.servers {
		if nodeName(i) == stream.CachedInfo().Cluster.Leader {
			server.Kill()
		}
	}
	s.last(ctx)
	return startAll(ctx, s.servers)
}

func (s *site) restartCluster(ctx context.Context) error {
	for _, server := range s.servers {
		server.Kill()
	}
	s.last(ctx)
	return startAll(ctx, s.servers)
}

func (s *site) cutConnections(ctx context.Context) error {
	for _, link := range s.links {
		defer link.cut()()
	}
	s.last(ctx)
	return nil
}

func (s *site) deleteConsumer(ctx context.Context) error {
	return rig.Await(ctx, func() error { return s.js.DeleteConsumer(ctx, documentsStream, sharedConsumer) })
}

// ballast is the subject of what fills the result stream.
const ballast = "readlevel.results.ballast"

func (s *site) fillResults(ctx context.Context) error {
	stream, err := s.stream(ctx, resultsStream)
	if err != nil {
		return err
	}
	limit := func(bytes int64) error {
		config := stream.CachedInfo().Config
		config.MaxBytes = bytes
		return rig.Await(ctx, func() error {
			_, err := s.js.UpdateStream(ctx, config)
			return err
		})
	}
	// The server would drop old results to meet a limit that it had passed already.
	const headroom = 8 << 20
	if err := limit(int64(stream.CachedInfo().State.Bytes) + headroom); err != nil {
		return err
	}
	size := 512 << 10
	err = rig.Await(ctx, func() error {
		_, err := s.js.Publish(ctx, ballast, make([]byte, size))
		if _, refused := errors.AsType[*jetstream.APIError](err); refused {
			size /= 2
		}
		if size < 64 {
			return nil
		}
		return errors.Join(errors.New("the result stream has room"), err)
	})
	if err != nil {
		return err
	}
	// The rest of the load may be answered already, so it gets some of its own.
	if err := s.sender.send(ctx, 20); err != nil {
		return err
	}
	err = rig.Await(ctx, func() error {
		for _, worker := range s.workers {
			if metrics, _ := worker.Metrics(ctx); metrics["readlevel_paused"] > 0 && metrics["readlevel_in_flight"] > 0 {
				worker.Kill()
				return nil
			}
		}
		return errors.New("no worker has paused")
	})
	s.last(ctx)
	return errors.Join(err, limit(-1))
}

func (s *site) removeCollector(ctx context.Context) error {
	defer s.collector.cut()()
	s.last(ctx)
	return nil
}
