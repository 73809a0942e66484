package ar

import (
	"math"
	"strings"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
)

const (
	markClasses = 2 * int(vowelCount)
	// A word whose added marks have a probability under leastCertainty is doubtful, and
	// is checked against the morphology.
	leastCertainty = 0.8
)

// fillMarks returns text with its missing marks, given the scores of each class
// for each row of the letters variant. With no scores, it says if it needed any.
func (a *analyzer) fillMarks(text string, scores []float32) (vocalised lang.Diacritized, settled bool) {
	var out strings.Builder
	var marked []glyph
	copied, isScored := 0, scores != nil
	settled = true
	writesShadda := isScored && strings.ContainsRune(text, shaddaMark)
	if isScored {
		out.Grow(2 * len(text))
	}
	spellRows(text, func(typed []glyph) {
		if !settled {
			return
		}
		marked = append(marked[:0], typed...)
		certainty := 1.0
		if isScored {
			if certainty = markWord(marked, scores, writesShadda); certainty < leastCertainty {
				a.makePossible(typed, marked, scores)
			}
			scores = scores[len(typed)*markClasses:]
		} else {
			settled = settleWord(marked)
		}
		start := out.Len() + typed[0].start - copied
		for i, g := range marked {
			added := g.vowel - typed[i].vowel // A typed vowel stays.
			if doubled := g.shadda != typed[i].shadda; doubled || added != noVowel {
				out.WriteString(text[copied:g.end])
				out.WriteString(marksText(added, doubled))
				copied = g.end
			}
		}
		if certainty < leastCertainty {
			vocalised.Doubtful = append(vocalised.Doubtful, schema.Span{Start: start, End: out.Len() + typed[len(typed)-1].end - copied})
		}
	})
	vocalised.Text = text
	if copied > 0 {
		out.WriteString(text[copied:])
		vocalised.Text = out.String()
	}
	return vocalised, settled
}

// isOpen reports whether a letter's vowel is the model's to choose.
func (g glyph) isOpen() bool {
	return isPlainLetter(g.base) && !g.lent && g.vowel == noVowel && g.base != 'إ'
}

// settleWord adds the kasra under إ, and reports whether no other mark is missing.
func settleWord(word []glyph) (settled bool) {
	settled = true
	for i, g := range word {
		if g.base == 'إ' && g.vowel == noVowel && !g.lent {
			word[i].vowel = kasra
		}
		settled = settled && (!g.isOpen() || isSilent(word, i))
	}
	return settled
}

// markWord gives each letter its likeliest marks, and returns their probability.
func markWord(word []glyph, scores []float32, writesShadda bool) (certainty float64) {
	certainty = 1
	for i := range word {
		switch g, scores := &word[i], scores[i*markClasses:][:markClasses]; {
		case g.isOpen():
			typedShadda := g.shadda
			g.vowel, g.shadda = likeliestMarks(word, i, scores)
			certainty *= probability(*g, typedShadda, scores)
		case !isPlainLetter(g.base), g.lent:
		case g.vowel == noVowel:
			g.vowel = kasra
		default:
			g.shadda = g.shadda || lacksShadda(word, i, scores, writesShadda)
		}
	}
	return certainty
}

// class returns the index of a letter's marks among the graph's outputs.
func (g glyph) class() int {
	if g.shadda {
		return int(vowelCount + g.vowel)
	}
	return int(g.vowel)
}

// probability returns that of a letter's marks, given its shadda if that was typed.
func probability(g glyph, typedShadda bool, scores []float32) float64 {
	const negligible = -6
	if isAlef(g.base) && g.vowel == noVowel {
		return 1
	}
	sum := 1.0
	for other, score := range scores {
		if odds := score - scores[g.class()]; odds > negligible && other != g.class() && (!typedShadda || other >= int(vowelCount)) {
			sum += math.Exp(float64(odds))
		}
	}
	return 1 / sum
}

// isSilent reports whether the marks around a letter show that it takes none: it
// is an alef, a long vowel, or the article's lam before a doubled letter.
func isSilent(word []glyph, i int) bool {
	switch g := word[i]; {
	case g.shadda:
		return false
	case g.base == 'و':
		return i > 0 && word[i-1].vowel == damma
	case g.base == 'ي':
		return i > 0 && word[i-1].vowel == kasra
	case g.base == 'ل':
		return i > 0 && i+1 < len(word) && word[i+1].shadda && (word[i-1].base == 'ا' || word[i-1].base == 'ل')
	default:
		return isAlef(g.base)
	}
}

// lacksShadda reports whether a letter that its author gave a vowel should be
// doubled too. An author who writes the shadda elsewhere is taken to mean its absence.
func lacksShadda(word []glyph, i int, scores []float32, writesShadda bool) bool {
	const clearly = 2.2 // odds of nine to one
	g := word[i]
	if g.shadda || g.vowel == sukun || i == 0 {
		return false
	}
	odds := scores[vowelCount+g.vowel] - scores[g.vowel]
	switch before := word[i-1]; {
	case i > 1 && before.base == 'ل' && before.vowel == noVowel && strings.ContainsRune("تثدذرزسشصضطظلن", g.base):
		return true // the article's lam was left silent
	case i+1 < len(word) && word[i+1].lent: // جداً is written for its tanween alone
		return odds > 0
	}
	return !writesShadda && odds > clearly
}

// likeliestMarks returns the marks of a letter with no vowel, among the classes
// that agree with its spelling and with what its author wrote.
func likeliestMarks(word []glyph, i int, scores []float32) (v vowel, shadda bool) {
	g := word[i]
	plain, doubled := scores[:vowelCount], scores[vowelCount:]
	switch {
	case g.shadda:
		return bestVowel(doubled, fathatan, kasra), true
	case g.base == 'آ', g.base == 'ى' && (i == 0 || word[i-1].vowel != kasra): // after a kasra, ى is Egypt's ي
		return noVowel, false
	case g.base == 'ا': // it takes a vowel where it stands for a hamza
		if v := bestVowel(plain, fatha, kasra); plain[v] > plain[noVowel] {
			return v, false
		}
		return noVowel, false
	}
	single, double := bestVowel(plain, firstVowel(g.base), sukun), bestVowel(doubled, fathatan, kasra)
	if doubled[double] > plain[single] {
		return double, true
	}
	return single, false
}

func bestVowel(scores []float32, first, last vowel) vowel {
	best := first
	for v := first; v <= last; v++ {
		if scores[v] > scores[best] {
			best = v
		}
	}
	return best
}

// firstVowel returns the first of the vowels that a letter may have, which is none
// only for the letters that may be silent or long.
func firstVowel(base rune) vowel {
	if base == 'ل' || base == 'و' || base == 'ى' || base == 'ي' {
		return noVowel
	}
	return fathatan
}
