package lang

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

const easierWordsFile = "easier-words.tsv.gz"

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

// Headword is what a table of easier words is looked up by.
type Headword struct{ Lemma, POS string }

// Synonym is an easier word in its dictionary form.
type Synonym struct {
	Lemma string
	// Form is its principal part, such as a plural, in a language whose table gives one.
	Form string
}

// ReadSynonyms reads a bundle's table of easier words. A line has a lemma, its tag, an
// easier word and that word's principal part or nothing; a lemma's best word comes first.
func ReadSynonyms(b *bundle.Bundle, normalize func(lemma string) string) (map[Headword][]Synonym, error) {
	lines, err := b.ReadLines(easierWordsFile)
	if err != nil {
		return nil, err
	}
	table := make(map[Headword][]Synonym, len(lines)/2)
	for i, line := range lines {
		values := strings.Split(line, "\t")
		if len(values) != 4 || values[2] == "" || strings.Join(strings.Fields(values[2]), " ") != values[2] {
			return nil, b.FileError(easierWordsFile, fmt.Errorf("line %d needs a lemma, a tag, an easier word and its form, with tabs between", i+1))
		}
		headword := Headword{normalize(values[0]), values[1]}
		table[headword] = append(table[headword], Synonym{values[2], values[3]})
	}
	return table, nil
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
