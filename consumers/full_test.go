package consumers_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

// smallStore is a server of 8 MiB on which a short text stands for a book.
func smallStore(options *server.Options) {
	smallMessages(options)
	options.JetStreamMaxStore = 8 << 20
}

// wordy has a result of over 1 MiB.
func wordy(id string) *schema.Document {
	return &schema.Document{ID: id, Language: "ar", Text: strings.Repeat(story+" ", 1500), Include: []schema.Include{schema.IncludeWords}}
}

func TestResultsThatOutgrowTheStoreAreRefusedOnceAndRoomComesBack(t *testing.T) {
	for name, prepare := range map[string]func(*fixture){
		"a bucket with a bound": func(*fixture) {},
		"a bucket without one": func(f *fixture) {
			must(f.js.CreateObjectStore(f.Context(), jetstream.ObjectStoreConfig{Bucket: "readlevel-acme"}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixtureOn(t, smallStore)
			prepare(f)
			var scored atomic.Int32
			w := f.start(faultyScorer{before: func(context.Context, *schema.Document) error { scored.Add(1); return nil }})
			acme, result, sent := clientOf(t, f.server, "acme"), &schema.Result{}, 0
			for ; result.Error == nil; sent++ {
				result = must(acme.Score(t.Context(), wordy(fmt.Sprint(sent))))
			}
			if f.wantCode(result, schema.TooLarge); sent < 2 || int(scored.Load()) != sent {
				t.Errorf("%d books were scored %d times", sent, scored.Load())
			}
			f.wantCode(must(acme.Score(t.Context(), shortStory("short"))), "")
			f.await("the worker is ready", func() bool { return w.Ready() == nil })

			// Once the results have gone, their entries make room for the next book.
			must(0, f.stream(schema.Results).Purge(t.Context()))
			f.wantCode(must(acme.Score(t.Context(), wordy("later"))), "")
		})
	}
}

func TestAFullStorePausesTheWorkerAndLosesNothing(t *testing.T) {
	f := newFixtureOn(t, smallStore)
	filler := must(f.js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "FILLER"}))
	b := newBlocker()
	w := f.start(faultyScorer{before: b.block})
	f.send("acme", document("short"))
	must(clientOf(t, f.server, "acme").Submit(t.Context(), wordy("book")))
	f.await("both are in the scorer", func() bool { return len(b.entered) == 2 })
	for err := error(nil); err == nil; {
		_, err = f.js.Publish(t.Context(), "FILLER", make([]byte, 15<<10))
	}
	b.release()
	f.await("the worker names the limit", func() bool { return w.Ready() != nil && strings.Contains(w.Ready().Error(), "max_file_store") })
	must(0, filler.Purge(t.Context()))
	f.wantLevels(2)
}

func TestAFullDeadLetterStreamHoldsUpOnlyTheMessagesThatNeedIt(t *testing.T) {
	const invalid = 12 // More than the worker can hold.
	f := newFixture(t, func(c *consumers.Config) { c.InFlight = 4 })
	free := f.fill(schema.Dead)
	w := f.start(faultyScorer{})
	f.flood(invalid-1, "broken")
	f.send("acme", strings.Repeat("x", 1<<20-10)) // Its letter needs an entry.
	f.await("the worker says why", func() bool { err := w.Ready(); return err != nil && strings.Contains(err.Error(), "max_bytes") })
	f.send("quill", document("story"))
	f.send("acme", document("story"))
	f.await("the stories are answered", func() bool { return f.count(schema.Results) == 2 })
	f.await("the others have come back more often than they have attempts", func() bool { return f.consumer().CachedInfo().Delivered.Consumer > 7*invalid })

	free()
	for _, result := range f.results(invalid + 2) {
		if result.ID != "story" {
			f.wantCode(result, schema.InvalidJSON)
		}
	}
	if letters, entries := f.count(schema.Dead), len(must(f.bucket("acme").List(t.Context()))); letters != invalid || entries != 1 {
		t.Errorf("there are %d dead letters and %d entries, want %d and 1", letters, entries, invalid)
	}
	f.await("the worker is ready", func() bool { return w.Ready() == nil })
}

