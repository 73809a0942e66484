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
	"strings"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/contrib/exporters/autoexport"
	"go.opentelemetry.io/contrib/propagators/autoprop"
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

// Start reads the standard OTEL_ variables. It departs from them in one thing:
// until an endpoint or an exporter is named, OTLP is off and few new traces are sampled.
func Start(ctx context.Context, worker string) (*Telemetry, error) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	t := &Telemetry{
		Tracers: tracenoop.NewTracerProvider(), Meters: metricnoop.NewMeterProvider(), stream: &stream{},
		Propagator: autoprop.NewTextMapPropagator(),
		Page:       promhttp.HandlerFor(registry, promhttp.HandlerOpts{EnableOpenMetrics: true}),
	}
	if strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return t, nil
	}
	service, err := resource.New(ctx, resource.WithTelemetrySDK(),
		resource.WithAttributes(semconv.ServiceName("readlevel"), semconv.ServiceInstanceID(worker)), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	if err := errors.Join(t.startTraces(ctx, service), t.startMetrics(ctx, service, registry)); err != nil {
		return nil, errors.Join(err, t.Shutdown(ctx))
	}
	return t, nil
}

func (t *Telemetry) startTraces(ctx context.Context, service *resource.Resource) error {
	options := []sdktrace.TracerProviderOption{sdktrace.WithResource(service)}
	if exported("TRACES") {
		exporter, err := autoexport.NewSpanExporter(ctx)
		if err != nil {
			return fmt.Errorf("OTEL_TRACES_EXPORTER or OTEL_EXPORTER_OTLP_PROTOCOL: %w", err)
		}
		options = append(options, sdktrace.WithBatcher(exporter))
	} else if os.Getenv("OTEL_TRACES_SAMPLER") == "" {
		options = append(options, sdktrace.WithSampler(newRateLimitedSampler()))
	}
	provider := sdktrace.NewTracerProvider(options...)
	t.Tracers, t.shutdowns = provider, append(t.shutdowns, provider.Shutdown)
	return nil
}

func (t *Telemetry) startMetrics(ctx context.Context, service *resource.Resource, registry *prometheus.Registry) error {
	page, err := otelprometheus.New(otelprometheus.WithRegisterer(registry), otelprometheus.WithoutScopeInfo())
	if err != nil {
		return err
	}
	options := []sdkmetric.Option{sdkmetric.WithResource(service), sdkmetric.WithReader(page)}
	if exported("METRICS") {
		reader, err := autoexport.NewMetricReader(ctx)
		if err != nil {
			return fmt.Errorf("OTEL_METRICS_EXPORTER or OTEL_EXPORTER_OTLP_PROTOCOL: %w", err)
		}
		options = append(options, sdkmetric.WithReader(reader))
	}
	published, err := t.stream.reader(ctx)
	if err != nil {
		return err
	}
	provider := sdkmetric.NewMeterProvider(append(options, sdkmetric.WithReader(published))...)
	t.Meters, t.shutdowns = provider, append(t.shutdowns, provider.Shutdown)
	return nil
}

// exported reports whether the environment names somewhere to send a signal.
func exported(signal string) bool {
	return os.Getenv("OTEL_"+signal+"_EXPORTER")+os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")+
		os.Getenv("OTEL_EXPORTER_OTLP_"+signal+"_ENDPOINT") != ""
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
