package decode

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/readlevel/readlevel/schema"
)

// Head is a [DocumentModel] of linear functions over summaries of the sentence
// model's outputs. It also gives the school grade. It needs no tokens, so it serves
// any range of a document's sentences at little cost.
type Head struct {
	// Inputs names the summaries, in the order of each function's weights.
	Inputs []string `json:"inputs"`
	// Score is rounded to the calibrated level.
	Score Linear   `json:"level"`
	Grade *Grading `json:"grade,omitzero"`
	// Bands are coarse scales that are predicted, not grouped from the level.
	Bands []Bands `json:"bands,omitzero"`

	inputs []func(*Document) float64
}

// Linear is a weighted sum of a head's inputs.
type Linear struct {
	Intercept float64   `json:"intercept"`
	Weights   []float64 `json:"weights"`
	// Gate, if any, multiplies the sum. It lets some inputs count only where others are high.
	Gate *Linear `json:"gate,omitzero"`
	// Curve, if any, then maps the sum through rising points, with straight lines between
	// them and no change beyond the first and the last.
	Curve [][2]float64 `json:"curve,omitzero"`
	// Short, if any, stands in for a level's or a grade's function in a text of few words,
	// whose summaries are too unsteady for a function fitted on passages.
	Short *Linear `json:"short,omitzero"`
}

// halfShortWords is the length of a text that takes half its value from [Linear.Short].
const halfShortWords = 40.0

// Grading gives the school grade whose books read like a text.
type Grading struct {
	Linear
	// Length is how much lower the grade of the shortest text is, from 0 to 1.
	Length float64 `json:"length"`
	// Spread is half the likely range around the grade of a long text. That of the
	// shortest is half a grade more.
	Spread float64 `json:"spread"`
	// Ceilings gives, for each grade from 0, the level that its books' sentences seldom pass.
	Ceilings []int `json:"ceilings"`
}

// Bands is a coarse scale. A document has the band with the highest score among those
// that go with its level.
type Bands struct {
	Name   string   `json:"name"`
	Scores []Linear `json:"scores"`
	// Levels gives the lowest and the highest level that go with each band.
	Levels [][2]int `json:"levels"`
}

// Prepare checks the head against a scale of so many levels and sentence embeddings of
// a size, and readies it for use. Nil is valid.
func (h *Head) Prepare(levels, embedding int) error {
	if h == nil {
		return nil
	}
	h.inputs = make([]func(*Document) float64, len(h.Inputs))
	for i, name := range h.Inputs {
		if h.inputs[i] = statistic(name, embedding); h.inputs[i] == nil {
			return fmt.Errorf("the head cannot read the input %.40q", name)
		}
	}
	err := h.Score.validate(len(h.Inputs))
	if g := h.Grade; g != nil {
		err = errors.Join(err, g.validate(len(h.Inputs)))
		if g.Length < 0 || g.Length > 1 || g.Spread < 0 || len(g.Ceilings) != schema.MaxGrade+1 ||
			!slices.IsSorted(g.Ceilings) || g.Ceilings[0] < 1 || g.Ceilings[schema.MaxGrade] > levels {
			return fmt.Errorf(`the grade needs a "length" from 0 to 1, a "spread", and %d "ceilings" that rise from level 1 to at most %d`, schema.MaxGrade+1, levels)
		}
	}
	for _, bands := range h.Bands {
		err = errors.Join(err, bands.validate(len(h.Inputs), levels))
	}
	return err
}

func (l *Linear) validate(inputs int) error {
	if l == nil {
		return nil
	}
	if len(l.Weights) != inputs {
		return fmt.Errorf("the head has %d inputs, but a function with %d weights", inputs, len(l.Weights))
	}
	for i := 1; i < len(l.Curve); i++ {
		if l.Curve[i][0] <= l.Curve[i-1][0] || l.Curve[i][1] < l.Curve[i-1][1] {
			return errors.New(`the points of a "curve" must rise`)
		}
	}
	return errors.Join(l.Gate.validate(inputs), l.Short.validate(inputs))
}

func (b *Bands) validate(inputs, levels int) (err error) {
	for level := 1; level <= levels; level++ {
		if b.Name == "" || len(b.Scores) != len(b.Levels) || !slices.ContainsFunc(b.Levels, func(r [2]int) bool { return within(level, r) }) {
			return errors.New(`bands need a "name", and "scores" and "levels" for each band, which together cover every level`)
		}
	}
	for _, score := range b.Scores {
		err = errors.Join(err, score.validate(inputs))
	}
	return err
}

func within(level int, bounds [2]int) bool { return bounds[0] <= level && level <= bounds[1] }

func (h *Head) summarize(d *Document) []float64 {
	values := make([]float64, len(h.inputs))
	for i, compute := range h.inputs {
		values[i] = compute(d)
	}
	return values
}

func (l *Linear) at(inputs []float64) float64 {
	sum := l.Intercept
	for i, weight := range l.Weights {
		sum += weight * inputs[i]
	}
	if l.Gate != nil {
		sum *= l.Gate.at(inputs)
	}
	next := slices.IndexFunc(l.Curve, func(point [2]float64) bool { return point[0] > sum })
	switch {
	case len(l.Curve) == 0:
		return sum
	case next == 0:
		return l.Curve[0][1]
	case next < 0:
		return l.Curve[len(l.Curve)-1][1]
	}
	from, to := l.Curve[next-1], l.Curve[next]
	return from[1] + (sum-from[0])/(to[0]-from[0])*(to[1]-from[1])
}

// of returns the function's value for a document, blended with that of Short.
func (l *Linear) of(d *Document, inputs []float64) float64 {
	value := l.at(inputs)
	if l.Short == nil {
		return value
	}
	return value + (l.Short.at(inputs)-value)/(1+math.Pow(float64(d.words())/halfShortWords, 4))
}

// Level keeps the calibrated level between the typical level and one above the hardest sentence's.
func (h *Head) Level(d *Document, method schema.Aggregate) (int, map[string]int) {
	inputs := h.summarize(d)
	level, plain := d.Plain(method)
	if !plain {
		level = d.bound(rounded(h.Score.of(d, inputs), d.Scale.Levels()), d.Typical())
	}
	coarse := d.Scale.Coarsen(level)
	for _, bands := range h.Bands {
		if coarse == nil {
			coarse = map[string]int{}
		}
		best := math.Inf(-1)
		for i := range bands.Scores {
			if score := bands.Scores[i].at(inputs); within(level, bands.Levels[i]) && score > best {
				coarse[bands.Name], best = i+1, score
			}
		}
	}
	return level, coarse
}

// SchoolGrade returns the grade, to one decimal, and the likely range around it, which
// spans at least two grades. The head must have a Grade.
func (h *Head) SchoolGrade(d *Document) (grade float64, lowest, highest int) {
	shortness := d.shortness()
	grade = min(max(h.Grade.of(d, h.summarize(d))-h.Grade.Length*shortness, 0), schema.MaxGrade)
	grade = math.Round(10*grade) / 10
	spread := max(h.Grade.Spread, 0.5) + shortness/2
	lowest = min(max(int(math.Round(grade-spread)), 0), schema.MaxGrade-1)
	return grade, lowest, min(max(int(math.Round(grade+spread)), lowest+1), schema.MaxGrade)
}
