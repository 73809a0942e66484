package ar

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/features"
	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

const (
	diacriticsBundle = "ar-diacritics"
	diacriticsGraph  = "marks"
	markClasses      = 2 * int(vowelCount)
	// leastCertainty is the probability of its added marks below which a word is doubtful.
	leastCertainty = 0.8
)

// diacritizer adds the marks that an author left out. It only ever inserts.
type diacritizer struct {
	encoder *features.Encoder
	graph   *infer.Graph
}

func newDiacritizer(library *bundle.Library) (lang.Diacritizer, error) {
	b, err := library.Open(diacriticsBundle)
	if err != nil {
		return nil, err
	}
	variant := lettersVariant()
	var vocabularies []bundle.VocabularyFile
	for _, column := range variant.Columns {
		vocabularies = append(vocabularies, bundle.VocabularyFile{Column: column, File: column + ".txt.gz"})
	}
	d := &diacritizer{}
	if d.encoder, err = features.NewEncoder(b, variant, vocabularies); err != nil {
		return nil, err
	}
	if d.graph, err = b.Graph(diacriticsGraph); err != nil {
		return nil, err
	}
	if !d.graph.PerToken || d.graph.Outputs != markClasses {
		return nil, b.ManifestError(fmt.Errorf("the graph %q must write %d outputs for each token", diacriticsGraph, markClasses))
	}
	return d, nil
}

// Diacritize runs the graph only for texts that leave some mark in doubt.
func (d *diacritizer) Diacritize(job *infer.Job, texts []string) ([]lang.Diacritized, error) {
	vocalised := make([]lang.Diacritized, len(texts))
	var rows []infer.Row
	var unsettled []int
	for i, text := range texts {
		var settled bool
		if vocalised[i], settled = fillMarks(text, nil); !settled {
			rows = append(rows, infer.Row{IDs: d.encoder.IDs(&lang.Sentence{Text: text})})
			unsettled = append(unsettled, i)
		}
	}
	if len(rows) == 0 {
		return vocalised, nil
	}
	scores, err := d.graph.Run(job, rows)
	if err != nil {
		return nil, err
	}
	for row, i := range unsettled {
		vocalised[i], _ = fillMarks(texts[i], scores[row])
	}
	return vocalised, nil
}

// fillMarks returns text with its missing marks, given the scores of each class
// for each row of the letters variant. With no scores, it says if it needed any.
func fillMarks(text string, scores []float32) (vocalised lang.Diacritized, settled bool) {
	var out strings.Builder
	copied, row := 0, 0
	settled = true
	writesShadda := scores != nil && strings.ContainsRune(text, shaddaMark)
	spellRows(text, func(word []glyph) {
		start, certainty := out.Len()+word[0].start-copied, 1.0
		for i := range word {
			var marks string
			switch g := &word[i]; {
			case !isPlainLetter(g.base), g.lent:
			case g.base == 'إ' && g.vowel == noVowel:
				marks = marksText(kasra, false)
			case scores != nil && g.vowel != noVowel:
				marks = marksText(noVowel, lacksShadda(word, i, scores[(row+i)*markClasses:], writesShadda))
			case scores != nil:
				marks = likeliestMarks(word, i, scores[(row+i)*markClasses:][:markClasses])
				certainty *= probability(g, marks, scores[(row+i)*markClasses:][:markClasses])
			case g.vowel == noVowel && !isSilent(word, i):
				settled = false
			}
			if marks != "" {
				last, _ := utf8.DecodeLastRuneInString(marks)
				word[i].vowel = cmp.Or(word[i].vowel, vowelOf(last)) // for the next letter to see
				out.WriteString(text[copied:word[i].end])
				out.WriteString(marks)
				copied = word[i].end
			}
		}
		if certainty < leastCertainty {
			vocalised.Doubtful = append(vocalised.Doubtful, schema.Span{Start: start, End: out.Len() + word[len(word)-1].end - copied})
		}
		row += len(word)
	})
	if copied == 0 {
		vocalised.Text = text
		return vocalised, settled
	}
	out.WriteString(text[copied:])
	vocalised.Text = out.String()
	return vocalised, settled
}

// probability returns that of the marks which are added to a letter with no vowel.
func probability(g *glyph, marks string, scores []float32) float64 {
	const negligible = -6
	if isAlef(g.base) && marks == "" {
		return 1
	}
	last, _ := utf8.DecodeLastRuneInString(marks)
	class := int(vowelOf(last))
	if g.shadda {
		scores = scores[vowelCount:]
	} else if strings.ContainsRune(marks, shaddaMark) {
		class += int(vowelCount)
	}
	sum := 1.0
	for other, score := range scores {
		if odds := score - scores[class]; other != class && odds > negligible {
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

// likeliestMarks returns what to add to a letter with no vowel, among the classes
// that agree with its spelling and with what its author wrote.
func likeliestMarks(word []glyph, i int, scores []float32) string {
	g := word[i]
	plain, doubled := scores[:vowelCount], scores[vowelCount:]
	switch {
	case g.shadda:
		return marksText(bestVowel(doubled, fathatan, kasra), false)
	case g.base == 'آ', g.base == 'ى' && (i == 0 || word[i-1].vowel != kasra): // after a kasra, ى is Egypt's ي
		return ""
	case g.base == 'ا': // it takes a vowel where it stands for a hamza
		if v := bestVowel(plain, fatha, kasra); plain[v] > plain[noVowel] {
			return marksText(v, false)
		}
		return ""
	}
	first := fathatan
	if strings.ContainsRune("لوىي", g.base) {
		first = noVowel
	}
	single, double := bestVowel(plain, first, sukun), bestVowel(doubled, fathatan, kasra)
	if doubled[double] > plain[single] {
		return marksText(double, true)
	}
	return marksText(single, false)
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
