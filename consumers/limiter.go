package consumers

import (
	"context"
	"slices"
	"sync"
)

// limiter is a weighted semaphore at which tenants take turns. The next to be
// admitted is the oldest request of the tenant that holds least, or among equals of
// the one that has waited longest. No request overtakes that one, so a heavy request
// never starves.
type limiter struct {
	capacity int64

	mu      sync.Mutex
	used    int64
	clock   uint64
	tenants map[string]*tenantShare
}

// tenantShare exists while a tenant holds or awaits some of a limiter.
type tenantShare struct {
	used int64
	// since is the clock at its last admission, or else at its arrival.
	since   uint64
	waiting []*permit
}

// permit is a request for some of a limiter, and then the holding of it.
type permit struct {
	limiter *limiter
	tenant  string
	weight  int64
	granted chan struct{}
}

func newLimiter(capacity int64) *limiter {
	return &limiter{capacity: capacity, tenants: map[string]*tenantShare{}}
}

// acquire waits for a tenant's turn. A weight above the capacity takes all of it.
func (l *limiter) acquire(ctx context.Context, tenant string, weight int64) (*permit, error) {
	p := &permit{limiter: l, tenant: tenant, weight: min(max(weight, 1), l.capacity), granted: make(chan struct{})}
	l.mu.Lock()
	share := l.tenants[tenant]
	if share == nil {
		l.clock++
		share = &tenantShare{since: l.clock}
		l.tenants[tenant] = share
	}
	share.waiting = append(share.waiting, p)
	l.admit()
	l.mu.Unlock()

	select {
	case <-p.granted:
		return p, nil
	case <-ctx.Done():
		p.release()
		return nil, ctx.Err()
	}
}

// admit grants the requests whose turn it is, while they fit.
func (l *limiter) admit() {
	for {
		var next *tenantShare
		for _, share := range l.tenants {
			if len(share.waiting) > 0 && (next == nil || share.used < next.used || share.used == next.used && share.since < next.since) {
				next = share
			}
		}
		if next == nil || l.used+next.waiting[0].weight > l.capacity {
			return
		}
		p := next.waiting[0]
		l.clock++
		l.used, next.used, next.since, next.waiting = l.used+p.weight, next.used+p.weight, l.clock, next.waiting[1:]
		close(p.granted)
	}
}

// release gives up the permit, or the wait for it. It does nothing on a nil permit.
func (p *permit) release() {
	if p != nil {
		p.shrink(0)
	}
}

// shrink gives back all but that much of the permit's weight.
func (p *permit) shrink(weight int64) {
	l := p.limiter
	l.mu.Lock()
	defer l.mu.Unlock()
	share := l.tenants[p.tenant]
	select {
	case <-p.granted:
		freed := max(p.weight-weight, 0)
		p.weight, share.used, l.used = p.weight-freed, share.used-freed, l.used-freed
	default:
		share.waiting = slices.DeleteFunc(share.waiting, func(other *permit) bool { return other == p })
	}
	if share.used == 0 && len(share.waiting) == 0 {
		delete(l.tenants, p.tenant)
	}
	l.admit()
}
