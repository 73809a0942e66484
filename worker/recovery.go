package worker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"golang.org/x/sys/unix"
)

const (
	superviseInterval = 500 * time.Millisecond
	// spareDisk is the free space that a restarted server should have to work with.
	spareDisk = 8 << 20
)

// supervise restarts the server after a full disk, as soon as there is room again. A
// stream that has failed a write refuses all others until a restart, and the server
// works out its storage limit only when it starts.
func (e *embedded) supervise(ctx context.Context) {
	for tick := time.Tick(superviseInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		used, trouble := e.check()
		if trouble == nil {
			e.trouble.Store(nil)
			continue
		}
		// The server allows itself three quarters of its own files and the free space.
		short := used/3 + spareDisk - freeDisk(e.options.StoreDir)
		if short > 0 {
			trouble = fmt.Errorf("%w; free %d MiB more for READLEVEL_DATA_DIR, and the worker goes on by itself", trouble, short>>20+1)
		}
		if e.trouble.Swap(&trouble) == nil {
			e.log.Error("the embedded NATS server cannot store messages", "error", trouble)
		}
		if short <= 0 {
			e.log.Info("restarting the embedded NATS server, since its disk has room")
			e.shutdown()
			if err := e.start(ctx); err != nil {
				e.log.Error("cannot restart the embedded NATS server", "error", err)
			}
		}
	}
}

// check returns the size of the server's store, and why it cannot store more.
func (e *embedded) check() (used int64, trouble error) {
	running := e.server.Load()
	usage, err := running.Jsz(&server.JSzOptions{})
	if err != nil || usage.Disabled || !running.Running() {
		return 0, errors.New("JetStream has stopped")
	}
	used = int64(usage.Store)
	if failure := e.writeFailure.Load(); failure != nil {
		return used, *failure
	}
	if used > usage.Config.MaxStore {
		return used, fmt.Errorf("the store has reached its limit of %d MiB", usage.Config.MaxStore>>20)
	}
	return used, nil
}

// healthy fails while the server cannot store messages.
func (e *embedded) healthy() error {
	if trouble := e.trouble.Load(); trouble != nil {
		return fmt.Errorf("the embedded NATS server cannot store messages: %w", *trouble)
	}
	return nil
}

func freeDisk(folder string) int64 {
	var disk unix.Statfs_t
	if unix.Statfs(folder, &disk) != nil {
		return 0
	}
	return int64(disk.Bavail) * int64(disk.Bsize) //nolint:unconvert // The types differ by system.
}
