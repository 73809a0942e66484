package ar

import (
	"slices"
	"strings"
)

// has reports whether a letter has one of the vowels, or was typed without any.
func (g glyph) has(vowels ...vowel) bool {
	return g.vowel == noVowel || slices.Contains(vowels, g.vowel)
}

func (g glyph) hasTanween() bool { return fathatan <= g.vowel && g.vowel <= kasratan }

// allowsProclitics reports whether the letters before the base are marked as clitics are.
func (v *vocalisation) allowsProclitics(word []glyph) bool {
	for _, g := range word[:max(v.start, 0)] {
		if g.shadda || g.vowel == damma || g.base == 'ب' && !g.has(kasra) || strings.ContainsRune("أوفكس", g.base) && !g.has(fatha) {
			return false
		}
	}
	return true
}

// allowsEnding reports whether the end of the base is marked as its inflection is.
func (v *vocalisation) allowsEnding(word []glyph) bool {
	name, last := v.row.name, word[v.end-1]
	// before returns the letter before an ending of so many letters.
	before := func(letters int) glyph { return word[max(int(v.end)-1-letters, 0)] }
	suffix := 2 // of a dual or a sound plural
	if strings.HasSuffix(name, ".construct") {
		suffix = 1
	}
	switch {
	case strings.HasPrefix(name, "perfect.3ms"):
		return last.has(fatha)
	case strings.HasPrefix(name, "perfect.1p"):
		return before(2).has(sukun) || before(1).shadda
	case v.row.class == "perfect", v.row.class == "imperfect", v.row.class == "imperative":
		return !last.hasTanween() && !before(1).hasTanween()
	case strings.HasSuffix(name, ".accusative"):
		return before(1).has(fathatan)
	case v.row.class == "dual":
		return before(suffix).has(fatha) && !last.hasTanween() && (suffix == 1 || last.has(kasra, sukun))
	case strings.HasPrefix(name, "plural.m"):
		return before(suffix).has(damma, kasra) && !last.hasTanween() && (suffix == 2 || !last.shadda)
	case v.row.class == "singular", v.row.class == "broken":
		return last.vowel != sukun || last.base == 'ي' || last.base == 'و'
	}
	return true
}

// allowsEnclitic reports whether the letters after the base are marked as a pronoun is.
func (v *vocalisation) allowsEnclitic(word []glyph) bool {
	pronoun, last := word[v.end:], word[v.end-1]
	switch {
	case len(pronoun) == 0:
		return true
	case last.hasTanween(), slices.ContainsFunc(pronoun, glyph.hasTanween):
		return false
	case pronoun[0].base == 'ي':
		return last.has(kasra, sukun) && pronoun[0].has(fatha, sukun) && (!pronoun[0].shadda || last.base == 'ن')
	case pronoun[0].base == 'ك' && len(pronoun) == 1:
		return pronoun[0].vowel != damma
	}
	return true
}
