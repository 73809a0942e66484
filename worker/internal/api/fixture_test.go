package api_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/nats-io/nats.go"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/readlevel/readlevel/consumers/client"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
	"github.com/readlevel/readlevel/worker"
)

const (
	story      = "The rabbit slept in the tall grass. The moon came up over the hill."
	jsonType   = "Content-Type: application/json"
	acmeToken  = "acme-0123456789abcdef"
	quillToken = "quill-0123456789abcdef"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// server is an API whose every answer is held against its own /openapi.json.
type server struct {
	url, nats   string
	description any
	mu          sync.Mutex
	compiler    *jsonschema.Compiler
	stop        func() error
}

// startWorker starts a whole worker with its embedded server, on loopback.
func startWorker(t *testing.T, configure ...func(*worker.Settings)) *server {
	t.Helper()
	settings := worker.DefaultSettings()
	settings.HTTPAddr, settings.Listen, settings.DataDir, settings.Device = "127.0.0.1:0", "127.0.0.1:0", t.TempDir(), scorer.CPU
	for _, change := range configure {
		change(settings)
	}
	check(t, settings.Validate())
	ctx, cancel := context.WithCancel(t.Context())
	w, err := worker.Start(ctx, settings, slog.New(slog.DiscardHandler))
	if err != nil {
		cancel()
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- w.Run(ctx) }()
	s := newServer(t, "http://"+w.HTTP)
	s.nats, s.stop = w.NATS, sync.OnceValue(func() error { cancel(); return <-ended })
	t.Cleanup(func() { check(t, s.stop()) })
	natstest.Eventually(t, "the worker is ready", func() bool { return s.get(t, "/readyz") == "ok\n" })
	return s
}

func withTokens(s *worker.Settings) {
	s.HTTPTokens = []string{"acme:" + acmeToken, "quill:" + quillToken}
}

func bearer(token string) string { return "Authorization: Bearer " + token }

func newServer(t *testing.T, url string) *server {
	t.Helper()
	s := &server{url: url, compiler: jsonschema.NewCompiler()}
	var err error
	s.description, err = jsonschema.UnmarshalJSON(strings.NewReader(s.get(t, "/openapi.json")))
	check(t, err)
	check(t, s.compiler.AddResource("file:///openapi.json", s.description))
	return s
}

func (s *server) get(t *testing.T, path string) string {
	t.Helper()
	response, err := http.Get(s.url + path)
	check(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(t, err)
	return string(body)
}

// client returns a tenant's client of the worker's NATS server.
func (s *server) client(t *testing.T, tenant string) (*client.Client, *nats.Conn) {
	t.Helper()
	conn, err := nats.Connect(s.nats)
	check(t, err)
	t.Cleanup(conn.Close)
	c, err := client.New(conn, client.Options{Tenant: tenant})
	check(t, err)
	t.Cleanup(c.Close)
	return c, conn
}

type reply struct {
	*http.Response
	body []byte
}

func (s *server) post(t *testing.T, target, body string, headers ...string) reply {
	t.Helper()
	return s.call(t, http.MethodPost, target, strings.NewReader(body), headers...)
}

// call makes a request with headers of the form "Name: value".
func (s *server) call(t *testing.T, method, target string, body io.Reader, headers ...string) reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, s.url+target, body)
	check(t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if request.Header.Set(name, value); name == "Host" {
			request.Host = value
		}
	}
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	return s.read(t, response)
}

// read fails the test unless the description has a response's status, headers and body.
func (s *server) read(t *testing.T, response *http.Response) reply {
	t.Helper()
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(t, err)
	path := strings.ReplaceAll(response.Request.URL.Path, "/", "~1")
	pointer := "#/paths/" + path + "/" + strings.ToLower(response.Request.Method) + "/responses/" + strconv.Itoa(response.StatusCode)
	if target, isReference := s.at(pointer)["$ref"].(string); isReference {
		pointer = target
	}
	for name := range s.at(pointer + "/headers") {
		if response.Header.Get(name) == "" {
			t.Errorf("a response of status %d lacks %s", response.StatusCode, name)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	described, err := s.compiler.Compile("file:///openapi.json" + pointer + "/content/" + strings.ReplaceAll(response.Header.Get("Content-Type"), "/", "~1") + "/schema")
	check(t, err)
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(body))
	check(t, err)
	check(t, described.Validate(value))
	return reply{response, body}
}

// at returns the object that a JSON pointer names in the description, or nil.
func (s *server) at(pointer string) map[string]any {
	found, _ := s.description.(map[string]any)
	for _, name := range strings.Split(pointer, "/")[1:] {
		found, _ = found[strings.ReplaceAll(name, "~1", "/")].(map[string]any)
	}
	return found
}

func (r reply) result(t *testing.T) *schema.Result {
	t.Helper()
	result, err := schema.DecodeResult(r.body)
	check(t, err)
	return result
}

func (r reply) results(t *testing.T) (results []*schema.Result) {
	t.Helper()
	check(t, json.Unmarshal(r.body, &results))
	return results
}

// expect fails the test unless the reply has a status and an error's code, or "" for none.
func (r reply) expect(t *testing.T, what string, status int, code schema.Code) {
	t.Helper()
	var got schema.Code
	if failure := r.result(t).Error; failure != nil {
		got = failure.Code
	}
	if r.StatusCode != status || got != code {
		t.Errorf("%s: got %d %.300s, want %d %s", what, r.StatusCode, r.body, status, code)
	}
}

func encode(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	check(t, err)
	return string(data)
}

// sameLevels fails the test unless two results differ only in how they travelled.
func sameLevels(t *testing.T, got, want *schema.Result) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(schema.Result{}, "Seq", "Timings"), cmpopts.EquateApprox(0, 0.011)); diff != "" {
		t.Errorf("%s differs: %.2000s", want.ID, diff)
	}
}
