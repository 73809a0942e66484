package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// Lexicon gives words their levels. That of a bundle without one gives 0.
type Lexicon struct {
	lemmas, names *bundle.Vocabulary
	// levels is by vocabulary id, and so begins with the level of an unknown lemma.
	levels []int32
	// nameLevel is the highest level of a proper noun, or 0 if there is no such limit.
	nameLevel int
}

// readLexicon reads a lexicon of b whose levels go up to highest. The spec may be nil.
func readLexicon(b *bundle.Bundle, spec *bundle.Lexicon, highest int) (*Lexicon, error) {
	none := bundle.NewVocabulary(nil)
	if spec == nil {
		return &Lexicon{lemmas: none, names: none, levels: []int32{0}}, nil
	}
	lines, err := b.ReadLines(spec.File)
	if err != nil {
		return nil, err
	}
	l := &Lexicon{names: none, levels: append(make([]int32, 0, len(lines)+1), int32(spec.Unknown)), nameLevel: spec.Name}
	for i, line := range lines {
		lemma, number, _ := strings.Cut(line, "\t")
		level, err := strconv.Atoi(number)
		if err != nil || level < 1 || level > highest {
			return nil, b.FileError(spec.File, fmt.Errorf("line %d is not a lemma, a tab and a level from 1 to %d", i+1, highest))
		}
		lines[i], l.levels = lemma, append(l.levels, int32(level))
	}
	if l.lemmas = bundle.NewVocabulary(lines); spec.Names != "" {
		l.names, err = b.ReadVocabulary(spec.Names)
	}
	return l, err
}

// id returns the vocabulary id of a word's lemma or of its written base, whichever is
// easier, since the lemma may be wrong. A hyphenated word that is not listed has the id
// of its hardest part.
func (l *Lexicon) id(word *lang.Analysis) int32 {
	id := l.lemmas.ID(word.Lemma)
	if base := word.Base(); base != word.Lemma {
		if written := l.lemmas.ID(base); id == 0 || written != 0 && l.levels[written] < l.levels[id] {
			id = written
		}
	}
	if id != 0 || !strings.Contains(word.Lemma, "-") {
		return id
	}
	for part := range strings.SplitSeq(word.Lemma, "-") {
		next := l.lemmas.ID(part)
		if next == 0 {
			return 0
		}
		if id == 0 || l.levels[next] > l.levels[id] {
			id = next
		}
	}
	return id
}

// isFamiliar reports whether a word is one that the sender says its reader knows, or a listed name.
func (l *Lexicon) isFamiliar(word *lang.Analysis) bool {
	return word.Known || (word.POS == "PROPN" || word.Guessed) && l.names.ID(word.Lemma) != 0
}

// isName is false for a word that the analyzer took for a name only because it did not know it.
func (l *Lexicon) isName(word *lang.Analysis) bool {
	return word.POS == "PROPN" && !word.Guessed && l.nameLevel > 0
}

// Level returns a word's level.
func (l *Lexicon) Level(word *lang.Analysis) int {
	level := int(l.levels[l.id(word)])
	switch {
	case word.Known:
		return min(level, 1)
	case l.isName(word), l.isFamiliar(word):
		return min(level, max(l.nameLevel, 1))
	}
	return level
}

// PhraseLevel returns the level of the hardest word among lemmas with spaces between. Since
// a word may itself hold spaces, it takes the longest listed one each time.
func (l *Lexicon) PhraseLevel(lemmas string) (level int) {
	for lemmas != "" {
		word := lemmas
		for strings.Contains(word, " ") && l.lemmas.ID(word) == 0 {
			word = word[:strings.LastIndexByte(word, ' ')]
		}
		level = max(level, l.Level(&lang.Analysis{Form: word, Lemma: word}))
		lemmas = strings.TrimPrefix(lemmas[len(word):], " ")
	}
	return level
}

// column returns what a graph is told of a token's level.
func (l *Lexicon) column(token *lang.Analysis) string {
	switch {
	case !token.Word:
		return "-"
	case l.isFamiliar(token):
		return "known"
	case l.isName(token):
		return "name"
	}
	if id := l.id(token); id != 0 {
		return strconv.Itoa(int(l.levels[id]))
	}
	return "unknown"
}

// withLevels adds the column "level" to a variant that has a row for each token.
func (l *Lexicon) withLevels(variant lang.Variant) lang.Variant {
	rows := *variant.Rows
	rows.Append = func(values []string, token *lang.Analysis, context lang.Context) []string {
		return append(variant.Rows.Append(values, token, context), l.column(token))
	}
	return rows.Variant(append(slices.Clip(variant.Columns), "level")...)
}
