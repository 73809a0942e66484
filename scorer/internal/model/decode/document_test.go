package decode_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/model/decode"
)

const levels = 19

// document returns distinct sentences of these levels, each of as many words.
func document(sentenceLevels ...int) *decode.Document {
	sentences := make([]decode.Sentence, len(sentenceLevels))
	for i, level := range sentenceLevels {
		sentences[i] = decode.Sentence{Index: i, Level: level, Score: float64(level), Words: level}
	}
	scale, _ := schema.KnownScale("barec19")
	return decode.NewDocument(&scale, sentences)
}

func levelOf(d *decode.Document, method schema.Aggregate, fit *decode.Aggregation) int {
	level, _ := fit.Level(d, method)
	return level
}

func TestEachAggregate(t *testing.T) {
	p := document(2, 2, 2, 3, 3, 3, 4, 4, 4, 9, 15)
	for how, want := range map[schema.Aggregate]int{
		schema.AggregateMax: 15, schema.AggregateP90: 9, schema.AggregateMean: 5, schema.AggregateCalibrated: 14,
	} {
		if got := levelOf(p, how, &decode.Aggregation{Intercept: -1, Slope: 1, Softness: 1}); got != want {
			t.Errorf("%s: level %d, want %d", how, got, want)
		}
	}
	if got := levelOf(p, schema.AggregateCalibrated, nil); got != 15 {
		t.Errorf("without a fit: level %d, want the hardest sentence's", got)
	}
	if got := p.Typical(); got != 4 {
		t.Errorf("typical level %d, want 4, where the median sentence has 3", got)
	}
}

func TestSeveralHardSentencesCountForMoreThanOneButLengthDoesNot(t *testing.T) {
	fit := &decode.Aggregation{Intercept: -3, Slope: 1, Softness: 1}
	level := func(hard, easy int) int {
		p := document(slices.Concat(slices.Repeat([]int{14}, hard), slices.Repeat([]int{8}, easy))...)
		return levelOf(p, schema.AggregateCalibrated, fit)
	}
	if one, several, long := level(1, 20), level(8, 20), level(8, 20_000); one != 11 || several != 13 || long != 13 {
		t.Errorf("levels %d, %d and %d, want 11, 13 and 13", one, several, long)
	}
}

func TestAnyFitKeepsTheBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		fit := &decode.Aggregation{Intercept: 10 * random.NormFloat64(), Slope: 0.1 + 2*random.Float64(), Softness: 0.01 + random.Float64()}
		given := make([]int, 1+random.IntN(12))
		for i := range given {
			given[i] = 1 + random.IntN(levels)
		}
		p := document(given...)
		got := levelOf(p, schema.AggregateCalibrated, fit)
		slices.Sort(given)
		lowest, highest := max(given[len(given)/2], p.Typical()), min(given[len(given)-1]+min(len(given)-1, 1), levels)
		if got < lowest || got > highest {
			t.Fatalf("%v with %+v: level %d, want %d to %d", given, fit, got, lowest, highest)
		}
	}
}
