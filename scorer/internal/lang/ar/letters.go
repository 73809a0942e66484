package ar

import (
	"strings"
	"unicode/utf8"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// lettersVariant is what the diacritizer reads: a row for each Arabic letter, and
// one for each number, foreign phrase or mark of punctuation. The word and stem
// columns hold "+" after a word's first letter.
func lettersVariant() lang.Variant {
	return lang.Variant{
		Columns: []string{"letter", "mark", "place", "word", "stem"},
		Raw:     true,
		Append:  appendLetters,
	}
}

// spellRows calls emit with the glyphs of each word or sign of the letters variant.
func spellRows(text string, emit func([]glyph)) {
	var previous rune
	spell(text, func(class class, glyphs []glyph) {
		if class != letter {
			glyphs[0].base = placeholder(class, glyphs[0].base)
			if glyphs[0].base == 0 || glyphs[0].base == previous {
				return
			}
		}
		previous = glyphs[0].base
		emit(glyphs)
	})
}

// placeholder returns the character that stands for r and its like, or 0 for one that
// says nothing of the grammar.
func placeholder(class class, r rune) rune {
	switch class {
	case digit:
		return '0'
	case otherLetter:
		return 'a'
	}
	switch r {
	case '.', '!':
		return '.'
	case '?', '؟':
		return '?'
	case ',', ';', '؛':
		return ','
	case '(', '[', '{':
		return '('
	case ')', ']', '}':
		return ')'
	case ':', '"':
		return r
	}
	return 0
}

func appendLetters(values []string, sentence *lang.Sentence) []string {
	// A place is the letters before and the letters after, each counted up to four.
	const places = "00010203041011121314202122232430313233344041424344"
	var key []byte
	spellRows(sentence.Text, func(word []glyph) {
		key = key[:0]
		for _, g := range word {
			if g.base == 'أ' || g.base == 'إ' || g.base == 'آ' {
				g.base = 'ا' // writers often leave the hamza off
			}
			key = utf8.AppendRune(key, g.base)
		}
		whole := string(key)
		core := roughStem(whole)
		for i, g := range word {
			place := 2 * (5*min(i, 4) + min(len(word)-1-i, 4))
			marks := marksText(g.vowel, g.shadda)
			if marks == "" {
				marks = "-"
			}
			values = append(values, string(g.base), marks, places[place:place+2], whole, core)
			whole, core = "+", "+"
		}
	})
	return values
}

// marksText writes a letter's marks, the shadda first.
func marksText(v vowel, shadda bool) string {
	const size = len(string(shaddaMark))
	both := [vowelCount]string{
		"\u0651", "\u0651\u064b", "\u0651\u064c", "\u0651\u064d",
		"\u0651\u064e", "\u0651\u064f", "\u0651\u0650", "\u0651\u0652",
	}[v]
	if shadda {
		return both
	}
	return both[size:]
}

// roughStem cliticSplits off what looks like a prefix and a suffix. It only has to let the
// forms of a word share what was learnt, so it needs no analysis.
func roughStem(word string) string {
	const shortest = len("كتب")
	for _, prefix := range [...]string{"وبال", "وال", "فال", "بال", "كال", "ولل", "فلل", "لل", "ال", "و", "ف", "ب", "ل"} {
		if rest, ok := strings.CutPrefix(word, prefix); ok && len(rest) >= shortest {
			word = rest
			break
		}
	}
	for _, suffix := range [...]string{"هما", "ات", "ون", "ين", "ان", "ها", "هم", "هن", "كم", "نا", "وا", "ة", "ه", "ي", "ك", "ا", "ت"} {
		if rest, ok := strings.CutSuffix(word, suffix); ok && len(rest) >= shortest {
			return rest
		}
	}
	return word
}
