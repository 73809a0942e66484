package consumers

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/micro"
	"github.com/nats-io/nuid"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

const (
	// draftTimeout is longer than any writer waits for an answer.
	draftTimeout = 30 * time.Second
	// draftSlotBytes is the size of draft that takes one slot. A larger one takes more.
	draftSlotBytes = 64 << 10
)

// draftLane answers drafts by request and reply. A draft that finds no free slot is
// refused at once. Only a revision waits, for the previous one of the same draft.
type draftLane struct {
	*Service
	scorer    DraftScorer
	revisions revisions
	handlers  sync.WaitGroup

	mu       sync.Mutex
	taken    int
	byTenant map[string]int
	draining bool
}

func newDraftLane(service *Service, scorer DraftScorer) *draftLane {
	return &draftLane{
		Service:   service,
		scorer:    scorer,
		revisions: revisions{drafts: map[draftKey]*draftQueue{}},
		byTenant:  map[string]int{},
	}
}

// receive runs on the subscription's one goroutine, so it must not wait.
func (l *draftLane) receive(ctx context.Context, request micro.Request) {
	ctx, process := l.instruments.process(ctx, schema.Drafts, request.Subject(), nats.Header(request.Headers()))
	draft, err := schema.DecodeDocument(request.Data())
	tenant, slots := schema.Tenant(request.Subject()), l.slots(draft, len(request.Data()))
	if err == nil && !l.admit(tenant, slots) {
		err = overloaded()
	}
	if err != nil {
		process.end(l.reply(ctx, request, schema.Failed(draft, err)))
		return
	}
	go func() {
		defer l.handlers.Done()
		result := l.answer(ctx, tenant, draft)
		l.release(tenant, slots)
		process.end(l.reply(ctx, request, result))
	}()
}

// slots returns how many slots a draft takes, by its size or by the memory it needs.
func (l *draftLane) slots(draft *schema.Document, size int) int {
	memory := countWorkload(draft).memory(draft)
	return 1 + max(size/draftSlotBytes, int(memory*int64(l.config.DraftsInFlight)/l.budget.drafts))
}

func (l *draftLane) answer(ctx context.Context, tenant string, draft *schema.Document) *schema.Result {
	ctx, cancel := context.WithTimeout(ctx, draftTimeout)
	defer cancel()
	result, err := l.score(ctx, tenant, draft)
	switch {
	case err == nil:
		return result
	case isPermanent(err):
	case ctx.Err() != nil:
		err = overloaded()
	default:
		l.instruments.log.ErrorContext(ctx, "cannot score a draft", "tenant", tenant, "error", err)
	}
	return schema.Failed(draft, err)
}

func (l *draftLane) score(ctx context.Context, tenant string, draft *schema.Document) (*schema.Result, error) {
	if draft.Object != "" {
		return nil, schema.Errorf(schema.UnsupportedOption, `a draft is never stored, so it cannot use "object"; submit it as a document`)
	}
	if draft.Revision != nil {
		done, err := l.revisions.awaitTurn(ctx, draftKey{tenant, draft.ID}, *draft.Revision)
		if err != nil {
			return nil, err
		}
		defer done()
	}
	return catchPanic(func() (*schema.Result, error) { return l.scorer.Draft(ctx, tenant, draft) })
}

// reply sends a result, and returns the error that it reports or ran into. It
// publishes by itself because a micro.Request may not outlive its handler.
func (l *draftLane) reply(ctx context.Context, request micro.Request, result *schema.Result) error {
	msg := &nats.Msg{Subject: request.Reply(), Header: l.resultHeaders(ctx, nuid.Next(), result)}
	body := boundedBuffer{limit: int(l.conn.MaxPayload()) - wire.MessageSize(msg)}
	switch err := schema.Write(&body, result); {
	case errors.Is(err, errTooLong) && result.Error == nil:
		tooLarge := schema.Errorf(schema.TooLarge, `the result is larger than the %d bytes of a reply; ask for less in "include", or submit it as a document`, l.conn.MaxPayload())
		return l.reply(ctx, request, &schema.Result{ID: result.ID, Revision: result.Revision, Metadata: result.Metadata, Error: tooLarge})
	case err != nil:
		return err
	}
	if msg.Data = body.data; result.Error == nil {
		return l.conn.PublishMsg(msg)
	}
	msg.Header.Set(micro.ErrorHeader, string(result.Error.Code))
	msg.Header.Set(micro.ErrorCodeHeader, strconv.Itoa(status(result.Error.Code)))
	return errors.Join(result.Error, l.conn.PublishMsg(msg))
}

// admit takes slots for a draft unless its tenant already has as many as are
// still free. So one tenant can fill at most half of the slots.
func (l *draftLane) admit(tenant string, slots int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.draining || l.byTenant[tenant] >= l.config.DraftsInFlight-l.taken {
		return false
	}
	l.taken += slots
	l.byTenant[tenant] += slots
	l.handlers.Add(1)
	return true
}

func (l *draftLane) release(tenant string, slots int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.taken -= slots
	if l.byTenant[tenant] -= slots; l.byTenant[tenant] == 0 {
		delete(l.byTenant, tenant)
	}
}

// drain refuses new drafts and waits for the answers to the others.
func (l *draftLane) drain() {
	l.mu.Lock()
	l.draining = true
	l.mu.Unlock()
	l.handlers.Wait()
}

func overloaded() error {
	return schema.Errorf(schema.Overloaded, "the worker has no room for this draft now; send it again in a moment")
}

// status returns the number that NATS services give an error, after HTTP's.
func status(code schema.Code) int {
	switch code {
	case schema.Superseded:
		return http.StatusConflict
	case schema.Overloaded:
		return http.StatusServiceUnavailable
	case schema.Internal:
		return http.StatusInternalServerError
	}
	return http.StatusBadRequest
}
