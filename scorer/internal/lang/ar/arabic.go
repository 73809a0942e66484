// Package ar reads Arabic: it normalises a sentence, splits it into tokens and
// finds each word's clitics, lemma and part of speech in context. It also
// restores vowel marks, and counts what the formulas need.
//
// It may import schema, bundle, formula, graph, language and text.
package ar

import (
	"unicode"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/formula"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// Language returns Arabic.
func Language() lang.Language {
	views := variants()
	views["letters"] = lettersVariant()
	return lang.Language{
		Code: "ar",
		Name: "Arabic",
		Splitting: text.Rules{
			// Doctor, professor and both. م is left out: more often than "engineer"
			// it is the era of a year that ends a sentence.
			Titles: []string{"د", "ود", "أ", "وأ", "ا"},
			// Page, part, edition, issue, and died or telephone.
			Numbered: []string{"ص", "ج", "ط", "ع", "ت"},
		},
		Script:      unicode.Arabic,
		Recognizer:  newRecognizer,
		Analyzer:    newAnalyzer,
		Variants:    views,
		Diacritizer: newDiacritizer,
		Count:       countVocalised,
		Formulas:    formula.Arabic,
	}
}
