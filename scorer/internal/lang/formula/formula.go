// Package formula computes the classic readability scores from the counts that
// a language supplies.
//
// It may import schema.
package formula

import (
	"math"

	"github.com/readlevel/readlevel/schema"
)

// English returns LIX, ARI, Flesch's reading ease, the Flesch-Kincaid grade and
// Gunning's Fog.
func English(c schema.Counts) *schema.Formulas {
	f := &schema.Formulas{Counts: c}
	if m, ok := meansOf(c); ok {
		f.LIX = rounded(m.sentenceLength + 100*m.hard)
		f.ARI = rounded(4.71*m.letters + 0.5*m.sentenceLength - 21.43)
		f.Flesch = rounded(206.835 - 1.015*m.sentenceLength - 84.6*m.syllables)
		f.FleschKincaid = rounded(0.39*m.sentenceLength + 11.8*m.syllables - 15.59)
		f.Fog = rounded(0.4 * (m.sentenceLength + 100*m.complex))
	}
	return f
}

// Arabic returns OSMAN and Al-Heeti's grade, beside the scores of [English].
func Arabic(c schema.Counts) *schema.Formulas {
	f := English(c)
	if m, ok := meansOf(c); ok {
		f.Osman = rounded(200.791 - 1.015*m.sentenceLength - 24.181*(m.hard+m.syllables+m.complex+m.faseeh))
		f.AlHeeti = rounded(4.414*m.letters - 13.468)
	}
	return f
}

// Vietnamese returns the scores of Luong, Nguyen and Dinh (2018) and of Nguyen
// and Henkin (1982).
func Vietnamese(c schema.Counts) *schema.Formulas {
	f := &schema.Formulas{Counts: c}
	if m, ok := meansOf(c); ok {
		lettersPerSentence, rare := per(&c.Letters, c.Sentences), per(c.RareSyllables, c.Syllables)
		f.LuongNguyenDinh = rounded(0.004*lettersPerSentence + 0.1905*m.letters + 2.7147*rare - 0.7295)
		f.NguyenHenkin = rounded(2*(m.letters+m.marks) + 0.2*m.sentenceLength - 6)
	}
	return f
}

// means are counts per word, but for sentenceLength, which is words per sentence.
type means struct {
	sentenceLength, letters, syllables, hard, complex, faseeh, marks float64
}

func meansOf(c schema.Counts) (m means, ok bool) {
	return means{
		sentenceLength: per(&c.Words, c.Sentences),
		letters:        per(&c.Letters, c.Words),
		syllables:      per(&c.Syllables, c.Words),
		hard:           per(c.HardWords, c.Words),
		complex:        per(c.ComplexWords, c.Words),
		faseeh:         per(c.FaseehWords, c.Words),
		marks:          per(c.Marks, c.Words),
	}, c.Words > 0
}

func per(count *int, total int) float64 {
	if count == nil || total == 0 {
		return 0
	}
	return float64(*count) / float64(total)
}

func rounded(score float64) *float64 { return new(math.Round(score*1e4) / 1e4) }
