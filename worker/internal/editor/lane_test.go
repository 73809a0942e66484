package editor_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
	"github.com/readlevel/readlevel/worker/internal/api"
	"github.com/readlevel/readlevel/worker/internal/editor"
)

// rig is what the browser tests share: Chromium, and a NATS server and a worker with the built-in bundles.
type rig struct {
	browser *rod.Browser
	// blank keeps the window open between tests.
	blank   *rod.Page
	service *consumers.Service
	scorer  *scorer.Scorer
}

func startRig(t *testing.T) *rig {
	t.Helper()
	browser := startBrowser(t)
	r := &rig{browser, browser.MustPage(), natstest.OpenService(t, natstest.Start(t).Connect(), consumers.Telemetry{}), natstest.Scorer(t)}
	natstest.RunService(t, r.service, r.scorer)
	return r
}

// site is one test's page and API. It has a port, and so browser storage, of its own.
type site struct {
	*consumers.Service
	t       *testing.T
	url     string
	browser *rod.Browser
	scorer  *scorer.Scorer
	drafts  atomic.Int32
	// While hung is set, calls to the API get no answer.
	hung atomic.Bool
	// model, if set, levels every draft.
	model string
}

func (r *rig) newSite(t *testing.T, configure ...func(*site, *api.Options)) *site {
	s := &site{Service: r.service, t: t, scorer: r.scorer}
	options := api.Options{Models: r.scorer.Models(), Requests: 64, Loopback: true}
	for _, change := range configure {
		change(s, &options)
	}
	routes, calls := http.NewServeMux(), api.New(s, options)
	routes.Handle("/", editor.New())
	routes.HandleFunc("/v1/", func(w http.ResponseWriter, r *http.Request) {
		if !s.hung.Load() {
			calls.ServeHTTP(w, r)
			return
		}
		select {
		case <-r.Context().Done():
		case <-t.Context().Done():
		}
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.url, s.browser = server.URL, r.browser
	// An earlier test may have had the same port.
	check(t, proto.StorageClearDataForOrigin{Origin: s.url, StorageTypes: "local_storage"}.Call(r.blank))
	return s
}

func (s *site) Draft(ctx context.Context, tenant string, doc *schema.Document, deliver func(*schema.Result)) {
	s.drafts.Add(1)
	doc.Model = s.model
	s.Service.Draft(ctx, tenant, doc, deliver)
}

// open opens the editor in a new tab of a browser that speaks English.
func (s *site) open() tab { return s.openIn("en") }

func (s *site) openIn(language string) tab {
	return newTab(s.t, s.browser, language).visit(s.url).settle()
}

// score returns what the worker makes of a document, with offsets in bytes.
func (s *site) score(doc schema.Document) *schema.Result {
	doc.ID, doc.Offsets = "test", schema.OffsetsUTF8
	result, err := s.scorer.Score(s.t.Context(), &doc)
	check(s.t, err)
	return result
}
