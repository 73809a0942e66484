// Package editor serves the page on which a writer sees a draft's levels while
// typing, and passes the page's requests to the drafts lane. Of this module it
// imports only schema and scorer.
package editor

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
)

//go:embed page
var page embed.FS

const (
	// maxDraftBytes is what one NATS message holds by default.
	maxDraftBytes = 1 << 20
	draftTimeout  = 20 * time.Second
)

// Drafter sends a draft down the drafts lane, as the client does.
type Drafter interface {
	Draft(ctx context.Context, doc *schema.Document) (*schema.Result, error)
}

// New returns the handler of "/" and of all under "/editor/". The page offers the
// scales of the default models. It answers at localhost, at IP addresses and at
// the names in hosts.
func New(drafts Drafter, models []scorer.Model, hosts ...string) http.Handler {
	scales := map[string]*schema.Scale{}
	for _, model := range models {
		if model.Default {
			scales[model.Language] = model.Scale
		}
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, page, "page/index.html")
	})
	routes.HandleFunc("GET /editor/{asset}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, page, "page/"+r.PathValue("asset"))
	})
	routes.HandleFunc("GET /editor/scales", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(scales) // The browser has gone.
	})
	routes.HandleFunc("POST /editor/draft", func(w http.ResponseWriter, r *http.Request) {
		result := draft(drafts, w, r)
		body, err := schema.Encode(result)
		if err != nil {
			http.Error(w, "the result cannot be encoded", http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status(result.Error))
		_, _ = w.Write(body) // The browser has gone.
	})
	return guard(routes, hosts)
}

// draft returns the answer to the document in a request.
func draft(drafts Drafter, w http.ResponseWriter, r *http.Request) *schema.Result {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxDraftBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		err = schema.Errorf(schema.TooLarge, "the draft has more than %d MiB; edit a chapter at a time", maxDraftBytes>>20)
	}
	if err != nil {
		return schema.Failed(&schema.Document{}, err)
	}
	doc, err := schema.DecodeDocument(body)
	if err != nil {
		return schema.Failed(doc, err)
	}
	ctx, cancel := context.WithTimeout(r.Context(), draftTimeout)
	defer cancel()
	result, err := drafts.Draft(ctx, doc)
	if err != nil {
		return schema.Failed(doc, err)
	}
	return result
}

// status is 503 where the same draft is worth sending again.
func status(err *schema.Error) int {
	switch {
	case err == nil:
		return http.StatusOK
	case err.Code == schema.Overloaded, err.Code == schema.Internal:
		return http.StatusServiceUnavailable
	}
	return http.StatusUnprocessableEntity
}
