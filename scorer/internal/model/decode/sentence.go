// Package decode turns the outputs of sentence models into levels, and the
// levels of sentences into a document's. It is arithmetic alone, with constants
// that a bundle's manifest gives.
//
// It may import schema.
package decode

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Ensemble is a way to join the members of a bundle.
type Ensemble string

// The ensembles. The first is the default, and the one for a single member.
const (
	// Fusion weighs the members' probabilities.
	Fusion Ensemble = "fusion"
	// Average takes the mean of the members' levels.
	Average Ensemble = "average"
	// MostCommon takes the level that most members give; the first member's wins a tie.
	MostCommon Ensemble = "most_common"
)

// Decoding says how members' outputs become a sentence's level.
type Decoding struct {
	Ensemble Ensemble `json:"ensemble,omitzero"`
	// Cuts are the scores at which each level above the first begins. With them,
	// fusion scores by the expected level. Without them, it takes the most
	// probable level, and a score is rounded.
	Cuts []float64 `json:"cuts,omitzero"`
	// Spread is the deviation of the bell of probabilities that stands in for a
	// member which writes one score. The default is 1.5 levels.
	Spread float64 `json:"spread,omitzero"`
	// Confidence calibrates the probability within one of the level.
	Confidence *Logistic `json:"confidence,omitzero"`
}

// Logistic maps a probability p to sigmoid(Slope*logit(p) + Intercept).
type Logistic struct {
	Slope     float64 `json:"slope"`
	Intercept float64 `json:"intercept"`
}

// Prediction is what a bundle says of one sentence.
type Prediction struct {
	Level int
	// Score is the place on the scale that Level was cut or rounded from.
	Score         float64
	Confidence    float32
	Probabilities []float32
	// Embedding is what the sentence model writes for the document's head, if anything.
	Embedding []float32
}

// Validate reports a decoding that does not fit a scale and its members' weights.
func (d *Decoding) Validate(levels int, weights []float64) error {
	switch {
	case !slices.Contains([]Ensemble{"", Fusion, Average, MostCommon}, d.Ensemble):
		return fmt.Errorf("the ensemble %q is none of fusion, average and most_common", d.Ensemble)
	case len(d.Cuts) > 0 && (len(d.Cuts) != levels-1 || !slices.IsSorted(d.Cuts)):
		return fmt.Errorf(`"cuts" must be %d rising numbers`, levels-1)
	case d.Spread < 0 || slices.Min(weights) < 0:
		return errors.New("a spread or a weight is negative")
	}
	return nil
}

// Sentence joins the members' outputs. Each holds a probability for each level,
// or one score. A weight of 0 counts as 1.
func (d *Decoding) Sentence(outputs [][]float32, weights []float64, levels int) Prediction {
	v := Prediction{Probabilities: make([]float32, levels)}
	var total, expected float64
	for i := range outputs {
		total += cmp.Or(weights[i], 1)
	}
	for i, output := range outputs {
		share := cmp.Or(weights[i], 1) / total
		expected += share * Expected(output)
		for level, p := range d.probabilities(output, levels) {
			v.Probabilities[level] += float32(share) * p
		}
	}
	switch {
	case d.Ensemble == Average || d.Ensemble == MostCommon:
		v.Score = d.vote(outputs, levels)
	case len(d.Cuts) > 0:
		v.Score = expected
	default:
		v.Score = float64(likeliest(v.Probabilities, levels))
	}
	v.Level = rounded(v.Score, levels)
	if len(d.Cuts) > 0 {
		below, _ := slices.BinarySearch(d.Cuts, v.Score)
		v.Level = below + 1
	}
	v.Confidence = d.confidence(v)
	return v
}

// Lowest returns the prediction for a sentence without words.
func Lowest(levels int) Prediction {
	certain := make([]float32, levels)
	certain[0] = 1
	return Prediction{Level: 1, Score: 1, Confidence: 1, Probabilities: certain}
}

// Expected returns a member's score, or the mean level of its probabilities.
func Expected(output []float32) float64 {
	if len(output) == 1 {
		return float64(output[0])
	}
	var mean float64
	for i, p := range output {
		mean += float64(i+1) * float64(p)
	}
	return mean
}

func (d *Decoding) probabilities(output []float32, levels int) []float32 {
	if len(output) > 1 {
		return output
	}
	centre := min(max(float64(output[0]), 1), float64(levels))
	bell, total := make([]float32, levels), float32(0)
	for i := range bell {
		z := (float64(i+1) - centre) / max(cmp.Or(d.Spread, 1.5), 0.1)
		bell[i] = float32(math.Exp(-z * z / 2))
		total += bell[i]
	}
	for i := range bell {
		bell[i] /= total
	}
	return bell
}

func (d *Decoding) vote(outputs [][]float32, levels int) float64 {
	votes, sum := make([]int, levels+1), 0
	for _, output := range outputs {
		level := likeliest(output, levels)
		votes[level]++
		sum += level
	}
	if d.Ensemble == Average {
		return float64(sum) / float64(len(outputs))
	}
	most := slices.Max(votes)
	first := slices.IndexFunc(outputs, func(output []float32) bool { return votes[likeliest(output, levels)] == most })
	return float64(likeliest(outputs[first], levels))
}

func (d *Decoding) confidence(v Prediction) float32 {
	var near float64
	for _, p := range v.Probabilities[max(v.Level-2, 0):min(v.Level+1, len(v.Probabilities))] {
		near += float64(p)
	}
	near = min(max(near, 1e-4), 1-1e-4)
	if c := d.Confidence; c != nil {
		near = 1 / (1 + math.Exp(-c.Slope*math.Log(near/(1-near))-c.Intercept))
	}
	return float32(near)
}

func likeliest(output []float32, levels int) int {
	if len(output) == 1 {
		return rounded(float64(output[0]), levels)
	}
	return slices.Index(output, slices.Max(output)) + 1
}

func rounded(score float64, levels int) int {
	return int(min(max(math.Round(score), 1), float64(levels)))
}
