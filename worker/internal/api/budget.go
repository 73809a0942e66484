package api

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// budget is an amount that all tenants draw on.
type budget struct {
	all  *semaphore.Weighted
	size int64
}

func newBudget(size int64) budget { return budget{semaphore.NewWeighted(size), size} }

// share returns a tenant's part: half, so that one tenant's flood leaves room for the others.
func (b budget) share() share {
	size := max(b.size/2, 1)
	return share{all: b.all, own: semaphore.NewWeighted(size), size: size}
}

type share struct {
	all, own *semaphore.Weighted
	size     int64
}

// take waits for an amount. One that is larger than the share takes all of it.
func (s share) take(ctx context.Context, amount int64) (hold, error) {
	amount = min(amount, s.size)
	if err := s.own.Acquire(ctx, amount); err != nil {
		return hold{}, err
	}
	if err := s.all.Acquire(ctx, amount); err != nil {
		s.own.Release(amount)
		return hold{}, err
	}
	return hold{s, amount}, nil
}

// tryTake takes one, if that needs no wait.
func (s share) tryTake() (hold, bool) {
	if !s.own.TryAcquire(1) {
		return hold{}, false
	}
	if !s.all.TryAcquire(1) {
		s.own.Release(1)
		return hold{}, false
	}
	return hold{s, 1}, true
}

// hold is an amount that was taken from a share. The zero value holds nothing.
type hold struct {
	from   share
	amount int64
}

// keep gives back all but an amount.
func (h *hold) keep(amount int64) {
	if excess := h.amount - amount; excess > 0 {
		h.from.all.Release(excess)
		h.from.own.Release(excess)
		h.amount = amount
	}
}

func (h *hold) release() { h.keep(0) }
