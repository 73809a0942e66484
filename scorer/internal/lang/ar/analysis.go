package ar

import (
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// word is a normalised token with the analyses that context may choose from, best first.
type word struct {
	form     string
	choices  []choice
	analyzer *analyzer
	class    class
}

// detail is what an Arabic token's Analysis holds beside the common fields.
type detail struct {
	*entry
	word   *word
	row    *inflection
	listed *stem
	// proclitics are joined, "و+ال+", and enclitic has no plus sign.
	proclitics, enclitic string
	// start and end are the letters of the word that the base takes up, as in a [vocalisation].
	start, end int8
	// base is the index of the base among the segments.
	base    uint8
	guessed bool
}

func detailOf(token lang.Token) *detail { return token.Detail.(*detail) }

func newDetail(w *word, c *candidate) detail {
	vowels := c.vocalisation(w.form)
	d := detail{
		entry: c.entry, word: w, row: c.row, listed: c.listed, proclitics: c.proclitics.joined, enclitic: c.pronoun(),
		start: vowels.start, end: vowels.end, base: uint8(len(c.proclitics.segments)), guessed: c.guessed,
	}
	if c.guessed { // Its entry lies in the scratch memory, and its stem in the word.
		d.entry, d.listed = new(*c.entry), &stem{spelling: c.stem, origin: c.listed.origin}
	}
	return d
}

// isAnalysed reports whether the token is an Arabic word that was looked up.
func (d *detail) isAnalysed() bool { return d.word.class == letter && len(d.word.form) <= longestWord }

// vowels returns what the lexicon knows of the marks of a word that was looked up.
func (d *detail) vowels() *vocalisation {
	return &vocalisation{d.listed.vowels, d.row, d.start, d.end}
}

// analysis returns the one that all tokens with this choice share.
func (c *choice) analysis() *lang.Analysis {
	analysis := c.analysed.Load()
	if analysis == nil {
		analysis = c.newAnalysis()
		c.analysed.Store(analysis)
	}
	return analysis
}

func (d *detail) newAnalysis() *lang.Analysis {
	// The segments are the word's pieces in D3Tok: و+, ال+, كتاب. The base is spelt as it is without clitics.
	segments := make([]string, 0, int(d.base)+1+min(len(d.enclitic), 1))
	for proclitic := range strings.SplitAfterSeq(d.proclitics, "+") {
		segments = append(segments, proclitic)
	}
	if segments[d.base] = d.row.prefix + d.listed.spelling + d.row.freeEnding; d.enclitic != "" {
		segments = append(segments, "+"+d.enclitic)
	}
	both := &struct { // one allocation
		lang.Analysis
		ids lang.IDCache
	}{Analysis: lang.Analysis{
		Form: d.word.form, Lemma: d.lemma, POS: d.upos, Word: d.word.class.isWord(),
		Guessed: d.guessed, Segments: segments, Detail: d,
	}}
	both.IDs = &both.ids
	return &both.Analysis
}
