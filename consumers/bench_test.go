package consumers_test

import (
	"cmp"
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

// instant stands in for a model that takes no time.
type instant struct{ consumers.Scorer }

func (instant) Score(_ context.Context, doc *schema.Document) (*schema.Result, error) {
	return schema.NewResult(doc), nil
}

// BenchmarkDelivery is the cost of a document apart from its scoring, in the worker
// and in the server together.
func BenchmarkDelivery(b *testing.B) {
	server := natstest.Start(b)
	js := server.JetStream()
	service := natstest.OpenService(b, server.Connect(), consumers.Telemetry{}, func(c *consumers.Config) { c.TenantBacklog = int64(b.N) })
	for i := range b.N {
		if must(js.PublishAsync("readlevel.documents.acme", []byte(document("bench")))); i%1000 == 0 || i == b.N-1 {
			<-js.PublishAsyncComplete()
		}
	}
	queue := must(js.Stream(b.Context(), "READLEVEL_DOCUMENTS"))
	b.ReportAllocs()
	b.ResetTimer()
	natstest.RunService(b, service, instant{})
	natstest.Eventually(b, "all are answered", func() bool { return must(queue.Info(b.Context())).State.Msgs == 0 })
	b.StopTimer()
}

// BenchmarkDocumentMemory reports the peak live heap of demanding documents, and its
// ratio to the worker's estimate. That should stay below 1, counting the scorer's
// batches, which all documents share.
func BenchmarkDocumentMemory(b *testing.B) {
	const size, batches = 512 << 10, 10 << 20
	scorer := natstest.Scorer(b)
	defer debug.SetGCPercent(debug.SetGCPercent(10))
	repeat := func(text string) string { return strings.Repeat(text, size/len(text)) }
	for name, base := range map[string]schema.Document{
		"ar-prose":     {Language: "ar", Text: repeat(story + " ")},
		"ar-hard":      {Language: "ar", Text: repeat("ولا ينفك الاستدلال البرهاني مفتقرا إلى مقدمات يقينية. ")},
		"en-hard":      {Language: "en", Text: repeat("They endeavour to purchase enormous residences. ")},
		"ar-sentences": {Language: "ar", Text: repeat("لا.\n")},
		"ar-blank":     {Language: "ar", Sentences: append(make([]string, size/3), story)},
		"vi-prose":     {Language: "vi", Text: repeat("Mẹ đi chợ mua cá và rau về nấu cơm. ")},
		"en-letters":   {Language: "en", Text: repeat("I a a a a a a a a a a a a a a a. ")},
		"en-html":      {Language: "en", Format: schema.FormatHTML, Text: repeat("<p>It <b>is</b> a <i>cat</i>.")},
		"en-markdown":  {Language: "en", Format: schema.FormatMarkdown, Text: repeat("- It *is* a `x` **cat**.\n")},
	} {
		for _, part := range []schema.Include{"", "probabilities", "words", "text,words", "features", "formulas", "reasons", "words,suggestions"} {
			b.Run(name+"/"+string(part), func(b *testing.B) {
				doc := base
				doc.ID = "a"
				for part := range strings.FieldsFuncSeq(string(part), func(r rune) bool { return r == ',' }) {
					doc.Include = append(doc.Include, schema.Include(part))
				}
				warm := doc
				warm.Text, warm.Sentences = cmp.Or(doc.Text[:min(len(doc.Text), 2000)], story), nil
				if warm.Text = strings.ToValidUTF8(warm.Text, ""); !succeeds(scorer.Score(b.Context(), &warm)) {
					b.Skip("the language does not have this part")
				}
				peak := peakHeap(func() any { return must(scorer.Score(b.Context(), &doc)) })
				b.ReportMetric(float64(peak)/(1<<20), "MiB")
				b.ReportMetric(float64(peak)/float64(consumers.EstimateMemory(&doc)+batches), "of-estimate")
			})
		}
	}
}

func succeeds(_ any, err error) bool { return err == nil }

// peakHeap returns the most live heap that work and its result add.
func peakHeap(work func() any) uint64 {
	live := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	runtime.GC()
	runtime.GC() // The second empties the pools.
	before, done := live(), make(chan any)
	go func() { done <- work() }()
	for peak := before; ; peak = max(peak, live()) {
		select {
		case result := <-done:
			runtime.GC()
			runtime.KeepAlive(result)
			return max(peak, live()) - before
		case <-time.After(time.Millisecond):
		}
	}
}
