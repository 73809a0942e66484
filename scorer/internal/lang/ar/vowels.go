package ar

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// loadVowels reads the vocalised spellings of each stem, a line for each. An empty
// line means the lemma's. A bundle without the file knows the vowels of no stem.
func (l *lexicon) loadVowels(b *bundle.Bundle) error {
	const name = "vowels.txt.gz"
	if !b.Has(name) {
		return nil
	}
	lines, err := b.ReadLines(name)
	if err != nil {
		return err
	}
	if len(lines) != len(l.stems) {
		return b.FileError(name, fmt.Errorf("it has %d lines for %d stems; export the bundle again", len(lines), len(l.stems)))
	}
	for i, line := range lines {
		if line == "" {
			line = l.entries[l.stems[i].entry].vocalised
		}
		l.stems[i].vowels = line
	}
	return nil
}

// vocalisation is what the lexicon knows of the marks of one analysis of a word.
type vocalisation struct {
	// spellings are vocalised spellings of the start of the base, with spaces between.
	spellings string
	row       *inflection
	// start and end are the letters of the word that the base takes up. The start is
	// negative where the word lacks some of them, as لله does.
	start, end int8
}

func (c *candidate) vocalisation(form string) vocalisation {
	end := len(form) - len(c.enclitic)
	spellings := c.listed.vowels
	if c.guessed {
		spellings = ""
	}
	return vocalisation{spellings, c.row, int8((end - len(c.base)) / letterBytes), int8(end / letterBytes)}
}

// lexicalMarks are the lexicon's marks for the letters of a word. A letter of which
// it says nothing, such as one of a clitic or an ending, is the zero glyph.
type lexicalMarks [longestWord / letterBytes]glyph

// readings yields the marks of each spelling that shares most letters with the word.
// So قلت gets those of قُل and not of قَال.
func (v *vocalisation) readings(word []glyph) iter.Seq[lexicalMarks] {
	return func(yield func(lexicalMarks) bool) {
		if v.spellings != "" && !strings.Contains(v.spellings, " ") { // Most stems have one.
			marks, _ := v.align(v.spellings, word)
			yield(marks)
			return
		}
		longest := 0
		for spelling := range strings.FieldsSeq(v.spellings) {
			_, shared := v.align(spelling, word)
			longest = max(longest, shared)
		}
		for spelling := range strings.FieldsSeq(v.spellings) {
			if marks, shared := v.align(spelling, word); shared == longest && !yield(marks) {
				return
			}
		}
	}
}

// align lays a spelling over the word's base, as far as their letters are the same.
func (v *vocalisation) align(spelling string, word []glyph) (marks lexicalMarks, shared int) {
	at := int(v.start) - 1
	for _, r := range spelling {
		switch {
		case r == shaddaMark, vowelOf(r) != noVowel:
			if at >= 0 {
				marks[at].shadda = marks[at].shadda || r == shaddaMark
				marks[at].vowel = max(marks[at].vowel, vowelOf(r))
			}
			continue
		case r == 'ٱ':
			r = 'ا'
		case !isPlainLetter(r):
			continue
		}
		isPerson := shared == 0 && v.row.prefix != ""
		if next := at + 1; next >= int(v.end) || next >= 0 && !isPerson && keyLetter(r) != keyLetter(word[next].base) {
			if at >= 0 { // The ending decides the vowel before it: قَاضِي, قَاضُونَ.
				marks[at].vowel = noVowel
			}
			break
		}
		if at >= 0 && r == 'ا' && marks[at].base != 0 && marks[at].vowel == noVowel {
			marks[at].vowel = fatha // Lemmas leave it out.
		}
		if at, shared = at+1, shared+1; at >= 0 {
			marks[at].base = r
		}
	}
	return marks, shared
}

// conflicts counts the marks of a word that the analysis does not allow.
func (v *vocalisation) conflicts(word []glyph) int {
	fewest := math.MaxInt
	for marks := range v.readings(word) {
		fewest = min(fewest, v.stemConflicts(word, &marks))
	}
	if fewest == math.MaxInt {
		fewest = 0
	}
	for _, allowed := range [...]bool{v.allowsProclitics(word), v.allowsEnding(word), v.allowsEnclitic(word)} {
		if !allowed {
			fewest++
		}
	}
	return fewest
}

func (v *vocalisation) stemConflicts(word []glyph, marks *lexicalMarks) (conflicts int) {
	vowels := 0
	for _, g := range word {
		if g.vowel != noVowel {
			vowels++
		}
	}
	for i, g := range word {
		known := marks[i]
		if known.base == 0 || known.base == 'ا' {
			continue
		}
		first, last := i == int(v.start), i+1 == len(word) || marks[i+1].base == 0
		isLong := !last && known.vowel == noVowel && !known.shadda && (known.base == 'و' || known.base == 'ي') && !first
		switch {
		case g.vowel != noVowel && known.vowel != noVowel && g.vowel != known.vowel,
			isLong && g.vowel != noVowel && g.vowel != sukun,
			// The article doubles a first letter, and an ending may merge with the last: سَكَتُّ.
			g.shadda && !known.shadda && !first && (!last || !strings.ContainsRune("تنيم", g.base)),
			// A writer who puts one vowel on a word may leave out its shadda.
			known.shadda && !g.shadda && g.vowel != noVowel && vowels > 1:
			conflicts++
		}
	}
	return conflicts
}

// typedLetters returns the letters of a token with the marks that its writer gave
// them, or nil if it has none or is no word that the lexicon can analyse.
func typedLetters(token lang.Token, text string) []glyph {
	if token.End-token.Start == len(token.Form) || !detailOf(token).isAnalysed() {
		return nil
	}
	var word []glyph
	spell(text[token.Start:token.End], func(_ class, glyphs []glyph) { word = append(word, glyphs...) })
	if len(word)*letterBytes != len(token.Form) || !slices.ContainsFunc(word, func(g glyph) bool { return g.shadda || g.vowel != noVowel }) {
		return nil
	}
	return word
}

// WithMarks returns the best analysis that the writer's marks allow. It is the
// token's own unless they rule that out and allow another word of the lexicon.
func (d *detail) WithMarks(token lang.Token, text string) *lang.Analysis {
	word := typedLetters(token, text)
	if word == nil || d.vowels().conflicts(word) == 0 {
		return token.Analysis
	}
	buffer := d.word.analyzer.scratch.Get().(*scratch)
	defer d.word.analyzer.scratch.Put(buffer)
	for _, c := range d.word.analyzer.rank(buffer, token.Form, letter) {
		if vowels := c.vocalisation(token.Form); !c.guessed && !c.hasMisspelling() && vowels.conflicts(word) == 0 {
			return new(newDetail(d.word, c.candidate)).newAnalysis()
		}
	}
	return token.Analysis
}
