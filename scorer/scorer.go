// Package scorer levels documents: a [schema.Document] goes in and a
// [schema.Result] comes out. The worker, the command line and evaluation all call
// it, and so can any Go program.
//
// It may import schema and scorer/internal, and knows nothing of NATS.
package scorer

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/infer/onnx"
	"github.com/readlevel/readlevel/scorer/internal/model"
	"github.com/readlevel/readlevel/scorer/internal/pipeline"
	"github.com/readlevel/readlevel/scorer/internal/text/book"
)

// Options configure a Scorer. The zero value uses the built-in bundles, on a GPU
// if one works.
type Options struct {
	// ModelDir holds bundles to use beside, or in place of, the built-in ones.
	ModelDir string
	Device   Device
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
	// Observer, if any, is told of each batch, before the documents in it go on.
	Observer func(Batch)
}

// The lanes that work runs in. Drafts are interactive, and go first.
const (
	LaneBulk        = "bulk"
	LaneInteractive = "interactive"
)

// Batch describes a batch of sentences that has run through a graph.
type Batch struct {
	// Graph is the bundle's name and the graph's: "ar-barec/sentence".
	Graph string
	Lane  string
	// Documents holds the context of each document that had a row in the batch.
	Documents []context.Context
	// Rows had Tokens in all, and Padded tokens once filled up to the longest.
	Rows, Tokens, Padded int
	// Waited is how long the oldest row had waited at Start.
	Waited   time.Duration
	Start    time.Time
	Duration time.Duration
	Err      error
}

// Scorer levels documents. It is safe for concurrent use, and is fastest that
// way: the sentences of concurrent documents share batches.
type Scorer struct {
	engine   *infer.Engine
	models   *model.Registry
	files    *book.Reader
	pipeline *pipeline.Pipeline
}

// New reads the bundles' manifests and verifies those in the model folder. A
// bundle is loaded when it is first used, or by [Scorer.Warm].
func New(options Options) (*Scorer, error) {
	if err := options.Device.Validate(); err != nil {
		return nil, err
	}
	if min(options.BatchTokens, options.Cores, options.CacheBytes) < 0 {
		return nil, errors.New("the options BatchTokens, Cores and CacheBytes cannot be negative; give 0 for the default")
	}
	running := infer.Options{Device: onnx.Device(options.Device), Runtime: options.Runtime, BatchTokens: options.BatchTokens, Cores: options.Cores}
	if options.Observer != nil {
		running.Observer = func(r infer.Report) { options.Observer(Batch(r)) }
	}
	engine := infer.NewEngine(running)
	models, err := model.NewRegistry(options.ModelDir, engine)
	if err != nil {
		return nil, err
	}
	files := book.NewReader(cmp.Or(options.Cores, runtime.GOMAXPROCS(0)))
	return &Scorer{engine: engine, models: models, files: files, pipeline: pipeline.New(models, files, options.CacheBytes)}, nil
}

// Score levels a document. A [*schema.Error] means that the document itself is at
// fault, so trying again will not help. Any other error comes from the scorer or ctx.
func (s *Scorer) Score(ctx context.Context, doc *schema.Document) (*schema.Result, error) {
	job, err := s.engine.Start(ctx, infer.Bulk)
	if err != nil {
		return nil, err
	}
	defer job.End()
	return s.pipeline.Score(job, doc)
}

// Draft is Score for a text that is being edited. It goes ahead of Score's work,
// and runs the model only on sentences that the tenant has not sent lately.
func (s *Scorer) Draft(ctx context.Context, tenant string, doc *schema.Document) (*schema.Result, error) {
	job, err := s.engine.Start(ctx, infer.Interactive)
	if err != nil {
		return nil, err
	}
	defer job.End()
	return s.pipeline.Draft(job, tenant, doc)
}

// Close finishes the batches that wait and frees the device. Later calls fail.
func (s *Scorer) Close() error { return errors.Join(s.engine.Close(), s.files.Close()) }
