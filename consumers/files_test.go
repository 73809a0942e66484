package consumers_test

import (
	"bytes"
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
)

func TestAFileTakesMemoryByItsTextAndNotByItsSize(t *testing.T) {
	f := newFixture(t)
	var readings atomic.Int32
	f.start(faultyScorer{before: func(context.Context, *schema.Document) error { readings.Add(1); return nil }})
	for _, c := range []struct {
		name, text string
		readings   int32
	}{
		{"a story is read once", story, 1},
		{"a long text waits for more room, and is read again", strings.Repeat(story+strings.Repeat(" ", 100<<10), 50) + story, 2},
	} {
		file := schematest.DOCX(schematest.Paragraph("", c.text)).Zip(t)
		f.wantCode(must(clientOf(t, f.server, "acme").Score(t.Context(), &schema.Document{ID: c.name, File: file, Format: schema.FormatDOCX})), "")
		if got := readings.Swap(0); got != c.readings {
			t.Errorf("%s: %d readings", c.name, got)
		}
	}
}

func TestFilesThatAreSlowToReadHoldUpNoShortDocument(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.MemoryLimit = 32 << 30 })
	b := newBlocker("slow")
	f.start(faultyScorer{before: b.block})
	must(f.bucket("acme").PutString(t.Context(), "slow", "%PDF-1.7"))
	f.flood(12, `{"id": "slow", "object": "slow", "format": "pdf"}`)
	<-b.entered
	f.await("the worker holds all", func() bool { return f.consumer().CachedInfo().NumAckPending == 12 })
	f.wantCode(must(clientOf(t, f.server, "acme").Score(t.Context(), &schema.Document{ID: "short", Text: story})), "")
	b.release()
}

func TestASmallFileThatHoldsTooMuchIsRefused(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.MemoryLimit = 512 << 20 })
	f.start(faultyScorer{})
	must(f.bucket("acme").PutBytes(t.Context(), "dense", schematest.DOCX(schematest.Paragraph("", strings.Repeat("نم. ", 490_000))).Zip(t)))
	seq := f.send("acme", `{"id": "dense", "object": "dense", "include": ["probabilities", "words"]}`)
	if result := f.results(1)[seq]; result.Error == nil || !strings.Contains(result.Error.Message, "MiB of memory") {
		t.Errorf("got %v", result.Error)
	}
}

func TestAnEntrysHeaderMayBeAPlainString(t *testing.T) {
	f := newFixture(t)
	f.start(faultyScorer{})
	f.putList(f.bucket("acme"), "list", `["نام الطفل.", "طلع القمر."]`)
	record := must(must(f.js.Stream(t.Context(), "OBJ_readlevel-acme")).GetLastMsgForSubject(t.Context(), "$O.readlevel-acme.M.>"))
	asPython := bytes.Replace(record.Data, []byte(`["application/json; charset=utf-8"]`), []byte(`"application/json"`), 1)
	if bytes.Equal(asPython, record.Data) {
		t.Fatalf("the record is %s", record.Data)
	}
	must(f.js.Publish(t.Context(), record.Subject, asPython))
	f.send("acme", pointer("list"))
	f.send("acme", pointer("list"))
	for _, result := range f.results(2) {
		if len(result.Sentences) != 2 {
			t.Errorf("got %+v: %v", result, result.Error)
		}
	}
}
