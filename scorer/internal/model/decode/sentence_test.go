package decode_test

import (
	"math"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/model/decode"
)

func TestMembersOutputsBecomeALevel(t *testing.T) {
	// The likeliest level of split is 1, and its expected one 2.5.
	split, sure := []float32{0.4, 0.1, 0.1, 0.4}, []float32{0, 0, 0.1, 0.9}
	cuts := []float64{1.5, 2.2, 3.5}
	for name, c := range map[string]struct {
		decoding decode.Decoding
		outputs  [][]float32
		weights  []float64
		want     int
	}{
		"the likeliest":         {outputs: [][]float32{split}, want: 1},
		"cuts on the expected":  {decoding: decode.Decoding{Cuts: cuts}, outputs: [][]float32{split}, want: 3},
		"a rounded score":       {outputs: [][]float32{{2.4}}, want: 2},
		"cuts on a score":       {decoding: decode.Decoding{Cuts: cuts}, outputs: [][]float32{{2.4}}, want: 3},
		"a score off the scale": {outputs: [][]float32{{40}}, want: 4},
		"fusion":                {decoding: decode.Decoding{Cuts: cuts}, outputs: [][]float32{{1}, sure}, want: 3},
		"weighted fusion":       {decoding: decode.Decoding{Cuts: cuts}, outputs: [][]float32{{1}, sure}, weights: []float64{9, 1}, want: 1},
		"the average":           {decoding: decode.Decoding{Ensemble: decode.Average}, outputs: [][]float32{split, sure, sure}, want: 3},
		"the most common":       {decoding: decode.Decoding{Ensemble: decode.MostCommon}, outputs: [][]float32{split, sure, {4.2}}, want: 4},
		"a tie for most common": {decoding: decode.Decoding{Ensemble: decode.MostCommon}, outputs: [][]float32{sure, split}, want: 4},
	} {
		t.Run(name, func(t *testing.T) {
			weights := make([]float64, len(c.outputs))
			copy(weights, c.weights)
			got := c.decoding.Sentence(c.outputs, weights, 4)
			if got.Level != c.want {
				t.Errorf("level %d, want %d", got.Level, c.want)
			}
			var total float32
			for _, p := range got.Probabilities {
				total += p
			}
			if math.Abs(float64(total)-1) > 1e-5 {
				t.Errorf("the probabilities %v add up to %v", got.Probabilities, total)
			}
		})
	}
}

func TestConfidenceIsTheCalibratedProbabilityWithinOne(t *testing.T) {
	outputs := [][]float32{{0.5, 0.25, 0.125, 0.125}}
	for want, fit := range map[float64]*decode.Logistic{0.75: nil, 0.9: {Slope: 2}, 0.5: {Slope: 1, Intercept: -math.Log(3)}} {
		decoding := decode.Decoding{Confidence: fit}
		if got := decoding.Sentence(outputs, []float64{1}, 4).Confidence; math.Abs(float64(got)-want) > 1e-6 {
			t.Errorf("with %+v the confidence is %v, want %v", fit, got, want)
		}
	}
}

func TestConstantsThatDoNotFitAreNamed(t *testing.T) {
	one := []float64{1}
	for want, err := range map[string]error{
		`"median"`:   (&decode.Decoding{Ensemble: "median"}).Validate(3, one),
		"2 rising":   (&decode.Decoding{Cuts: []float64{2, 1}}).Validate(3, one),
		"3 rising":   (&decode.Decoding{Cuts: []float64{1, 2}}).Validate(4, one),
		"negative":   (&decode.Decoding{}).Validate(3, []float64{1, -1}),
		`"softness"`: (&decode.Aggregation{Slope: 1}).Validate(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}
