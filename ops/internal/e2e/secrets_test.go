package e2e

import (
	"bytes"
	"maps"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
)

func TestSecretsAndTextNeverReachLogsOrTelemetry(t *testing.T) {
	const secret, word = "open-sesame", "زنجبيل"
	otlp := &collector{bodies: map[string][][]byte{}}
	endpoint := httptest.NewServer(otlp)
	defer endpoint.Close()

	bed := newTestbed(t)
	server := must(bed.StartServer(t.Context(), "--user", "worker", "--pass", secret))(t)
	url := strings.Replace(server.URL, "//", "//worker:"+secret+"@", 1)
	worker := must(bed.StartWorker(t.Context(), "READLEVEL_NATS_URL="+url, "READLEVEL_LOG_LEVEL=debug",
		"OTEL_EXPORTER_OTLP_ENDPOINT="+endpoint.URL, "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf", "OTEL_EXPORTER_OTLP_HEADERS=key="+secret))(t)
	server.Kill() // So that the worker logs an outage.
	if err := server.Start(t.Context()); err != nil {
		t.Fatal(err)
	}

	acme := dial(t, url)
	messages := []string{
		`{"id": "a", "language": "ar", "text": "شرب الطفل WORD."}`, `{"id": "a", "language": "WORD", "text": "WORD"}`, `{"id": "a", "WORD": 1}`,
		`{"id": "a", "model": "WORD", "text": "WORD"}`, `{"id": "a", "object": "WORD"}`, `{"id": "WORD", "metadata": {"a": "WORD"}}`, "WORD",
	}
	for i := range messages {
		messages[i] = strings.ReplaceAll(messages[i], "WORD", word)
	}
	acme.send(messages...)
	acme.results(len(messages))
	for _, message := range messages {
		must(acme.Conn().RequestWithContext(t.Context(), "readlevel.drafts.acme", []byte(message)))(t)
	}
	page := must(worker.Get(t.Context(), "/metrics"))(t)
	if err := worker.Stop(); err != nil {
		t.Fatal(err)
	}
	acme.await(schema.Metrics, func(length uint64) bool { return length > 0 })
	refused, _ := bed.Command(t.Context(), []string{"READLEVEL_NATS_URL=" + strings.Replace(url, secret, secret+"!", 1)}, "dead", "list").CombinedOutput()

	endpoint.Close()
	exported := bytes.Join(slices.Concat(slices.Collect(maps.Values(otlp.bodies))...), nil)
	for _, told := range []struct{ where, text, mustHave string }{
		{"the log", worker.Log(), "lost the connection"},
		{"/metrics", page, "unknown_field"},
		{"the metrics stream", string(acme.stored(schema.Metrics)[0].Data), "readlevel."},
		{"OTLP", string(exported), "process readlevel.drafts"},
		{"a refused command", string(refused), "refuses the login"},
	} {
		if strings.Contains(told.text, secret) || strings.Contains(told.text, word) || !strings.Contains(told.text, told.mustHave) {
			t.Errorf("%s holds a secret or text, or lacks %q:\n%.3000q", told.where, told.mustHave, told.text)
		}
	}
}
