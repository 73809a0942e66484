package tagger

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// Tokenizer cuts text into units and normalises their spelling. It needs no model.
type Tokenizer struct {
	// Titles are abbreviations that keep their full stop, as initials do.
	Titles []string
	// Spell, if set, corrects a unit's lower-case letters in place.
	Spell func(letters []rune)
	// Fold, if set, then picks one of several correct spellings, in place, and
	// reports whether it changed any. A Form is folded and a Lemma is not.
	Fold func(letters []rune) bool
}

// Shape is how a unit is written.
type Shape string

// The shapes. Only the first four are words.
const (
	Lower   Shape = "lower"
	Capital Shape = "capital"
	Upper   Shape = "upper"
	Mixed   Shape = "mixed" // letters and digits
	Number  Shape = "number"
	Link    Shape = "link"
	Mark    Shape = "mark"
)

// Detail is the [lang.Analysis.Detail] of every token that this package makes.
type Detail struct {
	Entry
	// Tag is the language's fine tag.
	Tag string
	// Shape is that of the token's first unit.
	Shape              Shape
	Letters, Syllables int32
	// RareSyllables is for a language that lists its commonest syllables.
	RareSyllables int32

	formsFromHere string // the forms of this unit and those after it, with spaces between
}

// DetailOf returns a token's detail.
func DetailOf(token lang.Token) *Detail { return token.Detail.(*Detail) }

// Tokenize returns a sentence with an untagged token for each unit of text.
func (s *Tokenizer) Tokenize(text string) lang.Sentence {
	tokens := s.cut(text)
	units := make([]struct {
		analysis lang.Analysis
		detail   Detail
	}, len(tokens))
	var forms strings.Builder
	forms.Grow(len(text) + len(tokens))
	letters := make([]rune, 0, 32)
	for i := range tokens {
		analysis, detail := &units[i].analysis, &units[i].detail
		tokens[i].Analysis, analysis.Detail = analysis, detail
		letters = normalize(letters[:0], text[tokens[i].Start:tokens[i].End], detail)
		analysis.Word = detail.Letters > 0
		if analysis.Word && s.Spell != nil {
			s.Spell(letters)
		}
		analysis.Lemma = write(&forms, letters)
		analysis.Form = analysis.Lemma
		if analysis.Word && s.Fold != nil && s.Fold(letters) {
			analysis.Form = string(letters)
		}
	}
	link(tokens, forms.String())
	normalizeCapitals(tokens)
	return lang.Sentence{Text: text, Tokens: tokens}
}

// Normalize returns the forms of a word or phrase with spaces between, as a
// lexicon lists them.
func (s *Tokenizer) Normalize(phrase string) string {
	tokens := s.Tokenize(phrase).Tokens
	if len(tokens) == 0 {
		return ""
	}
	return strings.TrimSuffix(DetailOf(tokens[0]).formsFromHere, " ")
}

func (s *Tokenizer) cut(text string) []lang.Token {
	tokens := make([]lang.Token, 0, min(len(text)/4+1, 256))
	for at := 0; at < len(text); {
		size := 0
		if text[at] != ' ' {
			size = tokenEnd(text[at:])
		}
		if size == 0 {
			_, size = utf8.DecodeRuneInString(text[at:])
		} else {
			size += s.abbreviationStop(text[at:at+size], text[at+size:])
			tokens = append(tokens, lang.Token{Start: at, End: at + size})
		}
		at += size
	}
	return tokens
}

// abbreviationStop returns the length of the full stop that rest starts with, if that
// belongs to the unit before it and not to the sentence.
func (s *Tokenizer) abbreviationStop(unit, rest string) int {
	stop, size := nextVisible(rest, 0)
	if stop != '.' || tokenEnd(rest[size-1:]) > 1 {
		return 0
	}
	var detail Detail
	letters := normalize(nil, unit, &detail)
	initial := len(letters) == 1 && detail.Shape == Capital
	short := detail.Letters > 0 && (slices.Contains(letters, '.') || slices.Contains(s.Titles, string(letters)))
	if (initial || short) && strings.ContainsFunc(rest, isAlphanumeric) {
		return size
	}
	return 0
}

