// Package telemetry sets up OpenTelemetry for a worker, and measures its scorer.
// Metrics leave by OTLP, on a Prometheus page and on a NATS subject. No span,
// attribute or log line of it holds a document's text.
//
// It may import schema and scorer.
package telemetry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/contrib/exporters/autoexport"
	"go.opentelemetry.io/contrib/propagators/autoprop"
	"go.opentelemetry.io/otel"
	otelprometheus "go.opentelemetry.io/otel/exporters/prometheus"
	"go.opentelemetry.io/otel/metric"
	metricnoop "go.opentelemetry.io/otel/metric/noop"
	"go.opentelemetry.io/otel/propagation"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	semconv "go.opentelemetry.io/otel/semconv/v1.45.0"
	"go.opentelemetry.io/otel/trace"
	tracenoop "go.opentelemetry.io/otel/trace/noop"
)

// Telemetry is a worker's providers.
type Telemetry struct {
	Tracers    trace.TracerProvider
	Meters     metric.MeterProvider
	Propagator propagation.TextMapPropagator
	// Page serves the metrics to Prometheus.
	Page http.Handler

	stream    *stream
	mu        sync.Mutex
	shutdowns []func(context.Context) error
}

// Start reads the standard OTEL_ variables. A bad value goes to OpenTelemetry's error
// handler and is ignored. One default differs from the specification:
// until an endpoint or an exporter is named, OTLP is off and few new traces are sampled.
func Start(ctx context.Context, worker string) (*Telemetry, error) {
	cleanEnvironment()
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	t := &Telemetry{
		Tracers: tracenoop.NewTracerProvider(), Meters: metricnoop.NewMeterProvider(), stream: &stream{},
		Propagator: autoprop.NewTextMapPropagator(),
		Page:       promhttp.HandlerFor(registry, promhttp.HandlerOpts{EnableOpenMetrics: true}),
	}
	if os.Getenv("OTEL_SDK_DISABLED") == "true" {
		return t, nil
	}
	service, err := resource.New(ctx, resource.WithTelemetrySDK(),
		resource.WithAttributes(semconv.ServiceName("readlevel"), semconv.ServiceInstanceID(worker)), resource.WithFromEnv())
	if err != nil {
		otel.Handle(fmt.Errorf("ignoring a part of OTEL_RESOURCE_ATTRIBUTES: %w", err))
	}
	t.startTraces(ctx, service)
	if err := t.startMetrics(ctx, service, registry); err != nil {
		return nil, errors.Join(err, t.Shutdown(ctx))
	}
	return t, nil
}

func (t *Telemetry) startTraces(ctx context.Context, service *resource.Resource) {
	options := []sdktrace.TracerProviderOption{sdktrace.WithResource(service)}
	all := exporters("TRACES", func() (sdktrace.SpanExporter, error) { return autoexport.NewSpanExporter(ctx) })
	for _, exporter := range all {
		options = append(options, sdktrace.WithBatcher(exporter))
	}
	if len(all) == 0 && os.Getenv("OTEL_TRACES_SAMPLER") == "" {
		options = append(options, sdktrace.WithSampler(newRateLimitedSampler()))
	}
	provider := sdktrace.NewTracerProvider(options...)
	t.Tracers, t.shutdowns = provider, append(t.shutdowns, provider.Shutdown)
}

func (t *Telemetry) startMetrics(ctx context.Context, service *resource.Resource, registry *prometheus.Registry) error {
	page, err := otelprometheus.New(otelprometheus.WithRegisterer(registry), otelprometheus.WithoutScopeInfo())
	if err != nil {
		return err
	}
	options := []sdkmetric.Option{sdkmetric.WithResource(service), sdkmetric.WithReader(page)}
	for _, reader := range exporters("METRICS", func() (sdkmetric.Reader, error) { return autoexport.NewMetricReader(ctx) }) {
		options = append(options, sdkmetric.WithReader(reader))
	}
	published, err := t.stream.reader(ctx, page)
	if err != nil {
		return err
	}
	provider := sdkmetric.NewMeterProvider(options...)
	publisher := sdkmetric.NewMeterProvider(sdkmetric.WithResource(service), sdkmetric.WithReader(published))
	t.Meters, t.shutdowns = provider, append(t.shutdowns, func(ctx context.Context) error {
		return errors.Join(publisher.Shutdown(ctx), provider.Shutdown(ctx)) // The first reads from the second.
	})
	return nil
}

// PublishTo starts handing the metrics to publish at intervals, as OTLP JSON.
func (t *Telemetry) PublishTo(publish func(ctx context.Context, otlpJSON []byte) error) {
	t.stream.publish.Store(&publish)
}

// Shutdown sends what has not left yet, until ctx ends. The signals go side by
// side, so that a collector which is down costs the wait only once. A second call
// does nothing.
func (t *Telemetry) Shutdown(ctx context.Context) error {
	t.mu.Lock()
	shutdowns := t.shutdowns
	t.shutdowns = nil
	t.mu.Unlock()
	outcomes := make(chan error)
	for _, shutdown := range shutdowns {
		go func() { outcomes <- shutdown(ctx) }()
	}
	var err error
	for range shutdowns {
		err = errors.Join(err, <-outcomes)
	}
	return err
}
