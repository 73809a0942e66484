package main

import (
	"context"
	"errors"
	"syscall"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/ops/internal/testbed"
)

// fault breaks something, lets that last, and repairs what an operator would.
type fault struct {
	name string
	do   func(*deployment, context.Context) error
}

func allFaults() []fault {
	return []fault{
		{"kill a worker", (*deployment).killWorker},
		{"pause a worker", signalWorker(syscall.SIGSTOP, syscall.SIGCONT, 1)},
		{"fail inference", signalWorker(syscall.SIGUSR1, syscall.SIGHUP, 1)},
		{"hang inference", signalWorker(syscall.SIGUSR2, syscall.SIGHUP, 4)}, // Long enough, at times, to be noticed.
		{"restart the workers in turn", (*deployment).restartWorkers},
		{"send a document that crashes the process", (*deployment).poison},
		{"kill a stream's leader", (*deployment).killLeader},
		{"restart the cluster", (*deployment).restartCluster},
		{"cut the connections", (*deployment).cutConnections},
		{"delete the consumer", (*deployment).deleteConsumer},
		{"fill the result stream, and kill a worker that waits", (*deployment).fillResults},
		{"take the collector away", (*deployment).removeCollector},
	}
}

func (s *deployment) killWorker(ctx context.Context) error {
	pick(s, s.workers...).Kill()
	s.wait(ctx)
	return nil
}

func signalWorker(start, end syscall.Signal, lengths int) func(*deployment, context.Context) error {
	return func(s *deployment, ctx context.Context) error {
		worker := pick(s, s.workers...)
		err := worker.Signal(start)
		for range lengths {
			s.wait(ctx)
		}
		return errors.Join(err, worker.Signal(end))
	}
}

func (s *deployment) restartWorkers(ctx context.Context) error {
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
func (s *deployment) poison(ctx context.Context) error {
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

func (s *deployment) killLeader(ctx context.Context) error {
	stream, err := s.stream(ctx, pick(s, documentsStream, resultsStream))
	if err != nil {
		return err
	}
	for i, server := range s.servers {
		if nodeName(i) == stream.CachedInfo().Cluster.Leader {
			server.Kill()
		}
	}
	s.wait(ctx)
	return startAll(ctx, s.servers)
}

func (s *deployment) restartCluster(ctx context.Context) error {
	for _, server := range s.servers {
		server.Kill()
	}
	s.wait(ctx)
	return startAll(ctx, s.servers)
}

func (s *deployment) cutConnections(ctx context.Context) error {
	for _, link := range s.proxies {
		defer link.cut()()
	}
	s.wait(ctx)
	return nil
}

func (s *deployment) deleteConsumer(ctx context.Context) error {
	return testbed.Await(ctx, func() error { return s.js.DeleteConsumer(ctx, documentsStream, sharedConsumer) })
}

// filler is the subject of what fills the result stream.
const filler = "readlevel.results.filler"

func (s *deployment) fillResults(ctx context.Context) error {
	stream, err := s.stream(ctx, resultsStream)
	if err != nil {
		return err
	}
	limit := func(bytes int64) error {
		config := stream.CachedInfo().Config
		config.MaxBytes = bytes
		return testbed.Await(ctx, func() error {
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
	err = testbed.Await(ctx, func() error {
		_, err := s.js.Publish(ctx, filler, make([]byte, size))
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
	err = testbed.Await(ctx, func() error {
		for _, worker := range s.workers {
			if metrics, _ := worker.Metrics(ctx); metrics["readlevel_paused"] > 0 && metrics["readlevel_in_flight"] > 0 {
				worker.Kill()
				return nil
			}
		}
		return errors.New("no worker has paused")
	})
	s.wait(ctx)
	return errors.Join(err, limit(-1))
}

func (s *deployment) removeCollector(ctx context.Context) error {
	defer s.collector.cut()()
	s.wait(ctx)
	return nil
}
