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
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
)

// embedded is a NATS server in this process, with the lock on its store.
type embedded struct {
	options *server.Options
	log     *slog.Logger
	// server is replaced by a restart.
	server atomic.Pointer[server.Server]
	// writeFailure is what the present server has logged about its disk.
	writeFailure atomic.Pointer[error]
	// trouble is what the supervisor last found.
	trouble atomic.Pointer[error]
	stop    func()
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
	e := &embedded{options: options, log: logger}
	if err := e.start(ctx); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	options.Port = e.address().Port // A restart keeps a port that was chosen at random.

	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var supervisor sync.WaitGroup
	supervisor.Go(func() { e.supervise(ctx) })
	e.stop = func() {
		cancel()
		supervisor.Wait()
		e.shutdown()
		_ = lock.Unlock() // The lock ends with the process in any case.
	}
	return e, nil
}

func (e *embedded) start(ctx context.Context) error {
	ns, err := server.NewServer(e.options.Clone())
	if err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	e.writeFailure.Store(nil)
	e.server.Store(ns)
	ns.SetLogger(serverLog{e.log.With("from", "nats-server"), fail, &e.writeFailure}, false, false)
	ns.Start()
	for !ns.ReadyForConnections(100 * time.Millisecond) {
		if ctx.Err() != nil {
			e.shutdown()
			return fmt.Errorf("the embedded NATS server cannot start: %w; change READLEVEL_NATS_LISTEN or READLEVEL_DATA_DIR, "+
				"or join a running server with READLEVEL_NATS_URL", context.Cause(ctx))
		}
	}
	return nil
}

func (e *embedded) shutdown() {
	e.server.Load().Shutdown()
	e.server.Load().WaitForShutdown()
}

func (e *embedded) address() *net.TCPAddr { return e.server.Load().Addr().(*net.TCPAddr) }

// InProcessConn connects to the present server without the network.
func (e *embedded) InProcessConn() (net.Conn, error) { return e.server.Load().InProcessConn() }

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

// serverLog passes the server's warnings and errors to the worker's log. The server
// reports a failure to start, and some failures to write, only there.
type serverLog struct {
	*slog.Logger
	fail         context.CancelCauseFunc
	writeFailure *atomic.Pointer[error]
}

func (l serverLog) Noticef(format string, v ...any) { l.Debug(fmt.Sprintf(format, v...)) }
func (l serverLog) Warnf(format string, v ...any)   { l.report(slog.LevelWarn, format, v) }
func (l serverLog) Errorf(format string, v ...any)  { l.report(slog.LevelError, format, v) }
func (serverLog) Debugf(string, ...any)             {}
func (serverLog) Tracef(string, ...any)             {}

func (l serverLog) Fatalf(format string, v ...any) {
	l.Errorf(format, v...)
	l.fail(fmt.Errorf(format, v...))
}

func (l serverLog) report(level slog.Level, format string, v []any) {
	message := fmt.Sprintf(format, v...)
	l.Log(context.Background(), level, message)
	if strings.Contains(message, "Critical write error") || strings.Contains(message, syscall.ENOSPC.Error()) {
		failure := errors.New(message)
		l.writeFailure.CompareAndSwap(nil, &failure)
	}
}
