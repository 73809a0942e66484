package tagger

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// WordsFile is the lexicon of an analysis bundle.
const WordsFile = "words.tsv.gz"

// Entry is what a lexicon knows of a form. The zero Entry is an unknown form.
type Entry struct {
	// Rank is 1 for the commonest form.
	Rank int32
	// Zipf is the base-10 logarithm of its occurrences in a billion.
	Zipf   float32
	Origin Origin
}

// Among reports whether the form is one of the n commonest.
func (e Entry) Among(n int32) bool { return e.Rank > 0 && e.Rank <= n }

// Origin is a set of the sources that a word is said to come from.
type Origin uint8

// The origins, which a lexicon's file writes as the letters s, b and d.
const (
	Sino Origin = 1 << iota
	Borrowed
	Dialect
)

// Lexicon holds entries by form.
type Lexicon struct {
	forms   *bundle.Vocabulary
	entries []Entry
}

// NewLexicon returns the lexicon that gives each form the entry at its index.
func NewLexicon(forms []string, entries []Entry) Lexicon {
	return Lexicon{bundle.NewVocabulary(forms), entries}
}

// Of returns a form's entry. The zero Lexicon knows no form.
func (l Lexicon) Of(form string) Entry {
	if l.Len() > 0 {
		if id := l.forms.ID(form); id > 0 {
			return l.entries[id-1]
		}
	}
	return Entry{}
}

// Len returns how many forms there are.
func (l Lexicon) Len() int { return len(l.entries) }

// All yields each form with its entry.
func (l Lexicon) All(yield func(string, Entry) bool) {
	for i, entry := range l.entries {
		if !yield(l.forms.At(int32(i+1)), entry) {
			return
		}
	}
}

// ReadLexicon reads a file whose lines give a form, its Zipf value and its
// origins, with tabs between and the commonest form first.
func ReadLexicon(b *bundle.Bundle, file string) (Lexicon, error) {
	lines, err := b.ReadLines(file)
	if err != nil {
		return Lexicon{}, err
	}
	entries := make([]Entry, len(lines))
	for i, line := range lines {
		form, rest, _ := strings.Cut(line, "\t")
		number, origins, _ := strings.Cut(rest, "\t")
		zipf, err := strconv.ParseFloat(number, 32)
		if err != nil || !(zipf >= 0 && zipf <= 9) {
			return Lexicon{}, b.FileError(file, fmt.Errorf("line %d needs a form, a tab and a number from 0 to 9", i+1))
		}
		entry := Entry{Rank: int32(i + 1), Zipf: float32(zipf)}
		for _, letter := range origins {
			if bit := strings.IndexRune("sbd", letter); bit >= 0 {
				entry.Origin |= 1 << bit
			}
		}
		lines[i], entries[i] = form, entry
	}
	return NewLexicon(lines, entries), nil
}
