package ar

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// vowel is the vowel mark on a letter. The diacritizer's classes are these, and
// then these again with a shadda.
type vowel uint8

const (
	noVowel vowel = iota
	fathatan
	dammatan
	kasratan
	fatha
	damma
	kasra
	sukun
	vowelCount
)

const (
	shaddaMark = '\u0651'
	sukunMark  = '\u0652'
)

// vowelOf returns the vowel that a combining character writes, if any.
func vowelOf(r rune) vowel {
	switch {
	case '\u064b' <= r && r < shaddaMark:
		return fathatan + vowel(r-'\u064b')
	case '\u08f0' <= r && r <= '\u08f2': // the Quran's open tanween
		return fathatan + vowel(r-'\u08f0')
	case r == sukunMark, r == '\u06e1':
		return sukun
	}
	return noVowel
}

// glyph is a normalised character with the marks that its author gave it.
type glyph struct {
	// start is its offset in the text, and end that at which more marks for it would go.
	start, end int
	base       rune
	vowel      vowel
	shadda     bool
	// tied is set when it shares a ligature with the glyph before it.
	tied bool
	// lent is set when it was written with the marks of the glyph before it.
	lent bool
}

// speller reads a text's glyphs. It normalises as [tokenize] does, but keeps the marks.
type speller struct {
	word []glyph
	emit func(class, []glyph)
	// at is the offset of the character that is being read.
	at int
}

// spell calls emit with the letters of each Arabic word, and with each other
// visible character alone. The glyphs are valid only during the call.
func spell(text string, emit func(class, []glyph)) {
	s := speller{word: make([]glyph, 0, 16), emit: emit}
	for end := 0; end < len(text); {
		r, size := utf8.DecodeRuneInString(text[end:])
		s.at, end = end, end+size
		switch {
		case isPlainLetter(r):
			s.word = append(s.word, glyph{base: r, start: s.at, end: end})
		case '\u064b' <= r && r <= hamzaBelow:
			s.addMark(r, end)
		case r == ' ':
			s.flush()
		case r < utf8.RuneSelf, r == '،':
			s.add(r, end, false)
		default:
			s.addParts(r, end)
		}
	}
	s.flush()
}

func (s *speller) addParts(r rune, end int) {
	parts := decompose(r)
	// A sign for a whole phrase, such as ﷺ, has no place for marks.
	if unicode.IsSymbol(r) || len(parts) > 1 && strings.Contains(parts, " ") {
		s.flush()
		return
	}
	for i, part := range parts {
		s.add(part, end, i > 0)
	}
}

func (s *speller) add(r rune, end int, tied bool) {
	switch r, class := fold(r); class {
	case invisible:
	case mark:
		s.addMark(r, end)
	case letter:
		s.word = append(s.word, glyph{base: r, start: s.at, end: end, tied: tied && len(s.word) > 0})
	case space:
		s.flush()
	default:
		s.flush()
		s.emit(class, append(s.word, glyph{base: r, start: s.at, end: end}))
	}
}

func (s *speller) addMark(r rune, end int) {
	if len(s.word) == 0 || r == tatweel {
		return
	}
	last := &s.word[len(s.word)-1]
	last.end = end
	switch v := vowelOf(r); {
	case r == shaddaMark:
		last.shadda = true
	case v == noVowel:
		last.base = seat(last.base, r)
	case last.vowel == noVowel:
		last.vowel = v
	case last.tied:
		passBack(s.word)
		last.vowel = v
	}
}

// passBack frees the last letter of a ligature for another vowel. The marks of
// all its letters stand after it, in their order.
func passBack(word []glyph) {
	last, before := &word[len(word)-1], &word[len(word)-2]
	if before.tied && before.vowel != noVowel {
		passBack(word[:len(word)-1])
	}
	before.vowel, before.shadda = last.vowel, last.shadda
	last.vowel, last.shadda = noVowel, false
}

func (s *speller) flush() {
	if len(s.word) == 0 {
		return
	}
	for i := 1; i < len(s.word); i++ {
		if g, before := &s.word[i], &s.word[i-1]; g.carriesMarksOf(before) {
			before.vowel, before.shadda = g.vowel, before.shadda || g.shadda
			g.vowel, g.shadda, g.lent = noVowel, false, true
		}
	}
	s.emit(letter, s.word)
	s.word = s.word[:0]
}

// carriesMarksOf reports whether g's marks are said with the letter before it, as
// in كتاباً and لاَ.
func (g *glyph) carriesMarksOf(before *glyph) bool {
	switch {
	case g.vowel == noVowel && !g.shadda:
		return false
	case g.vowel == fathatan && (g.base == 'ا' || g.base == 'ى'):
		return true
	case before.vowel != noVowel:
		return false
	case g.tied:
		return isAlef(g.base) || g.base == 'و' || g.base == 'ي'
	}
	return g.base == 'ا' && (before.base == 'ل' || g.vowel == fatha || g.vowel == noVowel)
}

// isAlef reports whether r is an alef that needs no mark.
func isAlef(r rune) bool { return r == 'ا' || r == 'ى' || r == 'آ' }
