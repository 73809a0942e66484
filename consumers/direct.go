package consumers

import (
	"context"
	"sync"

	"github.com/readlevel/readlevel/schema"
)

// directLane answers callers who wait for the result, such as those of the HTTP API. Their
// documents share the scorer and the memory of the other lanes, and are never stored.
type directLane struct {
	documents *documentLane
	drafts    *draftLane
	// work ends when the drain has run out of time.
	work context.Context

	mu       sync.Mutex
	draining bool
	callers  sync.WaitGroup
	shares   map[string]directShare
}

// directShare bounds what one tenant's callers hold of the budget: half the memory of short
// documents, and half the places of long ones. Callers who read slowly then hold up only their own tenant.
type directShare struct{ shortMemory, longDocuments *limiter }

// Score levels a tenant's document beside those of the stream, without storing or
// retrying it, and passes the result or the error to deliver. The result's memory
// counts against the budget, and against the tenant's share of it, until deliver returns.
func (s *Service) Score(ctx context.Context, tenant string, doc *schema.Document, deliver func(*schema.Result)) {
	s.answerDirectly(ctx, doc, deliver, func(ctx context.Context, l *directLane) {
		d := &delivery{tenant: tenant}
		var result *schema.Result
		turn, err := l.awaitShare(ctx, tenant, doc)
		defer turn.release()
		defer func() { d.memory.release() }()
		if err == nil {
			result, err = l.score(ctx, d, doc)
		}
		switch {
		case err == nil:
		case isPermanent(err):
			result = schema.Failed(doc, err)
		case ctx.Err() != nil:
			result = schema.Failed(doc, notRunning())
		default:
			s.instruments.log.ErrorContext(ctx, "cannot score a document", "tenant", tenant, "error", err)
			result = schema.Failed(doc, err)
		}
		deliver(result)
	})
}

// Draft is [Service.Score] for a draft. It takes a slot among the drafts that come
// by NATS, and the same rules hold for it.
func (s *Service) Draft(ctx context.Context, tenant string, draft *schema.Document, deliver func(*schema.Result)) {
	s.answerDirectly(ctx, draft, deliver, func(ctx context.Context, l *directLane) {
		slots := l.drafts.slots(draft, draft.Size())
		if !l.drafts.admit(tenant, slots) {
			deliver(schema.Failed(draft, overloaded()))
			return
		}
		defer l.drafts.handlers.Done()
		defer l.drafts.release(tenant, slots)
		deliver(l.drafts.answer(ctx, tenant, draft))
	})
}

// answerDirectly calls answer, unless the service does not run. The drain waits for it.
func (s *Service) answerDirectly(ctx context.Context, doc *schema.Document, deliver func(*schema.Result), answer func(context.Context, *directLane)) {
	l := s.direct.Load()
	if l == nil || !l.enter() {
		deliver(schema.Failed(doc, notRunning()))
		return
	}
	defer l.callers.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.work, cancel)()
	answer(ctx, l)
}

// awaitShare waits until the tenant's other callers have left room for a document.
func (l *directLane) awaitShare(ctx context.Context, tenant string, doc *schema.Document) (*permit, error) {
	l.mu.Lock()
	share, known := l.shares[tenant]
	if !known {
		budget := l.documents.budget
		share = directShare{newLimiter(budget.short.capacity / 2), newLimiter((budget.long.documents + 1) / 2)}
		if l.shares == nil {
			l.shares = map[string]directShare{}
		}
		l.shares[tenant] = share
	}
	l.mu.Unlock()
	if doc.Object != "" || doc.Format.IsFile() || doc.Size() > shortText {
		return share.longDocuments.acquire(ctx, tenant, 1)
	}
	return share.shortMemory.acquire(ctx, tenant, countWorkload(doc).memory(doc))
}

// score levels a document, and then keeps only the memory of its result, and no place among those being worked on.
func (l *directLane) score(ctx context.Context, d *delivery, doc *schema.Document) (*schema.Result, error) {
	doc, err := l.documents.load(ctx, d, doc)
	if err != nil {
		return nil, err
	}
	result, err := l.documents.fitFile(ctx, d, doc, func(doc *schema.Document) (*schema.Result, error) {
		return catchPanic(func() (*schema.Result, error) { return l.documents.scorer.Score(ctx, doc) })
	})
	if err != nil {
		return nil, err
	}
	work := workload{bytes: int64(doc.Size()), sentences: int64(len(result.Sentences)), words: int64(result.Words)}
	if doc.Format.IsFile() { // Its result quotes its text.
		for _, sentence := range result.Sentences {
			work.bytes += int64(len(sentence.Text))
		}
		for _, skipped := range result.Skipped {
			work.bytes += int64(len(skipped.Text))
		}
	}
	d.memory.shrink(work.memory(doc))
	return result, nil
}

func (l *directLane) enter() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.draining {
		l.callers.Add(1)
	}
	return !l.draining
}

// drain refuses new callers and waits for the answers to the others.
func (l *directLane) drain() {
	l.mu.Lock()
	l.draining = true
	l.mu.Unlock()
	l.callers.Wait()
}

func notRunning() error {
	return schema.Errorf(schema.Overloaded, "the worker is starting or stopping; send the document again in a moment")
}
