package consumers_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/schema"
)

// smallMessages lets a short text stand for a book.
func smallMessages(options *server.Options) { options.MaxPayload = 16 << 10 }

// bucket has a worker create a tenant's bucket, as a sender would.
func (f *fixture) bucket(tenant string) jetstream.ObjectStore {
	must(f.js.Conn().RequestWithContext(f.Context(), "readlevel.buckets."+tenant, nil))
	return must(f.js.ObjectStore(f.Context(), "readlevel-"+tenant))
}

func (f *fixture) putList(bucket jetstream.ObjectStore, name, list string) {
	meta := jetstream.ObjectMeta{Name: name, Headers: nats.Header{"content-type": {"application/json; charset=utf-8"}}}
	must(bucket.Put(f.Context(), meta, strings.NewReader(list)))
}

func pointer(name string) string {
	return fmt.Sprintf(`{"id": %q, "language": "ar", "object": %[1]q}`, name)
}

func TestAnEntryIsScoredAsIfItWereInTheMessage(t *testing.T) {
	f := newFixture(t)
	f.start(faultyScorer{})
	list := string(must(json.Marshal([]string{story, "", "طلع القمر"})))
	must(f.bucket("acme").PutString(t.Context(), "text", story))
	f.putList(f.bucket("acme"), "list", list)
	pairs := [][2]uint64{
		{f.send("acme", pointer("text")), f.send("acme", document("text"))},
		{f.send("acme", pointer("list")), f.send("acme", `{"id": "list", "language": "ar", "sentences": `+list+`}`)},
	}
	results := f.results(4)
	for _, pair := range pairs {
		stored, inline := results[pair[0]], results[pair[1]]
		f.wantCode(stored, "")
		stored.Seq, stored.Timings = inline.Seq, inline.Timings
		if diff := cmp.Diff(inline, stored); diff != "" {
			t.Error(diff)
		}
	}
}

func TestABadEntryGetsAnErrorThatNamesTheCause(t *testing.T) {
	f := newFixture(t)
	f.start(faultyScorer{})
	bucket := f.bucket("acme")
	must(bucket.PutString(t.Context(), "empty", ""))
	must(bucket.PutString(t.Context(), "utf-16", "\xff\xfeF\x06"))
	must(bucket.PutBytes(t.Context(), "huge", make([]byte, schema.MaxTextBytes+1)))
	f.putList(bucket, "no list", `["نام", 7]`)
	f.putList(bucket, "long list", `[""`+strings.Repeat(`,""`, schema.MaxSentences)+`]`)
	hollow := must(bucket.PutString(t.Context(), "hollow", story))
	if err := must(f.js.Stream(t.Context(), "OBJ_readlevel-acme")).Purge(t.Context(), jetstream.WithPurgeSubject("$O.readlevel-acme.C."+hollow.NUID)); err != nil {
		t.Fatal(err)
	}
	cases := map[string]schema.Code{
		"hollow": schema.ObjectNotFound, "missing": schema.ObjectNotFound, "empty": schema.EmptyText, "utf-16": schema.InvalidEncoding, "huge": schema.TooLarge,
		"no list": schema.InvalidJSON, "long list": schema.TooLarge, strings.Repeat("n", 1024): schema.ObjectNotFound,
	}
	for name := range cases {
		f.send("acme", pointer(name))
	}
	for _, result := range f.results(len(cases)) {
		f.wantCode(result, cases[result.ID])
	}
}

func TestNoNameReachesAnotherTenantsBucket(t *testing.T) {
	f := newFixture(t)
	f.start(faultyScorer{})
	secret := must(f.bucket("other").PutString(t.Context(), "secret", story))
	must(f.bucket("acme").AddLink(t.Context(), "link", secret))
	must(f.bucket("acme").AddBucketLink(t.Context(), "folder", f.bucket("other")))
	names := []string{"secret", "link", "folder", "folder/secret", "../readlevel-other/secret", "readlevel-other/secret", ">", "*"}
	for _, name := range names {
		f.send("acme", pointer(name))
	}
	for _, result := range f.results(len(names)) {
		f.wantCode(result, schema.ObjectNotFound)
	}
}

