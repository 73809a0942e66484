package client

import (
	"context"
	"errors"
	"sync"

	"github.com/readlevel/readlevel/consumers/internal/wire"
)

// ErrClosed is the error of [Client.Score] once the client is closed.
var ErrClosed = errors.New("the readlevel client is closed")

// router keeps one route open for all who wait for a result.
type router struct {
	// lock is a lock that a caller can stop waiting for.
	lock   chan struct{}
	route  *route
	closed bool
}

// route reads the tenant's new results and hands each to whoever expects it.
type route struct {
	stop context.CancelCauseFunc
	// ended is closed once err is set.
	ended   chan struct{}
	err     error
	waiting sync.Map // By Nats-Msg-Id, a chan []byte for the result.
}

// open returns a route that will see every result stored from now on.
func (r *router) open(ctx context.Context, c *Client) (*route, error) {
	select {
	case r.lock <- struct{}{}:
		defer func() { <-r.lock }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if r.closed {
		return nil, ErrClosed
	}
	if r.route != nil && !r.route.hasEnded() {
		return r.route, nil
	}
	results, err := c.readNew(ctx)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancelCause(context.Background())
	r.route = &route{stop: stop, ended: make(chan struct{})}
	go r.route.run(ctx, results)
	return r.route, nil
}

func (r *router) close() {
	r.lock <- struct{}{}
	defer func() { <-r.lock }()
	r.closed = true
	if r.route != nil {
		r.route.stop(ErrClosed)
		<-r.route.ended
	}
}

func (r *route) run(ctx context.Context, results *reader) {
	defer close(r.ended)
	for msg, err := range results.messages(ctx) {
		if err != nil {
			r.err = err
		} else if msg != nil {
			if answer, ok := r.waiting.LoadAndDelete(msg.Header.Get(wire.InReplyTo)); ok {
				answer.(chan []byte) <- msg.Data
			}
		}
	}
}

func (r *route) hasEnded() bool {
	select {
	case <-r.ended:
		return true
	default:
		return false
	}
}

func (r *route) expect(msgID string) <-chan []byte {
	answer := make(chan []byte, 1)
	r.waiting.Store(msgID, answer)
	return answer
}

func (r *route) forget(msgID string) { r.waiting.Delete(msgID) }
