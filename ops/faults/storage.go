package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/ops/internal/testbed"
)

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
	if err := s.fill(ctx, filler, 64, "maximum bytes exceeded"); err != nil {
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
	return errors.Join(err, limit(-1), testbed.Await(ctx, func() error { return stream.Purge(ctx, jetstream.WithPurgeSubject(filler)) }))
}

// fill publishes ever smaller messages until one of the smallest size gets that refusal.
func (s *deployment) fill(ctx context.Context, subject string, smallest int, refusal string) error {
	size := 512 << 10
	return testbed.Await(ctx, func() (err error) {
		for err == nil {
			_, err = s.js.Publish(ctx, subject, make([]byte, size))
		}
		if strings.Contains(err.Error(), refusal) {
			size /= 2
		}
		if size < smallest {
			return nil
		}
		return fmt.Errorf("%s still has room: %w", subject, err)
	})
}

// fillStore has another application's stream use up the servers' max_file_store.
func (s *deployment) fillStore(ctx context.Context) error {
	const name = "FILLER"
	err := testbed.Await(ctx, func() error {
		_, err := s.js.CreateStream(ctx, jetstream.StreamConfig{Name: name, Replicas: clusterSize})
		return err
	})
	if err == nil {
		err = s.fill(ctx, name, 512<<10, "insufficient resources")
	}
	if err != nil {
		return err
	}
	s.wait(ctx)
	return testbed.Await(ctx, func() error {
		if err := s.js.DeleteStream(ctx, name); !errors.Is(err, jetstream.ErrStreamNotFound) {
			return err
		}
		return nil
	})
}

// fillDisk fills the disk of the results' leader until it fails a write. A server does
// not recover from that by itself, so it is restarted once there is room.
func (s *deployment) fillDisk(ctx context.Context) error {
	victim, err := s.leader(ctx, resultsStream)
	if err != nil {
		return err
	}
	server, logged := s.servers[victim], len(s.servers[victim].Log())
	free, err := s.disks[victim].Fill()
	if err != nil {
		return err
	}
	err = testbed.Await(ctx, func() error {
		if strings.Contains(server.Log()[logged:], syscall.ENOSPC.Error()) {
			return nil
		}
		_, _ = s.js.Publish(ctx, filler, make([]byte, 8<<10)) // In case the load has ended.
		return errors.New("the server has not met the full disk")
	})
	s.wait(ctx)
	if err := errors.Join(err, free()); err != nil {
		return err
	}
	server.Kill()
	return startAll(ctx, s.servers)
}
