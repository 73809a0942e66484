// Package en brings English: its words and their tags, its features and
// its counts for the formulas.
//
// It may import schema, bundle, text, boilerplate, lang, tagger, stats and formula.
package en

import (
	"strconv"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/features/stats"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/formula"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

const analysisBundle = "en-analysis"

// tags are the Penn Treebank's, some of them joined, with auxiliaries and
// subordinating conjunctions apart.
var tags = strings.Fields("NN NNS NNP PRP WH DT CD JJ JJR RB VB VBZ VBD VBG VBN AUX MD TO RP IN CC SC UH")

// Language returns English.
func Language() lang.Language {
	tokenizer := &tagger.Tokenizer{Titles: titles}
	return lang.Language{
		Code:        "en",
		Name:        "English",
		Splitting:   splitting(),
		Boilerplate: boilerplate(),
		Variants:    tokenizer.Variants(shape),
		Count:       count,
		Formulas:    formula.English,

		ExplainBundle: "en-explain",
		Constructions: constructions,
		WordReason:    wordReason,
		Thesaurus:     readThesaurus,

		Analyzer: func(library *bundle.Library) (lang.Analyzer, error) {
			b, err := library.Open(analysisBundle)
			if err != nil {
				return nil, err
			}
			lemmas, err := readLemmas(b)
			if err != nil {
				return nil, err
			}
			return tagger.Load(b, tokenizer, lemmas.annotate)
		},
		FeatureExtractor: func(_ *bundle.Library, levels *bundle.Bundle) (lang.FeatureExtractor, error) {
			return stats.New(stats.Scheme{Tokenizer: tokenizer, Tags: tags}, levels)
		},
	}
}

// shape tells words apart by their letters.
func shape(detail *tagger.Detail) string { return strconv.Itoa(int(min(detail.Letters, 14))) }
