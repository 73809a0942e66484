// Package vi brings Vietnamese: its spelling, its words and their tags,
// its features and its counts for the formulas.
//
// It may import schema, bundle, text, boilerplate, lang, tagger, stats and formula.
package vi

import (
	"strconv"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/features/stats"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/formula"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

const (
	analysisBundle = "vi-analysis"
	syllablesFile  = "syllables.tsv.gz"
	// commonSyllables is how many the formula of Luong, Nguyen and Dinh takes as easy.
	commonSyllables = 1000
)

// Language returns Vietnamese.
func Language() lang.Language {
	tokenizer := &tagger.Tokenizer{Titles: titles, Spell: spell, Fold: fold}
	return lang.Language{
		Code:        "vi",
		Name:        "Vietnamese",
		Splitting:   splitting(),
		Boilerplate: boilerplate(),
		Variants:    tokenizer.Variants(shape),
		Count:       count,
		Formulas:    formula.Vietnamese,

		ExplainBundle: "vi-explain",
		Constructions: constructions,
		WordReason:    wordReason,
		IsName:        isName,
		Thesaurus:     func(b *bundle.Bundle, _ lang.Analyzer) (lang.Thesaurus, error) { return readThesaurus(b, tokenizer) },

		Analyzer: func(library *bundle.Library) (lang.Analyzer, error) {
			b, syllables, err := open(library)
			if err != nil {
				return nil, err
			}
			return tagger.Load(b, tokenizer, func(token lang.Token, _ tagger.Lexicon) { annotate(token, syllables) })
		},
		FeatureExtractor: func(library *bundle.Library, levels *bundle.Bundle) (lang.FeatureExtractor, error) {
			_, syllables, err := open(library)
			if err != nil {
				return nil, err
			}
			origins := tagger.Sino | tagger.Borrowed | tagger.Dialect
			return stats.New(stats.Scheme{Tokenizer: tokenizer, Tags: tags, Origins: origins, Syllables: syllables}, levels)
		},
	}
}

func open(library *bundle.Library) (*bundle.Bundle, tagger.Lexicon, error) {
	b, err := library.Open(analysisBundle)
	if err != nil {
		return nil, tagger.Lexicon{}, err
	}
	syllables, err := tagger.ReadLexicon(b, syllablesFile)
	return b, syllables, err
}

// annotate counts a tagged word's syllables and refines its tag.
func annotate(token lang.Token, syllables tagger.Lexicon) {
	detail, foreign := tagger.DetailOf(token), false
	for syllable := range strings.FieldsFuncSeq(token.Form, tagger.SeparatesSyllables) {
		detail.Syllables++
		if !syllables.Of(syllable).Among(commonSyllables) {
			detail.RareSyllables++
			foreign = foreign || !isSyllable(syllable)
		}
	}
	refine(token, foreign)
}

// shape tells words apart by their syllables and their origins.
func shape(detail *tagger.Detail) string {
	return strconv.Itoa(10*int(min(detail.Syllables, 4)) + int(detail.Origin))
}
