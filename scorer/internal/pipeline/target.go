package pipeline

import (
	"math"

	"github.com/readlevel/readlevel/schema"
)

// checkTarget says whether the document meets its target. An unmet one always has a
// sentence to change. So where a text misses its grade with no sentence above that
// grade's ceiling, the ceiling comes down to just below the hardest sentences.
func checkTarget(d *doc) error {
	if d.ceiling == noneAbove {
		return nil
	}
	met := d.result.Level <= d.ceiling
	if d.TargetGrade != nil {
		if met = int(math.Round(*d.result.Grade)) <= *d.TargetGrade; !met {
			d.ceiling = lowered(d.ceiling, d.evidence.Hardest())
		}
	}
	d.result.Target = d.target(met)
	return nil
}

// lowered returns a ceiling that a sentence of the hardest level is above, unless that is level 1.
func lowered(ceiling, hardest int) int {
	if hardest == 1 {
		return ceiling
	}
	return min(ceiling, hardest-1)
}

func (d *doc) target(met bool) *schema.Target {
	t, words := &schema.Target{Level: d.ceiling, Grade: d.TargetGrade}, 0
	for i := range d.sentences {
		if s := &d.sentences[i]; s.Level > d.ceiling {
			t.SentencesAbove++
			words += s.words
		}
	}
	t.Met, t.ShareAbove = met || t.SentencesAbove == 0, rounded(float32(words)/float32(d.result.Words), 1e4)
	return t
}
