package consumers

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	// recoveryPoll is the interval of the probes during an outage.
	recoveryPoll = 250 * time.Millisecond
	// checkTimeout is how long the scorer's check may take before it counts as hung.
	checkTimeout = 10 * time.Second
	// deliveryOverhead is room for a message's subjects, which a pull counts too.
	deliveryOverhead = 8 << 10
)

// documentLane pulls documents and gives each a goroutine. Many wait in the
// scorer at once, which fills its batches, and many wait for the server at once,
// which pipelines results and acknowledgements.
type documentLane struct {
	*Service
	scorer   DocumentScorer
	inFlight *inFlight
	outbox   *outbox
	answered recentAnswers
	// isolation is read-locked to score beside others, and locked to score alone.
	isolation sync.RWMutex
	// writing is read-locked to write an entry, and locked to try that again alone.
	writing  sync.RWMutex
	checking singleflight.Group
	// outage reports that inference is down.
	outage chan error
	// stall says why the consumer delivers nothing although documents wait.
	stall atomic.Pointer[error]
	// deadRefused is when the dead letters stream last had no room for a letter.
	deadRefused atomic.Pointer[time.Time]
}

func newDocumentLane(service *Service, scorer DocumentScorer) (*documentLane, error) {
	inFlight := newInFlight(service.config.InFlight, service.config.InFlightBytes)
	outbox, err := newOutbox(service.streams, inFlight)
	return &documentLane{Service: service, scorer: scorer, inFlight: inFlight, outbox: outbox, outage: make(chan error)}, err
}

// run works until ctx ends and all it holds is settled. When work ends too, what
// it still holds is handed back.
func (l *documentLane) run(ctx, work context.Context) {
	defer l.outbox.close()
	for ctx.Err() == nil && !l.conn.IsClosed() {
		if err := l.consume(ctx, work); err != nil {
			l.pauseUntil(ctx, err, l.checkScorer)
		}
	}
}

// consume handles documents until the worker stops or inference fails. In that
// case it hands them back for healthy workers, and returns the failure.
func (l *documentLane) consume(ctx, work context.Context) (outage error) {
	work, abandon := context.WithCancelCause(work)
	ctx, stop := context.WithCancel(ctx)
	var watchers, handlers sync.WaitGroup
	watchers.Go(func() { l.keepAlive(work) })
	watchers.Go(func() { l.watchForHang(work) })
	watchers.Go(func() { l.watchForStall(ctx) })
	watchers.Go(func() { l.watchForDeletion(ctx) })
	watchers.Go(func() { l.watchForLeftovers(ctx) })
	watchers.Go(func() {
		select {
		case outage = <-l.outage:
			stop()
			abandon(outage)
		case <-work.Done():
		}
	})
	receive := func(d *delivery) {
		if !l.inFlight.add(d) {
			return // The delivery that is in flight will settle the message.
		}
		handlers.Go(func() {
			defer l.inFlight.remove(d)
			l.handle(work, d)
		})
	}
	handlers.Go(func() { l.takeTurns(ctx, receive) })
	l.pull(ctx, receive)
	stop()
	handlers.Wait()
	abandon(nil)
	watchers.Wait()
	return outage
}

// pull asks for as much as there is room for, until ctx ends.
func (l *documentLane) pull(ctx context.Context, receive func(*delivery)) {
	for !l.conn.IsClosed() {
		count, bytes, err := l.inFlight.awaitCapacity(ctx, l.largestMessage())
		if err != nil {
			return
		}
		if err := l.streams.fetch(count, bytes, receive); err != nil {
			l.pauseUntil(ctx, fmt.Errorf("cannot pull documents: %w", err), l.rebind)
		}
	}
}

func (l *documentLane) largestMessage() int { return int(l.conn.MaxPayload()) + deliveryOverhead }

// stopped returns the fault that keeps documents waiting, or nil if there is none.
func (l *documentLane) stopped() error {
	if stall := l.stall.Load(); stall != nil {
		return *stall
	}
	if err := l.inFlight.paused(); err != nil || !l.isDeadFull() {
		return err
	}
	return errDeadFull
}

func (l *documentLane) rebind(ctx context.Context) error {
	if !l.conn.IsConnected() {
		return errDisconnected
	}
	return l.streams.bind(ctx)
}

// pauseUntil pulls nothing until a probe succeeds, ctx ends or the connection closes.
func (l *documentLane) pauseUntil(ctx context.Context, cause error, probe func(context.Context) error) {
	defer l.pause(cause)()
	for sleep(ctx, recoveryPoll) && !l.conn.IsClosed() {
		if probe(ctx) == nil {
			return
		}
	}
}

// pause stops the pulling, and readiness, until resume is called. Of pauses that
// overlap, only the first start and the last end are logged.
func (l *documentLane) pause(cause error) (resume func()) {
	if first := l.inFlight.pause(cause); first {
		l.instruments.log.Warn("taking no documents for now", "error", cause)
	}
	return func() {
		if last := l.inFlight.resume(); last {
			l.instruments.log.Info("no longer paused")
		}
	}
}

// keepAlive tells the server, well within AckWait, that the documents in flight
// are still being worked on.
func (l *documentLane) keepAlive(ctx context.Context) {
	for {
		interval := l.streams.bound.Load().ackWait / 4
		if !sleep(ctx, interval) {
			return
		}
		for _, d := range l.inFlight.olderThan(interval) {
			d.keepAlive(ctx)
		}
	}
}

// watchForHang checks the scorer whenever a document takes long, since keepAlive
// would otherwise keep it from other workers for ever.
func (l *documentLane) watchForHang(ctx context.Context) {
	for sleep(ctx, l.config.AckWait) {
		if len(l.inFlight.olderThan(l.config.AckWait)) > 0 {
			l.checkInference(ctx)
		}
	}
}

// checkInference returns if the scorer works. If not, it reports an outage and
// returns once that has cancelled ctx.
func (l *documentLane) checkInference(ctx context.Context) {
	_, err, _ := l.checking.Do("", func() (any, error) { return nil, l.checkScorer(ctx) })
	if err == nil || ctx.Err() != nil {
		return
	}
	select {
	case l.outage <- fmt.Errorf("inference is down: %w", err):
	case <-ctx.Done():
	}
	<-ctx.Done()
}

func (l *documentLane) checkScorer(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	return l.scorer.Check(ctx)
}
