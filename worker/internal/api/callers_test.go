package api_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/worker"
	"github.com/readlevel/readlevel/worker/internal/api"
)

func TestWhoMayCall(t *testing.T) {
	tokens := map[string]string{acmeToken: "acme"}
	open, guarded, exposed := api.Options{Loopback: true, Host: "mine"}, api.Options{Loopback: true, Tokens: tokens}, api.Options{Tokens: tokens}
	for _, c := range []struct {
		why     string
		options api.Options
		headers []string
		status  int
	}{
		{"curl on this host", open, nil, 200},
		{"IPv6", open, []string{"Host: [::1]:8080"}, 200},
		{"the name that it listens at", open, []string{"Host: mine:8080"}, 200},
		{"the editor", open, []string{"Sec-Fetch-Site: same-origin"}, 200},
		{"the editor in an old browser", open, []string{"Host: localhost:8080", "Origin: http://localhost:8080"}, 200},
		{"another site", open, []string{"Sec-Fetch-Site: cross-site"}, 403},
		{"another port", open, []string{"Sec-Fetch-Site: same-site"}, 403},
		{"another site in an old browser", open, []string{"Origin: http://other.example"}, 403},
		{"a rebound name", open, []string{"Host: localhost.other.example", "Sec-Fetch-Site: same-origin"}, 403},
		{"a proxy", open, []string{"X-Forwarded-For: 192.0.2.1"}, 403},
		{"beyond loopback with no tokens", api.Options{}, nil, 401},
		{"an empty token", api.Options{}, []string{"Authorization: Bearer"}, 401},
		{"loopback once there are tokens", guarded, nil, 401},
		{"a token at any name", exposed, []string{bearer(acmeToken), "Host: readlevel.svc"}, 200},
		{"a wrong token", exposed, []string{bearer(quillToken)}, 401},
		{"another scheme", exposed, []string{"Authorization: Basic " + acmeToken}, 401},
		{"a token from another site", exposed, []string{bearer(acmeToken), "Sec-Fetch-Site: cross-site"}, 403},
	} {
		c.options.Requests = 2
		lanes := &heldLanes{}
		listener := httptest.NewServer(api.New(lanes, c.options))
		s := newServer(t, listener.URL)
		for _, path := range []string{"/v1/score", "/v1/draft"} {
			if reply := s.post(t, path, story, c.headers...); reply.StatusCode != c.status || (lanes.entered.Swap(0) == 1) != (c.status == 200) {
				t.Errorf("%s at %s: got %d %s, want %d", c.why, path, reply.StatusCode, reply.body, c.status)
			}
		}
		listener.Close()
	}
}

func TestOneTenantsTokenGivesNothingOfAnothers(t *testing.T) {
	s := startWorker(t, withTokens)
	if status := s.call(t, http.MethodGet, "/v1/models", nil).StatusCode; status != http.StatusUnauthorized {
		t.Errorf("the models with no token: status %d", status)
	}

	_, conn := s.client(t, "acme")
	js, err := jetstream.New(conn)
	check(t, err)
	bucket, err := js.CreateObjectStore(t.Context(), jetstream.ObjectStoreConfig{Bucket: "readlevel-acme"})
	check(t, err)
	_, err = bucket.PutString(t.Context(), "book", story)
	check(t, err)
	const pointer = `{"id": "a", "object": "book", "include": ["text"]}`
	s.post(t, "/v1/score", pointer, bearer(acmeToken)).expect(t, "its own entry", 200, "")
	s.post(t, "/v1/score", pointer, bearer(quillToken)).expect(t, "another's entry", 404, schema.ObjectNotFound)
	s.post(t, "/v1/score?tenant=acme", story, bearer(quillToken)).expect(t, "another's name", 400, schema.UnknownField)

	// A draft whose sentences come from the cache runs no graph.
	for i, c := range []struct {
		token  string
		cached bool
	}{{acmeToken, false}, {acmeToken, true}, {quillToken, false}} {
		if timings := s.post(t, "/v1/draft", "نام الطفل في سريره.", bearer(c.token)).result(t).Timings; (timings.Inference == 0) != c.cached {
			t.Errorf("draft %d took %+v", i, timings)
		}
	}

	for stream := range js.ListStreams(t.Context()).Info() {
		if name := stream.Config.Name; name != "OBJ_readlevel-acme" && name != "READLEVEL_METRICS" && stream.State.Msgs > 0 {
			t.Errorf("calls left %d messages in %s", stream.State.Msgs, name)
		}
	}
}

func TestBadTokensAreRefusedWithoutBeingShown(t *testing.T) {
	for _, entries := range [][]string{{acmeToken}, {"acme:short"}, {"a.b:" + acmeToken}, {"acme:" + acmeToken, "quill:" + acmeToken}} {
		settings := worker.DefaultSettings()
		settings.HTTPTokens = entries
		err := settings.Validate()
		if err == nil || !strings.Contains(err.Error(), "READLEVEL_HTTP_TOKENS") || strings.Contains(err.Error(), acmeToken) || strings.Contains(err.Error(), "short") {
			t.Errorf("%q: %v", entries, err)
		}
	}
}
