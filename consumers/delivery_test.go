package consumers_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

func TestTheResultIsTheScorersAndGoesToTheTenantThatAsked(t *testing.T) {
	f := newFixture(t)
	f.start(faultyScorer{})
	body := fmt.Sprintf(`{"id": "قصة 17", "revision": 3, "metadata": {"shelf":9}, "text": %q, "target": 2}`, story)
	seq := f.send("acme", body)

	msg := f.stored(schema.Results)[0]
	got := must(schema.DecodeResult(msg.Data))
	want := must(natstest.Scorer(t).Score(t.Context(), must(schema.DecodeDocument([]byte(body)))))
	want.Seq, want.Timings = seq, got.Timings
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if msg.Subject != "readlevel.results.acme" {
		t.Errorf("the result went to %s", msg.Subject)
	}
	for name, want := range map[string]string{
		"ce-specversion": "1.0", "ce-source": "/readlevel", "ce-type": "readlevel.document.scored",
		"ce-id": msg.Header.Get(jetstream.MsgIDHeader), "ce-subject": "%D9%82%D8%B5%D8%A9%2017", "ce-datacontenttype": "application/json",
	} {
		if got := msg.Header.Get(name); got == "" || got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestWorkersShareTheDocumentsAndAnswerEachOnce(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.InFlight = 16 })
	first, second := newBlocker(), newBlocker()
	f.start(faultyScorer{before: first.block})
	f.start(faultyScorer{before: second.block})
	f.sendMany(200)
	<-first.entered
	<-second.entered
	first.release()
	second.release()
	f.wantLevels(200)
	if scored := 2 + len(first.entered) + len(second.entered); scored != 200 {
		t.Errorf("200 documents were scored %d times", scored)
	}
}

func TestNothingIsAcknowledgedBeforeItsAnswerIsStored(t *testing.T) {
	for channel, body := range map[schema.Channel]string{schema.Results: document("good"), schema.Dead: "broken"} {
		t.Run(string(channel), func(t *testing.T) {
			f := newFixture(t, func(c *consumers.Config) { c.DrainTimeout = 0 })
			free := f.fill(channel)
			w := f.start(faultyScorer{})
			f.send("acme", body)
			f.await("the worker pauses", func() bool { return w.Ready() != nil })
			if err := w.stop(); err != nil {
				t.Fatal(err)
			}
			if f.count(schema.Documents) != 1 || f.count(schema.Results) != 0 {
				t.Fatal("the document left the queue with no answer, or was answered without its dead letter")
			}
			free()
			f.start(faultyScorer{})
			f.results(1)
		})
	}
}

func TestADocumentSentAgainIsAnsweredAgain(t *testing.T) {
	f := newFixture(t)
	f.start(faultyScorer{})
	f.send("acme", document("same"))
	f.send("acme", document("same"))
	f.wantLevels(2)
}

func TestASequenceThatRestartsIsNotTakenForADuplicate(t *testing.T) {
	f := newFixture(t)
	f.start(faultyScorer{})
	first := f.send("acme", document("before"))
	f.results(1)
	if err := f.js.DeleteStream(t.Context(), prefix.Stream(schema.Documents)); err != nil {
		t.Fatal(err)
	}
	f.awaitStream(prefix.Stream(schema.Documents))
	if second := f.send("acme", document("after")); second != first {
		t.Fatalf("the sequence did not restart: %d and %d", first, second)
	}
	if results := f.stored(schema.Results); len(results) != 2 {
		t.Errorf("%d results, want 2", len(results))
	}
}

func TestAMessageDeliveredTwiceIsAnsweredOnce(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.InFlight = 2 })
	b := newBlocker()
	first := f.start(faultyScorer{before: b.block})
	f.send("acme", document("good"))
	f.send("acme", `{"id": "bad", "language": "fr", "text": "Bonjour."}`)
	f.await("both are in the scorer", func() bool { return len(b.entered) == 2 })
	f.forgetDeliveries()
	second := f.start(faultyScorer{before: b.block})
	f.await("another worker has both too", func() bool { return len(b.entered) == 4 })
	b.release()
	if err := errors.Join(first.stop(), second.stop()); err != nil {
		t.Fatal(err)
	}
	f.results(2)
	if dead := f.count(schema.Dead); dead != 1 {
		t.Errorf("%d dead letters, want 1", dead)
	}
}

