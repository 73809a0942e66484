package scorer

import (
	"context"

	"github.com/go-json-experiment/json"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/pipeline"
)

// FeatureOptions choose what [Scorer.Features] gives beside each sentence's text.
type FeatureOptions struct {
	// Variants names views of the language, such as "word" or "d3tok".
	Variants []string
	// Tokens asks for each token with its lemma, tag and head.
	Tokens bool
	// Describe asks for the language's named features, with the word lists of
	// the document's model if it names one.
	Describe bool
	// Inputs asks for the rows that the graphs of the document's model read.
	Inputs bool
	// Scores asks for that model's unrounded sentence scores, and their summary.
	Scores bool
	// Trim leaves out list labels, enclosing quotation marks and closing punctuation. With
	// a model, its manifest decides.
	Trim bool
	// Windows asks for the windows that a classifier would read, at each of these
	// sizes in words, with their named features.
	Windows []int
}

// Features returns a document as the models see it, as the JSON that the trainer
// reads. It needs no level bundle unless options ask for one's inputs or scores.
// Its errors are as [Scorer.Score]'s.
func (s *Scorer) Features(ctx context.Context, doc *schema.Document, options FeatureOptions) ([]byte, error) {
	job, err := s.engine.Start(ctx, infer.Bulk)
	if err != nil {
		return nil, err
	}
	defer job.End()
	export, err := s.pipeline.Export(job, doc, pipeline.ExportOptions(options))
	if err != nil {
		return nil, err
	}
	return json.Marshal(export, json.Deterministic(true))
}
