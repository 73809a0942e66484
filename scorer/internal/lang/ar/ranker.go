package ar

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

const (
	// mostChoices and widestMargin bound the candidates that context may choose
	// from. The margin is in the weights' unit, a sixteenth of a nat.
	mostChoices  = 4
	widestMargin = 5 * 16
)

// ranker is a linear-chain conditional random field over candidates. It holds a
// signed weight for each bucket.
type ranker [1 << bucketBits]byte

// choice is a candidate that is still in the running, scored without context.
type choice struct {
	links
	score int
	// opening is what the boundary adds to it in a sentence's first word.
	opening  int
	analysis *lang.Analysis
}

func loadRanker(b *bundle.Bundle) (*ranker, error) {
	const name = "ranker.bin.gz"
	data, err := b.ReadFile(name)
	if err != nil {
		return nil, err
	}
	if len(data) != len(ranker{}) {
		return nil, b.FileError(name, fmt.Errorf("it has %d weights, not %d; export the bundle again", len(data), len(ranker{})))
	}
	return (*ranker)(data), nil
}

func (r *ranker) weight(bucket uint32) int { return int(int8(r[bucket%(1<<bucketBits)])) }

func (r *ranker) between(first, second *links) int {
	score := 0
	for i, half := range first.toNext {
		score += r.weight(half ^ second.toPrevious[i])
	}
	return score
}

// scratch is the buffer that one word's candidates are weighed in.
type scratch struct {
	candidates []candidate
	buckets    [128]uint32
}

type scored struct {
	*candidate
	score int
}

// rank returns a token's candidates, best first. They lie in the buffer.
func (a *analyzer) rank(buffer *scratch, form string, class class) []scored {
	buffer.candidates = a.lexicon.candidates(buffer.candidates, form, class)
	candidates, buckets := buffer.candidates, buffer.buckets[:0]
	ranked := make([]scored, len(candidates))
	for i := range candidates {
		ranked[i].candidate = &candidates[i]
		if len(candidates) > 1 {
			for _, bucket := range a.frequencies.appendFeatures(buckets, form, &candidates[i]) {
				ranked[i].score += a.ranker.weight(bucket)
			}
		}
	}
	slices.SortStableFunc(ranked, func(x, y scored) int { return cmp.Compare(y.score, x.score) })
	return ranked
}

// shortlist returns a token's best candidates, best first.
func (a *analyzer) shortlist(form string, class class) []choice {
	buffer := a.scratch.Get().(*scratch)
	defer a.scratch.Put(buffer)
	ranked := a.rank(buffer, form, class)
	n := min(len(ranked), mostChoices)
	for ranked[0].score-ranked[n-1].score > widestMargin {
		n--
	}
	choices := make([]choice, n)
	for i, c := range ranked[:n] {
		choices[i] = choice{links: c.links(), score: c.score, analysis: a.newAnalysis(form, class, c.candidate)}
		if n > 1 {
			choices[i].analysis.Detail.(*detail).shortlist = choices
			opening := c.openingLinks()
			choices[i].opening = a.ranker.between(&a.boundary.choices[0].links, &opening)
		}
	}
	return choices
}

// step is a token's place in the search: its choices, and for each the choice of
// the token before on the best path to it.
type step struct {
	choices []choice
	from    [mostChoices]uint8
}

// choose gives each token the analysis on the best path through the steps, of
// which there is one for each token and a boundary at each end.
func (r *ranker) choose(tokens []lang.Token, steps []step) {
	var before, here [mostChoices]int
	for j := range steps[1].choices {
		before[j] = steps[1].choices[j].opening + steps[1].choices[j].score
	}
	for t := 2; t < len(steps); t++ {
		previous, current := steps[t-1].choices, &steps[t]
		for j := range current.choices {
			c := &current.choices[j]
			here[j] = math.MinInt
			for i := range previous {
				if score := before[i] + r.between(&previous[i].links, &c.links) + c.score; score > here[j] {
					here[j], current.from[j] = score, uint8(i)
				}
			}
		}
		before = here
	}
	var best uint8
	for t := len(tokens); t > 0; t-- {
		best = steps[t+1].from[best]
		tokens[t-1].Analysis = steps[t].choices[best].analysis
	}
}
