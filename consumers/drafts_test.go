package consumers_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/micro"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/schema"
)

func revision(id string, number int) string {
	return fmt.Sprintf(`{"id": %q, "revision": %d, "language": "ar", "text": %q}`, id, number, story)
}

// ask sends a draft and returns a function that waits for the answer.
func (f *fixture) ask(tenant, body string) func() *schema.Result {
	f.Helper()
	inbox := must(f.js.Conn().SubscribeSync(nats.NewInbox()))
	if err := f.js.Conn().PublishRequest(prefix.Subject(schema.Drafts, tenant), inbox.Subject, []byte(body)); err != nil {
		f.Fatal(err)
	}
	return func() *schema.Result {
		f.Helper()
		reply := must(inbox.NextMsg(time.Minute))
		result := must(schema.DecodeResult(reply.Data))
		if (result.Error != nil) != (reply.Header.Get(micro.ErrorCodeHeader) != "") {
			f.Errorf("the error %v came with the headers %v", result.Error, reply.Header)
		}
		return result
	}
}

func TestADraftIsAnsweredAndNeverStored(t *testing.T) {
	f := newFixture(t)
	f.start(faultyScorer{})
	f.wantCode(f.ask("acme", revision("story", 1))(), "")
	f.wantCode(f.ask("acme", "broken")(), schema.InvalidJSON)
	f.wantCode(f.ask("acme", `{"id": "a", "object": "book"}`)(), schema.UnsupportedOption)
	f.wantNothingStored()
}

func (f *fixture) wantNothingStored() {
	f.Helper()
	for stream := range f.js.ListStreams(f.Context()).Info() {
		if stream.State.LastSeq != 0 {
			f.Errorf("%s stored something", stream.Config.Name)
		}
	}
}

func TestDraftsAreADiscoverableService(t *testing.T) {
	f := newFixture(t)
	f.start(faultyScorer{})
	var info micro.Info
	if err := json.Unmarshal(must(f.js.Conn().Request("$SRV.INFO.readlevel", nil, time.Minute)).Data, &info); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(fmt.Sprint(info.Endpoints), "readlevel.drafts.*") {
		t.Errorf("the endpoints are %v", info.Endpoints)
	}
}

func TestADraftDoesNotWaitForDocuments(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.InFlight = 1 })
	b := newBlocker("book")
	defer b.release()
	f.start(faultyScorer{before: b.block})
	f.send("acme", document("book"))
	<-b.entered
	f.wantCode(f.ask("acme", revision("story", 1))(), "")
}

func TestANewerRevisionSupersedesOneThatWaits(t *testing.T) {
	f := newFixture(t)
	b := newBlocker()
	f.start(faultyScorer{before: b.block})
	running := f.ask("acme", revision("story", 1))
	<-b.entered
	overtaken, newest := f.ask("acme", revision("story", 2)), f.ask("acme", revision("story", 4))
	told := overtaken()
	if f.wantCode(told, schema.Superseded); told.ID != "story" || *told.Revision != 2 {
		t.Errorf("the refusal names %s %d", told.ID, *told.Revision)
	}
	f.wantCode(f.ask("acme", revision("story", 3))(), schema.Superseded)

	otherTenant, otherDraft := f.ask("other", revision("story", 1)), f.ask("acme", revision("poem", 1))
	<-b.entered
	<-b.entered
	b.release()
	for _, answer := range []func() *schema.Result{running, newest, otherTenant, otherDraft} {
		f.wantCode(answer(), "")
	}
	// Nothing is remembered of a draft that has left, so an editor may start anew.
	f.wantCode(f.ask("acme", revision("story", 1))(), "")
}

func TestAFloodOfDraftsIsRefusedAtOnceAndLeavesRoomForOthers(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.DraftsInFlight = 4 })
	b := newBlocker("flood")
	f.start(faultyScorer{before: b.block})
	first, second := f.ask("acme", document("flood")), f.ask("acme", document("flood"))
	refused := f.ask("acme", document("third"))()
	if f.wantCode(refused, schema.Overloaded); refused.ID != "third" {
		t.Errorf("the refusal names %q", refused.ID)
	}
	f.wantCode(f.ask("other", document("quiet"))(), "")
	b.release()
	f.wantCode(first(), "")
	f.wantCode(second(), "")
	f.wantCode(f.ask("acme", document("later"))(), "")
}

func TestADraftThatFailsOrOutgrowsAReplyIsToldSo(t *testing.T) {
	f := newFixtureOn(t, smallMessages)
	f.start(faultyScorer{before: func(_ context.Context, doc *schema.Document) error {
		if doc.ID == "poison" {
			panic(errDevice)
		}
		return nil
	}})
	f.wantCode(f.ask("acme", revision("poison", 1))(), schema.Internal)
	f.wantCode(f.ask("acme", fmt.Sprintf(`{"id": "long", "language": "ar", "text": %q}`, strings.Repeat("نام. ", 1000)))(), schema.TooLarge)
}

func TestDrainAnswersTheDraftsInHand(t *testing.T) {
	f := newFixture(t)
	b := newBlocker()
	w := f.start(faultyScorer{before: b.block})
	answer := f.ask("acme", revision("story", 1))
	<-b.entered
	go w.stop() //nolint:errcheck // The answer is what is tested.
	f.await("the drain has begun", func() bool { return w.Ready() != nil })
	b.release()
	f.wantCode(answer(), "")
}

func TestAReplySubjectCannotMakeTheWorkerWriteElsewhere(t *testing.T) {
	f := newFixture(t)
	w := f.start(faultyScorer{})
	for _, reply := range []string{"readlevel.results.other", "readlevel.documents.other", "$KV.readlevel-attempts.1"} {
		for _, subject := range []string{"readlevel.drafts.acme", "readlevel.buckets.acme"} {
			if err := f.js.Conn().PublishRequest(subject, reply, []byte(document("stray"))); err != nil {
				t.Fatal(err)
			}
		}
	}
	f.wantCode(f.ask("acme", document("proper"))(), "")
	must(f.js.Conn().Request("readlevel.buckets.acme", nil, time.Minute))
	if err := w.stop(); err != nil {
		t.Fatal(err)
	}
	f.wantNothingStored()
}
