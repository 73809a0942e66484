package consumers

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/consumers/internal/objects"
	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

// A bucket is one tenant's, so nothing here waits for one or pauses the worker. If
// it refuses, the document fails. If it is silent, the document is retried.

// entryBudget is how many bytes of entries a worker works on at once. A larger
// entry takes all of it.
const entryBudget = 16 << 20

// reserveEntry finds the entry that a document points to, and waits for memory for
// it. The memory is released once the result, which is as large, is stored.
func (l *documentLane) reserveEntry(ctx context.Context, d *delivery, name string) (err error) {
	if d.entry, err = l.objects.Find(ctx, d.tenant, name); err != nil {
		return err
	}
	weight := min(d.entry.Size(), entryBudget)
	if err := l.entries.Acquire(ctx, weight); err != nil {
		return err
	}
	d.release = func() { l.entries.Release(weight) }
	return nil
}

// storeLargeResult moves the body of msg to the tenant's bucket, and leaves the
// result's document-level fields in its place.
func (l *documentLane) storeLargeResult(ctx context.Context, d *delivery, msg *nats.Msg, summary schema.Result, room int) (err error) {
	entry := objects.Content{Name: objects.NewName(schema.Results), Holder: schema.Results, Data: msg.Data}
	summary.Sentences, summary.Skipped, summary.Object = nil, nil, entry.Name
	if summary.Error == nil {
		err = l.objects.Put(ctx, d.tenant, entry)
	} else {
		summary.Object = "" // An error must arrive even if the bucket is its cause.
	}
	if errors.Is(err, objects.ErrRefused) {
		return schema.Errorf(schema.TooLarge, `the result has %d bytes, too many for a message, and %v; make room there, or ask for less in "include"`, len(entry.Data), err)
	} else if err != nil {
		return err
	}
	if msg.Data, err = schema.Encode(&summary); err == nil && wire.Size(msg) > room {
		summary.Metadata, summary.Features = nil, nil // A server may allow less than these take.
		msg.Data, err = schema.Encode(&summary)
	}
	if err != nil {
		return fmt.Errorf("encode the result: %w", err)
	}
	return l.storePointer(ctx, msg, d.tenant, entry)
}

// storeLargeLetter moves a letter's body and headers to the tenant's bucket, or if
// that refuses them to the workers' own.
func (l *documentLane) storeLargeLetter(ctx context.Context, d *delivery, subject string, letter DeadLetter) error {
	entry := objects.Content{Name: objects.NewName(schema.Dead), Holder: schema.Dead, Header: letter.Header, Data: letter.Data}
	owner := d.tenant
	err := l.objects.Put(ctx, owner, entry)
	if errors.Is(err, objects.ErrRefused) {
		owner = objects.Overflow
		err = l.objects.Put(ctx, owner, entry)
	}
	if err != nil {
		return err
	}
	letter.Object, letter.Header, letter.Data = entry.Name, nil, nil
	return l.storePointer(ctx, letter.message(subject, d.key), owner, entry)
}

// storePointer stores the message that points to an entry, and then renews the
// entry, whose life should count from now if the message had to wait for days.
func (l *documentLane) storePointer(ctx context.Context, msg *nats.Msg, owner string, entry objects.Content) error {
	if err := l.store(ctx, msg); err != nil {
		return err
	}
	return l.objects.Hold(ctx, owner, entry.Name, entry.Holder)
}
