package client

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

// clockSkew is how far a sender's clock may run ahead of the server's.
const clockSkew = 10 * time.Minute

// ErrExpired says that results were removed from their stream before they were read.
var ErrExpired = errors.New("results have expired unread")

// Score submits a document and waits for its result. All concurrent calls share
// one consumer, so it is the way to level many documents.
func (c *Client) Score(ctx context.Context, doc *schema.Document) (*schema.Result, error) {
	if err := doc.Validate(); err != nil {
		return schema.Failed(doc, err), nil
	}
	msgID := c.newMsgID()
	route, err := c.router.open(ctx, c)
	if err != nil {
		return nil, err
	}
	answer := route.expect(msgID)
	defer route.forget(msgID)
	_, err = c.submit(ctx, doc, msgID)
	if refusal, refused := errors.AsType[*schema.Error](err); refused {
		return schema.Failed(doc, refusal), nil
	} else if err != nil {
		return nil, err
	}
	select {
	case data := <-answer:
		return c.decode(ctx, data)
	case <-route.ended:
		return nil, route.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Await returns the result of an earlier [Client.Submit], waiting if there is none
// yet. It reads through the tenant's results since then, so for many documents
// use [Client.Score] or [Client.Follow]. If the document was answered and its result
// is no longer stored, the error is [ErrExpired].
func (c *Client) Await(ctx context.Context, receipt Receipt) (*schema.Result, error) {
	since := receipt.Sent.Add(-clockSkew)
	results := reader{Client: c, start: jetstream.ConsumerConfig{DeliverPolicy: jetstream.DeliverByStartTimePolicy, OptStartTime: &since}}
	answered, checked := false, time.Now()
	for msg, err := range results.messages(ctx) {
		switch {
		case err != nil:
			return nil, err
		case msg != nil && msg.Header.Get(wire.InReplyTo) == receipt.MsgID:
			return c.decode(ctx, msg.Data)
		case !results.caughtUp || time.Since(checked) < 2*heartbeat:
		case answered: // Its result was stored before the last check, and has not come.
			return nil, fmt.Errorf("%w: document %d was answered, but its result is gone; submit it again, or keep results longer with READLEVEL_RESULTS_MAX_AGE", ErrExpired, receipt.Seq)
		default:
			answered, checked = c.isAnswered(ctx, receipt.Seq), time.Now()
		}
	}
	return nil, ctx.Err()
}

// isAnswered reports whether the workers have settled a document and all before it.
func (c *Client) isAnswered(ctx context.Context, seq uint64) bool {
	state := c.workersConsumer(ctx)
	return state != nil && (state.AckFloor.Stream >= seq || state.NumPending == 0 && state.NumAckPending == 0)
}

// workersConsumer returns the state of the consumer that workers share, or nil if the server does not say.
func (c *Client) workersConsumer(ctx context.Context) *jetstream.ConsumerInfo {
	stream := c.prefix.Stream(schema.Documents)
	if wire.IsForbidden(c.js.Conn(), stream) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, heartbeat)
	defer cancel()
	consumer, err := c.js.Consumer(ctx, stream, c.prefix.Consumer())
	if err != nil {
		return nil
	}
	return consumer.CachedInfo()
}

// Position is a place in the stream of results. Zero is before the first.
type Position uint64

// Stored is a result and its place.
type Stored struct {
	*schema.Result
	Position Position
}

// End returns the position after which only results yet to come will lie.
func (c *Client) End(ctx context.Context) (Position, error) {
	results, err := c.readNew(ctx)
	results.close()
	return results.position, err
}

// readNew returns a reader that will see every result stored from now on.
func (c *Client) readNew(ctx context.Context) (*reader, error) {
	results := &reader{Client: c, start: jetstream.ConsumerConfig{DeliverPolicy: jetstream.DeliverNewPolicy}}
	return results, results.subscribe(ctx)
}

// Follow yields the tenant's results after a position, in the order that they were
// stored, and waits for more. To resume later, keep the position of the last that
// came without an error. It goes on past a result that it cannot read, and ends
// with the error of ctx or of a connection that is closed.
//
// If the stream no longer reaches back to a position above zero, Follow yields
// [ErrExpired] once and goes on with the oldest result that is left.
func (c *Client) Follow(ctx context.Context, position Position) iter.Seq2[Stored, error] {
	return func(yield func(Stored, error) bool) {
		results := reader{Client: c}
		results.advance(position)
		for msg, err := range results.messages(ctx) {
			stored := Stored{Position: results.position}
			switch {
			case results.expired:
				results.expired = false
				err = fmt.Errorf("%w: the stream now begins after position %d, so any of the tenant's results before that are gone", ErrExpired, stored.Position)
			case msg != nil:
				stored.Result, err = c.decode(ctx, msg.Data)
			case err == nil:
				continue
			}
			if !yield(stored, err) {
				return
			}
		}
	}
}

// decode returns the whole of a result, from the Object Store if it lies there.
func (c *Client) decode(ctx context.Context, data []byte) (*schema.Result, error) {
	result, err := schema.DecodeResult(data)
	if err != nil || result.Object == "" {
		return result, err
	}
	err = c.retry(ctx, func() error {
		entry, err := c.objects.Find(ctx, c.tenant, result.Object)
		if err == nil {
			data, err = entry.Read(ctx)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("fetch the result of document %d: %w", result.Seq, err)
	}
	return schema.DecodeResult(data)
}
