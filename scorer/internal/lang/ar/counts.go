package ar

import (
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// OSMAN's thresholds, as its paper gives them.
const (
	mostEasyLetters     = 5
	mostSimpleSyllables = 4
)

// countVocalised counts a sentence's Arabic words. Numbers and words of other
// scripts have no marks to count syllables by, and would make it look easier.
func countVocalised(_ *lang.Sentence, vocalised string) schema.Counts {
	var words, letters int
	var n struct {
		syllables
		hard, complex, faseeh int
	}
	spell(vocalised, func(class class, word []glyph) {
		if class != letter {
			return
		}
		words++
		letters += len(word)
		if len(word) > mostEasyLetters {
			n.hard++
		}
		before := n.weighted()
		n.add(word)
		if n.weighted()-before > mostSimpleSyllables {
			n.complex++
			if isFaseeh(word) {
				n.faseeh++
			}
		}
	})
	return schema.Counts{
		Sentences: min(words, 1), Words: words, Letters: letters, Syllables: n.weighted(),
		HardWords: &n.hard, ComplexWords: &n.complex, FaseehWords: &n.faseeh,
		ShortSyllables: &n.short, LongSyllables: &n.long, StressSyllables: &n.stress,
	}
}

type syllables struct{ short, long, stress int }

func (s *syllables) weighted() int { return s.short + 2*s.long + 2*s.stress }

func (s *syllables) add(word []glyph) {
	for i, g := range word {
		if g.shadda {
			s.stress++
		}
		switch g.vowel {
		case fathatan, dammatan, kasratan:
			s.stress++
		case fatha, damma, kasra:
			if i+1 < len(word) && lengthens(word[i+1].base) {
				s.long++
			} else {
				s.short++
			}
		}
	}
}

func lengthens(r rune) bool { return r == 'ا' || r == 'و' || r == 'ي' }

// isFaseeh reports whether a word of several syllables has a letter or an ending
// that informal writing drops.
func isFaseeh(word []glyph) bool {
	for _, g := range word {
		switch g.base {
		case 'ء', 'ئ', 'ؤ', 'ذ', 'ظ':
			return true
		}
	}
	last := len(word) - 1
	return last > 0 && word[last-1].base == 'و' && (word[last].base == 'ا' || word[last].base == 'ن')
}
