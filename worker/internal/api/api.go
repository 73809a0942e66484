// Package api is the worker's HTTP API: a door to the lanes that NATS feeds, for
// callers who wait for their answer. Of this module it imports only schema, scorer and report.
package api

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"

	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
)

// Lanes level a tenant's document and pass the result, or the error, to deliver.
type Lanes interface {
	Score(ctx context.Context, tenant string, doc *schema.Document, deliver func(*schema.Result))
	Draft(ctx context.Context, tenant string, doc *schema.Document, deliver func(*schema.Result))
}

// Options configure the API.
type Options struct {
	Models []scorer.Model
	// Requests is how many requests may be in hand at once.
	Requests int

	// Tokens gives the tenant of each bearer token.
	Tokens map[string]string
	// Loopback is set if only this host can reach the port. With no Tokens, the API is
	// then open at localhost, at loopback addresses and at the name Host.
	Loopback bool
	Host     string

	// What is left nil reports nothing.
	Tracers    trace.TracerProvider
	Meters     metric.MeterProvider
	Propagator propagation.TextMapPropagator
}

// Paths returns the patterns under which to mount the API.
func Paths() []string { return []string{"/v1/", "/openapi.json"} }

type api struct {
	lanes  Lanes
	models []scorer.Model
}

// New returns the handler of [Paths].
func New(lanes Lanes, options Options) http.Handler {
	a, callers, description := &api{lanes, options.Models}, newCallers(options), sync.OnceValues(describe)
	routes := http.NewServeMux()
	routes.Handle("POST /v1/score", callers.admit(withBody(schema.MaxFileBytes, a.score)))
	routes.Handle("POST /v1/draft", callers.admit(withBody(maxDraftBytes, a.draft)))
	routes.Handle("POST /v1/report", callers.admit(withBody(schema.MaxFileBytes, a.report)))
	routes.Handle("GET /v1/models", callers.admit(a.listModels))
	routes.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		body, err := description()
		writeJSON(w, body, err)
	})
	return otelhttp.NewHandler(withHeaders(routes, options.Propagator), "",
		otelhttp.WithTracerProvider(options.Tracers), otelhttp.WithMeterProvider(options.Meters), otelhttp.WithPropagators(options.Propagator),
		otelhttp.WithServerName("readlevel:80")) // Or each Host header that a caller makes up would start a time series.
}

// Starting returns the handler that stands in for the API until the bundles are warm.
func Starting() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, schema.Errorf(schema.Overloaded, "the worker is starting; try again in a moment"))
	})
}

// withHeaders keeps answers out of caches and other sites' pages, and names their trace.
func withHeaders(next http.Handler, propagator propagation.TextMapPropagator) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		if propagator != nil {
			propagator.Inject(r.Context(), propagation.HeaderCarrier(header))
		}
		next.ServeHTTP(w, r)
	})
}

func (a *api) score(w http.ResponseWriter, r *http.Request, c *caller, body *body) {
	score := a.scoreFor(r.Context(), c)
	if body.isArray() {
		answerArray(r.Context(), w, body.data, score)
		return
	}
	doc, err := body.document()
	score(doc, err, func(result *schema.Result) { answer(w, result) })
}

// scoreFor returns what levels a caller's document, or delivers the error of reading it.
func (a *api) scoreFor(ctx context.Context, c *caller) scoreFunc {
	return func(doc *schema.Document, err error, deliver func(*schema.Result)) {
		if err == nil && doc.Object != "" && !c.hasToken {
			// A bucket may be guarded by a NATS login, which the worker has and the caller has not shown.
			err = schema.Errorf(schema.UnsupportedOption, `"object" needs a bearer token, which names the tenant; or send the text or file as the body`)
		}
		if err != nil {
			deliver(schema.Failed(doc, err))
			return
		}
		a.lanes.Score(ctx, c.tenant, doc, deliver)
	}
}

// maxDraftBytes is what a draft may have by NATS too, on a server's default settings.
const maxDraftBytes = 1 << 20

func (a *api) draft(w http.ResponseWriter, r *http.Request, c *caller, body *body) {
	draft, err := body.document()
	if err == nil && draft.Format.IsFile() {
		err = schema.Errorf(schema.UnsupportedOption, "a draft cannot be a %s file; send that to /v1/score", draft.Format)
	}
	if err != nil {
		answer(w, schema.Failed(draft, err))
		return
	}
	a.lanes.Draft(r.Context(), c.tenant, draft, func(result *schema.Result) { answer(w, result) })
}

func (a *api) listModels(w http.ResponseWriter, _ *http.Request, _ *caller) {
	body, err := json.Marshal(a.models)
	writeJSON(w, body, err)
}
