package wire

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/schema"
)

const (
	// MaxWait is the longest that [Retry] goes on.
	MaxWait = 12 * time.Hour
	// maxNoResponse is how long a sender waits for a stream that does not answer, as
	// during an election, before it gives up.
	maxNoResponse = 15 * time.Second
)

// Submit publishes a document and returns its sequence number. The message's
// Nats-Msg-Id keeps a repeat from being stored twice. It passes full each refusal
// for want of room, which it waits out.
func Submit(ctx context.Context, js jetstream.JetStream, msg *nats.Msg, full func(error)) (seq uint64, err error) {
	err = Retry(ctx, js.Conn(), msg.Subject, func() error {
		// A short timeout, so that a lost PubAck leads to another try.
		ctx, cancel := context.WithTimeout(ctx, js.Options().DefaultTimeout)
		defer cancel()
		ack, err := js.PublishMsg(ctx, msg)
		if err == nil {
			seq = ack.Sequence
		} else if full != nil && (IsStreamFull(err) || IsStoreFull(err)) {
			full(err)
		}
		return err
	})
	if errors.Is(err, jetstream.ErrNoStreamResponse) {
		err = fmt.Errorf("%w; start a worker with this prefix, which creates the stream", err)
	}
	if err != nil {
		return 0, fmt.Errorf("publish to %s: %w", msg.Subject, err)
	}
	return seq, nil
}

// Retry repeats a sender's call, with backoff, while a stream is full, a tenant is
// at its cap or the connection is down. The call's subjects contain target.
func Retry(ctx context.Context, conn *nats.Conn, target string, call func() error) error {
	var last error
	lastResponse := time.Now()
	err := backoff.Retry(func() error {
		reconnects := conn.Stats().Reconnects
		err := call()
		if err == nil || ctx.Err() != nil {
			return err
		}
		last = err
		_, final := errors.AsType[*schema.Error](err)
		refusal, refused := errors.AsType[*jetstream.APIError](err)
		switch {
		case final, conn.IsClosed(), errors.Is(err, nats.ErrMaxPayload), refused && !IsTransient(refusal):
			return backoff.Permanent(err)
		case refused, !conn.IsConnected(), conn.Stats().Reconnects > reconnects:
			lastResponse = time.Now()
		case IsForbidden(conn, target):
			return backoff.Permanent(conn.LastError())
		case time.Since(lastResponse) > maxNoResponse:
			return backoff.Permanent(err)
		}
		return err
	}, Backoff(ctx, MaxWait))
	if err != nil && ctx.Err() != nil && last != nil {
		return fmt.Errorf("%w, while waiting after: %w", err, last)
	}
	return err
}

// IsForbidden reports whether the server's last error was a permission violation on a
// subject that contains target. A forbidden request gets no other answer.
func IsForbidden(conn *nats.Conn, target string) bool {
	err := conn.LastError()
	return errors.Is(err, nats.ErrPermissionViolation) && strings.Contains(err.Error(), target)
}
