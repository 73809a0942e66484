package ar

import (
	"strings"
	"unicode/utf8"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// lettersVariant is what the diacritizer reads: a row for each Arabic letter, and
// one for each number, foreign phrase or mark of punctuation. The columns from
// word on describe a whole word, and hold "+" after its first letter.
func lettersVariant() lang.Variant {
	return lang.Variant{
		Columns: []string{
			"letter", "mark", "place", "role1", "role2", "role3", "word", "stem", "origin", "proclitics", "enclitic",
			"entry1", "pos1", "inflection1", "entry2", "pos2", "inflection2", "entry3", "pos3", "inflection3",
		},
		Append: appendLetters,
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
	const wordColumns = 5 + 3*analysesShown
	var key []byte
	var roles [analysesShown]letterRoles
	tokens := sentence.Tokens
	spellRows(sentence.Text, func(word []glyph) {
		key = key[:0]
		for _, g := range word {
			if g.base == 'أ' || g.base == 'إ' || g.base == 'آ' {
				g.base = 'ا' // writers often leave the hamza off
			}
			key = utf8.AppendRune(key, g.base)
		}
		var analyses wordAnalyses
		analyses, tokens = analysesOf(word, tokens)
		for a, d := range analyses {
			if d != nil {
				roles[a].fill(d, word)
			}
		}
		for i, g := range word {
			place := 2 * (5*min(i, 4) + min(len(word)-1-i, 4))
			values = append(values, letterText(g.base), orNone(marksText(g.vowel, g.shadda)), places[place:place+2])
			for a, d := range analyses {
				if d != nil {
					values = append(values, roles[a][i])
				} else {
					values = append(values, "0")
				}
			}
			if i == 0 {
				whole := string(key)
				values = analyses.appendWord(append(values, whole, roughStem(whole)))
				continue
			}
			for range wordColumns {
				values = append(values, "+")
			}
		}
	})
	return values
}

// letterText returns a character as a string, which for an Arabic letter needs no allocation.
func letterText(r rune) string {
	const letters = "ءآأؤإئابةتثجحخدذرزسشصضطظعغػؼؽؾؿـفقكلمنهوىي"
	if isPlainLetter(r) {
		return letters[(r-'ء')*letterBytes:][:letterBytes]
	}
	return string(r)
}

// marksText writes a letter's marks, the shadda first.
func marksText(v vowel, shadda bool) string {
	return strings.Trim(markRole(v, shadda), "-$")
}

// roughStem splits off what looks like a prefix and a suffix. It only has to let the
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
