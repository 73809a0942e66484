package pipeline

import (
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/model/decode"
)

// hardestShown is how many sentences a result names as its hardest.
const hardestShown = 5

// aggregate starts the result with what holds for the whole document.
func aggregate(d *doc) error {
	scale, indexes := &d.model.Levels.Scale, d.distinct()
	if len(indexes) == 0 {
		return noWords()
	}
	distinct := make([]decode.Sentence, len(indexes))
	for i, at := range indexes {
		s := &d.sentences[at]
		distinct[i] = decode.Sentence{Index: at, Level: s.Level, Words: s.words, Score: s.Score}
	}
	d.evidence = decode.NewDocument(scale, distinct)
	d.evidence.Outputs = d.outputs

	r := schema.NewResult(d.Document)
	r.Language, r.Model, r.Scale = d.language.Code, d.model.ID, scale.Name
	r.Level, r.Coarse = d.model.Document.Level(d.evidence, d.Aggregate)
	r.TypicalLevel, r.Label = d.evidence.Typical(), scale.Labels[r.Level-1]
	if len(scale.Grades) > 0 {
		r.Grades = scale.Grades[r.Level-1]
	}
	r.Distribution = make([]int, scale.Levels())
	for i := range d.sentences {
		r.Distribution[d.sentences[i].Level-1]++
		r.Words += d.sentences[i].words
	}
	for _, s := range d.evidence.Sentences[:min(len(distinct), hardestShown)] {
		r.Hardest = append(r.Hardest, s.Index)
	}
	if d.result = r; d.Target != nil {
		r.Target = d.target(*d.Target)
	}
	return nil
}

// distinct returns the index of each sentence that has words and repeats no earlier one.
func (d *doc) distinct() []int {
	indexes, seen := make([]int, 0, len(d.sentences)), make(map[uint64]struct{}, len(d.sentences))
	for i := range d.sentences {
		if _, again := seen[d.sentences[i].key]; !again && d.sentences[i].words > 0 {
			seen[d.sentences[i].key], indexes = struct{}{}, append(indexes, i)
		}
	}
	return indexes
}

func (d *doc) target(level int) *schema.Target {
	t, words := &schema.Target{Level: level, Met: d.result.Level <= level}, 0
	for i := range d.sentences {
		if s := &d.sentences[i]; s.Level > level {
			t.SentencesAbove++
			words += s.words
		}
	}
	t.ShareAbove = rounded(float32(words)/float32(d.result.Words), 1e4)
	return t
}
