// Package eval measures levels against labelled data, with the metrics of the
// BAREC paper.
//
// It may import schema. It reaches a model only through [Scorer].
package eval

import (
	"maps"
	"slices"

	"github.com/readlevel/readlevel/schema"
)

// Pair is a gold level and the level that was given for it.
type Pair struct{ Gold, Given int }

// Metrics compare given levels with gold ones. Shares run from 0 to 1.
type Metrics struct {
	Count int `json:"count"`
	// QWK is Cohen's kappa with quadratic weights.
	QWK       float64 `json:"qwk"`
	Accuracy  float64 `json:"accuracy"`
	WithinOne float64 `json:"within_one"`
	// Distance is the mean absolute difference.
	Distance float64 `json:"distance"`
	// Coarse is the accuracy on each coarser scale.
	Coarse map[string]float64 `json:"coarse_accuracy,omitempty"`
	// Levels has an entry for each gold level that occurs, in rising order.
	Levels []LevelMetrics `json:"levels"`
}

// LevelMetrics say how the items of one gold level fared.
type LevelMetrics struct {
	Level int `json:"level"`
	Count int `json:"count"`
	// SignedError is the mean of given less gold: above 0 where they are overrated.
	SignedError float64 `json:"signed_error"`
}

// Measure returns the metrics of pairs on a scale, or nil if there are none.
func Measure(pairs []Pair, scale *schema.Scale) *Metrics {
	if len(pairs) == 0 {
		return nil
	}
	m := &Metrics{Count: len(pairs), QWK: kappa(pairs), Coarse: map[string]float64{}}
	m.Accuracy = share(pairs, func(p Pair) bool { return p.Given == p.Gold })
	m.WithinOne = share(pairs, func(p Pair) bool { return p.distance() <= 1 })
	m.Distance = mean(pairs, Pair.distance)
	for name := range scale.Coarse {
		m.Coarse[name] = share(pairs, func(p Pair) bool { return scale.Coarsen(p.Given)[name] == scale.Coarsen(p.Gold)[name] })
	}
	byGold := map[int][]Pair{}
	for _, p := range pairs {
		byGold[p.Gold] = append(byGold[p.Gold], p)
	}
	for _, level := range slices.Sorted(maps.Keys(byGold)) {
		m.Levels = append(m.Levels, LevelMetrics{level, len(byGold[level]), mean(byGold[level], Pair.error)})
	}
	return m
}

// kappa is one less the mean squared error over what it would be by chance. By
// chance it is the sum of both variances and the squared difference of the means.
func kappa(pairs []Pair) float64 {
	observed := mean(pairs, func(p Pair) int { return p.error() * p.error() })
	if observed == 0 {
		return 1
	}
	squares := mean(pairs, func(p Pair) int { return p.Gold*p.Gold + p.Given*p.Given })
	product := mean(pairs, func(p Pair) int { return p.Gold }) * mean(pairs, func(p Pair) int { return p.Given })
	return 1 - observed/(squares-2*product)
}

func (p Pair) error() int    { return p.Given - p.Gold }
func (p Pair) distance() int { return max(p.error(), -p.error()) }

func mean(pairs []Pair, of func(Pair) int) float64 {
	sum := 0
	for _, p := range pairs {
		sum += of(p)
	}
	return float64(sum) / float64(len(pairs))
}

func share(pairs []Pair, holds func(Pair) bool) float64 {
	return mean(pairs, func(p Pair) int {
		if holds(p) {
			return 1
		}
		return 0
	})
}
