package consumers

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// claim is a worker's hold on a document that it took out of order. It is a key in
// the attempts bucket, and lapses unless it is renewed within AckWait.
type claim struct {
	bucket jetstream.KeyValue
	key    string
	stream jetstream.Stream
	seq    uint64
}

func claimKey(d *delivery) string { return "claim." + d.key }

// claim reports false if another worker has the document. One whose claim has lapsed
// counts as redelivered, so that its failures are counted like any other's.
func (l *documentLane) claim(ctx context.Context, stream jetstream.Stream, d *delivery) (won bool, err error) {
	bound := l.streams.bound.Load()
	c := &claim{bucket: bound.attempts, key: claimKey(d), stream: stream, seq: d.seq}
	var revision uint64
	switch earlier, err := c.bucket.Get(ctx, c.key); {
	case errors.Is(err, jetstream.ErrKeyNotFound):
	case err != nil:
		return false, err
	case stream.CachedInfo().TimeStamp.Sub(earlier.Created()) < bound.ackWait:
		return false, nil
	default:
		revision, d.count = earlier.Revision(), 2
	}
	if _, err = c.bucket.Update(ctx, c.key, nil, revision); err == nil {
		d.claim = c
	} else if _, refused := errors.AsType[*jetstream.APIError](err); refused {
		return false, nil
	}
	return err == nil, err
}

func (c *claim) renew(ctx context.Context) { _, _ = c.bucket.Put(ctx, c.key, nil) }

// settle deletes a document that has its answer. Any other is left for its claim to
// lapse, or for the consumer to reach.
func (c *claim) settle(ctx context.Context, outcome outcome) error {
	if outcome != answered && outcome != rejected {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleTimeout)
	defer cancel()
	return c.stream.DeleteMsg(ctx, c.seq)
}

// errAnsweredElsewhere says that another delivery of a document has settled it.
var errAnsweredElsewhere = errors.New("the document has been answered already")

// longWait is the wait in a worker after which a second answer might come too late
// for the duplicate window.
const longWait = 30 * time.Second

// checkStillQueued returns errAnsweredElsewhere if the document has left its stream.
// If the server does not say, it is taken to be there.
func (l *documentLane) checkStillQueued(ctx context.Context, d *delivery) error {
	stream, err := l.streams.documents(ctx)
	if err == nil {
		_, err = stream.GetMsg(ctx, d.seq)
	}
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return errAnsweredElsewhere
	}
	return nil
}

// checkNotClaimed is checkStillQueued for a document that has waited long, if some
// worker has claimed it.
func (l *documentLane) checkNotClaimed(ctx context.Context, d *delivery) error {
	if time.Since(d.received) < longWait {
		return nil
	}
	if _, err := l.streams.bound.Load().attempts.Get(ctx, claimKey(d)); err != nil {
		return nil
	}
	return l.checkStillQueued(ctx, d)
}
