// Package scorer levels documents: a [schema.Document] goes in and a
// [schema.Result] comes out. The worker, the command line and evaluation all call
// it, and so can any Go program.
//
// It may import schema and its own sub-packages, and knows nothing of NATS.
package scorer

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/batch"
	"github.com/readlevel/readlevel/scorer/bundle"
	"github.com/readlevel/readlevel/scorer/graph"
	"github.com/readlevel/readlevel/scorer/onnx"
)

// Options configure a Scorer. The zero value uses the built-in bundles, on a GPU
// if one works.
type Options struct {
	// ModelDir holds bundles to use beside, or in place of, the built-in ones.
	ModelDir string
	Device   onnx.Device
	// Runtime is the path of ONNX Runtime's shared library. When empty, it is
	// taken from READLEVEL_ONNXRUNTIME, or else looked for beside the binary, in
	// the user's cache and on the system path.
	Runtime string
	// BatchTokens bounds a batch's padded tokens. When 0, it suits the device.
	BatchTokens int
	// Cores is how many cores [Scorer.Score] may use. When 0, it is GOMAXPROCS.
	// Drafts stay quick under load only if GOMAXPROCS is higher.
	Cores int
	// CacheBytes bounds the sentences kept for drafts. When 0, it is 32 MiB.
	CacheBytes int
	// Observer, if any, is told of each batch.
	Observer batch.Observer
}

// Scorer levels documents. It is safe for concurrent use, and is fastest that
// way: the sentences of concurrent documents share batches.
type Scorer struct {
	engine    *graph.Engine
	library   *bundle.Library
	languages []*tongue
	models    map[*bundle.Bundle]func() (*model, error)
	cache     *cache
}

// New reads the bundles' manifests and verifies those in the model folder. A
// bundle is loaded when it is first used, or by [Scorer.Warm].
func New(options Options) (*Scorer, error) {
	if err := options.Device.Validate(); err != nil {
		return nil, err
	}
	engine := graph.NewEngine(graph.Options{
		Device: options.Device, Runtime: options.Runtime, BatchTokens: options.BatchTokens, Cores: options.Cores, Observer: options.Observer,
	})
	library, err := bundle.NewLibrary(options.ModelDir, engine)
	if err != nil {
		return nil, err
	}
	s := &Scorer{
		engine: engine, library: library, languages: tongues(library),
		models: map[*bundle.Bundle]func() (*model, error){}, cache: newCache(options.CacheBytes),
	}
	for _, b := range library.All() {
		if !b.BuiltIn {
			err = errors.Join(err, b.Verify())
		}
		if b.Levels != nil {
			s.models[b] = sync.OnceValues(func() (*model, error) { return s.openModel(b) })
		}
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Score levels a document. An error that is a [*schema.Error] lies in the
// document and is final. Any other lies in the scorer or in ctx.
func (s *Scorer) Score(ctx context.Context, doc *schema.Document) (*schema.Result, error) {
	return s.score(ctx, doc, batch.Bulk, readAll)
}

// Draft is Score for a text that is being edited. It goes ahead of Score's work,
// and runs the model only on sentences that the tenant has not sent lately.
func (s *Scorer) Draft(ctx context.Context, tenant string, doc *schema.Document) (*schema.Result, error) {
	return s.score(ctx, doc, batch.Interactive, s.cache.reader(tenant))
}

func (s *Scorer) score(ctx context.Context, doc *schema.Document, lane batch.Lane, read reader) (*schema.Result, error) {
	start, caller := time.Now(), &batch.Caller{Lane: lane}
	ctx = batch.WithCaller(ctx, caller)
	var m *model
	var p *passage
	if err := s.engine.Cores.Work(ctx, func(context.Context) (err error) {
		m, p, err = s.prepare(doc)
		return err
	}); err != nil {
		return nil, err
	}
	readings, err := read(ctx, m, p.texts, m.needs(doc))
	if err != nil {
		return nil, err
	}
	var result *schema.Result
	if err := s.engine.Cores.Work(ctx, func(ctx context.Context) (err error) {
		result, err = m.result(ctx, doc, p, readings)
		return err
	}); err != nil {
		return nil, err
	}
	result.Timings = &schema.Timings{
		Queue:     milliseconds(caller.Queued()),
		Prepare:   milliseconds(max(time.Since(start)-caller.Queued()-caller.Running(), 0)),
		Inference: milliseconds(caller.Running()),
	}
	return result, nil
}

// prepare finds a document's sentences and the model that can do what it asks.
func (s *Scorer) prepare(doc *schema.Document) (*model, *passage, error) {
	p, err := newPassage(doc)
	if err != nil {
		return nil, nil, err
	}
	m, err := s.modelFor(doc, p)
	if err != nil {
		return nil, nil, err
	}
	if err := m.supports(doc); err != nil {
		return nil, nil, err
	}
	return m, p, p.split(m.language.Splitting)
}

// Close finishes the batches that wait and frees the device. Later calls fail.
func (s *Scorer) Close() error { return s.engine.Close() }

func milliseconds(d time.Duration) float64 { return math.Round(d.Seconds()*1e6) / 1e3 }
