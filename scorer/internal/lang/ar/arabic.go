// Package ar reads Arabic: it normalises a sentence, splits it into tokens and
// finds each word's clitics, lemma and part of speech in context. It also
// restores vowel marks, and counts what the formulas need.
//
// It may import schema, bundle, features, formula, infer, lang, text and boilerplate.
package ar

import (
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/formula"
)

// Language returns Arabic.
func Language() lang.Language {
	views := variants()
	views["letters"] = lettersVariant()
	return lang.Language{
		Code:        "ar",
		Name:        "Arabic",
		Splitting:   splitting(),
		Boilerplate: boilerplate(),
		Analyzer:    newAnalyzer,
		Tokenizer:   formsOnly{},
		Variants:    views,
		Diacritizer: newDiacritizer,
		Count:       countVocalised,
		Formulas:    formula.Arabic,
		Proclitics:  "وفبلك",

		ExplainBundle: "ar-explain",
		Constructions: constructions,
		Thesaurus:     readThesaurus,
	}
}
