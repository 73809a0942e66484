package consumers

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	metricnoop "go.opentelemetry.io/otel/metric/noop"
	"go.opentelemetry.io/otel/propagation"
	semconv "go.opentelemetry.io/otel/semconv/v1.45.0"
	"go.opentelemetry.io/otel/semconv/v1.45.0/messagingconv"
	"go.opentelemetry.io/otel/trace"
	tracenoop "go.opentelemetry.io/otel/trace/noop"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

// Telemetry says where a [Service] reports. What is left nil reports nothing, but
// the sender's W3C trace context still reaches the result.
type Telemetry struct {
	Logger         *slog.Logger
	TracerProvider trace.TracerProvider
	MeterProvider  metric.MeterProvider
	Propagator     propagation.TextMapPropagator
}

const (
	scope          = "github.com/readlevel/readlevel/consumers"
	outcomeKey     = attribute.Key("readlevel.outcome")
	backlogTimeout = time.Second
)

// instruments makes the spans and metrics of OpenTelemetry's messaging conventions.
// Metrics name a subject's template, never a tenant, and an error is reported by
// its code alone.
type instruments struct {
	log        *slog.Logger
	tracer     trace.Tracer
	meter      metric.Meter
	propagator propagation.TextMapPropagator

	processes, publishes map[schema.Channel]*operationKind
	settlements          map[outcome]*operationKind
}

// operationKind holds the precomputed attributes and instruments of one kind of operation.
type operationKind struct {
	span       string
	start      []trace.SpanStartOption
	attributes []attribute.KeyValue
	success    labels
	duration   metric.Float64Histogram
	count      metric.Int64Counter
}

// labels are a set of attributes as both kinds of instrument take it.
type labels struct {
	record []metric.RecordOption
	add    []metric.AddOption
}

func newLabels(attributes []attribute.KeyValue) labels {
	set := metric.WithAttributes(attributes...)
	return labels{[]metric.RecordOption{set}, []metric.AddOption{set}}
}

func newInstruments(prefix schema.Prefix, t Telemetry) (*instruments, error) {
	s := &instruments{
		log:         cmp.Or(t.Logger, slog.New(slog.DiscardHandler)),
		tracer:      cmp.Or[trace.TracerProvider](t.TracerProvider, tracenoop.NewTracerProvider()).Tracer(scope),
		meter:       cmp.Or[metric.MeterProvider](t.MeterProvider, metricnoop.NewMeterProvider()).Meter(scope),
		propagator:  t.Propagator,
		processes:   map[schema.Channel]*operationKind{},
		publishes:   map[schema.Channel]*operationKind{},
		settlements: map[outcome]*operationKind{},
	}
	if s.propagator == nil {
		s.propagator = propagation.TraceContext{}
	}
	seconds := metric.WithExplicitBucketBoundaries(.001, .0025, .005, .01, .025, .05, .075, .1, .25, .5, .75, 1, 2.5, 5, 7.5, 10, 30, 60)
	processTime, err1 := messagingconv.NewProcessDuration(s.meter, seconds)
	clientTime, err2 := messagingconv.NewClientOperationDuration(s.meter, seconds)
	consumed, err3 := messagingconv.NewClientConsumedMessages(s.meter)
	sent, err4 := messagingconv.NewClientSentMessages(s.meter)
	settled, err5 := s.meter.Int64Counter("readlevel.deliveries", metric.WithUnit("{delivery}"),
		metric.WithDescription("Deliveries of documents, by what became of them."))

	kind := func(name string, span trace.SpanKind, channel schema.Channel, duration metric.Float64Histogram, count metric.Int64Counter, more ...attribute.KeyValue) *operationKind {
		template := prefix.Subject(channel, "{tenant}")
		attributes := append(more, attribute.String("messaging.system", "nats"), //nolint:gocritic // more is not used again.
			semconv.MessagingOperationName(name), semconv.MessagingDestinationTemplate(template))
		if channel == schema.Documents {
			attributes = append(attributes, semconv.MessagingConsumerGroupName(prefix.Consumer()))
		}
		return &operationKind{
			span:       name + " " + template,
			start:      []trace.SpanStartOption{trace.WithSpanKind(span), trace.WithAttributes(attributes...)},
			attributes: attributes,
			success:    newLabels(attributes),
			duration:   duration,
			count:      count,
		}
	}
	for _, channel := range []schema.Channel{schema.Documents, schema.Drafts} {
		s.processes[channel] = kind("process", trace.SpanKindConsumer, channel, processTime.Inst(), consumed.Inst(), semconv.MessagingOperationTypeProcess)
	}
	for _, channel := range []schema.Channel{schema.Results, schema.Dead} {
		s.publishes[channel] = kind("publish", trace.SpanKindProducer, channel, clientTime.Inst(), sent.Inst(), semconv.MessagingOperationTypeSend)
	}
	for _, outcome := range []outcome{answered, rejected, retried, returned} {
		s.settlements[outcome] = kind("settle", trace.SpanKindClient, schema.Documents, clientTime.Inst(), settled,
			semconv.MessagingOperationTypeSettle, outcomeKey.String(string(outcome)))
	}
	return s, errors.Join(err1, err2, err3, err4, err5)
}

