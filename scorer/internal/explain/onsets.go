package explain

import (
	"errors"
	"fmt"
	"strings"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

const onsetsFile = "onsets.tsv"

// Onsets holds the level at which each trait of a language begins in labelled text.
type Onsets struct {
	// levels is the size of the scale that the text was labelled on.
	levels int
	// steps has the rising counts of each trait. A construction has one step.
	steps map[schema.ReasonCode][]step
}

type step struct {
	count int
	level float64
}

// ReadOnsets reads a bundle's table. Its first line gives the number of levels, and each
// other line a trait's code, its least count and its level.
func ReadOnsets(b *bundle.Bundle) (*Onsets, error) {
	lines, err := b.ReadLines(onsetsFile)
	if err != nil {
		return nil, err
	}
	o := &Onsets{steps: map[schema.ReasonCode][]step{}}
	if _, err := fmt.Sscanf(strings.Join(lines, "\n"), "levels %d", &o.levels); err != nil || o.levels < 2 {
		return nil, b.FileError(onsetsFile, errors.New(`line 1 needs "levels", a tab and the size of the scale`))
	}
	for i, line := range lines[1:] {
		var code schema.ReasonCode
		var s step
		if _, err := fmt.Sscan(line, &code, &s.count, &s.level); err != nil || messages[code] == "" || !(s.level >= 1 && s.level <= float64(o.levels)) {
			return nil, b.FileError(onsetsFile, fmt.Errorf("line %d needs a reason's code, a count and a level, with tabs between", i+2))
		}
		o.steps[code] = append(o.steps[code], s)
	}
	return o, nil
}

// of returns where a trait begins on a scale of so many levels, or 0 if it raises no level.
func (o *Onsets) of(trait lang.Trait, levels int) float64 {
	onset := 0.0
	for _, s := range o.steps[trait.Code] {
		if trait.Count >= s.count {
			onset = 1 + (s.level-1)*float64(levels-1)/float64(o.levels-1)
		}
	}
	return onset
}
