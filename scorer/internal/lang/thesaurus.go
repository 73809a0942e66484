package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
)

// Thesaurus finds plainer words for a word in a sentence.
type Thesaurus interface {
	// Replacements returns those that can be made to fit a token's place, the best first.
	Replacements(sentence *Sentence, token int) []Replacement
}

// Replacement is a word or phrase that can stand in a token's place.
type Replacement struct {
	// Text is inflected as the token is.
	Text string
	// Lemmas are its words as a lexicon lists them, with spaces between.
	Lemmas string
	// Also is a second change that it needs, at byte offsets into the sentence's Text.
	Also *schema.Edit
}

// WithCapitalsOf returns text in capitals, or with a first capital, if written is so.
func WithCapitalsOf(written, text string) string {
	if first, _ := utf8.DecodeRuneInString(written); !unicode.IsUpper(first) {
		return text
	}
	if utf8.RuneCountInString(written) > 1 && !strings.ContainsFunc(written, unicode.IsLower) {
		return strings.ToUpper(text)
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// Written returns a token as its writer typed it.
func (s *Sentence) Written(token int) string {
	return s.Text[s.Tokens[token].Start:s.Tokens[token].End]
}
