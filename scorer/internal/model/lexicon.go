package model

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// Lexicon gives lemmas their levels. That of a bundle without one gives 0.
type Lexicon struct {
	lemmas *bundle.Vocabulary
	// levels is by vocabulary id, and so begins with that of an unknown one.
	levels []int32
	name   int
}

func readLexicon(b *bundle.Bundle) (*Lexicon, error) {
	spec, highest := b.Levels.Lexicon, b.Levels.Scale.Levels()
	if spec == nil {
		return &Lexicon{lemmas: bundle.NewVocabulary(nil), levels: []int32{0}}, nil
	}
	lines, err := b.ReadLines(spec.File)
	if err != nil {
		return nil, err
	}
	l := &Lexicon{levels: append(make([]int32, 0, len(lines)+1), int32(spec.Unknown)), name: spec.Name}
	for i, line := range lines {
		lemma, number, _ := strings.Cut(line, "\t")
		level, err := strconv.Atoi(number)
		if err != nil || level < 1 || level > highest {
			return nil, b.FileError(spec.File, fmt.Errorf("line %d is not a lemma, a tab and a level from 1 to %d", i+1, highest))
		}
		lines[i], l.levels = lemma, append(l.levels, int32(level))
	}
	l.lemmas = bundle.NewVocabulary(lines)
	return l, nil
}

// Level returns a word's level.
func (l *Lexicon) Level(word *lang.Analysis) int {
	level := int(l.levels[l.lemmas.ID(word.Lemma)])
	if word.POS == "PROPN" && l.name > 0 {
		return min(level, l.name)
	}
	return level
}
