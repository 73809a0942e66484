package consumers_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.opentelemetry.io/otel/attribute"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/schema"
)

const (
	traceID     = "4bf92f3577b34da6a3ce929d0e0e4736"
	senderSpan  = "00f067aa0ba902b7"
	traceparent = "00-" + traceID + "-" + senderSpan + "-01"
)

func (f *fixture) recordSpans() *tracetest.SpanRecorder {
	spans := tracetest.NewSpanRecorder()
	f.telemetry.TracerProvider = sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))
	return spans
}

func TestTheSendersTraceContinuesWhateverTheHeadersCase(t *testing.T) {
	for _, header := range []string{"traceparent", "Traceparent", "TRACEPARENT"} {
		t.Run(header, func(t *testing.T) {
			f := newFixture(t)
			spans := f.recordSpans()
			f.start(faultyScorer{})
			f.send("acme", document("traced"), header, traceparent)
			f.await("the spans have ended", func() bool { return len(spans.Ended()) == 3 })

			publish, settle, process := spans.Ended()[0], spans.Ended()[1], spans.Ended()[2]
			var got []string
			for _, span := range spans.Ended() {
				got = append(got, fmt.Sprint(span.Name(), ", ", span.SpanKind(), ", ", span.SpanContext().TraceID(), ", ", span.Parent().SpanID()))
			}
			inProcess := fmt.Sprint(traceID, ", ", process.SpanContext().SpanID())
			if diff := cmp.Diff([]string{
				"publish readlevel.results.{tenant}, producer, " + inProcess,
				"settle readlevel.documents.{tenant}, client, " + inProcess,
				"process readlevel.documents.{tenant}, consumer, " + traceID + ", " + senderSpan,
			}, got); diff != "" || settle.StartTime().Before(publish.EndTime()) {
				t.Errorf("the spans differ or overlap: %s", diff)
			}
			want := fmt.Sprintf("00-%s-%s-01", traceID, publish.SpanContext().SpanID())
			if got := f.stored(schema.Results)[0].Header.Get("traceparent"); got != want {
				t.Errorf("the result's traceparent is %q, want %q", got, want)
			}
		})
	}
}

func TestTheTraceReachesTheResultWithNoTelemetry(t *testing.T) {
	f := newFixture(t)
	f.start(faultyScorer{})
	f.send("acme", document("traced"), "traceparent", traceparent)
	if got := f.stored(schema.Results)[0].Header.Get("traceparent"); got != traceparent {
		t.Errorf("the result's traceparent is %q", got)
	}
}

func TestMetricsCountMessagesAndShowTheBacklog(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.InFlight = 2 })
	reader := sdkmetric.NewManualReader()
	f.telemetry.MeterProvider = sdkmetric.NewMeterProvider(sdkmetric.WithReader(reader))
	b := newBlocker()
	w := f.start(faultyScorer{before: b.block})
	f.sendMany(4)
	f.send("acme", "broken")
	f.await("the gauges show 5 documents, 2 of them in hand", func() bool {
		return cmp.Equal(map[string]int64{"readlevel.backlog": 5, "readlevel.in_flight": 2, "readlevel.paused": 0}, collect(t, reader))
	})
	b.release()
	f.results(5)
	if err := w.stop(); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[string]int64{
		"messaging.client.consumed.messages process":              4,
		"messaging.client.consumed.messages process invalid_json": 1,
		"messaging.process.duration process":                      4,
		"messaging.process.duration process invalid_json":         1,
		"messaging.client.sent.messages publish":                  6,
		"messaging.client.operation.duration publish":             6,
		"messaging.client.operation.duration settle answered":     4,
		"messaging.client.operation.duration settle rejected":     1,
		"readlevel.deliveries settle answered":                    4,
		"readlevel.deliveries settle rejected":                    1,
	}, collect(t, reader)); diff != "" {
		t.Error(diff)
	}
}

// collect returns values and counts by the metric's name, operation, outcome and error.
func collect(t *testing.T, reader sdkmetric.Reader) map[string]int64 {
	var data metricdata.ResourceMetrics
	if err := reader.Collect(t.Context(), &data); err != nil {
		t.Fatal(err)
	}
	totals := map[string]int64{}
	for _, m := range data.ScopeMetrics[0].Metrics {
		add := func(attributes attribute.Set, n int64) {
			name := m.Name
			for _, key := range []attribute.Key{"messaging.operation.name", "readlevel.outcome", "error.type"} {
				if value, ok := attributes.Value(key); ok {
					name += " " + value.AsString()
				}
			}
			totals[name] += n
		}
		switch data := m.Data.(type) {
		case metricdata.Sum[int64]:
			for _, point := range data.DataPoints {
				add(point.Attributes, point.Value)
			}
		case metricdata.Gauge[int64]:
			add(data.DataPoints[0].Attributes, data.DataPoints[0].Value)
		case metricdata.Histogram[float64]:
			for _, point := range data.DataPoints {
				add(point.Attributes, int64(point.Count))
			}
		}
	}
	return totals
}

func TestNoTextReachesLogsOrSpans(t *testing.T) {
	f := newFixture(t)
	log := must(os.Create(filepath.Join(t.TempDir(), "log")))
	defer log.Close()
	spans := f.recordSpans()
	f.telemetry.Logger = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	w := f.start(faultyScorer{})
	for _, body := range []string{`{"id": "a", "language": "ar", "text": "نام secret"}`, `{"id": "a", "secret": 1}`, `{"id": "a", "format": "secret", "text": "a"}`, "secret"} {
		f.send("acme", body)
		f.ask("acme", body)()
	}
	f.results(4)
	if err := w.stop(); err != nil {
		t.Fatal(err)
	}
	told := string(must(os.ReadFile(log.Name())))
	for _, span := range spans.Ended() {
		told += fmt.Sprintln(span.Name(), span.Attributes(), span.Status(), span.Events())
	}
	if strings.Contains(told, "secret") || !strings.Contains(told, "code=unknown_field") {
		t.Errorf("the telemetry is %s", told)
	}
}
