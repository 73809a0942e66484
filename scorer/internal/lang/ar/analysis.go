package ar

import (
	"strings"
	"unicode/utf8"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// detail is what an Arabic token's Analysis holds beside the common fields.
type detail struct {
	*entry
	row      *inflection
	analyzer *analyzer
	vowels   vocalisation
	origin   string
	// shortlist has the choices among which it is one.
	shortlist []choice
	// proclitics are joined, "و+ال+", and enclitic has no plus sign.
	proclitics, enclitic string
	// pattern is that of the lemma, and first and last are the base's edges.
	pattern, first, last string
	// base is the index of the base among the segments.
	base uint8
	// letters counts those of the form, up to mostLetters.
	letters uint8
	// formBand and lemmaBand are frequency bands.
	formBand, lemmaBand uint8
	class               class
}

const mostLetters = 12

func detailOf(token lang.Token) *detail { return token.Detail.(*detail) }

// isAnalysed reports whether the token is an Arabic word that was looked up.
func (d *detail) isAnalysed() bool { return d.pattern != "" }

func (a *analyzer) newAnalysis(form string, class class, c *candidate) *lang.Analysis {
	both := &struct { // one allocation
		lang.Analysis
		detail
	}{
		lang.Analysis{Form: form, Lemma: c.lemma, POS: c.upos, Word: class == letter || class == otherLetter, Guessed: c.guessed, Segments: c.segments()},
		detail{
			entry: c.entry, row: c.row, origin: c.origin, analyzer: a, class: class,
			proclitics: strings.ReplaceAll(c.proclitics, " ", ""), enclitic: c.pronoun(),
			base: uint8(strings.Count(c.proclitics, "+")),
		},
	}
	d := &both.detail
	both.Detail = d
	if both.Word {
		d.letters = uint8(min(utf8.RuneCountInString(form), mostLetters))
	}
	if class == letter && len(form) <= longestWord {
		d.vowels = c.vocalisation(form)
		d.pattern = pattern(c.lemma)
		d.first, d.last = edges(both.Segments[d.base])
		indefinite, definite := a.frequencies.lemmaBands(c.lemma)
		d.formBand = uint8(a.frequencies.band(form))
		d.lemmaBand = uint8(max(indefinite, definite))
	}
	return &both.Analysis
}
