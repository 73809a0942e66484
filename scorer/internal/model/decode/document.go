package decode

import (
	"cmp"
	"slices"

	"github.com/readlevel/readlevel/schema"
)

// Sentence is what a document's level needs to know of one sentence with words.
type Sentence struct {
	// Index is its place among all of the document's sentences.
	Index, Level, Words int
	Score               float64
	Embedding           []float32
}

// Document is the evidence for a document's level.
type Document struct {
	Scale *schema.Scale
	// Sentences are the distinct ones, at least one, with the hardest first. So
	// repeating a sentence changes nothing that follows from them.
	Sentences []Sentence
	// Outputs are those of the bundle's classifier graph, if it has one.
	Outputs []float32
}

// DocumentModel gives a document's level, and its level on each coarser scale.
type DocumentModel interface {
	Level(d *Document, method schema.Aggregate) (level int, coarse map[string]int)
}

// NewDocument takes a document's distinct sentences, and sorts them in place.
func NewDocument(scale *schema.Scale, sentences []Sentence) *Document {
	slices.SortFunc(sentences, func(a, b Sentence) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Index-b.Index) })
	return &Document{Scale: scale, Sentences: sentences}
}

// Hardest returns the level of the hardest sentence.
func (d *Document) Hardest() int { return d.Sentences[0].Level }

// Easiest returns the level of the easiest sentence.
func (d *Document) Easiest() int { return d.Sentences[len(d.Sentences)-1].Level }

// Plain returns the level by a method that needs no fit. It returns false for the
// calibrated method.
func (d *Document) Plain(method schema.Aggregate) (level int, ok bool) {
	switch method {
	case schema.AggregateMax:
		return d.Hardest(), true
	case schema.AggregateP90:
		return d.Sentences[len(d.Sentences)/10].Level, true
	case schema.AggregateMean:
		sum := 0
		for _, s := range d.Sentences {
			sum += s.Level
		}
		return rounded(float64(sum)/float64(len(d.Sentences)), d.Scale.Levels()), true
	}
	return 0, false
}

// bound keeps a fitted level between floor and one above the hardest sentence's. A
// single sentence has its own level.
func (d *Document) bound(level, floor int) int {
	if len(d.Sentences) == 1 {
		return d.Hardest()
	}
	return min(max(level, floor), d.Hardest()+1)
}

// Typical returns the median level, weighted by words.
func (d *Document) Typical() int { return d.median(func(s Sentence) int { return s.Words }) }

// median returns the lowest level that has more than half the weight at or below it.
func (d *Document) median(weight func(Sentence) int) int {
	total := 0
	for _, s := range d.Sentences {
		total += weight(s)
	}
	i := len(d.Sentences) - 1
	for below := weight(d.Sentences[i]); 2*below <= total; below += weight(d.Sentences[i]) {
		i--
	}
	return d.Sentences[i].Level
}