func TestAWorkerDoesNotScoreAgainWhatItHolds(t *testing.T) {
	f := newFixture(t)
	b := newBlocker("slow")
	f.start(faultyScorer{before: b.block})
	f.send("acme", document("slow"))
	<-b.entered
	f.forgetDeliveries()
	f.send("acme", document("behind it"))
	f.await("the one behind it is answered", func() bool { return f.count(schema.Results) == 1 })
	b.release()
	if f.wantLevels(2); len(b.entered) > 0 {
		t.Error("it was scored again")
	}
}

// forgetDeliveries has every unanswered document delivered anew.
func (f *fixture) forgetDeliveries() {
	must(0, f.js.DeleteConsumer(f.Context(), prefix.Stream(schema.Documents), prefix.Consumer()))
}

func TestEveryBadMessageGetsAnErrorAndADeadLetter(t *testing.T) {
	f := newFixture(t)
	f.start(faultyScorer{})
	cases := map[string]schema.Code{
		``:                                                  schema.InvalidJSON,
		`{"id": "a", "text": `:                              schema.InvalidJSON,
		"{\"id\": \"a\", \"text\": \"\xff\"}":               schema.InvalidEncoding,
		`{"text": "نام الطفل."}`:                            schema.MissingID,
		`{"id": "a", "txt\r\nX: y": "نام"}`:                 schema.UnknownField,
		`{"id": "a", "text": ""}`:                           schema.EmptyText,
		`{"id": "a", "text": " ... "}`:                      schema.EmptyText,
		`{"id": "a", "object": "none"}`:                     schema.ObjectNotFound,
		`{"id": "a", "language": "fr", "text": "Bonjour."}`: schema.UnsupportedLanguage,
	}
	bodies := map[string]string{}
	for body := range cases {
		bodies[fmt.Sprint(f.send("acme", body, "Shelf", "9", "Nats-Expected-Stream", "READLEVEL_DOCUMENTS"))] = body
	}
	good := f.send("acme", document("good"))

	for seq, result := range f.results(len(cases) + 1) {
		if seq == good {
			f.wantCode(result, "")
		} else {
			f.wantCode(result, cases[bodies[fmt.Sprint(seq)]])
		}
	}
	letters := f.stored(schema.Dead)
	if len(letters) != len(cases) {
		t.Fatalf("%d dead letters, want %d", len(letters), len(cases))
	}
	for _, letter := range letters {
		body := bodies[letter.Header.Get("readlevel-seq")]
		if letter.Subject != "readlevel.dead.acme" || string(letter.Data) != body || letter.Header.Get("Shelf") != "9" ||
			letter.Header.Get("readlevel-error-code") != string(cases[body]) || letter.Header.Get("readlevel-error-message") == "" {
			t.Errorf("the dead letter of %q is %s %v %q", body, letter.Subject, letter.Header, letter.Data)
		}
	}
}

func TestAnOddEnvelopeIsAnsweredLikeAnyOther(t *testing.T) {
	f := newFixture(t)
	f.send("acme", "", "Status", "404") // It looks like the server's own "no messages".
	f.send("acme", "broken", "Padding", strings.Repeat("x", 65_500))
	f.send("nhà-xuất-bản", "broken"+strings.Repeat(" ", 1<<20-6))
	if err := f.js.Conn().Publish(prefix.Subject(schema.Documents, strings.Repeat("t", 4050)), []byte("broken")); err != nil {
		t.Fatal(err)
	}
	good := f.send("acme", document("good"))
	f.start(faultyScorer{})
	f.wantCode(f.results(5)[good], "")
	if dead := f.count(schema.Dead); dead != 4 {
		t.Errorf("%d dead letters, want 4", dead)
	}
}

