package ar

import (
	"cmp"
	"hash/maphash"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// variants returns the four input variants of the BAREC paper, the tables that
// level models read, and the one that the ranker is fitted on.
func variants() map[string]lang.Variant {
	text := []string{"text"}
	return map[string]lang.Variant{
		"word":         {Columns: text, Append: appendWords, Raw: true},
		"lex":          {Columns: text, Append: appendLemmas},
		"d3tok":        {Columns: text, Append: appendSegments},
		"d3lex":        {Columns: text, Append: appendLemmaSegments},
		"morph":        morphology(false),
		"morph_no_waw": morphology(true),
		"candidates": {Append: appendCandidates, Columns: []string{
			"token", "lemma", "entry", "pos", "segments", "inflection", "misspelling", "guess", "conflicts",
			"cues", "to_previous", "to_next",
		}},
	}
}

func appendWords(values []string, sentence *lang.Sentence) []string {
	for token := range tokenize(sentence.Text) {
		values = append(values, string(token.form))
	}
	return values
}

func appendLemmas(values []string, sentence *lang.Sentence) []string {
	for _, token := range sentence.Tokens {
		values = append(values, token.Lemma)
	}
	return values
}

func appendSegments(values []string, sentence *lang.Sentence) []string {
	for _, token := range sentence.Tokens {
		values = append(values, token.Segments...)
	}
	return values
}

func appendLemmaSegments(values []string, sentence *lang.Sentence) []string {
	for _, token := range sentence.Tokens {
		base := len(values) + int(detailOf(token).base)
		values = append(values, token.Segments...)
		values[base] = token.Lemma
	}
	return values
}

// The contexts of a token in the morphology's table.
const (
	// repeated is set if its form stands earlier in the sentence.
	repeated lang.Context = 1 << iota
	// wawDropped is set if it is described without its conjunction و.
	wawDropped
)

const mostLetters = 12

// morphology returns a table with a row for each token. With dropWaw, a sentence's
// first word is described without its conjunction و.
func morphology(dropWaw bool) lang.Variant {
	seed := maphash.MakeSeed()
	mark := func(contexts []lang.Context, sentence *lang.Sentence) {
		// seen is an open hash table of forms, at most half full, which for most sentences needs no allocation.
		seen := append(make([]string, 0, 64), make([]string, 2<<bits.Len(uint(len(contexts))))...)
		for i, token := range sentence.Tokens {
			form := token.Form
			if i == 0 && dropWaw && strings.HasPrefix(detailOf(token).proclitics, "و+") {
				contexts[i], form = wawDropped, form[letterBytes:]
			}
			at := int(maphash.String(seed, form) >> 1)
			for at &= len(seen) - 1; seen[at] != "" && seen[at] != form; {
				at = (at + 1) & (len(seen) - 1)
			}
			if seen[at] != "" {
				contexts[i] |= repeated
			}
			seen[at] = form
		}
	}
	return lang.Rows{Append: appendMorphology, Mark: mark}.Variant(
		"lemma", "entry", "pos", "form", "proclitics", "enclitic", "inflection", "pattern", "prefix", "suffix",
		"length", "frequency", "lemma_frequency", "seen", "guess",
	)
}

func appendMorphology(values []string, token *lang.Analysis, context lang.Context) []string {
	d := token.Detail.(*detail)
	lemma, vocalised, form, proclitics := token.Lemma, d.vocalised, token.Form, d.proclitics
	if context&wawDropped != 0 {
		proclitics, form = strings.TrimPrefix(proclitics, "و+"), form[letterBytes:]
	}
	var letters, band, lemmaBand int
	var lemmaPattern, first, last string
	if token.Word {
		letters = min(utf8.RuneCountInString(form), mostLetters)
	}
	if d.isAnalysed() {
		band, lemmaBand = int(d.word.analyzer.frequencies.band(form)), int(max(d.lemmaBands[0], d.lemmaBands[1]))
		lemmaPattern = pattern(lemma)
		first, last = edges(token.Segments[d.base])
	}
	if d.word.class == digit {
		lemma, vocalised, form = "0", "0", "0"
	}
	return append(values, lemma, vocalised, d.tag, form, orNone(proclitics), orNone(d.enclitic), d.row.name,
		orNone(lemmaPattern), orNone(first), orNone(last), strconv.Itoa(letters), strconv.Itoa(band),
		strconv.Itoa(lemmaBand), flag(context&repeated != 0), flag(token.Guessed))
}

// orNone keeps a value from being empty.
func orNone(value string) string { return cmp.Or(value, "-") }

func flag(set bool) string {
	if set {
		return "1"
	}
	return "0"
}