// normalize appends a unit's characters in lower case and in their plainest
// spelling, and notes its shape and letters.
func normalize(letters []rune, unit string, detail *Detail) []rune {
	first, size := utf8.DecodeRuneInString(unit)
	if !isAlphanumeric(first) {
		detail.Shape = Mark
		if plainMark(first) == '.' && (first == '…' || size < len(unit)) {
			return append(letters, '.', '.', '.')
		}
		return append(letters, plainMark(first))
	}
	if strings.ContainsFunc(unit, func(r rune) bool { return r >= utf8.RuneSelf && !isPlainLetter(r) || r <= ' ' }) {
		unit = norm.NFKC.String(strings.Map(plainSpelling, unit))
	}
	var capitals, digits int32
	for _, r := range unit {
		switch {
		case isPlainLetter(r) || unicode.IsLetter(r):
			detail.Letters++
			if lower := unicode.ToLower(r); lower != r {
				r = lower
				capitals++
			}
		case unicode.IsDigit(r):
			digits++
		case r == ' ':
			continue
		}
		letters = append(letters, r)
	}
	switch {
	case isLink(unit) || strings.Contains(unit, "@"):
		detail.Shape, detail.Letters = Link, 0
	case detail.Letters == 0:
		detail.Shape = Number
	case digits > 0:
		detail.Shape = Mixed
	case capitals > 1 && capitals == detail.Letters:
		detail.Shape = Upper
	case capitals > 0:
		detail.Shape = Capital
	default:
		detail.Shape = Lower
	}
	return letters
}

// plainSpelling maps a character inside a unit, and drops what is not seen.
func plainSpelling(r rune) rune {
	switch {
	case text.IsUnseen(r) || unicode.IsSpace(r) || unicode.Is(unicode.Variation_Selector, r):
		return -1
	case isApostrophe(r):
		return '\''
	case unicode.IsDigit(r):
		// Unicode gives every set of digits a run of ten, from zero.
		value := rune(0)
		for unicode.IsDigit(r - value - 1) {
			value++
		}
		return '0' + value%10
	}
	return plainMark(r)
}

// write adds letters and a space to all, and returns the letters as a part of it.
func write(all *strings.Builder, letters []rune) string {
	start := all.Len()
	for _, r := range letters {
		all.WriteRune(r)
	}
	written := all.String()[start:]
	all.WriteByte(' ')
	return written
}

// link lets a run of units be read as one string, with no copy.
func link(tokens []lang.Token, spellings string) {
	formsFromHere := spellings
	if slices.ContainsFunc(tokens, func(t lang.Token) bool { return t.Form != t.Lemma }) {
		var forms strings.Builder
		forms.Grow(len(spellings) + 8)
		for _, token := range tokens {
			forms.WriteString(token.Form)
			forms.WriteByte(' ')
		}
		formsFromHere = forms.String()
	}
	for _, token := range tokens {
		DetailOf(token).formsFromHere = formsFromHere
		formsFromHere = formsFromHere[len(token.Form)+1:]
	}
}

// joined returns the forms of neighbouring units, with spaces between.
func joined(units []lang.Token) string {
	size := len(units) - 1
	for _, unit := range units {
		size += len(unit.Form)
	}
	return DetailOf(units[0]).formsFromHere[:size]
}

// normalizeCapitals reads a sentence in capitals, such as a heading, as an ordinary one,
// and not as a row of names and abbreviations.
func normalizeCapitals(tokens []lang.Token) {
	for _, token := range tokens {
		if detail := DetailOf(token); detail.Shape == Lower || detail.Shape == Capital && detail.Letters > 1 {
			return
		}
	}
	shape := Capital
	for _, token := range tokens {
		if detail := DetailOf(token); detail.Shape == Upper || detail.Shape == Capital {
			detail.Shape, shape = shape, Lower
		}
	}
}

// SeparatesSyllables reports whether a character of a form stands between syllables.
func SeparatesSyllables(r rune) bool { return r == ' ' || r == '-' }
