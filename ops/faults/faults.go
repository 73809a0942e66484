package main

import (
	"context"
	"errors"
	"slices"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/ops/internal/testbed"
)

// fault breaks something, lets that last, and repairs what an operator would.
type fault struct {
	name string
	do   func(*deployment, context.Context) error
}

const diskFault = "fill a server's disk"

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
		{"use up the servers' store", (*deployment).fillStore},
		{diskFault, (*deployment).fillDisk},
		{"partition the cluster", (*deployment).partition},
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
	victim, err := s.leader(ctx, pick(s, documentsStream, resultsStream))
	if err != nil {
		return err
	}
	s.servers[victim].Kill()
	s.wait(ctx)
	return startAll(ctx, s.servers)
}

// partition cuts a stream's leader off from the other servers, until they have elected
// another. Its clients stay connected to it.
func (s *deployment) partition(ctx context.Context) error {
	name := pick(s, documentsStream, resultsStream)
	victim, err := s.leader(ctx, name)
	if err != nil {
		return err
	}
	for ends, route := range s.routes {
		if ends[0] == victim || ends[1] == victim {
			defer route.cut()()
		}
	}
	conn, err := nats.Connect(s.servers[(victim+1)%clusterSize].URL)
	if err != nil {
		return err
	}
	defer conn.Close()
	majority, err := jetstream.New(conn, jetstream.WithDefaultTimeout(time.Second))
	if err != nil {
		return err
	}
	defer s.wait(ctx)
	return testbed.Await(ctx, func() error {
		stream, err := majority.Stream(ctx, name)
		if err == nil && slices.Contains([]string{"", nodeName(victim)}, stream.CachedInfo().Cluster.Leader) {
			return errors.New("the other servers have elected no leader")
		}
		return err
	})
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

func (s *deployment) removeCollector(ctx context.Context) error {
	defer s.collector.cut()()
	s.wait(ctx)
	return nil
}
