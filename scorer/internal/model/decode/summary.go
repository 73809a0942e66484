package decode

import (
	"math"
	"strconv"
	"strings"
)

// statistics are the summaries of a document's sentences that a head can read, beside
// the means of their embeddings.
func statistics() map[string]func(*Document) float64 {
	score := func(s *Sentence) float64 { return s.Score }
	words := func(s *Sentence) float64 { return float64(s.Words) }
	return map[string]func(*Document) float64{
		"score.max":           func(d *Document) float64 { return d.topMean(1) },
		"score.top2":          func(d *Document) float64 { return d.topMean(2) },
		"score.top5":          func(d *Document) float64 { return d.topMean(5) },
		"score.soft_max":      func(d *Document) float64 { return d.softMaximum(0.7) },
		"score.p90":           func(d *Document) float64 { return d.quantile(0.9) },
		"score.p75":           func(d *Document) float64 { return d.quantile(0.75) },
		"score.p50":           func(d *Document) float64 { return d.quantile(0.5) },
		"score.p25":           func(d *Document) float64 { return d.quantile(0.25) },
		"score.mean":          func(d *Document) float64 { return d.topMean(len(d.Sentences)) },
		"score.weighted_mean": func(d *Document) float64 { return d.weightedMean(score) },
		"sentence.log_words":  func(d *Document) float64 { return math.Log(d.weightedMean(words)) },
	}
}

// statistic returns what computes a named input of a head, or nil. "embedding.3" is the
// mean of the fourth number of the sentences' embeddings, which have so many numbers.
func statistic(name string, embedding int) func(*Document) float64 {
	if digits, ok := strings.CutPrefix(name, "embedding."); ok {
		i, err := strconv.Atoi(digits)
		if err != nil || i < 0 || i >= embedding {
			return nil
		}
		return func(d *Document) float64 {
			return d.weightedMean(func(s *Sentence) float64 { return float64(s.Embedding[i]) })
		}
	}
	return statistics()[name]
}

// Summary returns every input that a head could read, and the text's "shortness", for fitting one.
func (d *Document) Summary() map[string]float64 {
	summary := map[string]float64{"shortness": d.shortness()}
	for name, compute := range statistics() {
		summary[name] = compute(d)
	}
	size := len(d.Sentences[0].Embedding)
	for i := range size {
		name := "embedding." + strconv.Itoa(i)
		summary[name] = statistic(name, size)(d)
	}
	return summary
}

// topMean returns the mean score of the n hardest sentences.
func (d *Document) topMean(n int) float64 {
	top, sum := d.Sentences[:min(n, len(d.Sentences))], 0.0
	for i := range top {
		sum += top[i].Score
	}
	return sum / float64(len(top))
}

// softMaximum counts only the eight hardest sentences, so that length alone never
// makes a text hard.
func (d *Document) softMaximum(softness float64) float64 {
	highest, near := d.Sentences[0].Score, 0.0
	for _, s := range d.Sentences[:min(len(d.Sentences), 8)] {
		near += math.Exp((s.Score - highest) / softness)
	}
	return highest + softness*math.Log(near)
}

func (d *Document) quantile(q float64) float64 {
	at, share := math.Modf((1 - q) * float64(len(d.Sentences)-1))
	return (1-share)*d.Sentences[int(at)].Score + share*d.Sentences[min(int(at)+1, len(d.Sentences)-1)].Score
}

// weightedMean weighs each sentence by its words.
func (d *Document) weightedMean(value func(*Sentence) float64) float64 {
	var sum, words float64
	for i := range d.Sentences {
		s := &d.Sentences[i]
		sum, words = sum+float64(s.Words)*value(s), words+float64(s.Words)
	}
	return sum / words
}

// shortness is 1 for a text of up to 30 words and 0 from 600 words on. Between, it falls
// with the logarithm of the words.
func (d *Document) shortness() float64 {
	const fewest, most = 30.0, 600.0
	return min(max(math.Log(most/float64(d.words()))/math.Log(most/fewest), 0), 1)
}

func (d *Document) words() (words int) {
	for i := range d.Sentences {
		words += d.Sentences[i].Words
	}
	return words
}
