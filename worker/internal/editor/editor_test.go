package editor_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/worker/internal/editor"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tap counts the drafts that reach a lane, and can cut the lane off.
type tap struct {
	lane   editor.Drafter
	drafts atomic.Int32
	cut    atomic.Bool
}

func (t *tap) Draft(ctx context.Context, doc *schema.Document) (*schema.Result, error) {
	t.drafts.Add(1)
	if t.cut.Load() {
		return nil, errors.New("no worker answers")
	}
	return t.lane.Draft(ctx, doc)
}

func TestOnlyThePageItselfReachesTheLane(t *testing.T) {
	const draft, reached = `{"id":"a","text":"b"}`, http.StatusServiceUnavailable
	for _, c := range []struct {
		why, host, header, value, body string
		want                           int
	}{
		{"the page", "127.0.0.1:8080", "Sec-Fetch-Site", "same-origin", draft, reached},
		{"the page in an old browser", "localhost:8080", "Origin", "http://localhost:8080", draft, reached},
		{"IPv6", "[::1]:8080", "Sec-Fetch-Site", "same-origin", draft, reached},
		{"a listed name", "Writers.example", "Sec-Fetch-Site", "same-origin", draft, reached},
		{"another site", "127.0.0.1:8080", "Sec-Fetch-Site", "cross-site", draft, http.StatusForbidden},
		{"another port", "127.0.0.1:8080", "Sec-Fetch-Site", "same-site", draft, http.StatusForbidden},
		{"another site in an old browser", "127.0.0.1:8080", "Origin", "http://other.example", draft, http.StatusForbidden},
		{"a form", "127.0.0.1:8080", "Content-Type", "text/plain", draft, http.StatusUnsupportedMediaType},
		{"a rebound name", "localhost.other.example:8080", "Sec-Fetch-Site", "same-origin", draft, http.StatusForbidden},
		{"no document", "localhost", "Sec-Fetch-Site", "same-origin", "{", http.StatusUnprocessableEntity},
		{"a long draft", "localhost", "Sec-Fetch-Site", "same-origin", draft + strings.Repeat(" ", 1<<20), http.StatusUnprocessableEntity},
	} {
		drafts := &tap{}
		drafts.cut.Store(true)
		request := httptest.NewRequest(http.MethodPost, "/editor/draft", strings.NewReader(c.body))
		request.Host = c.host
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set(c.header, c.value)
		response := httptest.NewRecorder()
		editor.New(drafts, nil, "writers.example").ServeHTTP(response, request)
		if response.Code != c.want || (drafts.drafts.Load() == 1) != (c.want == reached) {
			t.Errorf("%s: status %d after %d drafts, want %d", c.why, response.Code, drafts.drafts.Load(), c.want)
		}
	}
}

func TestThePageMayLoadOnlyItsOwnFiles(t *testing.T) {
	response := httptest.NewRecorder()
	editor.New(nil, nil).ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://localhost/", nil))
	policy := response.Header().Get("Content-Security-Policy")
	if response.Code != http.StatusOK || !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") {
		t.Errorf("status %d with the policy %q", response.Code, policy)
	}
}
