package ar

import (
	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// analysesShown is the number of a word's analyses in the letters variant.
const analysesShown = 3

// wordAnalyses are a word's likeliest analyses, of which the first was chosen in
// context. Those that it lacks are nil.
type wordAnalyses [analysesShown]*detail

// analysesOf returns those of the token that the letters spell, among tokens that
// start no earlier than the last word's, and the tokens that are left.
func analysesOf(word []glyph, tokens []lang.Token) (found wordAnalyses, rest []lang.Token) {
	for len(tokens) > 0 && tokens[0].Start < word[0].start {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 || tokens[0].Start != word[0].start || len(tokens[0].Form) != len(word)*letterBytes {
		return found, tokens
	}
	chosen := detailOf(tokens[0])
	if !chosen.isAnalysed() {
		return found, tokens
	}
	analyses := found[:0]
	analyses = append(analyses, chosen)
	for i := range chosen.word.choices {
		if other := &chosen.word.choices[i].detail; other != chosen && len(analyses) < analysesShown {
			analyses = append(analyses, other)
		}
	}
	return found, tokens
}

// appendWord appends the values that stand beside a word's first letter.
func (w *wordAnalyses) appendWord(values []string) []string {
	if d := w[0]; d != nil {
		values = append(values, d.listed.origin, orNone(d.proclitics), orNone(d.enclitic))
	} else {
		values = append(values, "-", "-", "-")
	}
	for _, d := range w {
		if d != nil {
			values = append(values, d.vocalised, d.tag, d.row.name)
		} else {
			values = append(values, "-", "-", "-")
		}
	}
	return values
}

// letterRoles says what each letter of a word is in one analysis.
type letterRoles [len(lexicalMarks{})]string

// fill writes "<" for a letter of a proclitic, ">" for one of an enclitic, and for one
// of the base the lexicon's marks, "-" if it has none or "?" if it does not say.
// The base's last letter has "$" after that.
func (roles *letterRoles) fill(d *detail, word []glyph) {
	var marks lexicalMarks
	for marks = range d.vowels().readings(word) {
		break
	}
	for i := range word {
		var role string
		switch g := marks[i]; {
		case i < int(d.start):
			role = "<$"
		case i >= int(d.end):
			role = ">$"
		case g.base == 0:
			role = "?$"
		default:
			role = markRole(g.vowel, g.shadda)
		}
		if i+1 != int(d.end) {
			role = role[:len(role)-1]
		}
		roles[i] = role
	}
}

// markRole returns a letter's marks, or "-", and then "$".
func markRole(v vowel, shadda bool) string {
	both := [vowelCount]string{
		"\u0651$", "\u0651\u064b$", "\u0651\u064c$", "\u0651\u064d$",
		"\u0651\u064e$", "\u0651\u064f$", "\u0651\u0650$", "\u0651\u0652$",
	}[v]
	switch {
	case shadda:
		return both
	case v == noVowel:
		return "-$"
	}
	return both[len(string(shaddaMark)):]
}
