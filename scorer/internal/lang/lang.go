// Package lang says what the scorer needs of a language. A language is one
// package that returns a [Language], and one bundle that levels it.
//
// It may import schema, bundle, infer, text and boilerplate, and no language's own package.
package lang

import (
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
	"github.com/readlevel/readlevel/scorer/internal/text"
	"github.com/readlevel/readlevel/scorer/internal/text/boilerplate"
)

// Language is what one language brings. A nil function is a thing that it does
// not offer. What the functions return must be safe for concurrent use.
type Language struct {
	// Code is the ISO 639-1 code and Name the English name.
	Code, Name string
	// Splitting tells the sentence splitter the language's habits.
	Splitting text.Rules
	// Boilerplate has the phrases of its credits, rights notices and the like.
	Boilerplate boilerplate.Vocabulary

	// Analyzer loads the language's word analysis. It is required.
	Analyzer func(*bundle.Library) (Analyzer, error)
	// Tokenizer finds the same tokens faster, but sets only their Form and Word. It may be nil.
	Tokenizer Analyzer
	// Variants are the views of a sentence that a graph may read, by name.
	Variants map[string]Variant
	// FeatureExtractor loads the language's named features, with the word lists of a
	// level bundle where that brings any. The bundle may be nil.
	FeatureExtractor func(*bundle.Library, *bundle.Bundle) (FeatureExtractor, error)

	// Diacritizer loads the model that restores the language's vowel marks. It may
	// use the language's analyzer.
	Diacritizer func(*bundle.Library, Analyzer) (Diacritizer, error)
	// Count counts one sentence for the formulas. Where the language has a
	// Diacritizer, vocalised is its output for the sentence.
	Count func(sentence *Sentence, vocalised string) schema.Counts
	// Formulas computes the scores that suit the language.
	Formulas func(schema.Counts) *schema.Formulas

	// Proclitics are the letters that are written joined to the next word, if there are any.
	Proclitics string

	// ExplainBundle names the bundle that has the onsets of the language's traits and its
	// easier words. A language without one gives neither reasons nor suggestions.
	ExplainBundle string
	// Constructions appends a sentence's constructions to traits, and counts its clauses.
	Constructions func(traits []Trait, sentence *Sentence) (_ []Trait, clauses int)
	// WordReason says what kind of hard word a token is.
	WordReason func(Token) schema.ReasonCode
	// IsName finds the names that the analyzer takes for ordinary words. It may be nil.
	IsName func(sentence *Sentence, token int) bool
	// Thesaurus reads the easier words of the ExplainBundle, and is required with one.
	Thesaurus func(*bundle.Bundle, Analyzer) (Thesaurus, error)
}

// Analyzer finds and reads the tokens of sentences.
type Analyzer interface {
	// Analyze returns one Sentence for each text, which is as its author typed
	// it. A sentence's analysis does not depend on the other texts.
	Analyze(job *infer.Job, texts []string) ([]Sentence, error)
}

// FeatureExtractor measures a passage by named features.
type FeatureExtractor interface {
	// Names lists the features.
	Names() []string
	// Extract returns a finite value for each name, for one sentence or many.
	Extract(passage []Sentence) []float32
}

// Diacritizer restores vowel marks.
type Diacritizer interface {
	// Diacritize returns each text with its missing marks added and every other
	// character unchanged.
	Diacritize(job *infer.Job, texts []string) ([]Diacritized, error)
}

// Diacritized is a text with its vowel marks.
type Diacritized struct {
	Text string
	// Doubtful lists the words whose added marks may well be wrong, in order, at byte
	// offsets into Text.
	Doubtful []schema.Span
}
