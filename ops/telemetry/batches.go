package telemetry

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/readlevel/readlevel/scorer"
)

const scope = "github.com/readlevel/readlevel/ops/telemetry"

type batches struct {
	tracer           trace.Tracer
	size, documents  metric.Int64Histogram
	tokens, padding  metric.Int64Counter
	queue, inference metric.Float64Histogram
	failures         metric.Int64Counter
	attributes       attributeSets[batchKey]
}

type batchKey struct {
	graph string
	lane  string
}

// Batches returns an observer that measures each batch, and gives it a span that
// links to the span of every document in it.
func (t *Telemetry) Batches() (func(scorer.Batch), error) {
	meter, b := t.Meters.Meter(scope), &batches{tracer: t.Tracers.Tracer(scope)}
	counts := metric.WithExplicitBucketBoundaries(1, 2, 4, 8, 16, 32, 64, 128, 256, 1024, 4096)
	seconds := metric.WithExplicitBucketBoundaries(.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10)
	describe, unit := metric.WithDescription, metric.WithUnit
	var errs [7]error
	b.size, errs[0] = meter.Int64Histogram("readlevel.batch.size", describe("Sentences in a batch."), unit("{sentence}"), counts)
	b.documents, errs[1] = meter.Int64Histogram("readlevel.batch.documents", describe("Documents that share a batch."), unit("{document}"), counts)
	b.tokens, errs[2] = meter.Int64Counter("readlevel.batch.tokens", describe("Tokens run, without padding."), unit("{token}"))
	b.padding, errs[3] = meter.Int64Counter("readlevel.batch.padding", describe("Padding tokens run."), unit("{token}"))
	b.queue, errs[4] = meter.Float64Histogram("readlevel.batch.queue.duration", describe("Wait of a batch's oldest sentence."), unit("s"), seconds)
	b.inference, errs[5] = meter.Float64Histogram("readlevel.batch.inference.duration", describe("Time that a batch ran."), unit("s"), seconds)
	b.failures, errs[6] = meter.Int64Counter("readlevel.batch.failures", describe("Batches whose inference failed."), unit("{batch}"))
	return b.observe, errors.Join(errs[:]...)
}

func (key batchKey) attributes() []attribute.KeyValue {
	return []attribute.KeyValue{attribute.String("readlevel.graph", key.graph), attribute.String("readlevel.lane", key.lane)}
}

func (b *batches) observe(r scorer.Batch) {
	key := batchKey{r.Graph, r.Lane}
	ctx, documents := b.trace(key, &r)
	labels := b.attributes.of(key)
	b.size.Record(ctx, int64(r.Rows), labels)
	b.documents.Record(ctx, int64(documents), labels)
	b.tokens.Add(ctx, int64(r.Tokens), labels)
	b.padding.Add(ctx, int64(r.Padded-r.Tokens), labels)
	b.queue.Record(ctx, r.Waited.Seconds(), labels)
	b.inference.Record(ctx, r.Duration.Seconds(), labels)
	if r.Err != nil {
		b.failures.Add(ctx, 1, labels)
	}
}

// trace records a batch's span in the trace of its first sampled document. It
// returns the span's context, and how many documents the batch held.
func (b *batches) trace(key batchKey, r *scorer.Batch) (context.Context, int) {
	var links []trace.Link
	for _, document := range r.Documents {
		if link := trace.LinkFromContext(document); link.SpanContext.IsSampled() {
			links = append(links, link)
		}
	}
	if len(links) == 0 {
		return context.Background(), len(r.Documents)
	}
	ctx, span := b.tracer.Start(trace.ContextWithSpanContext(context.Background(), links[0].SpanContext), "batch "+r.Graph,
		trace.WithTimestamp(r.Start), trace.WithLinks(links...), trace.WithAttributes(append(key.attributes(),
			attribute.Int("readlevel.batch.size", r.Rows), attribute.Int("readlevel.batch.documents", len(r.Documents)),
			attribute.Int("readlevel.batch.tokens", r.Tokens), attribute.Int("readlevel.batch.padding", r.Padded-r.Tokens))...))
	if r.Err != nil {
		span.SetStatus(codes.Error, "inference failed")
	}
	span.End(trace.WithTimestamp(r.Start.Add(r.Duration)))
	return ctx, len(r.Documents)
}
