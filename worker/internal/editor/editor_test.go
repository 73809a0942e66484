package editor_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/worker/internal/editor"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func get(host string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	editor.New("writers.example").ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://"+host+"/", nil))
	return response
}

func TestThePageIsServedOnlyAtItsOwnNames(t *testing.T) {
	for host, want := range map[string]int{
		"127.0.0.1:8080":               http.StatusOK,
		"[::1]:8080":                   http.StatusOK,
		"localhost":                    http.StatusOK,
		"Writers.example":              http.StatusOK,
		"localhost.other.example:8080": http.StatusForbidden,
	} {
		if got := get(host).Code; got != want {
			t.Errorf("%s: status %d, want %d", host, got, want)
		}
	}
}

func TestThePageMayLoadOnlyItsOwnFiles(t *testing.T) {
	policy := get("localhost").Header().Get("Content-Security-Policy")
	if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") {
		t.Errorf("the policy is %q", policy)
	}
}
