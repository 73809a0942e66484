package client_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.opentelemetry.io/otel/trace"
	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/client"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const sentence = "نام الطفل في سريره. "

func story(id string) *schema.Document {
	return &schema.Document{ID: id, Language: "ar", Text: sentence}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func connect(t *testing.T, server *natstest.Server, tenant string, options ...nats.Option) *client.Client {
	c := must(client.New(server.Connect(append(options, client.Inbox(tenant))...), client.Options{Tenant: tenant}))
	t.Cleanup(c.Close)
	return c
}

// idle returns a server with streams on it, and a function that starts a worker.
func idle(t *testing.T, configure ...func(*consumers.Config)) (*natstest.Server, func()) {
	t.Parallel()
	server := natstest.Start(t)
	service := natstest.OpenService(t, server.Connect(), consumers.Telemetry{}, configure...)
	return server, func() { natstest.RunService(t, service, natstest.Scorer(t)) }
}

func stateOf(t *testing.T, js jetstream.JetStream, channel schema.Channel) jetstream.StreamState {
	return must(js.Stream(t.Context(), schema.DefaultPrefix.Stream(channel))).CachedInfo().State
}

// scoreMany scores documents at once, and returns a function that waits for them.
func scoreMany(t *testing.T, c *client.Client, count int) (wait func() error) {
	var calls errgroup.Group
	for i := range count {
		calls.Go(func() error {
			doc := story(fmt.Sprint(i))
			result, err := c.Score(t.Context(), doc)
			if err == nil && (result.ID != doc.ID || result.Level == 0) {
				return fmt.Errorf("%s got %+v", doc.ID, result)
			}
			return err
		})
	}
	return calls.Wait
}

func TestAtItsCapATenantBacksOffAndLosesNothing(t *testing.T) {
	server, work := idle(t, func(c *consumers.Config) { c.TenantBacklog = 10 })
	js, c := server.JetStream(), connect(t, server, "acme")
	wait := scoreMany(t, c, 40)
	natstest.Eventually(t, "the tenant is at its cap", func() bool { return stateOf(t, js, schema.Documents).Msgs == 10 })
	must(connect(t, server, "other").Submit(t.Context(), story("not held up")))

	hurried, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if _, err := c.Submit(hurried, story("hurried")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("past its deadline, Submit gave %v", err)
	}
	work()
	if err := wait(); err != nil {
		t.Fatal(err)
	}
	if stored := stateOf(t, js, schema.Documents).LastSeq; stored != 41 {
		t.Errorf("41 documents were stored as %d", stored)
	}
}

func TestScoreOutlastsARestartOfTheServer(t *testing.T) {
	server, work := idle(t)
	js, c := server.JetStream(), connect(t, server, "acme")
	before := scoreMany(t, c, 5)
	natstest.Eventually(t, "they are stored", func() bool { return stateOf(t, js, schema.Documents).Msgs == 5 })
	server.Stop()
	during := scoreMany(t, c, 5)
	server.Resume()
	work()
	if err := errors.Join(before(), during()); err != nil {
		t.Fatal(err)
	}
}

func TestAReceiptCanBeAwaitedByAnotherClient(t *testing.T) {
	server, work := idle(t)
	sender := connect(t, server, "acme")
	receipts := []client.Receipt{must(sender.Submit(t.Context(), story("same"))), must(sender.Submit(t.Context(), story("same")))}
	work()
	for _, receipt := range slices.Backward(receipts) {
		if result := must(connect(t, server, "acme").Await(t.Context(), receipt)); result.Seq != receipt.Seq || result.Level == 0 {
			t.Errorf("the receipt %+v got %+v", receipt, result)
		}
	}
}

func TestFollowYieldsTheTenantsResultsAndResumes(t *testing.T) {
	server, work := idle(t)
	work()
	c := connect(t, server, "acme")
	next := func(after client.Position) client.Stored {
		for stored, err := range c.Follow(t.Context(), after) {
			return must(stored, err)
		}
		panic("Follow ended without an error")
	}
	must(c.Score(t.Context(), story("first")))
	must(connect(t, server, "other").Score(t.Context(), story("not ours")))
	must(c.Score(t.Context(), story("second")))
	end := must(c.End(t.Context()))
	must(c.Submit(t.Context(), story("third")))

	first := next(0)
	if got := []string{first.ID, next(first.Position).ID, next(end).ID}; !slices.Equal(got, []string{"first", "second", "third"}) {
		t.Errorf("followed %q", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var last error
	for _, last = range c.Follow(ctx, end) {
		cancel()
	}
	if cancel(); !errors.Is(last, context.Canceled) {
		t.Errorf("a cancelled Follow ended with %v", last)
	}
}

func TestLargeDocumentsAndResultsPassThroughTheObjectStore(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t, func(o *server.Options) { o.MaxPayload = 16 << 10 })
	service, scorer := natstest.OpenService(t, server.Connect(), consumers.Telemetry{}), natstest.Scorer(t)
	c := connect(t, server, "acme")
	docs := []*schema.Document{
		{ID: "text", Language: "ar", Text: strings.Repeat(sentence, 600)},
		{ID: "sentences", Language: "ar", Sentences: slices.Repeat([]string{sentence, "\"\n"}, 600)},
		{ID: "large only as JSON", Language: "ar", Text: sentence + strings.Repeat("\n", 10<<10)},
	}
	var receipts []client.Receipt
	for _, doc := range docs { // No worker runs, so the client creates the bucket.
		receipts = append(receipts, must(c.Submit(t.Context(), doc)))
	}
	natstest.RunService(t, service, scorer)
	for i, doc := range docs {
		got, want := must(c.Await(t.Context(), receipts[i])), must(scorer.Score(t.Context(), doc))
		want.Seq, want.Timings = got.Seq, got.Timings
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %.2000s", doc.ID, diff)
		}
	}
}

func TestARefusalIsAResultAndNoAnswerIsAnError(t *testing.T) {
	server, work := idle(t)
	c := connect(t, server, "acme")
	if _, err := c.Draft(t.Context(), story("early")); !errors.Is(err, nats.ErrNoResponders) {
		t.Errorf("with no worker, Draft gave %v", err)
	}
	work()
	must(server.JetStream().CreateObjectStore(t.Context(), jetstream.ObjectStoreConfig{Bucket: "readlevel-acme", MaxBytes: 1 << 10}))
	if full := must(c.Score(t.Context(), &schema.Document{ID: "a", Text: strings.Repeat("a", 2<<20)})); full.Error == nil || full.Error.Code != schema.TooLarge {
		t.Errorf("a full bucket gave %+v", full)
	}
	for code, result := range map[schema.Code]*schema.Result{
		schema.UnsupportedLanguage: must(c.Score(t.Context(), &schema.Document{ID: "a", Language: "fr", Text: "Bonjour."})),
		schema.InvalidEncoding:     must(c.Score(t.Context(), &schema.Document{ID: "a", Text: "\xff"})),
		schema.EmptyText:           must(c.Draft(t.Context(), &schema.Document{ID: "a"})),
		schema.TooLarge:            must(c.Draft(t.Context(), &schema.Document{ID: "a", Text: strings.Repeat("a", 1<<20)})),
	} {
		if result.ID != "a" || result.Error == nil || result.Error.Code != code {
			t.Errorf("got %+v, want %s", result, code)
		}
	}
	if _, err := client.New(server.Connect(), client.Options{Tenant: "a.b"}); err == nil {
		t.Error("a tenant of two tokens was accepted")
	}
}

func TestCloseEndsTheCallsThatWait(t *testing.T) {
	server, _ := idle(t)
	js, c := server.JetStream(), connect(t, server, "acme")
	wait := scoreMany(t, c, 1)
	natstest.Eventually(t, "it is stored", func() bool { return stateOf(t, js, schema.Documents).Msgs == 1 })
	c.Close()
	if err := wait(); !errors.Is(err, client.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestADocumentCarriesItsCallersTrace(t *testing.T) {
	server, _ := idle(t)
	caller := trace.NewSpanContext(trace.SpanContextConfig{TraceID: trace.TraceID{1}, SpanID: trace.SpanID{2}})
	receipt := must(connect(t, server, "acme").Submit(trace.ContextWithSpanContext(t.Context(), caller), story("traced")))
	msg := must(must(server.JetStream().Stream(t.Context(), "READLEVEL_DOCUMENTS")).GetMsg(t.Context(), receipt.Seq))
	if got := msg.Header.Get("traceparent"); got != fmt.Sprintf("00-%s-%s-00", caller.TraceID(), caller.SpanID()) {
		t.Errorf("traceparent is %q", got)
	}
}

func TestExpiredResultsAreReportedAndNotAwaitedForEver(t *testing.T) {
	server, work := idle(t, func(c *consumers.Config) { c.ResultsMaxAge = 2 * time.Second })
	js, c := server.JetStream(), connect(t, server, "acme")
	must(c.Submit(t.Context(), story("read")))
	receipt := must(c.Submit(t.Context(), story("unread")))
	// A document that is still queued has not expired, however long it waits.
	waiting, cancel := context.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	if _, err := c.Await(waiting, receipt); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with no worker, Await gave %v", err)
	}
	work()
	natstest.Eventually(t, "both have expired", func() bool { return stateOf(t, js, schema.Results).FirstSeq == 3 })
	if _, err := c.Await(t.Context(), receipt); !errors.Is(err, client.ErrExpired) {
		t.Errorf("Await gave %v", err)
	}

	for position, want := range map[client.Position]bool{0: false, 1: true, 2: false} {
		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		if want {
			ctx = t.Context()
		}
		for stored, err := range c.Follow(ctx, position) {
			if errors.Is(err, client.ErrExpired) != want || want && stored.Position != 2 {
				t.Errorf("after position %d, Follow gave %v at %d", position, err, stored.Position)
			}
			break
		}
		cancel()
	}
}
