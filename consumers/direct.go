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
}

// Score levels a tenant's document beside those of the stream, without storing or
// retrying it, and passes the result or the error to deliver. The memory that the
// document waited for is held until deliver returns.
func (s *Service) Score(ctx context.Context, tenant string, doc *schema.Document, deliver func(*schema.Result)) {
	s.answerDirectly(ctx, doc, deliver, func(ctx context.Context, l *directLane) {
		d := &delivery{tenant: tenant}
		defer func() { d.memory.release() }()
		result, err := l.score(ctx, d, doc)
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

func (l *directLane) score(ctx context.Context, d *delivery, doc *schema.Document) (*schema.Result, error) {
	doc, err := l.documents.load(ctx, d, doc)
	if err != nil {
		return nil, err
	}
	return l.documents.fitFile(ctx, d, doc, func(doc *schema.Document) (*schema.Result, error) {
		return catchPanic(func() (*schema.Result, error) { return l.documents.scorer.Score(ctx, doc) })
	})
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
