package consumers

import (
	"context"
	"runtime"
	"sync"
	"time"
)

const (
	// minPrefetch is how many documents may always wait in a worker for their turn.
	minPrefetch = 64
	// unscoredPerThread one-sentence documents fill the scorer's batches. More would only
	// wait, and crowd each other out of the CPU's caches.
	unscoredPerThread = 128
)

// inFlight is the set of deliveries that a worker has not settled. It says when
// to take more, and how much.
type inFlight struct {
	maxCount, maxBytes, maxUnscored int
	// freed wakes the one goroutine that waits to pull.
	freed chan struct{}

	mu         sync.Mutex
	deliveries map[*delivery]struct{}
	// unsettled has the keys of those whose acknowledgement has not begun.
	unsettled map[string]bool
	// pulled came from the consumer and claimed were taken out of order. Each has
	// the limits to itself, so that a backlog leaves room for other tenants.
	pulled, claimed usage
	// claimedShort is the bytes of the short messages among the claimed.
	claimedShort int
	byTenant     map[string]usage
	// waiting counts the pulled deliveries that have no share of the budget yet.
	waiting int
	// unscored counts those and the ones in the scorer.
	unscored int
	pauses   int
	cause    error
}

type usage struct{ count, bytes int }

func (u usage) plus(count int, d *delivery) usage {
	return usage{u.count + count, u.bytes + count*d.size}
}

func newInFlight(maxCount, maxBytes int) *inFlight {
	return &inFlight{
		maxCount:    maxCount,
		maxBytes:    maxBytes,
		maxUnscored: unscoredPerThread * runtime.GOMAXPROCS(0),
		freed:       make(chan struct{}, 1),
		deliveries:  map[*delivery]struct{}{},
		unsettled:   map[string]bool{},
		byTenant:    map[string]usage{},
	}
}

// add reports false if another delivery of the same message is being answered.
func (f *inFlight) add(d *delivery) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.unsettled[d.key] {
		return false
	}
	f.deliveries[d], f.unsettled[d.key] = struct{}{}, true
	f.account(1, d)
	if d.claim == nil {
		f.unscored++
	}
	return true
}

func (f *inFlight) remove(d *delivery) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.deliveries, d)
	f.account(-1, d)
	f.signalFreed()
}

// account adds a delivery to the totals, or for -1 takes it out.
func (f *inFlight) account(sign int, d *delivery) {
	if f.byTenant[d.tenant] = f.byTenant[d.tenant].plus(sign, d); f.byTenant[d.tenant].count == 0 {
		delete(f.byTenant, d.tenant)
	}
	if d.claim != nil {
		if f.claimed = f.claimed.plus(sign, d); d.size <= shortText {
			f.claimedShort += sign * d.size
		}
		return
	}
	if f.pulled = f.pulled.plus(sign, d); !d.started {
		f.waiting += sign
	}
}

// start notes that a delivery no longer waits for its turn.
func (f *inFlight) start(d *delivery) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if d.started = true; d.claim == nil {
		f.waiting--
		f.signalFreed()
	}
}

// leaveScorer notes that a delivery has its result or has failed. Each one that was added must.
func (f *inFlight) leaveScorer(d *delivery) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if d.claim == nil {
		f.unscored--
		f.signalFreed()
	}
}

// settling lets the message be added again, as it may be at once after a nak.
func (f *inFlight) settling(d *delivery) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.unsettled, d.key)
}

func (f *inFlight) signalFreed() {
	if f.pullCount() == 0 {
		return
	}
	select {
	case f.freed <- struct{}{}:
	default:
	}
}

// awaitCapacity waits until a pull is worth making, and returns its limits.
func (f *inFlight) awaitCapacity(ctx context.Context, largest int) (count, bytes int, err error) {
	for ctx.Err() == nil {
		if count, bytes = f.capacity(largest); count > 0 {
			return count, bytes, nil
		}
		select {
		case <-f.freed:
		case <-ctx.Done():
		}
	}
	return 0, 0, ctx.Err()
}

// capacity returns the limits of a pull, which are zero unless the largest message would fit.
func (f *inFlight) capacity(largest int) (count, bytes int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if bytes = max(f.maxBytes, 2*largest) - f.pulled.bytes; bytes < largest {
		return 0, 0
	}
	return f.pullCount(), bytes
}

// pullCount lets no more documents wait than are being worked on, so that a worker
// which is busy with books leaves the backlog to other workers. It is zero for a
// pull that would be small.
func (f *inFlight) pullCount() int {
	prefetch := max(minPrefetch, f.pulled.count-f.waiting)
	count := min(f.maxCount-f.pulled.count, prefetch-f.waiting, f.maxUnscored-f.unscored)
	if f.pauses > 0 || count < min(f.maxCount/8, prefetch/2, f.maxUnscored/4) {
		return 0
	}
	return count
}

// deservesTurn reports whether the worker should take a tenant's next document out
// of order. The tenant must have under half as many here as the tenant with most, and
// less than is still free, so that it cannot take the room of the next such tenant.
// Short and long messages each have the limit on bytes to themselves, because a few
// long ones fill it and are slow to leave.
func (f *inFlight) deservesTurn(tenant string, size, largest int) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	most, own := 0, f.byTenant[tenant]
	for _, used := range f.byTenant {
		most = max(most, used.count)
	}
	taken := f.claimedShort
	if size > shortText {
		taken = f.claimed.bytes - f.claimedShort
	}
	return f.pauses == 0 && 2*own.count < most &&
		own.count < f.maxCount-f.claimed.count && own.bytes < max(f.maxBytes, 2*largest)-taken
}

func (f *inFlight) count() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.deliveries)
}

func (f *inFlight) olderThan(age time.Duration) []*delivery {
	f.mu.Lock()
	defer f.mu.Unlock()
	var old []*delivery
	for d := range f.deliveries {
		if time.Since(d.received) >= age {
			old = append(old, d)
		}
	}
	return old
}

// pause leaves no capacity until each call is matched by one of resume.
func (f *inFlight) pause(cause error) (first bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.pauses++
	f.cause = cause
	return f.pauses == 1
}

func (f *inFlight) resume() (last bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.pauses--; f.pauses == 0 {
		f.cause = nil
		f.signalFreed()
	}
	return f.pauses == 0
}

// paused returns the cause of the latest pause, or nil if there is none now.
func (f *inFlight) paused() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.cause
}