// process begins the handling of a message, in its sender's trace.
func (s *instruments) process(ctx context.Context, channel schema.Channel, subject string, header nats.Header) (context.Context, operation) {
	return s.begin(s.propagator.Extract(ctx, wire.Carrier(header)), s.processes[channel], subject)
}

func (s *instruments) publish(ctx context.Context, channel schema.Channel, subject string) (context.Context, operation) {
	return s.beginStep(ctx, s.publishes[channel], subject)
}

func (s *instruments) settle(ctx context.Context, d *delivery, outcome outcome) (context.Context, operation) {
	return s.beginStep(ctx, s.settlements[outcome], d.Subject)
}

// beginStep begins a step in the handling of a message. It gets a span of its own only
// if the message's span is recorded.
func (s *instruments) beginStep(ctx context.Context, kind *operationKind, subject string) (context.Context, operation) {
	if !trace.SpanFromContext(ctx).IsRecording() {
		return ctx, operation{ctx: ctx, kind: kind, span: tracenoop.Span{}, began: time.Now()}
	}
	return s.begin(ctx, kind, subject)
}

func (s *instruments) begin(ctx context.Context, kind *operationKind, subject string) (context.Context, operation) {
	ctx, span := s.tracer.Start(ctx, kind.span, kind.start...)
	if span.IsRecording() {
		span.SetAttributes(semconv.MessagingDestinationName(subject))
	}
	return ctx, operation{ctx: ctx, kind: kind, span: span, began: time.Now()}
}

// operation is a span together with its measurements.
type operation struct {
	ctx   context.Context
	kind  *operationKind
	span  trace.Span
	began time.Time
}

// identify notes which stored message the operation is about.
func (o operation) identify(d *delivery) {
	if o.span.IsRecording() {
		o.span.SetAttributes(semconv.MessagingMessageID(d.key), semconv.MessagingMessageBodySize(d.size),
			attribute.Int64("readlevel.seq", int64(d.seq)), attribute.Int64("readlevel.delivery", int64(d.count)))
	}
}

func (o operation) end(err error) {
	attributes := o.kind.success
	if err != nil {
		code := string(schema.AsError(err).Code)
		attributes = newLabels(append(slices.Clip(o.kind.attributes), semconv.ErrorTypeKey.String(code)))
		o.span.SetAttributes(semconv.ErrorTypeKey.String(code))
		o.span.SetStatus(codes.Error, code)
	}
	o.kind.duration.Record(o.ctx, time.Since(o.began).Seconds(), attributes.record...)
	o.kind.count.Add(o.ctx, 1, attributes.add...)
	o.span.End()
}

// observe registers the gauges. The backlog is asked of the server at each
// reading, and left out when the server does not say.
func (s *instruments) observe(lane *documentLane) (metric.Registration, error) {
	backlog, err1 := s.meter.Int64ObservableGauge("readlevel.backlog", metric.WithUnit("{document}"),
		metric.WithDescription("Documents without an answer, in all workers together."))
	inFlight, err2 := s.meter.Int64ObservableGauge("readlevel.in_flight", metric.WithUnit("{document}"),
		metric.WithDescription("Documents that this worker holds."))
	paused, err3 := s.meter.Int64ObservableGauge("readlevel.paused",
		metric.WithDescription("1 while this worker leaves documents waiting, because a stream is full or NATS or inference is down."))
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	return s.meter.RegisterCallback(func(ctx context.Context, observer metric.Observer) error {
		observer.ObserveInt64(inFlight, int64(lane.inFlight.count()))
		var pause int64
		if lane.stopped() != nil {
			pause = 1
		}
		observer.ObserveInt64(paused, pause)
		ctx, cancel := context.WithTimeout(ctx, backlogTimeout)
		defer cancel()
		if consumer, err := lane.streams.consumerInfo(ctx); err == nil {
			observer.ObserveInt64(backlog, int64(consumer.NumPending)+int64(consumer.NumAckPending))
		}
		return nil
	}, backlog, inFlight, paused)
}
