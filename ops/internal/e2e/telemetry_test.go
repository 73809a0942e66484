package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/nats-io/nats.go"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/readlevel/readlevel/schema"
)

// collector receives OTLP over HTTP.
type collector struct {
	mu     sync.Mutex
	bodies map[string][][]byte
}

func (c *collector) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bodies[r.URL.Path] = append(c.bodies[r.URL.Path], body)
}

// spans returns the spans received, by the first word of their names.
func (c *collector) spans(t *testing.T) map[string]ptrace.Span {
	spans := map[string]ptrace.Span{}
	for _, body := range c.bodies["/v1/traces"] {
		for _, resource := range must((&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(body))(t).ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				for _, span := range scope.Spans().All() {
					spans[strings.Fields(span.Name())[0]] = span
				}
			}
		}
	}
	return spans
}

func metricNames(metrics pmetric.Metrics) []string {
	var names []string
	for _, scope := range metrics.ResourceMetrics().At(0).ScopeMetrics().All() {
		for _, metric := range scope.Metrics().All() {
			names = append(names, metric.Name())
		}
	}
	return names
}

func TestTheSendersTraceContinuesAndMetricsLeaveThreeWays(t *testing.T) {
	const traceID, senderSpan, secret = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7", "الزعفران"
	otlp := &collector{bodies: map[string][][]byte{}}
	endpoint := httptest.NewServer(otlp)
	defer endpoint.Close()
	bed := newTestbed(t)
	server := must(bed.StartServer(t.Context()))(t)
	w := must(bed.StartWorker(t.Context(), "READLEVEL_NATS_URL="+server.URL, "READLEVEL_WORKER=one", "READLEVEL_LOG_LEVEL=debug",
		"OTEL_EXPORTER_OTLP_ENDPOINT="+endpoint.URL, "OTEL_METRIC_EXPORT_INTERVAL=200"))(t)
	s := dial(t, server.URL)
	must(s.PublishMsg(t.Context(), &nats.Msg{
		Subject: "readlevel.documents.acme", Header: nats.Header{"TraceParent": {"00-" + traceID + "-" + senderSpan + "-01"}},
		Data: []byte(`{"id": "a", "language": "ar", "text": "أحب ` + secret + `."}`),
	}))(t)
	s.results(1)
	published := s.stream(schema.Metrics).CachedInfo().State.Msgs
	s.await(schema.Metrics, func(length uint64) bool { return length > published+1 })
	page := must(w.Get(t.Context(), "/metrics"))(t)
	if err := w.Stop(); err != nil {
		t.Fatal(err)
	}
	endpoint.Close()

	spans := otlp.spans(t)
	if len(spans) != 4 {
		t.Fatalf("the spans are %v", spans)
	}
	process := spans["process"].SpanID().String()
	for name, parent := range map[string]string{"process": senderSpan, "batch": process, "publish": process, "settle": process} {
		if span := spans[name]; span.TraceID().String() != traceID || span.ParentSpanID().String() != parent {
			t.Errorf("%s lies in trace %v under %v", name, span.TraceID(), span.ParentSpanID())
		}
	}
	if links := spans["batch"].Links(); links.Len() != 1 || links.At(0).SpanID().String() != process {
		t.Error("the batch is not linked to its document")
	}
	if got, want := s.stored(schema.Results)[0].Header.Get("traceparent"), "00-"+traceID+"-"+spans["publish"].SpanID().String()+"-01"; got != want {
		t.Errorf("the result's traceparent is %q, want %q", got, want)
	}

	var viaNATS, viaOTLP []string
	var onSubject []byte
	for _, msg := range s.stored(schema.Metrics) {
		viaNATS, onSubject = append(viaNATS, metricNames(must((&pmetric.JSONUnmarshaler{}).UnmarshalMetrics(msg.Data))(t))...), append(onSubject, msg.Data...)
	}
	for _, body := range otlp.bodies["/v1/metrics"] {
		viaOTLP = append(viaOTLP, metricNames(must((&pmetric.ProtoUnmarshaler{}).UnmarshalMetrics(body))(t))...)
	}
	for _, name := range strings.Fields(`messaging.process.duration messaging.client.consumed.messages readlevel.documents readlevel.sentences
		readlevel.batch.size readlevel.batch.padding readlevel.batch.queue.duration readlevel.batch.inference.duration readlevel.backlog`) {
		if !slices.Contains(viaNATS, name) || !slices.Contains(viaOTLP, name) || !strings.Contains(page, strings.ReplaceAll(name, ".", "_")) {
			t.Errorf("%s does not leave all three ways", name)
		}
	}
	if !bytes.Contains(onSubject, []byte(`"traceId":"`+traceID+`"`)) {
		t.Error("no exemplar points to the trace")
	}
	all := slices.Concat(slices.Concat(otlp.bodies["/v1/traces"]...), onSubject, []byte(page+w.Log()))
	if bytes.Contains(all, []byte(secret)) {
		t.Error("the document's text is in the telemetry or the log")
	}
}

func TestBadTelemetrySettingsOnlyWarnAndListsAndCapitalsWork(t *testing.T) {
	otlp := &collector{bodies: map[string][][]byte{}}
	endpoint := httptest.NewServer(otlp)
	defer endpoint.Close()
	w := must(newTestbed(t).StartWorker(t.Context(), "OTEL_EXPORTER_OTLP_ENDPOINT="+endpoint.URL,
		"OTEL_TRACES_EXPORTER=OTLP, Console,zipkin", "OTEL_METRICS_EXPORTER=carrier-pigeon", "OTEL_EXPORTER_OTLP_PROTOCOL=HTTP/Protobuf",
		"OTEL_EXPORTER_OTLP_METRICS_PROTOCOL=http/json", "OTEL_EXPORTER_OTLP_COMPRESSION=rar", "OTEL_PROPAGATORS=TraceContext,telepathy",
		"OTEL_TRACES_SAMPLER=Always_On", "OTEL_RESOURCE_ATTRIBUTES=no-value", "OTEL_SDK_DISABLED=maybe", "OTEL_METRIC_EXPORT_INTERVAL=soon",
		"OTEL_BSP_MAX_QUEUE_SIZE=-1", "OTEL_EXPORTER_OTLP_TIMEOUT=long"))(t)
	s := dial(t, w.URL)
	const traceID = "4bf92f3577b34da6a3ce929d0e0e4736"
	must(s.PublishMsg(t.Context(), &nats.Msg{
		Subject: "readlevel.documents.acme", Header: nats.Header{"traceparent": {"00-" + traceID + "-00f067aa0ba902b7-00"}}, Data: []byte(stories(1, 1)[0]),
	}))(t)
	s.results(1)
	check(t, w.Stop())
	endpoint.Close()

	if span, sent := otlp.spans(t)["process"]; !sent || span.TraceID().String() != traceID || len(otlp.bodies["/v1/metrics"]) == 0 {
		t.Errorf("the collector lacks the sender's trace or the metrics; the log is\n%s", w.Log())
	}
	for _, want := range []string{`"Name":"process readlevel`, "zipkin", "carrier-pigeon", "http/json", "rar", "telepathy", "OTEL_RESOURCE_ATTRIBUTES", "maybe"} {
		if !strings.Contains(w.Log(), want) {
			t.Errorf("the output lacks %q", want)
		}
	}
}