func TestALargeInvalidMessageIsAnsweredWhenNoBucketCanBeMade(t *testing.T) {
	t.Parallel()
	f := &fixture{T: t, server: account("max_streams: 5")(t)}
	f.js = f.server.JetStream()
	natstest.StartWorker(t, f.server.Connect())
	seq := f.send("acme", strings.Repeat("x", 1<<20-10))
	f.wantCode(f.results(1)[seq], schema.InvalidJSON)

	queue := must(consumers.OpenDeadLetterQueue(t.Context(), f.js.Conn(), consumers.DefaultConfig()))
	letter := letters(t, queue, "acme")[0]
	if _, err := queue.Replay(t.Context(), letter); !letter.Truncated || len(letter.Data) == 0 || err == nil {
		t.Errorf("a letter of %d bytes was replayed with %v", len(letter.Data), err)
	}
	refused := must(clientOf(t, f.server, "acme").Score(t.Context(), book("book", 2_000_000)))
	if f.wantCode(refused, schema.TooLarge); !strings.Contains(refused.Error.Message, "max_streams") {
		t.Errorf("the book got %q", refused.Error.Message)
	}
}

func TestABucketThatKeepsFailingUsesUpTheDocumentsAttempts(t *testing.T) {
	f := newFixture(t)
	f.start(faultyScorer{})
	must(f.bucket("acme").PutString(t.Context(), "book", story))
	// Reading an entry takes a consumer, and this one is all that the bucket may have.
	stream := must(f.js.Stream(t.Context(), "OBJ_readlevel-acme"))
	config := stream.CachedInfo().Config
	config.MaxConsumers = 1
	must(f.js.UpdateStream(t.Context(), config))
	must(stream.CreateConsumer(t.Context(), jetstream.ConsumerConfig{Durable: "other"}))
	seq := f.send("acme", pointer("book"))
	f.wantCode(f.results(1)[seq], schema.AttemptsExhausted)
}

func TestAWorkerIsNotReadyWhileItsConsumerWithholdsDocuments(t *testing.T) {
	alter := func(f *fixture, change func(*jetstream.ConsumerConfig)) {
		config := f.consumer().CachedInfo().Config
		change(&config)
		must(f.stream(schema.Documents).UpdateConsumer(f.Context(), config))
	}
	for want, withhold := range map[string]func(*fixture){
		"paused": func(f *fixture) {
			must(f.stream(schema.Documents).PauseConsumer(f.Context(), prefix.Consumer(), time.Now().Add(time.Hour)))
		},
		"max_ack_pending": func(f *fixture) {
			alter(f, func(c *jetstream.ConsumerConfig) { c.MaxAckPending, c.AckWait = 1, time.Hour })
			must(f.consumer().Next())
		},
		"max_deliver": func(f *fixture) {
			alter(f, func(c *jetstream.ConsumerConfig) { c.MaxDeliver = 1 })
			must(0, must(f.consumer().Next()).Nak())
		},
	} {
		t.Run(want, func(t *testing.T) {
			f := newFixture(t, quickRedelivery)
			f.sendMany(2)
			withhold(f)
			w := f.start(faultyScorer{})
			f.await("the worker says why", func() bool { err := w.Ready(); return err != nil && strings.Contains(err.Error(), want) })
			f.forgetDeliveries()
			f.wantLevels(2)
			f.await("it is ready again", func() bool { return w.Ready() == nil })
		})
	}
}

func TestADocumentWaitsForTheWorkerThatHasItsBundle(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.InFlight = 1 })
	old := func(_ context.Context, doc *schema.Document) error {
		return schema.Errorf(schema.UnknownModel, "there is no model %q", doc.Model)
	}
	asking := func(model string) string { return fmt.Sprintf(`{"id": "a", "model": %q, "text": %q}`, model, story) }

	// The worker with the bundle is busy, so the other gets the document, many times.
	b, plain := newBlocker("busy"), f.configure
	f.configure = append(f.configure, func(c *consumers.Config) { c.Bundles = []string{"ar-barec"} })
	f.start(faultyScorer{before: b.block})
	f.send("acme", document("busy"))
	<-b.entered
	f.configure = plain
	f.start(faultyScorer{before: old})
	rolledOut, misspelt := f.send("acme", asking("ar-barec")), f.send("acme", asking("ar-barek"))
	f.await("it has had more deliveries than attempts", func() bool { return f.consumer().CachedInfo().Delivered.Consumer > 8 })
	b.release()
	results := f.results(3)
	f.wantCode(results[rolledOut], "")
	f.wantCode(results[misspelt], schema.UnknownModel)
}
