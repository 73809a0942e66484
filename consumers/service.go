package consumers

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/consumers/internal/objects"
	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

// DocumentScorer levels documents, thousands at a time.
type DocumentScorer interface {
	// Score fails with a [*schema.Error] when the fault is the document's. Any
	// other error is retried.
	Score(context.Context, *schema.Document) (*schema.Result, error)
	// Check fails when no document could be scored now.
	Check(context.Context) error
}

// DraftScorer levels drafts, ahead of documents.
type DraftScorer interface {
	Draft(ctx context.Context, tenant string, draft *schema.Document) (*schema.Result, error)
}

// Scorer serves both lanes.
type Scorer interface {
	DocumentScorer
	DraftScorer
}

// Service is the NATS side of one worker.
type Service struct {
	config      Config
	conn        *nats.Conn
	streams     *streams
	objects     *objects.Store
	instruments *instruments
	budget      *budget
	running     atomic.Pointer[documentLane]
	direct      atomic.Pointer[directLane]
}

// Open creates the streams and the shared consumer where they are missing, so
// that senders and autoscalers find them while the models still load. It takes
// no work until [Service.Run]. The connection stays the caller's to close.
func Open(ctx context.Context, conn *nats.Conn, config Config, telemetry Telemetry) (*Service, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	js, err := wire.JetStream(conn, config.Domain)
	if err != nil {
		return nil, err
	}
	instruments, err := newInstruments(config.Prefix, telemetry)
	if err != nil {
		return nil, err
	}
	streams := &streams{js: js, config: config, log: instruments.log}
	if err := streams.open(ctx); err != nil {
		return nil, err
	}
	store := objects.NewStore(js, config.Prefix, objects.Options{Replicas: config.Replicas, MaxBytes: config.BucketMaxBytes})
	return &Service{config: config, conn: conn, streams: streams, objects: store, budget: newBudget(config.MemoryLimit), instruments: instruments}, nil
}

// Run answers documents and drafts until ctx ends, and then drains: it takes no
// more, finishes what it holds, and after the drain timeout hands the rest back
// for other workers. It waits through outages, and fails only if the connection is
// closed for good.
func (s *Service) Run(ctx context.Context, scorer Scorer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	work, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()

	documents, err := newDocumentLane(s, scorer)
	if err != nil {
		return err
	}
	drafts := newDraftLane(s, scorer)
	gauges, err := s.instruments.observe(documents)
	if err != nil {
		return err
	}
	defer gauges.Unregister() //nolint:errcheck // The worker is stopping.
	withdrawBundles := s.announceBundles()
	defer withdrawBundles()
	endpoints, err := s.serve(work, drafts)
	if err != nil {
		return err
	}

	var lanes sync.WaitGroup
	lanes.Go(func() { s.sweepRegularly(ctx, documents) })
	lanes.Go(func() { documents.run(ctx, work); stop() })
	direct := &directLane{documents: documents, drafts: drafts, work: work}
	s.direct.Store(direct)
	s.running.Store(documents)
	<-ctx.Done()
	s.running.Store(nil)
	withdrawBundles()

	defer time.AfterFunc(s.config.DrainTimeout, abandon).Stop()
	err = endpoints.Stop()
	direct.drain()
	drafts.drain()
	lanes.Wait()
	if s.conn.IsClosed() {
		return fmt.Errorf("the connection to NATS is closed: %w", errors.Join(nats.ErrConnectionClosed, s.conn.LastError()))
	}
	// What cannot be sent now is redelivered later, so a failure loses nothing.
	_ = s.conn.FlushTimeout(settleTimeout)
	return err
}

// Ready returns nil while the service can answer every document, and otherwise says
// why it cannot.
func (s *Service) Ready() error {
	documents := s.running.Load()
	switch {
	case documents == nil:
		return errors.New("the worker is starting or draining")
	case !s.conn.IsConnected():
		return errDisconnected
	}
	return documents.stopped()
}

var errDisconnected = errors.New("the connection to NATS is down")

// sweepRegularly sweeps every hour, and often while the worker is paused, since the
// cause may be a store that is full of expired entries.
func (s *Service) sweepRegularly(ctx context.Context, documents *documentLane) {
	for due := time.Now().Add(time.Minute); sleep(ctx, s.config.AckWait); {
		if time.Now().After(due) || documents.inFlight.paused() != nil && s.conn.IsConnected() {
			s.sweep(ctx)
			due = time.Now().Add(time.Hour)
		}
	}
}

// sweep removes the Object Store entries that nothing points to, of these tenants or all.
func (s *Service) sweep(ctx context.Context, tenants ...string) {
	if err := s.objects.Sweep(ctx, objects.Grace, tenants...); err != nil && ctx.Err() == nil {
		s.instruments.log.Warn("cannot remove old Object Store entries", "error", err)
	}
}

// sleep waits, and reports whether ctx outlasted the wait.
func sleep(ctx context.Context, wait time.Duration) bool {
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}
