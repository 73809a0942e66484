package telemetry

import (
	"context"
	"io"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
)

// streamInterval is how often metrics are published, unless
// OTEL_METRIC_EXPORT_INTERVAL says otherwise.
const streamInterval = 10 * time.Second

// stream hands metrics on as OTLP JSON. The SDK offers its translation to OTLP
// only inside its exporters, so stream acts as the HTTP exporter's transport.
// It opens no connection.
type stream struct {
	publish atomic.Pointer[func(context.Context, []byte) error]
}

// reader returns a reader that publishes what source collects, so that each
// measurement is aggregated only once for the two.
func (s *stream) reader(ctx context.Context, source sdkmetric.Reader) (sdkmetric.Reader, error) {
	exporter, err := otlpmetrichttp.New(ctx,
		otlpmetrichttp.WithHTTPClient(&http.Client{Transport: s}),
		otlpmetrichttp.WithEndpointURL("https://metrics.invalid"),
		otlpmetrichttp.WithCompression(otlpmetrichttp.NoCompression),
		otlpmetrichttp.WithRetry(otlpmetrichttp.RetryConfig{}),
		// Each message stands on its own, so a lost one loses nothing.
		otlpmetrichttp.WithTemporalitySelector(sdkmetric.DefaultTemporalitySelector))
	if err != nil {
		return nil, err
	}
	options := []sdkmetric.PeriodicReaderOption{sdkmetric.WithProducer(producer{source})}
	if os.Getenv("OTEL_METRIC_EXPORT_INTERVAL") == "" {
		options = append(options, sdkmetric.WithInterval(streamInterval))
	}
	return sdkmetric.NewPeriodicReader(exporter, options...), nil
}

// producer offers the metrics of one reader to another.
type producer struct{ source sdkmetric.Reader }

func (p producer) Produce(ctx context.Context) ([]metricdata.ScopeMetrics, error) {
	var metrics metricdata.ResourceMetrics
	err := p.source.Collect(ctx, &metrics)
	return metrics.ScopeMetrics, err
}

// RoundTrip publishes the metrics of one export request.
func (s *stream) RoundTrip(request *http.Request) (*http.Response, error) {
	defer request.Body.Close()
	if publish := s.publish.Load(); publish != nil {
		body, err := toJSON(request.Body)
		if err == nil {
			err = (*publish)(request.Context(), body)
		}
		if err != nil {
			return nil, err
		}
	}
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

func toJSON(protobuf io.Reader) ([]byte, error) {
	data, err := io.ReadAll(protobuf)
	if err != nil {
		return nil, err
	}
	metrics, err := (&pmetric.ProtoUnmarshaler{}).UnmarshalMetrics(data)
	if err != nil {
		return nil, err
	}
	return (&pmetric.JSONMarshaler{}).MarshalMetrics(metrics)
}
