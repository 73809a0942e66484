package editor_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
	"github.com/readlevel/readlevel/worker/internal/api"
	"github.com/readlevel/readlevel/worker/internal/editor"
)

// tap is a worker's lanes. It counts the drafts that reach them, and can cut them off.
type tap struct {
	*consumers.Service
	scorer *scorer.Scorer
	drafts atomic.Int32
	cut    atomic.Bool
}

// startLanes starts a NATS server and a worker with the built-in bundles.
func startLanes(t *testing.T) *tap {
	t.Helper()
	lanes := &tap{Service: natstest.OpenService(t, natstest.Start(t).Connect(), consumers.Telemetry{}), scorer: natstest.Scorer(t)}
	natstest.RunService(t, lanes.Service, lanes.scorer)
	return lanes
}

func (l *tap) Draft(ctx context.Context, tenant string, doc *schema.Document, deliver func(*schema.Result)) {
	if l.drafts.Add(1); l.cut.Load() {
		deliver(schema.Failed(doc, errors.New("the lane is cut off")))
		return
	}
	l.Service.Draft(ctx, tenant, doc, deliver)
}

// serve returns the address of the page and the API, which demands one of any tokens.
func (l *tap) serve(t *testing.T, tokens map[string]string) string {
	routes := http.NewServeMux()
	routes.Handle("/", editor.New())
	routes.Handle("/v1/", api.New(l, api.Options{Models: l.scorer.Models(), Requests: 64, Loopback: true, Tokens: tokens}))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}
