package decode_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/model/decode"
)

func prepared(t *testing.T, h *decode.Head) *decode.Head {
	t.Helper()
	if err := h.Prepare(levels, 0); err != nil {
		t.Fatal(err)
	}
	return h
}

func grading(function decode.Linear) *decode.Grading {
	return &decode.Grading{Linear: function, Length: 1, Spread: 1, Ceilings: slices.Repeat([]int{5}, schema.MaxGrade+1)}
}

func TestASummaryHasEachStatistic(t *testing.T) {
	got := document(2, 4, 6, 8).Summary()
	for name, want := range map[string]float64{
		"score.max": 8, "score.top2": 7, "score.top5": 5, "score.mean": 5, "score.weighted_mean": 6,
		"score.p50": 5, "score.p75": 6.5, "sentence.log_words": math.Log(6), "shortness": 1,
	} {
		if math.Abs(got[name]-want) > 1e-9 {
			t.Errorf("%s is %v, want %v", name, got[name], want)
		}
	}
}

func TestAGradeGoesThroughItsGateAndCurveAndCountsLengthByAtMostOne(t *testing.T) {
	gate := &decode.Linear{Intercept: 0.5, Weights: []float64{0}}
	function := decode.Linear{Intercept: 2, Weights: []float64{1}, Gate: gate, Curve: [][2]float64{{0, 1}, {10, 6}}}
	h := prepared(t, &decode.Head{Inputs: []string{"score.mean"}, Score: function, Grade: grading(function)})
	// The sum is (2 + 10) / 2, which the curve takes to 4. Each sentence has ten words.
	for sentences, want := range map[int][3]float64{1: {3, 2, 5}, 3: {3, 2, 5}, 20: {3.6, 2, 5}, 60: {4, 3, 5}, 600: {4, 3, 5}} {
		grade, lowest, highest := h.SchoolGrade(document(slices.Repeat([]int{10}, sentences)...))
		if got := [3]float64{grade, float64(lowest), float64(highest)}; got != want {
			t.Errorf("%d sentences: got %v, want %v", sentences, got, want)
		}
	}
}

func TestAnyHeadKeepsItsBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	line := func() decode.Linear {
		return decode.Linear{Intercept: 10 * random.NormFloat64(), Weights: []float64{random.NormFloat64()}}
	}
	for range 2000 {
		bands := decode.Bands{Name: "band", Scores: []decode.Linear{line(), line()}, Levels: [][2]int{{1, 12}, {8, 19}}}
		h := prepared(t, &decode.Head{Inputs: []string{"score.top2"}, Score: line(), Grade: grading(line()), Bands: []decode.Bands{bands}})
		given := make([]int, 1+random.IntN(12))
		for i := range given {
			given[i] = 1 + random.IntN(levels)
		}
		d := document(given...)
		level, coarse := h.Level(d, "")
		if allowed := bands.Levels[coarse["band"]-1]; level < max(d.Typical(), allowed[0]) || level > min(d.Hardest()+1, allowed[1]) {
			t.Fatalf("%v: level %d and %v", given, level, coarse)
		}
		if grade, lowest, highest := h.SchoolGrade(d); grade < float64(lowest) || grade > float64(highest) || lowest < 0 || lowest >= highest || highest > schema.MaxGrade {
			t.Fatalf("%v: grade %v, from %d to %d", given, grade, lowest, highest)
		}
	}
}

func TestAHeadThatDoesNotFitIsRefused(t *testing.T) {
	one := decode.Linear{Weights: []float64{1}}
	for complaint, damage := range map[string]func(*decode.Head){
		"cannot read the input": func(h *decode.Head) { h.Inputs[0] = "embedding.0" },
		"with 0 weights":        func(h *decode.Head) { h.Score.Gate = &decode.Linear{} },
		"must rise":             func(h *decode.Head) { h.Grade.Curve = [][2]float64{{1, 1}, {1, 2}} },
		"ceilings":              func(h *decode.Head) { h.Grade.Ceilings = h.Grade.Ceilings[1:] },
		"cover every level": func(h *decode.Head) {
			h.Bands = []decode.Bands{{Name: "b", Scores: []decode.Linear{one}, Levels: [][2]int{{2, 19}}}}
		},
	} {
		h := &decode.Head{Inputs: []string{"score.max"}, Score: one, Grade: grading(one)}
		damage(h)
		if err := h.Prepare(levels, 0); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("got %v, want %q", err, complaint)
		}
	}
}

func TestAShortTextTakesItsGradeFromTheShortFunction(t *testing.T) {
	function := decode.Linear{Intercept: 2, Weights: []float64{0}, Short: &decode.Linear{Weights: []float64{1}}}
	h := &decode.Head{Inputs: []string{"score.max"}, Score: function, Grade: grading(function)}
	h.Grade.Length = 0
	for words, want := range map[int]float64{1: 12, 40: 7, 80: 2.6, 5000: 2} {
		d := document(12)
		d.Sentences[0].Words = words
		if got, _, _ := prepared(t, h).SchoolGrade(d); got != want {
			t.Errorf("%d words have grade %v, want %v", words, got, want)
		}
	}
}
