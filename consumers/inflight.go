package consumers

import (
	"context"
	"sync"
	"time"
)

// inFlight is the set of deliveries that a worker has not settled. It says when
// to pull more, and how much.
type inFlight struct {
	maxCount, maxBytes int
	// freed wakes the one goroutine that waits for room.
	freed chan struct{}

	mu         sync.Mutex
	deliveries map[*delivery]struct{}
	// unsettled has the keys of those whose settling has not begun.
	unsettled map[string]bool
	bytes     int
	pauses    int
	cause     error
}

func newInFlight(maxCount, maxBytes int) *inFlight {
	return &inFlight{
		maxCount:   maxCount,
		maxBytes:   maxBytes,
		freed:      make(chan struct{}, 1),
		deliveries: map[*delivery]struct{}{},
		unsettled:  map[string]bool{},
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
	f.bytes += d.size
	return true
}

// settling lets the message be added again, as it may be at once after a nak.
func (f *inFlight) settling(d *delivery) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.unsettled, d.key)
}

func (f *inFlight) remove(d *delivery) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.deliveries, d)
	f.bytes -= d.size
	f.signalFreed()
}

func (f *inFlight) signalFreed() {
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

// capacity is zero unless an eighth of the slots are free, so that pulls are few,
// and the largest message would fit, so that none is passed over.
func (f *inFlight) capacity(largest int) (count, bytes int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	count, bytes = f.maxCount-len(f.deliveries), max(f.maxBytes, 2*largest)-f.bytes
	if f.pauses > 0 || count < f.maxCount/8 || bytes < largest {
		return 0, 0
	}
	return count, bytes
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

// pause leaves no room until each call is matched by one of resume.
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
