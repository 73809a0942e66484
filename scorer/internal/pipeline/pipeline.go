// Package pipeline takes a document through the stages that give it a level. Each
// stage adds to one [doc], and none calls an earlier one.
//
// It may import schema and the other packages under scorer/internal.
package pipeline

import (
	"cmp"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/model"
	"github.com/readlevel/readlevel/scorer/internal/model/decode"
	"github.com/readlevel/readlevel/scorer/internal/text"
	"github.com/readlevel/readlevel/scorer/internal/text/book"
)

// Pipeline scores documents. It is safe for concurrent use.
type Pipeline struct {
	models *model.Registry
	files  *book.Reader
	cache  *cache
}

// New returns a pipeline that keeps cacheBytes of drafts' sentences.
func New(models *model.Registry, files *book.Reader, cacheBytes int) *Pipeline {
	return &Pipeline{models: models, files: files, cache: newCache(cacheBytes)}
}

// doc is a document on its way through the stages.
type doc struct {
	*schema.Document
	job   *infer.Job
	files *book.Reader
	// cache is nil unless the document is a draft.
	cache *tenantCache

	// extract sets sources: the running text, or each sentence of a document sent split.
	sources []source
	// For a file, it also sets book.
	book *book.Book
	// skip sets the spans of the running text that are not levelled, and skipForeign
	// adds to them. unblanked is that text from before its inline skips became spaces.
	skipped   []text.Skip
	unblanked string
	// Any stage may add to warnings.
	warnings []schema.Warning
	// identify sets language, and chooseModel sets model.
	language *model.Language
	model    *model.Model
	// readOptions sets known, and ceiling: the level above which sentences and words are marked.
	known   knownWords
	ceiling int
	// split sets the sentences' texts, and where they start in the running text.
	texts  []string
	starts []int
	// The stages of each chunk fill sentences.
	sentences []sentence
	// classify sets outputs, in a bundle that has a classifier.
	outputs []float32
	// aggregate sets evidence and starts result, which render finishes.
	evidence *decode.Document
	result   *schema.Result
}

type stage func(*doc) error

func (p *Pipeline) stages() []stage {
	return []stage{
		extract,
		checkFormat,
		p.skip,
		p.identify,
		p.chooseModel,
		readOptions,
		split,
		p.skipForeign,
		eachChunk(analyze, featurize, predict, annotate, explain),
		classify,
		aggregate,
		checkTarget,
		render,
		renderSkipped,
		renderWordless,
		renderBook,
		addWarnings,
	}
}

// Score levels a document.
func (p *Pipeline) Score(job *infer.Job, document *schema.Document) (*schema.Result, error) {
	d := &doc{Document: document, job: job, files: p.files}
	err := d.run(p.stages()...)
	return d.result, err
}

// Draft is Score, but takes the sentences that a tenant has sent lately from the cache.
func (p *Pipeline) Draft(job *infer.Job, tenant string, document *schema.Document) (*schema.Result, error) {
	d := &doc{Document: document, job: job, files: p.files, cache: &tenantCache{p.cache, tenant}}
	err := d.run(p.stages()...)
	return d.result, err
}

func (d *doc) run(stages ...stage) error {
	for _, stage := range stages {
		if err := cmp.Or(stage(d), d.job.Err()); err != nil {
			d.result = nil
			return err
		}
	}
	return nil
}
