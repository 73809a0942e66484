package pipeline

import (
	"slices"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/model/decode"
)

const (
	// hardestShown is how many sentences a result names as its hardest.
	hardestShown = 5
	// scoreNoise is well above what rounding adds to a score, which depends on the sentence's batch.
	scoreNoise = 1e-3
)

// aggregate starts the result with what holds for the whole document.
func aggregate(d *doc) error {
	if d.evidence = d.evidenceOf(0, len(d.sentences)); d.evidence == nil {
		return noWords()
	}
	d.evidence.Outputs = d.outputs
	r, scale := schema.NewResult(d.Document), d.evidence.Scale
	r.Language, r.Model, r.Scale = d.language.Code, d.model.ID, scale.Name
	r.Level, r.Coarse = d.model.Document.Level(d.evidence, d.Aggregate)
	r.TypicalLevel, r.Label, r.CEFR = d.evidence.Typical(), scale.Labels[r.Level-1], schema.CEFR(r.Coarse["cefr"])
	if d.model.Grader != nil {
		grade, lowest, highest := d.model.Grader.SchoolGrade(d.evidence)
		r.Grade, r.Grades, r.Ages = &grade, schema.GradeRange(lowest, highest), schema.AgeRange(lowest, highest)
	} else if len(scale.Grades) > 0 {
		r.Grades = scale.Grades[r.Level-1]
	}
	r.Distribution = make([]int, scale.Levels())
	for i := range d.sentences {
		r.Distribution[d.sentences[i].Level-1]++
		r.Words += d.sentences[i].words
	}
	r.Hardest, d.result = hardest(d.evidence.Sentences), r
	return nil
}

// hardest returns the indexes of the first of some sentences that have the hardest first.
// Those that the model cannot tell apart come in the text's order.
func hardest(sentences []decode.Sentence) (indexes []int) {
	for len(sentences) > 0 && len(indexes) < hardestShown {
		first, start := sentences[0], len(indexes)
		for len(sentences) > 0 && sentences[0].Level == first.Level && first.Score-sentences[0].Score < scoreNoise {
			indexes, sentences = append(indexes, sentences[0].Index), sentences[1:]
		}
		slices.Sort(indexes[start:])
	}
	return indexes[:min(len(indexes), hardestShown)]
}

// levelOf returns the level of a range of sentences, such as a chapter, and its grade if
// the model gives one. A range without words has neither. A classifier's outputs are for
// the whole text, so with such a model the range has its typical level.
func (d *doc) levelOf(from, to int) (level int, grade *float64) {
	evidence := d.evidenceOf(from, to)
	switch {
	case evidence == nil:
		return 0, nil
	case d.model.Classifier != nil && d.model.Classifier.Needed(d.Aggregate):
		level = evidence.Typical()
	default:
		level, _ = d.model.Document.Level(evidence, d.Aggregate)
	}
	if d.model.Grader != nil {
		value, _, _ := d.model.Grader.SchoolGrade(evidence)
		grade = &value
	}
	return level, grade
}

// evidenceOf returns nil for a range of sentences that has no words.
func (d *doc) evidenceOf(from, to int) *decode.Document {
	indexes := d.distinct(from, to)
	if len(indexes) == 0 {
		return nil
	}
	distinct := make([]decode.Sentence, len(indexes))
	for i, at := range indexes {
		s := &d.sentences[at]
		distinct[i] = decode.Sentence{Index: at, Level: s.Level, Words: s.words, Score: s.Score, Embedding: s.Embedding}
	}
	return decode.NewDocument(&d.model.Levels.Scale, distinct)
}

// distinct returns an index for each different sentence in a range that has words. Where copies
// differ in what is normalised away, such as capitals, the hardest stands for them all.
func (d *doc) distinct(from, to int) []int {
	indexes, places := make([]int, 0, to-from), make(map[uint64]int, to-from)
	for i := from; i < to; i++ {
		s := &d.sentences[i]
		switch place, again := places[s.key]; {
		case s.words == 0:
		case !again:
			places[s.key], indexes = len(indexes), append(indexes, i)
		case s.Score > d.sentences[indexes[place]].Score+scoreNoise:
			indexes[place] = i
		}
	}
	return indexes
}
