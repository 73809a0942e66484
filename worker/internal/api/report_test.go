package api_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestAReportIsAPageToSaveInWhichTextStaysText(t *testing.T) {
	s := startWorker(t)
	response, err := http.Post(s.url+"/v1/report?id=fox&language=en&skip=none", "text/plain", strings.NewReader(story+" The fox wrote <b>hello</b> in the sand."))
	check(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	check(t, err)
	for _, want := range []string{"<!doctype html>", "fox", "rabbit", "&lt;"} {
		if !strings.Contains(string(page), want) {
			t.Errorf("the report lacks %q: %.300s", want, page)
		}
	}
	if header := response.Header; header.Get("Content-Type") != "text/html" || !strings.HasPrefix(header.Get("Content-Disposition"), "attachment") {
		t.Errorf("the headers are %v", header)
	}
	for body, want := range map[string]int{
		`{"id": "a", "text": "..."}`:     http.StatusUnprocessableEntity,
		`{"id": "a", "object": "book"}`:  http.StatusUnprocessableEntity,
		`[{"id": "a", "text": "Hello"}]`: http.StatusBadRequest,
	} {
		if got := s.post(t, "/v1/report", body, jsonType); got.StatusCode != want {
			t.Errorf("%s: status %d, want %d: %s", body, got.StatusCode, want, got.body)
		}
	}
}
