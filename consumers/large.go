package consumers

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/consumers/internal/objects"
	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

// useBucket repeats a call on a tenant's bucket. While the whole server is full or
// away it waits, with the worker paused. Trouble of the one bucket must not hold up
// other tenants, so a refusal is returned and other failures use up attempts.
func (l *documentLane) useBucket(ctx context.Context, call func() error) error {
	for failures := 0; ; {
		err := call()
		if wire.IsDiskFailure(err) {
			l.pauseUntil(ctx, err, func(context.Context) error {
				if err = call(); wire.IsDiskFailure(err) {
					return err
				}
				return nil
			})
		}
		if err == nil || isPermanent(err) || ctx.Err() != nil || l.conn.IsClosed() {
			return err
		}
		if l.awaitWritable(ctx) {
			continue
		}
		if isRefusal(err) {
			return err
		}
		if failures++; failures >= l.config.Attempts {
			return l.exhausted(err)
		}
		sleep(ctx, retryDelay(l.config.RetryDelay, uint64(failures)))
	}
}

// awaitWritable returns once the server stores a small message, and reports whether
// it had to wait for that.
func (l *documentLane) awaitWritable(ctx context.Context) (waited bool) {
	writes := 0
	_ = l.retryPaused(ctx, func() error { // The caller sees ctx or the connection end.
		writes++
		_, err := l.streams.bound.Load().attempts.Put(ctx, "writable", nil)
		return err
	})
	return writes > 1
}

// isRefusal reports whether there is no room for an entry.
func isRefusal(err error) bool { return errors.Is(err, objects.ErrRefused) || wire.IsStoreFull(err) }

// putEntry writes an entry. If there is no room, it removes what has expired, enlarges
// the bucket and tries once more, alone: two entries may each have taken room that the
// other needed.
func (l *documentLane) putEntry(ctx context.Context, tenant string, entry objects.Content) error {
	return l.useBucket(ctx, func() error {
		l.writing.RLock()
		err := l.objects.Put(ctx, tenant, entry)
		l.writing.RUnlock()
		if !isRefusal(err) {
			return err
		}
		l.writing.Lock()
		defer l.writing.Unlock()
		if wire.IsStoreFull(err) {
			l.sweep(ctx)
		} else {
			l.sweep(ctx, tenant)
			l.objects.Grow(ctx, tenant, entry.Size())
		}
		return l.objects.Put(ctx, tenant, entry)
	})
}

// storeLargeResult puts a result in the tenant's bucket, and publishes msg with the
// result's document-level fields and the entry's name.
func (l *documentLane) storeLargeResult(ctx context.Context, d *delivery, msg *nats.Msg, result *schema.Result, maxBytes int) (err error) {
	entry := objects.Content{Name: objects.NewName(schema.Results), Holder: schema.Results, Write: func(w io.Writer) error { return schema.Write(w, result) }}
	summary := *result
	summary.Sentences, summary.Skipped, summary.Wordless = nil, nil, nil
	if summary.Error == nil { // An error must arrive even if the bucket is its cause.
		summary.Object = entry.Name
		err = l.putEntry(ctx, d.tenant, entry)
	}
	if isRefusal(err) {
		return schema.Errorf(schema.TooLarge, `the result has %d bytes, too many for a message, and there is no room for it: %v; `+
			`make room there, or ask for less in "include"`, entry.Size(), err)
	} else if err != nil {
		return err
	}
	if msg.Data, err = schema.Encode(&summary); err == nil && wire.MessageSize(msg) > maxBytes {
		summary.Metadata, summary.Features, summary.Parts = nil, nil, nil // A server may allow less than these take.
		msg.Data, err = schema.Encode(&summary)
	}
	if err != nil {
		return fmt.Errorf("encode the result: %w", err)
	}
	return l.storePointer(ctx, msg, d.tenant, summary.Object, schema.Results)
}

// storeLargeLetter moves a letter's body and headers to the tenant's bucket, or else
// to the workers' own. If neither takes them, the letter keeps the start of the body,
// so that the sender still gets the error.
func (l *documentLane) storeLargeLetter(ctx context.Context, d *delivery, subject string, letter DeadLetter) error {
	entry := objects.Content{Name: objects.NewName(schema.Dead), Holder: schema.Dead, Header: letter.Header, Write: objects.Bytes(letter.Data)}
	letter.Header, letter.Data = nil, nil
	var err error
	for _, owner := range []string{d.tenant, objects.Overflow} {
		if err = l.putEntry(ctx, owner, entry); err == nil {
			letter.Object = entry.Name
			return l.storePointer(ctx, letter.message(subject, d.key), owner, entry.Name, schema.Dead)
		}
	}
	if ctx.Err() != nil {
		return err
	}
	l.instruments.log.WarnContext(ctx, "no bucket takes a large dead letter, so only its start is kept", "tenant", d.tenant, "seq", d.seq, "error", err)
	letter.Truncated, letter.Data = true, d.Data[:min(len(d.Data), l.streams.maxMessageBytes(schema.Dead)/16)]
	_, err = l.store(ctx, schema.Dead, letter.message(subject, d.key))
	return err
}

// storePointer stores the message that points to an entry, and then notes on the
// entry which message that is.
func (l *documentLane) storePointer(ctx context.Context, msg *nats.Msg, owner, name string, holder schema.Channel) error {
	seq, err := l.store(ctx, holder, msg)
	if err == nil {
		_ = l.objects.Hold(ctx, owner, name, holder, seq) // Without the note it is kept by its age.
	} else if errors.Is(err, errDeadFull) {
		_ = l.objects.Remove(ctx, owner, name) // The next delivery writes another. Failing this, a sweep removes it.
	}
	return err
}
