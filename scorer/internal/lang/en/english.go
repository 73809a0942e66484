// Package en brings English: its words and their tags, its features and
// its counts for the formulas.
//
// It may import schema, bundle, text, language, tagger, measure and formula.
package en

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/readlevel/readlevel/scorer/internal/features/stats"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/formula"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

const analysisBundle = "en-analysis"

// tags are the Penn Treebank's, some of them joined, with auxiliaries and
// subordinating conjunctions apart.
var tags = strings.Fields("NN NNS NNP PRP WH DT CD JJ JJR RB VB VBZ VBD VBG VBN AUX MD TO RP IN CC SC UH")

// Language returns English.
func Language() lang.Language {
	splitting := text.Rules{
		Titles:        strings.Fields("mr mrs ms mx dr prof rev hon gen col lt sgt capt gov sen rep pres mt st vs cf viz messrs"),
		Abbreviations: strings.Fields("etc inc ltd co corp bros jr sr dept univ ave rd blvd approx al ft lb lbs oz"),
		Numbered:      strings.Fields("no nos p pp vol ch fig figs sec art eq ca jan feb mar apr jun jul aug sep sept oct nov dec"),
	}
	tokenizer := &tagger.Tokenizer{Titles: splitting.Titles}
	return lang.Language{
		Code:       "en",
		Name:       "English",
		Splitting:  splitting,
		Script:     unicode.Latin,
		Recognizer: newRecognizer,
		Variants:   tokenizer.Variants(shape),
		Count:      count,
		Formulas:   formula.English,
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

func newRecognizer(library *bundle.Library) (lang.Recognizer, error) {
	b, err := library.Open(analysisBundle)
	if err != nil {
		return nil, err
	}
	words, err := tagger.ReadLexicon(b, tagger.WordsFile)
	if err != nil {
		return nil, err
	}
	return func(word string) (zipf, unmarked float32) {
		return max(words.Of(word).Zipf, words.Of(strings.TrimSuffix(strings.TrimSuffix(word, "s"), "'")).Zipf-1), 0
	}, nil
}

// shape tells words apart by their letters.
func shape(detail *tagger.Detail) string { return strconv.Itoa(int(min(detail.Letters, 14))) }
