package consumers

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

// maxEchoBytes is the longest Nats-Msg-Id that a result repeats.
const maxEchoBytes = 1 << 10

// publishResult stores the answer to a delivery.
func (l *documentLane) publishResult(ctx context.Context, d *delivery, result *schema.Result) (err error) {
	msg := nats.NewMsg(l.config.Prefix.Subject(schema.Results, d.tenant))
	ctx, operation := l.instruments.publish(ctx, schema.Results, msg.Subject)
	defer func() { operation.end(err) }()

	result.Seq = d.seq
	if msg.Data, err = schema.Encode(result); err != nil {
		return fmt.Errorf("encode the result: %w", err)
	}
	l.setResultHeaders(ctx, msg.Header, d.key, result)
	msg.Header.Set(jetstream.MsgIDHeader, d.key)
	if id := d.Header.Get(jetstream.MsgIDHeader); id != "" && len(id) <= maxEchoBytes {
		msg.Header.Set(wire.InReplyTo, id)
	}
	room := l.streams.maxMessageBytes(schema.Results)
	if wire.Size(msg) <= room {
		return l.store(ctx, msg)
	}

	return l.storeLargeResult(ctx, d, msg, *result, room)
}

// setResultHeaders writes the trace context and CloudEvents' binary-mode headers.
func (s *Service) setResultHeaders(ctx context.Context, header nats.Header, id string, result *schema.Result) {
	s.instruments.propagator.Inject(ctx, wire.Carrier(header))
	kind := "readlevel.document.scored"
	if result.Error != nil {
		kind = "readlevel.document.failed"
	}
	header.Set("ce-specversion", "1.0")
	header.Set("ce-id", id)
	header.Set("ce-source", "/"+string(s.config.Prefix))
	header.Set("ce-type", kind)
	header.Set("ce-time", time.Now().UTC().Format(time.RFC3339Nano))
	header.Set("ce-datacontenttype", "application/json")
	header.Set("content-type", "application/json")
	if result.ID != "" {
		header.Set("ce-subject", url.PathEscape(result.ID))
	}
}

// publishDeadLetter stores a message as it came, with the reason that it failed.
func (l *documentLane) publishDeadLetter(ctx context.Context, d *delivery, doc *schema.Document, failed *schema.Result) (err error) {
	subject := l.config.Prefix.Subject(schema.Dead, d.tenant)
	ctx, operation := l.instruments.publish(ctx, schema.Dead, subject)
	defer func() { operation.end(err) }()

	// A replay will need the text that the document points to.
	if err := l.objects.Hold(ctx, d.tenant, doc.Object, schema.Dead); err != nil {
		return err
	}
	letter := DeadLetter{ID: failed.ID, DocumentSeq: d.seq, Deliveries: d.count, Error: *failed.Error, Header: d.Header, Data: d.Data}
	msg := letter.message(subject, d.key)
	if wire.Fits(msg, l.streams.maxMessageBytes(schema.Dead)) {
		return l.store(ctx, msg)
	}
	return l.storeLargeLetter(ctx, d, subject, letter)
}

// store returns once a stream has the message, or ctx has ended.
func (l *documentLane) store(ctx context.Context, msg *nats.Msg) error {
	return l.retryPaused(ctx, func() error {
		_, err := l.streams.js.PublishMsg(ctx, msg)
		return err
	})
}

// retryPaused repeats a call until it succeeds or ctx ends. It is for what all tenants
// share: when that is full or away, no document is at fault and none could be
// answered, so the worker keeps those that it has and takes no others.
func (l *documentLane) retryPaused(ctx context.Context, call func() error) error {
	err := call()
	if err == nil || ctx.Err() != nil {
		return err
	}
	defer l.pause(fmt.Errorf("cannot store answers: %w", err))()
	return backoff.Retry(func() error {
		if errors.Is(err, jetstream.ErrNoStreamResponse) || errors.Is(err, nats.ErrNoResponders) {
			_ = l.rebind(ctx) // The stream may have been deleted. The call will tell.
		}
		if err = call(); l.conn.IsClosed() {
			return backoff.Permanent(nats.ErrConnectionClosed)
		}
		return err
	}, wire.Backoff(ctx, 0))
}
