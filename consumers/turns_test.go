package consumers_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

// flood queues many copies of a message for the tenant acme.
func (f *fixture) flood(count int, body string) {
	for range count {
		must(f.js.PublishAsync(prefix.Subject(schema.Documents, "acme"), []byte(body)))
	}
	<-f.js.PublishAsyncComplete()
}

func TestATenantIsAnsweredAheadOfAnothersBacklog(t *testing.T) {
	for name, body := range map[string]func(*fixture) string{
		"articles":       func(*fixture) string { return document("backlog") },
		"large messages": func(*fixture) string { return document("backlog") + strings.Repeat(" ", 100<<10) },
		"books": func(f *fixture) string {
			must(f.bucket("acme").PutString(f.Context(), "backlog", story+strings.Repeat(" ", 2<<20)))
			return pointer("backlog")
		},
	} {
		t.Run(name, func(t *testing.T) {
			const backlog = 300
			f := newFixture(t, func(c *consumers.Config) { c.InFlight, c.DrainTimeout = 100, 0 })
			b := newBlocker("backlog")
			f.start(faultyScorer{before: b.block})
			must(0, f.js.DeleteKeyValue(t.Context(), "readlevel-attempts")) // As after an upgrade.
			f.flood(backlog, body(f))
			quill := clientOf(t, f.server, "quill")
			f.wantCode(must(quill.Score(t.Context(), shortStory("story"))), "")
			f.wantCode(must(quill.Score(t.Context(), &schema.Document{ID: "refused", Language: "fr", Text: "Il pleut."})), schema.UnsupportedLanguage)

			// KEDA scales on this sum, so it must be the documents without an answer.
			f.await("the lag is the backlog", func() bool {
				info := f.consumer().CachedInfo()
				return int(info.NumPending)+info.NumAckPending == backlog && f.count(schema.Documents) == backlog
			})
		})
	}
}

func TestAShortDocumentIsAnsweredAheadOfSeveralTenantsLargeMessages(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.DrainTimeout = 0 })
	large := document("backlog") + strings.Repeat(" ", 900<<10)
	f.flood(6, large)
	for i := range 8 {
		f.send(fmt.Sprint("tenant-", i), large)
	}
	b := newBlocker("backlog")
	f.start(faultyScorer{before: b.block})
	const pulled, claimed = 4, 5 // What each allowance of 4 MiB takes.
	f.await("the worker is full", func() bool { return len(b.entered) >= pulled+claimed })
	f.send("quill", document("story"))
	f.await("the story is answered", func() bool { return f.count(schema.Results) == 1 })
	if held := len(b.entered); held != pulled+claimed {
		t.Errorf("the worker holds %d large messages, want %d", held, pulled+claimed)
	}
	b.release()
	f.wantLevels(15)
}

func TestWorkersClaimEachDocumentBehindABacklogOnce(t *testing.T) {
	t.Parallel()
	f := &fixture{T: t, server: natstest.StartCluster(t, 3)[0], configure: []func(*consumers.Config){func(c *consumers.Config) { c.InFlight = 8 }}}
	f.js = f.server.JetStream()
	b := newBlocker("backlog")
	var scored atomic.Int32
	for range 3 {
		f.start(faultyScorer{before: func(ctx context.Context, doc *schema.Document) error {
			if doc.ID != "backlog" {
				scored.Add(1)
			}
			return b.block(ctx, doc)
		}})
	}
	f.flood(50, document("backlog"))
	for i := range 40 {
		f.send(fmt.Sprint("tenant-", i%2), document("behind"))
	}
	f.await("those behind are answered", func() bool { return f.count(schema.Results) == 40 })
	b.release()
	if f.wantLevels(90); scored.Load() != 40 {
		t.Errorf("40 documents were scored %d times", scored.Load())
	}
}

func TestAClaimLapsesWithItsWorker(t *testing.T) {
	f := newFixture(t, quickRedelivery, func(c *consumers.Config) { c.InFlight, c.DrainTimeout = 4, 0 })
	f.flood(50, document("backlog"))
	f.send("quill", document("story"))
	all := newBlocker()
	crashing := f.start(faultyScorer{before: all.block})
	for <-all.entered != "story" {
		continue
	}
	crashing.conn.Close()

	b := newBlocker("backlog")
	f.start(faultyScorer{before: b.block})
	f.await("the story is answered ahead of the backlog", func() bool { return f.count(schema.Results) == 1 })
	b.release()
	f.wantLevels(51)
}

func TestAWorkersPermissionsAllowTurns(t *testing.T) {
	server := natstest.StartWithPermissions(t, serverConfig, func(c *consumers.Config) { c.InFlight = 1 })
	js := server.JetStream(natstest.Login(t, "worker")...)
	quill := tenantClient(t, server, "quill")
	(&fixture{T: t, js: js}).flood(2000, fmt.Sprintf(`{"id": "a", "language": "ar", "text": %q}`, strings.Repeat(story, 20)))
	must(quill.Score(t.Context(), shortStory("story")))
	natstest.Eventually(t, "the story has left the queue", func() bool {
		return must(js.Stream(t.Context(), "READLEVEL_DOCUMENTS")).CachedInfo().State.NumSubjects < 2
	})
	if must(js.Stream(t.Context(), "READLEVEL_DOCUMENTS")).CachedInfo().State.Msgs == 0 {
		t.Error("the story waited for the backlog")
	}
}

func TestABusyWorkerLeavesQueuedBooksToOthers(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.DrainTimeout = 0 })
	b := newBlocker()
	f.start(faultyScorer{before: b.block})
	must(f.bucket("acme").PutString(t.Context(), "book", story+strings.Repeat(" ", 9<<20)))
	f.flood(500, pointer("book"))
	<-b.entered
	f.await("it stops asking", func() bool { return f.consumer().CachedInfo().NumWaiting == 0 })
	if taken := f.consumer().CachedInfo().NumAckPending; taken > 100 {
		t.Errorf("a worker with room for one book took %d", taken)
	}
}

func TestMemoryIsReservedByTheWorkAndNotByTheBytes(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.MemoryLimit = 512 << 20 })
	b := newBlocker("dense")
	f.start(faultyScorer{before: func(ctx context.Context, doc *schema.Document) error {
		doc.Sentences = doc.Sentences[:1] // The test is of the admission, so the work can be small.
		return b.block(ctx, doc)
	}})
	list := func(blanks int) string { return `["نام الطفل."` + strings.Repeat(`,""`, blanks) + "]" }
	f.putList(f.bucket("acme"), "dense", list(200_000))
	f.putList(f.bucket("acme"), "densest", list(499_000))
	asking := func(name string) string {
		return fmt.Sprintf(`{"id": %q, "object": %[1]q, "language": "ar", "include": ["probabilities"]}`, name)
	}
	f.flood(3, asking("dense"))
	refused := f.send("acme", asking("densest"))
	<-b.entered
	f.await("the worker holds all", func() bool { return f.consumer().CachedInfo().NumAckPending+f.count(schema.Results) == 4 })
	f.wantCode(must(clientOf(t, f.server, "acme").Score(t.Context(), &schema.Document{ID: "short", Language: "ar", Sentences: []string{story}})), "")
	if len(b.entered) > 0 {
		t.Error("two documents of 100 MB each were admitted at once")
	}
	b.release()
	for seq, result := range f.results(5) {
		f.wantCode(result, map[uint64]schema.Code{refused: schema.TooLarge}[seq])
	}
}
