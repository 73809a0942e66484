package ar

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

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
	score int32
	// opening is what the boundary adds to it in a sentence's first word.
	opening int32
	// analysed is nil until the choice is first taken.
	analysed atomic.Pointer[lang.Analysis]
	detail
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

type scored struct {
	*candidate
	score int
}

// candidates lists those of a token with their entries described. They lie in the buffer.
func (a *analyzer) candidates(buffer *scratch, form string, class class) []candidate {
	candidates := a.lexicon.candidates(buffer, form, class)
	for i := range candidates {
		// The lexicon's entries were described at load. A guess has its own, as has an unanalysed token, which lacks a key.
		if c := &candidates[i]; c.guessed || c.key == "" {
			a.frequencies.describe(c.entry)
		}
	}
	return candidates
}

// rank returns a token's candidates, best first. They lie in the buffer.
func (a *analyzer) rank(buffer *scratch, form string, class class) []scored {
	candidates, ranked := a.candidates(buffer, form, class), buffer.ranked[:0]
	if len(candidates) == 1 {
		return append(ranked, scored{candidate: &candidates[0]})
	}
	word := a.frequencies.spellings(form)
	for i := range candidates {
		c := scored{candidate: &candidates[i]}
		for _, bucket := range a.frequencies.listFeatures(&buffer.features, &word, c.candidate) {
			c.score += a.ranker.weight(bucket)
		}
		ranked = append(ranked, c)
	}
	slices.SortStableFunc(ranked, func(x, y scored) int { return cmp.Compare(y.score, x.score) })
	buffer.ranked = ranked
	return ranked
}

// shortlist returns a token's best candidates, best first.
func (a *analyzer) shortlist(form string, class class) *word {
	buffer := a.scratch.Get().(*scratch)
	defer a.scratch.Put(buffer)
	ranked := a.rank(buffer, form, class)
	n := min(len(ranked), mostChoices)
	for ranked[0].score-ranked[n-1].score > widestMargin {
		n--
	}
	w := &word{form: form, class: class, analyzer: a, choices: make([]choice, n)}
	for i, c := range ranked[:n] {
		chosen := &w.choices[i]
		chosen.links, chosen.score, chosen.detail = c.links(false), int32(c.score), newDetail(w, c.candidate)
		if opening := chosen.links; n > 1 {
			if c.proclitics.withoutWaw != nil {
				opening = c.links(true)
			}
			chosen.opening = int32(a.ranker.between(&a.boundary.choices[0].links, &opening))
		}
	}
	return w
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
		before[j] = int(steps[1].choices[j].opening + steps[1].choices[j].score)
	}
	for t := 2; t < len(steps); t++ {
		previous, current := steps[t-1].choices, &steps[t]
		if len(previous) == 1 && len(current.choices) == 1 {
			continue // Every path takes this step.
		}
		for j := range current.choices {
			c := &current.choices[j]
			here[j] = math.MinInt
			for i := range previous {
				if score := before[i] + r.between(&previous[i].links, &c.links) + int(c.score); score > here[j] {
					here[j], current.from[j] = score, uint8(i)
				}
			}
		}
		before = here
	}
	var best uint8
	for t := len(tokens); t > 0; t-- {
		best = steps[t+1].from[best]
		tokens[t-1].Analysis = steps[t].choices[best].analysis()
	}
}
