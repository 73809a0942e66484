// Package wire holds the NATS conventions that the worker and the client share:
// headers, names, domains, storage limits and retries.
//
// Of this module it imports only schema.
package wire

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/nats-io/nats.go"
)

// InReplyTo is the header in which a result repeats its document's Nats-Msg-Id.
const InReplyTo = "readlevel-in-reply-to"

var plainName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,100}$`)

// IsName reports whether a name is valid in subjects, streams and buckets alike.
func IsName(name string) bool { return plainName.MatchString(name) }

// CheckName returns an error that says what is wanted, unless [IsName].
func CheckName(what, name string) error {
	if !IsName(name) {
		return fmt.Errorf("%s is %.40q; use 1 to 100 ASCII letters, digits, hyphens and underscores", what, name)
	}
	return nil
}

// MessageSize returns a message's bytes as the server's max_payload counts them.
func MessageSize(msg *nats.Msg) int { return headerSize(msg.Header) + len(msg.Data) }

// Fits reports whether a stream with that much room would store a message.
func Fits(msg *nats.Msg, room int) bool {
	return MessageSize(msg) <= room && headerSize(msg.Header) <= math.MaxUint16
}

func headerSize(header nats.Header) int {
	if len(header) == 0 {
		return 0
	}
	size := len("NATS/1.0\r\n\r\n")
	for name, values := range header {
		for _, value := range values {
			size += len(name) + len(value) + len(": \r\n")
		}
	}
	return size
}

// Backoff returns the schedule for repeating a call to a server that is full or
// unavailable. It ends with ctx, and after limit unless that is zero.
func Backoff(ctx context.Context, limit time.Duration) backoff.BackOff {
	return backoff.WithContext(backoff.NewExponentialBackOff(
		backoff.WithInitialInterval(50*time.Millisecond),
		backoff.WithMaxInterval(2*time.Second),
		backoff.WithMaxElapsedTime(limit),
	), ctx)
}
