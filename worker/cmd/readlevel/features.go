package main

import (
	"bufio"
	"cmp"
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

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
	Window   []int    `help:"The windows of so many words that a document classifier reads, with their named features."`
}

func (c *featuresCommand) Run(s *session) error {
	views := scorer.Views{Variants: c.Variant, Tokens: c.Tokens, Describe: c.Describe, Inputs: c.Inputs, Windows: c.Window}
	if len(c.Variant)+len(c.Window) == 0 && !c.Tokens && !c.Describe && !c.Inputs {
		views.Tokens, views.Inputs = true, true
	}
	inputs, err := c.read(s, c.defaults())
	if err != nil {
		return err
	}
	return s.withScorer(func(sc *scorer.Scorer) error {
		out := bufio.NewWriter(s.stdout)
		lines := jsontext.NewEncoder(out, json.Deterministic(true))
		var refused error
		err := inOrder(s.ctx, inputs,
			func(ctx context.Context, doc *schema.Document) (*scorer.Features, error) {
				return sc.Features(ctx, doc, views)
			},
			func(input files.Input, features *scorer.Features, err error) error {
				if err != nil {
					failed := schema.Failed(input.Document, err)
					features, refused = &scorer.Features{ID: failed.ID, Error: failed.Error}, status(statusFailed)
				}
				return json.MarshalEncode(lines, features)
			})
		return cmp.Or(err, out.Flush(), refused)
	})
}
