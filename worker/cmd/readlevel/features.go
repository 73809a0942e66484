package main

import (
	"bufio"
	"cmp"
	"context"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
	"github.com/readlevel/readlevel/worker/internal/files"
)

type featuresCommand struct {
	inputFlags
	Variant  []string `help:"Views of each sentence, such as word, lex, d3tok or d3lex."`
	Tokens   bool     `help:"Each token with its lemma, tag and head."`
	Describe bool     `help:"The language's named features, for each sentence and the document."`
	Inputs   bool     `help:"The ids and values that the model's graphs read. With --tokens, the default."`
	Scores   bool     `help:"The model's unrounded sentence scores, and their summary for the document."`
	Trim     bool     `help:"Leave out list labels, enclosing quotation marks and closing punctuation, as a trimmed bundle does."`
	Window   []int    `help:"The windows of so many words that a document classifier reads, with their named features."`
}

func (c *featuresCommand) Run(s *session) error {
	options := scorer.FeatureOptions{Variants: c.Variant, Tokens: c.Tokens, Describe: c.Describe, Inputs: c.Inputs, Scores: c.Scores, Trim: c.Trim, Windows: c.Window}
	if len(c.Variant)+len(c.Window) == 0 && !c.Tokens && !c.Describe && !c.Inputs && !c.Scores {
		options.Tokens, options.Inputs = true, true
	}
	inputs, err := c.read(s, c.defaults())
	if err != nil {
		return err
	}
	return s.withScorer(func(sc *scorer.Scorer) error {
		out := bufio.NewWriter(s.stdout)
		var refused error
		err := inOrder(s.ctx, inputs,
			func(ctx context.Context, doc *schema.Document) ([]byte, error) { return sc.Features(ctx, doc, options) },
			func(input files.Input, line []byte, err error) error {
				if err != nil {
					failed := schema.Failed(input.Document, err)
					if line, err = schema.Encode(&schema.Result{ID: failed.ID, Error: failed.Error}); err != nil {
						return err
					}
					refused = status(statusFailed)
				}
				_, err = out.Write(append(line, '\n'))
				return err
			})
		return cmp.Or(err, out.Flush(), refused)
	})
}
