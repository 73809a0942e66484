package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
)

// embedded is a NATS server in this process, with the lock on its store.
type embedded struct {
	*server.Server
	lock *flock.Flock
}

// embed starts a server and returns once it takes connections.
func (b *Broker) embed(ctx context.Context, logger *slog.Logger) (*embedded, error) {
	options, err := b.serverOptions()
	if err != nil {
		return nil, err
	}
	lock, err := lockFolder(b.DataDir)
	if err != nil {
		return nil, err
	}
	ns, err := server.NewServer(options)
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	e := &embedded{ns, lock}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	ns.SetLogger(serverLog{logger.With("from", "nats-server"), fail}, false, false)
	ns.Start()
	for !ns.ReadyForConnections(100 * time.Millisecond) {
		if ctx.Err() != nil {
			e.stop()
			return nil, fmt.Errorf("the embedded NATS server cannot start: %w; change READLEVEL_NATS_LISTEN or READLEVEL_DATA_DIR, "+
				"or join a running server with READLEVEL_NATS_URL", context.Cause(ctx))
		}
	}
	return e, nil
}

func (b *Broker) serverOptions() (*server.Options, error) {
	host, port, err := splitAddress(b.Listen)
	if err != nil {
		return nil, err
	}
	// A lone server has no replica to fall back on, so it syncs before it acknowledges.
	options := &server.Options{Host: host, Port: cmp.Or(port, server.RANDOM_PORT), JetStream: true, StoreDir: b.DataDir, SyncAlways: true, NoSigs: true}
	authenticated, err := b.requireAuth(options)
	if err == nil && !authenticated && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		err = fmt.Errorf("READLEVEL_NATS_LISTEN is %q, where others could read every text; listen on 127.0.0.1, "+
			"or set READLEVEL_NATS_TOKEN, or READLEVEL_NATS_USER and READLEVEL_NATS_PASSWORD", b.Listen)
	}
	return options, err
}

// lockFolder keeps a second server from the store, which the two would corrupt.
func lockFolder(folder string) (*flock.Flock, error) {
	if folder == "" {
		return nil, errors.New("this user has no data folder; name one in READLEVEL_DATA_DIR")
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fmt.Errorf("READLEVEL_DATA_DIR: %w", err)
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("READLEVEL_DATA_DIR: %w", err)
	case !locked:
		return nil, fmt.Errorf("another `readlevel serve` uses %s; join its server with READLEVEL_NATS_URL, or change READLEVEL_DATA_DIR", folder)
	}
	return lock, nil
}

func (e *embedded) stop() {
	e.Shutdown()
	e.WaitForShutdown()
	_ = e.lock.Unlock() // The lock ends with the process in any case.
}

// serverLog passes the server's complaints to the worker's log. The server
// reports a failure to start only there.
type serverLog struct {
	*slog.Logger
	fail context.CancelCauseFunc
}

func (l serverLog) Noticef(format string, v ...any) { l.Debug(fmt.Sprintf(format, v...)) }
func (l serverLog) Warnf(format string, v ...any)   { l.Warn(fmt.Sprintf(format, v...)) }
func (l serverLog) Errorf(format string, v ...any)  { l.Error(fmt.Sprintf(format, v...)) }
func (serverLog) Debugf(string, ...any)             {}
func (serverLog) Tracef(string, ...any)             {}

func (l serverLog) Fatalf(format string, v ...any) {
	l.Errorf(format, v...)
	l.fail(fmt.Errorf(format, v...))
}
