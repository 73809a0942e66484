package pipeline

import (
	"math"

	"github.com/readlevel/readlevel/schema"
)

// checkTarget returns the stage that says whether the document meets its target. An unmet
// one always has a sentence to change. So where a text misses its grade with no sentence
// above that grade's ceiling, the ceiling comes down to just below the hardest sentences.
func checkTarget(scoreSentences stage) stage {
	return func(d *doc) error {
		if d.ceiling == noneAbove {
			return nil
		}
		met := d.result.Level <= d.ceiling
		if d.TargetGrade != nil {
			met = int(math.Round(*d.result.Grade)) <= *d.TargetGrade
			if hardest := d.evidence.Sentences[0].Level; !met && 1 < hardest && hardest <= d.ceiling {
				before := d.wants()
				if d.ceiling = hardest - 1; d.wants() != before { // More words are above it.
					if err := scoreSentences(d); err != nil {
						return err
					}
				}
			}
		}
		d.result.Target = d.target(met)
		return nil
	}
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