func TestALargeResultLiesInTheBucketBehindItsSummary(t *testing.T) {
	for name, limit := range map[string]func(*testing.T) *fixture{
		"by the server's limit": func(t *testing.T) *fixture { return newFixtureOn(t, smallMessages) },
		"by the stream's limit": func(t *testing.T) *fixture {
			f := newFixture(t)
			f.alter(schema.Results, func(c *jetstream.StreamConfig) { c.MaxMsgSize = 16 << 10 })
			return f
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := limit(t)
			f.start(faultyScorer{})
			seq := f.send("acme", fmt.Sprintf(`{"id": "long", "metadata": {"shelf":9}, "language": "ar", "text": %q}`, strings.Repeat("نام. ", 1000)))
			summary := f.results(1)[seq]
			whole := must(schema.DecodeResult(must(f.bucket("acme").GetBytes(t.Context(), summary.Object))))
			if f.wantCode(summary, ""); len(whole.Sentences) != 1000 {
				t.Errorf("the entry has %d sentences", len(whole.Sentences))
			}
			whole.Sentences, whole.Object = nil, summary.Object
			if diff := cmp.Diff(whole, summary); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAFullBucketFailsOnlyTheDocumentsThatNeedIt(t *testing.T) {
	f := newFixtureOn(t, smallMessages)
	must(f.js.CreateObjectStore(t.Context(), jetstream.ObjectStoreConfig{Bucket: "readlevel-acme", MaxBytes: 1 << 10}))
	f.configure = append(f.configure, func(c *consumers.Config) { c.InFlight = 1 })
	w := f.start(faultyScorer{})
	largeLetter := strings.Repeat("x", 16<<10)
	want := map[uint64]schema.Code{
		f.send("acme", fmt.Sprintf(`{"id": "long", "language": "ar", "text": %q}`, strings.Repeat("نام. ", 1000))): schema.TooLarge,
	}
	want[f.send("acme", largeLetter)] = schema.InvalidJSON
	want[f.send("acme", document("short"))], want[f.send("other", document("another's"))] = "", ""
	for seq, result := range f.results(4) {
		f.wantCode(result, want[seq])
	}
	must(0, w.stop())

	// Nothing is lost: even the letter that the bucket refused can be replayed.
	queue := must(consumers.OpenDeadLetterQueue(t.Context(), f.js.Conn(), consumers.DefaultConfig()))
	for letter, err := range queue.Letters(t.Context(), consumers.DeadLetterFilter{}) {
		must(queue.Replay(t.Context(), must(letter, err)))
	}
	if again := must(f.stream(schema.Documents).GetMsg(t.Context(), 6)); string(again.Data) != largeLetter {
		t.Errorf("the replay is %.20q", again.Data)
	}
}

func TestBooksWhoseResultsWaitKeepOtherBooksOutOfMemory(t *testing.T) {
	f := newFixture(t)
	b := newBlocker()
	w := f.start(faultyScorer{before: b.block})
	must(f.bucket("acme").PutString(t.Context(), "book", story+strings.Repeat(" ", 9<<20)))
	free := f.fill(schema.Results)
	f.send("acme", pointer("book"))
	f.send("acme", pointer("book"))
	<-b.entered
	f.await("the worker holds both", func() bool { return f.consumer().CachedInfo().NumAckPending == 2 })
	refusals := must(f.js.Conn().SubscribeSync("readlevel.results.acme"))
	b.release()
	for range 6 {
		must(refusals.NextMsgWithContext(t.Context()))
	}
	if len(b.entered) > 0 || w.Ready() == nil {
		t.Error("the second book was scored while the first one's result waited")
	}
	free()
	f.wantLevels(2)
}

func TestShortDocumentsFlowBehindBooks(t *testing.T) {
	f := newFixture(t)
	b := newBlocker("book")
	f.start(faultyScorer{before: b.block})
	must(f.bucket("acme").PutString(t.Context(), "book", story+strings.Repeat(" ", 5<<20)))
	for range 5 {
		f.send("acme", pointer("book"))
	}
	f.await("as many books as fit are in the scorer", func() bool { return len(b.entered) >= 3 })
	f.sendMany(50)
	f.await("the short ones are answered", func() bool { return f.count(schema.Results) == 50 })
	if len(b.entered) != 3 {
		t.Errorf("%d books are in memory, want 3", len(b.entered))
	}
	b.release()
	f.wantLevels(55)
}
