package consumers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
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
	msg := &nats.Msg{Subject: l.config.Prefix.Subject(schema.Results, d.tenant)}
	ctx, operation := l.instruments.publish(ctx, schema.Results, msg.Subject)
	defer func() { operation.end(err) }()

	result.Seq = d.seq
	msg.Header = l.resultHeaders(ctx, d.key, result)
	msg.Header.Set(jetstream.MsgIDHeader, d.key)
	if id := d.Header.Get(jetstream.MsgIDHeader); id != "" && len(id) <= maxEchoBytes {
		msg.Header.Set(wire.InReplyTo, id)
	}
	maxBytes := l.streams.maxMessageBytes(schema.Results)
	body := boundedBuffer{limit: maxBytes - wire.MessageSize(msg)}
	if err := schema.Write(&body, result); errors.Is(err, errTooLong) {
		return l.storeLargeResult(ctx, d, msg, result, maxBytes)
	} else if err != nil {
		return schema.Errorf(schema.Internal, "the result cannot be written as JSON: %v", err)
	}
	msg.Data = body.data
	_, err = l.store(ctx, schema.Results, msg)
	return err
}

// boundedBuffer stops the encoding of a result that is too long for a message.
type boundedBuffer struct {
	data  []byte
	limit int
}

var errTooLong = errors.New("too long for a message")

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if len(b.data)+len(data) > b.limit {
		return 0, errTooLong
	}
	b.data = append(b.data, data...)
	return len(data), nil
}

// resultHeaders returns the trace context and CloudEvents' binary-mode headers.
func (s *Service) resultHeaders(ctx context.Context, id string, result *schema.Result) nats.Header {
	const most = 14 // with those that the propagator and the caller add
	header, values := make(nats.Header, most), make([]string, 0, 8)
	set := func(name, value string) { // Header.Set would allocate for each value.
		values = append(values, value)
		header[name] = slices.Clip(values[len(values)-1:])
	}
	s.instruments.propagator.Inject(ctx, wire.Carrier(header))
	kind := "readlevel.document.scored"
	if result.Error != nil {
		kind = "readlevel.document.failed"
	}
	set("ce-specversion", "1.0")
	set("ce-id", id)
	set("ce-source", "/"+string(s.config.Prefix))
	set("ce-type", kind)
	set("ce-time", time.Now().UTC().Format(time.RFC3339Nano))
	set("ce-datacontenttype", "application/json")
	set("content-type", "application/json")
	if result.ID != "" {
		set("ce-subject", url.PathEscape(result.ID))
	}
	return header
}

// publishDeadLetter stores a message as it came, with the reason that it failed.
func (l *documentLane) publishDeadLetter(ctx context.Context, d *delivery, doc *schema.Document, failed *schema.Result) (err error) {
	subject := l.config.Prefix.Subject(schema.Dead, d.tenant)
	ctx, operation := l.instruments.publish(ctx, schema.Dead, subject)
	defer func() { operation.end(err) }()

	// A replay will need the text that the document points to.
	if err := l.useBucket(ctx, func() error { return l.objects.Hold(ctx, d.tenant, doc.Object, schema.Dead, 0) }); err != nil && ctx.Err() == nil {
		l.instruments.log.WarnContext(ctx, "cannot mark the text of a dead letter, so it may be removed after a day", "tenant", d.tenant, "seq", d.seq)
	}
	letter := DeadLetter{ID: failed.ID, DocumentSeq: d.seq, Deliveries: d.count, Error: *failed.Error, Header: d.Header, Data: d.Data}
	msg := letter.message(subject, d.key)
	if wire.Fits(msg, l.streams.maxMessageBytes(schema.Dead)) {
		_, err = l.store(ctx, schema.Dead, msg)
		return err
	}
	return l.storeLargeLetter(ctx, d, subject, letter)
}

// errDeadFull sends a message back to the queue, to wait there for room for its dead letter.
var errDeadFull = errors.New("the dead letters stream is full, so messages that fail wait unanswered while others go on; " +
	"raise its max_bytes, or purge what has been read")

// store returns once a channel's stream has the message, or ctx has ended. It does not
// wait for a full stream of dead letters, which most documents do not need.
func (l *documentLane) store(ctx context.Context, channel schema.Channel, msg *nats.Msg) (seq uint64, err error) {
	var refusal error
	err = l.retryPaused(ctx, func() (err error) {
		if seq, err = l.outbox.publish(ctx, msg); channel == schema.Dead && wire.IsStreamFull(err) {
			refusal, err = errDeadFull, nil
		}
		return err
	})
	return seq, cmp.Or(err, refusal)
}

// noteDeadLetter keeps track of whether messages wait for room among the dead letters.
func (l *documentLane) noteDeadLetter(ctx context.Context, d *delivery, err error) {
	if errors.Is(err, errDeadFull) {
		if !l.isDeadFull() {
			l.instruments.log.WarnContext(ctx, "cannot store dead letters", "error", err)
		}
		l.deadRefused.Store(new(time.Now()))
	} else if err == nil && d.count > 1 {
		l.deadRefused.Store(nil)
	}
}

// isDeadFull forgets a refusal whose message has not come back: another worker has it.
func (l *documentLane) isDeadFull() bool {
	refused := l.deadRefused.Load()
	return refused != nil && time.Since(*refused) < 2*maxRetryDelay
}

// retryPaused repeats a call until it succeeds or ctx ends. It is for the streams
// that all tenants share. While one is full or unavailable no document can be answered,
// so the worker keeps those that it has and takes no more.
func (l *documentLane) retryPaused(ctx context.Context, call func() error) error {
	err := call()
	if err == nil || ctx.Err() != nil {
		return err
	}
	defer l.pause(explainStoreError(err))()
	return backoff.Retry(func() error {
		if mayBeDeleted(err) {
			_ = l.rebind(ctx) // The next call shows whether this helped.
		}
		if err = call(); l.conn.IsClosed() {
			return backoff.Permanent(nats.ErrConnectionClosed)
		}
		return err
	}, wire.Backoff(ctx, 0))
}

func explainStoreError(err error) error {
	remedy := ""
	switch {
	case wire.IsStoreFull(err):
		remedy = "; raise max_file_store or the account's max_file, or purge results that have been read"
	case wire.IsStreamFull(err):
		remedy = "; raise max_bytes of the results stream, or purge what has been read"
	case wire.IsDiskFailure(err):
		remedy = "; free the server's disk, and restart the server unless it is the embedded one"
	}
	return fmt.Errorf("cannot store answers: %w%s", err, remedy)
}