func TestAWorkerPullsOnlyWhatItHasRoomFor(t *testing.T) {
	for name, test := range map[string]struct {
		configure func(*consumers.Config)
		padding   int
		most      int
	}{
		"count": {func(c *consumers.Config) { c.InFlight = 3 }, 0, 3},
		"bytes": {func(c *consumers.Config) { c.InFlightBytes = 3 << 20 }, 900 << 10, 3},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, test.configure)
			for range 8 {
				f.send("acme", document("padded")+strings.Repeat(" ", test.padding))
			}
			b := newBlocker()
			f.start(faultyScorer{before: b.block})
			f.await("the worker is full", func() bool { return len(b.entered) >= test.most })
			f.await("it stops asking", func() bool { return f.consumer().CachedInfo().NumWaiting == 0 })
			if taken := f.consumer().CachedInfo().NumAckPending; taken != test.most {
				t.Errorf("the worker took %d documents, want %d", taken, test.most)
			}
			b.release()
			f.wantLevels(8)
		})
	}
}

func TestSlowWorkIsNotDeliveredAgain(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.AckWait = time.Second })
	var reports atomic.Int32
	must(f.js.Conn().Subscribe("$JS.ACK.>", func(msg *nats.Msg) {
		if string(msg.Data) == "+WPI" {
			reports.Add(1)
		}
	}))
	b := newBlocker()
	f.start(faultyScorer{before: b.block})
	f.send("acme", document("slow"))
	f.await("the work has outlasted AckWait", func() bool { return reports.Load() >= 5 })
	b.release()
	f.wantLevels(1)
	if len(b.entered) != 1 {
		t.Errorf("it was scored %d times", len(b.entered))
	}
}

func TestDrainFinishesWhatIsHeldAndTakesNoMore(t *testing.T) {
	f := newFixture(t)
	b := newBlocker()
	w := f.start(faultyScorer{before: b.block})
	f.sendMany(10)
	f.await("all are in the scorer", func() bool { return len(b.entered) == 10 })
	stopped := make(chan error)
	go func() { stopped <- w.stop() }()
	f.await("the worker stops pulling", func() bool { return w.Ready() != nil && f.consumer().CachedInfo().NumWaiting == 0 })
	f.send("acme", document("late"))
	b.release()
	if err := <-stopped; err != nil {
		t.Fatal(err)
	}
	if info := f.consumer().CachedInfo(); f.count(schema.Results) != 10 || info.NumAckPending != 0 || f.count(schema.Documents) != 1 {
		t.Errorf("after the drain: %d results, %d unsettled, %d left", f.count(schema.Results), info.NumAckPending, f.count(schema.Documents))
	}
}

func TestDrainHandsBackWhatItCannotFinish(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.DrainTimeout, c.AckWait = time.Millisecond, 30*time.Second })
	b := newBlocker()
	w := f.start(faultyScorer{before: b.block})
	f.send("acme", document("unfinished"))
	<-b.entered
	if err := w.stop(); err != nil {
		t.Fatal(err)
	}
	// Well before AckWait would bring it back.
	if _, err := f.consumer().Next(jetstream.FetchMaxWait(15 * time.Second)); err != nil {
		t.Errorf("the document was not handed back: %v", err)
	}
}

func TestAWorkerOutlivesItsServer(t *testing.T) {
	f := newFixture(t, quickRedelivery)
	b := newBlocker()
	w := f.start(faultyScorer{before: b.block})
	f.sendMany(20)
	<-b.entered
	f.server.Stop()
	b.release()
	f.await("the worker is not ready", func() bool { return w.Ready() != nil })
	f.server.Resume()
	f.await("all are connected again", func() bool { return w.Ready() == nil && f.js.Conn().IsConnected() })
	f.send("acme", document("after"))
	f.wantLevels(21)
}

func TestADeletedConsumerOrStreamIsMadeAgain(t *testing.T) {
	for name, remove := range map[string]func(context.Context, jetstream.JetStream) error{
		"consumer": func(ctx context.Context, js jetstream.JetStream) error {
			return js.DeleteConsumer(ctx, prefix.Stream(schema.Documents), prefix.Consumer())
		},
		"results": func(ctx context.Context, js jetstream.JetStream) error {
			return js.DeleteStream(ctx, prefix.Stream(schema.Results))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.start(faultyScorer{})
			if err := remove(t.Context(), f.js); err != nil {
				t.Fatal(err)
			}
			f.sendMany(3)
			f.wantLevels(3)
		})
	}
}
