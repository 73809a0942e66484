package consumers

import (
	"context"

	"github.com/readlevel/readlevel/consumers/internal/objects"
	"github.com/readlevel/readlevel/schema"
)

// load waits for a document's share of the budget, and returns the document with
// its text in it.
func (l *documentLane) load(ctx context.Context, d *delivery, doc *schema.Document) (*schema.Document, error) {
	if doc.Object != "" {
		return l.loadEntry(ctx, d, doc)
	}
	if doc.Format.IsFile() {
		return doc, l.reserve(ctx, d, fileText, readingMemory(int64(len(doc.File))))
	}
	work := countWorkload(doc)
	memory := work.memory(doc)
	if err := l.budget.check(memory); err != nil {
		return nil, err
	}
	return doc, l.reserve(ctx, d, work.bytes, memory)
}

func (l *documentLane) reserve(ctx context.Context, d *delivery, text, memory int64) (err error) {
	if d.memory, err = l.budget.reserve(ctx, d.tenant, text, memory); err != nil || d.isDirect() {
		return err
	}
	l.inFlight.start(d)
	return l.checkNotClaimed(ctx, d)
}

// loadEntry reserves memory for the worst that an entry of its size could hold,
// reads it, and gives back what its text does not need.
func (l *documentLane) loadEntry(ctx context.Context, d *delivery, pointer *schema.Document) (doc *schema.Document, err error) {
	defer func() {
		// An upload is removed with its answer, and another delivery may have given that.
		if err != nil && schema.AsError(err).Code == schema.ObjectNotFound && objects.IsUpload(pointer.Object) && !d.isDirect() {
			if answered := l.checkStillQueued(ctx, d); answered != nil {
				err = answered
			}
		}
	}()
	err = l.useBucket(ctx, func() (err error) {
		d.entry, err = l.objects.Find(ctx, d.tenant, pointer.Object)
		return err
	})
	if err != nil {
		return nil, err
	}
	size := min(d.entry.Size(), schema.MaxTextBytes)
	memory := largestWorkload(size).memory(pointer)
	if pointer.Format.IsFile() {
		size, memory = fileText, readingMemory(d.entry.Size())
	}
	if err := l.reserve(ctx, d, size, memory); err != nil {
		return nil, err
	}
	l.objects.Grow(ctx, d.tenant, 0) // Before the tenant's next uploads find the bucket full.
	err = l.useBucket(ctx, func() (err error) {
		doc, err = d.entry.Document(ctx, pointer)
		return err
	})
	if err != nil || pointer.Format.IsFile() {
		return doc, err
	}
	if doc.Format.IsFile() { // Only its first bytes have shown that.
		d.memory.release()
		d.memory, err = l.budget.reserve(ctx, d.tenant, fileText, readingMemory(d.entry.Size()))
		return doc, err
	}
	work := countWorkload(doc)
	memory = work.memory(doc)
	d.memory.lower(work.bytes, memory)
	return doc, l.budget.check(memory)
}
