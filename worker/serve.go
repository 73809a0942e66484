package worker

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/ops/telemetry"
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/worker/internal/api"
	"github.com/readlevel/readlevel/worker/internal/editor"
)

// stepTimeout bounds each step of stopping that follows the drain.
const stepTimeout = 3 * time.Second

// Worker is a started worker.
type Worker struct {
	// NATS is the address of the server, and HTTP that of the worker's own port.
	NATS, HTTP string
	// Editor is the address of the editor page, if that is on.
	Editor string

	settings  *Settings
	log       *slog.Logger
	telemetry *telemetry.Telemetry
	scorer    *countedScorer
	port      *port
	embedded  *embedded
	conn      *nats.Conn
	service   *consumers.Service
	// stops undo the steps of starting, in reverse order.
	stops []func()
}

// Logger returns the log that the settings ask for.
func (s *Settings) Logger(out io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: s.LogLevel}
	if s.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}

// Start warms the bundles, joins or embeds a server and sets up the streams. It
// waits for a server that cannot be reached yet, until ctx ends. The caller must
// then call [Worker.Run].
func Start(ctx context.Context, settings *Settings, logger *slog.Logger) (*Worker, error) {
	w := &Worker{settings: settings, log: logger}
	for _, step := range []func(context.Context) error{w.startTelemetry, w.openPort, w.warm, w.join, w.openService, w.mountAPI} {
		if err := step(ctx); err != nil {
			w.stop()
			return nil, err
		}
	}
	return w, nil
}

// Run answers documents and drafts until ctx ends. It then finishes those that it
// holds, sends its last telemetry and stops.
func (w *Worker) Run(ctx context.Context) error {
	defer w.stop()
	w.port.checks.Store(&checks{healthy: w.healthy, ready: w.service.Ready})
	defer context.AfterFunc(ctx, func() { w.log.Info("draining") })()
	w.log.Info("serving", "worker", w.settings.Worker, "nats", w.NATS, "http", w.HTTP, "memory_limit", w.settings.MemoryLimit)
	return w.service.Run(ctx, w.scorer)
}

// healthy fails if inference does, or if the embedded server cannot store messages.
func (w *Worker) healthy(ctx context.Context) error {
	if w.embedded != nil {
		if err := w.embedded.healthy(); err != nil {
			return err
		}
	}
	return w.scorer.Check(ctx)
}

func (w *Worker) stop() {
	for _, stop := range slices.Backward(w.stops) {
		stop()
	}
}

// onStop adds a step of stopping. A step that hangs, as it may on a dead device or
// collector, is abandoned after stepTimeout.
func (w *Worker) onStop(what string, step func(context.Context) error) {
	w.stops = append(w.stops, func() {
		ctx, cancel := context.WithTimeout(context.Background(), stepTimeout)
		defer cancel()
		done := make(chan error, 1)
		go func() { done <- step(ctx) }()
		var err error
		select {
		case err = <-done:
		case <-ctx.Done():
			err = ctx.Err()
		}
		if err != nil {
			w.log.Warn("cannot "+what, "error", err)
		}
	})
}

func (w *Worker) startTelemetry(ctx context.Context) (err error) {
	if w.telemetry, err = telemetry.Start(ctx, w.settings.Worker); err == nil {
		w.onStop("stop the telemetry", w.telemetry.Shutdown)
	}
	return err
}

func (w *Worker) openPort(context.Context) (err error) {
	if w.port, err = listen(w.settings.HTTPAddr, w.telemetry.Page); err != nil {
		return err
	}
	w.HTTP = w.port.listener.Addr().String()
	w.onStop("close the HTTP port", w.port.close)
	return nil
}

func (w *Worker) warm(ctx context.Context) (err error) {
	if w.scorer, err = newCountedScorer(w.settings.ScorerOptions(), w.telemetry); err != nil {
		return err
	}
	w.onStop("free the device", func(context.Context) error { return w.scorer.Close() })
	choice, err := w.scorer.Device()
	if err != nil {
		return err
	}
	if choice.NoGPU != nil {
		w.log.Info("no usable GPU, so the models run on the CPU", "device", choice.Device, "why", choice.NoGPU)
	} else {
		w.log.Info("loading the models", "device", choice.Device)
	}
	if err := w.scorer.Warm(ctx); err != nil {
		return err
	}
	for _, model := range w.scorer.Models() {
		if model.GPUError != "" {
			w.log.Warn("a bundle failed on the GPU and runs on the CPU", "bundle", model.ID, "device", model.Device, "error", model.GPUError)
		} else {
			w.log.Info("loaded a bundle", "bundle", model.ID, "device", model.Device)
		}
	}
	return nil
}

