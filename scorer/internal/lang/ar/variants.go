package ar

import (
	"cmp"
	"strconv"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// variants returns the four input variants of the BAREC paper, the table that
// the built-in level model reads, and the one that the ranker is fitted on.
func variants() map[string]lang.Variant {
	text := []string{"text"}
	return map[string]lang.Variant{
		"word":  {Columns: text, Append: appendWords, Raw: true},
		"lex":   {Columns: text, Append: appendLemmas},
		"d3tok": {Columns: text, Append: appendSegments},
		"d3lex": {Columns: text, Append: appendLemmaSegments},
		"morph": {Append: appendMorphology, PerToken: true, Columns: []string{
			"lemma", "entry", "pos", "form", "proclitics", "enclitic", "inflection", "pattern", "prefix", "suffix",
			"length", "frequency", "lemma_frequency", "seen", "guess",
		}},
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

func appendMorphology(values []string, sentence *lang.Sentence) []string {
	seen := make(map[string]bool, len(sentence.Tokens))
	for _, token := range sentence.Tokens {
		d := detailOf(token)
		lemma, vocalised, form := token.Lemma, d.vocalised, token.Form
		if d.class == digit {
			lemma, vocalised, form = "0", "0", "0"
		}
		values = append(values, lemma, vocalised, d.tag, form, orNone(d.proclitics), orNone(d.enclitic), d.row.name,
			orNone(d.pattern), orNone(d.first), orNone(d.last), strconv.Itoa(int(d.letters)), strconv.Itoa(int(d.formBand)),
			strconv.Itoa(int(d.lemmaBand)), flag(seen[token.Form]), flag(token.Guessed))
		seen[token.Form] = true
	}
	return values
}

// orNone keeps a value from being empty.
func orNone(value string) string { return cmp.Or(value, "-") }

func flag(set bool) string {
	if set {
		return "1"
	}
	return "0"
}
