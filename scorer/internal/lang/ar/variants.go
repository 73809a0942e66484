package ar

import (
	"cmp"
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

// morphology returns a table with a row for each token. With dropWaw, a sentence's
// first word is described without its conjunction و.
func morphology(dropWaw bool) lang.Variant {
	columns := []string{
		"lemma", "entry", "pos", "form", "proclitics", "enclitic", "inflection", "pattern", "prefix", "suffix",
		"length", "frequency", "lemma_frequency", "seen", "guess",
	}
	return lang.Variant{Columns: columns, PerToken: true, Append: func(values []string, sentence *lang.Sentence) []string {
		seen := make(map[string]bool, len(sentence.Tokens))
		for i, token := range sentence.Tokens {
			d := detailOf(token)
			lemma, vocalised, form := token.Lemma, d.vocalised, token.Form
			proclitics, letters, band := d.proclitics, int(d.letters), int(d.formBand)
			if rest, has := strings.CutPrefix(proclitics, "و+"); has && dropWaw && i == 0 {
				proclitics, form = rest, form[letterBytes:]
				letters, band = min(utf8.RuneCountInString(form), mostLetters), d.analyzer.frequencies.band(form)
			}
			again := seen[form]
			if seen[form] = true; d.class == digit {
				lemma, vocalised, form = "0", "0", "0"
			}
			values = append(values, lemma, vocalised, d.tag, form, orNone(proclitics), orNone(d.enclitic), d.row.name,
				orNone(d.pattern), orNone(d.first), orNone(d.last), strconv.Itoa(letters), strconv.Itoa(band),
				strconv.Itoa(int(d.lemmaBand)), flag(again), flag(token.Guessed))
		}
		return values
	}}
}

// orNone keeps a value from being empty.
func orNone(value string) string { return cmp.Or(value, "-") }

func flag(set bool) string {
	if set {
		return "1"
	}
	return "0"
}
