package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

const (
	heartbeat = time.Second
	// idleTimeout is when a consumer counts as lost.
	idleTimeout = 3 * heartbeat
)

// reader has the server push a tenant's results to its inbox, in order.
//
// The ordered consumers of nats.go pull, or delete themselves, under random names.
// A permission for that would cover the other tenants' consumers too. This one
// needs only to create consumers that are filtered to the tenant.
type reader struct {
	*Client
	// start is where the next consumer begins.
	start jetstream.ConsumerConfig
	inbox *nats.Subscription
	// received counts the messages of the present consumer, to notice a gap.
	received uint64
	position Position
	// expired is set when results after position were gone before they were read.
	expired bool
	// caughtUp says that the server had no more results to send at its last message.
	caughtUp bool
}

func after(position Position) jetstream.ConsumerConfig {
	return jetstream.ConsumerConfig{DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: uint64(position) + 1}
}

// subscribe replaces the reader's consumer. The server removes the old one.
func (r *reader) subscribe(ctx context.Context) (err error) {
	conn, stream, config := r.js.Conn(), r.prefix.Stream(schema.Results), r.start
	config.FilterSubject = r.prefix.Subject(schema.Results, r.tenant)
	config.AckPolicy, config.MemoryStorage, config.Replicas = jetstream.AckNonePolicy, true, 1
	config.FlowControl, config.IdleHeartbeat, config.InactiveThreshold = true, heartbeat, idleTimeout
	err = wire.Retry(ctx, conn, config.FilterSubject, func() error {
		r.close()
		if r.inbox, err = conn.SubscribeSync(conn.NewInbox()); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, r.js.Options().DefaultTimeout)
		defer cancel()
		config.DeliverSubject, r.received = r.inbox.Subject, 0
		consumer, err := r.js.CreatePushConsumer(ctx, stream, config)
		if err != nil {
			return err
		}
		// The server starts later than it was asked to only if the stream does. For "new",
		// a fixed position keeps a replacement of this consumer from skipping results.
		start := Position(consumer.CachedInfo().Delivered.Stream)
		if skipped := r.position > 0 && start > r.position; skipped || config.DeliverPolicy == jetstream.DeliverNewPolicy {
			r.expired = skipped
			r.advance(start)
		}
		return nil
	})
	if err != nil {
		r.close()
		return fmt.Errorf("read %s from the stream %s, which a worker creates when it starts: %w", config.FilterSubject, stream, err)
	}
	return nil
}

func (r *reader) advance(position Position) { r.position, r.start = position, after(position) }

func (r *reader) close() {
	if r.inbox != nil {
		_ = r.inbox.Unsubscribe() // It fails only if there is nothing left to undo.
		r.inbox = nil
	}
}

// messages yields the results, across outages, and ends with an error. It yields nil
// when expired or caughtUp may have changed without a result.
func (r *reader) messages(ctx context.Context) iter.Seq2[*nats.Msg, error] {
	return func(yield func(*nats.Msg, error) bool) {
		defer r.close()
		for ctx.Err() == nil {
			if r.inbox == nil {
				if err := r.subscribe(ctx); err != nil {
					yield(nil, cmp.Or(context.Cause(ctx), err))
					return
				}
				if r.expired && !yield(nil, nil) {
					return
				}
			}
			if msg, err := r.next(ctx); err != nil {
				r.close()
			} else if !yield(msg, nil) {
				return
			}
		}
		yield(nil, context.Cause(ctx))
	}
}

var errGap = errors.New("messages were lost on the way")

// next returns a result, or nil after a message of the server's own. After an
// error the consumer must be replaced.
func (r *reader) next(ctx context.Context) (*nats.Msg, error) {
	ctx, cancel := context.WithTimeout(ctx, idleTimeout)
	defer cancel()
	msg, err := r.inbox.NextMsgWithContext(ctx)
	if err != nil {
		return nil, err
	}
	if msg.Subject == r.inbox.Subject { // A result keeps the subject that it was stored under.
		if sent := msg.Header.Get("Nats-Last-Consumer"); sent != "" && sent != strconv.FormatUint(r.received, 10) {
			return nil, errGap
		}
		// An idle heartbeat says how far the consumer has looked, past other tenants' results.
		last, err := strconv.ParseUint(msg.Header.Get("Nats-Last-Stream"), 10, 64)
		if r.caughtUp = err == nil && msg.Header.Get("Nats-Consumer-Stalled") == ""; r.caughtUp && Position(last) > r.position {
			r.advance(Position(last))
		}
		if flowControl := cmp.Or(msg.Reply, msg.Header.Get("Nats-Consumer-Stalled")); flowControl != "" {
			return nil, r.js.Conn().Publish(flowControl, nil)
		}
		return nil, nil
	}
	meta, err := msg.Metadata()
	if r.received++; err != nil || meta.Sequence.Consumer != r.received {
		return nil, errGap
	}
	r.caughtUp = meta.NumPending == 0
	r.advance(Position(meta.Sequence.Stream))
	return msg, nil
}