func (w *Worker) join(ctx context.Context) (err error) {
	broker, options := w.settings.Broker, []nats.Option{nats.Name("readlevel " + w.settings.Worker)}
	if broker.URL == "" {
		server, err := broker.embed(ctx, w.log)
		if err != nil {
			return err
		}
		w.embedded, w.stops = server, append(w.stops, server.stop) // However long the store takes to close.
		broker.URL = "nats://" + dialable(server.address().String())
		if w.NATS = broker.URL; broker.CertFile != "" {
			// The certificate is for the names that others use, so the worker connects in process.
			broker.CAFile, broker.CertFile, options = "", "", append(options, nats.InProcessServer(server))
		}
		w.log.Info("embedded a NATS server", "store", broker.DataDir)
	}
	schedule := backoff.NewExponentialBackOff(backoff.WithInitialInterval(100*time.Millisecond), backoff.WithMaxInterval(5*time.Second), backoff.WithMaxElapsedTime(0))
	w.conn, err = backoff.RetryNotifyWithData(func() (*nats.Conn, error) {
		conn, err := broker.Connect(w.log, options...)
		if err != nil && !errors.Is(err, errUnreachable) {
			err = backoff.Permanent(err)
		}
		return conn, err
	}, backoff.WithContext(schedule, ctx), func(err error, _ time.Duration) { w.log.Warn("waiting for NATS", "error", err) })
	if err != nil {
		return err
	}
	w.NATS = cmp.Or(w.NATS, "nats://"+w.conn.ConnectedAddr())
	w.onStop("flush the connection to NATS", func(ctx context.Context) error {
		defer w.conn.Close()
		return w.conn.FlushWithContext(ctx)
	})
	return nil
}

func (w *Worker) openService(ctx context.Context) (err error) {
	config := w.settings.Config
	for _, model := range w.scorer.Models() {
		if model.Scale != nil {
			config.Bundles = append(config.Bundles, model.Name, model.ID)
		}
	}
	w.service, err = consumers.Open(ctx, w.conn, config, consumers.Telemetry{
		Logger: w.log, TracerProvider: w.telemetry.Tracers, MeterProvider: w.telemetry.Meters, Propagator: w.telemetry.Propagator,
	})
	if err != nil {
		return err
	}
	subject := w.settings.Prefix.Subject(schema.Metrics, w.settings.Worker)
	w.telemetry.PublishTo(func(_ context.Context, metrics []byte) error {
		if !w.conn.IsConnected() {
			return nil // The next message has it all, and the buffer is kept for results.
		}
		return w.conn.PublishMsg(&nats.Msg{Subject: subject, Header: nats.Header{"content-type": {"application/json"}}, Data: metrics})
	})
	// The last metrics leave while the connection is still open.
	w.onStop("send the last telemetry", w.telemetry.Shutdown)
	return nil
}

func (w *Worker) mountAPI(context.Context) error {
	tenants, err := w.settings.tenants()
	if err != nil {
		return err
	}
	host, _, _ := splitAddress(w.settings.HTTPAddr) // Validate has seen it.
	w.port.mountAPI(api.New(w.service, api.Options{
		Models: w.scorer.Models(), Requests: w.settings.InFlight,
		Tokens: tenants, Loopback: w.port.isLoopback(), Host: host,
		Tracers: w.telemetry.Tracers, Meters: w.telemetry.Meters, Propagator: w.telemetry.Propagator,
	}))
	if on := w.settings.Editor; on == nil && w.settings.URL != "" || on != nil && !*on {
		return nil
	}
	if len(tenants) == 0 && !w.port.isLoopback() {
		w.log.Warn("the editor needs a token beyond loopback, and there is none; set READLEVEL_HTTP_TOKENS")
	}
	w.port.Handle("/", editor.New(append([]string{host}, w.settings.EditorHosts...)...))
	w.Editor = "http://" + w.HTTP + "/"
	return nil
}
