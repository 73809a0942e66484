package ar

import (
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// thesaurus puts a synonym into the form of a word. A synonym's Form is a verb's
// imperfect or a nominal's plural, and a noun's synonyms have its gender.
type thesaurus struct {
	senses lang.Senses
	// stems has those of the lexicon by lemma, and rows its inflections by paradigm.
	stems map[string][]*stem
	rows  map[int32][]*inflection
	*lexicon
}

func readThesaurus(b *bundle.Bundle, words lang.Analyzer) (lang.Thesaurus, error) {
	senses, err := lang.ReadSenses(b, withoutWasla)
	if err != nil {
		return nil, err
	}
	t := &thesaurus{senses: senses, stems: map[string][]*stem{}, rows: map[int32][]*inflection{}, lexicon: words.(*analyzer).lexicon}
	for i := range t.lexicon.stems {
		s := &t.lexicon.stems[i]
		lemma := withoutWasla(t.entries[s.entry].lemma)
		t.stems[lemma] = append(t.stems[lemma], s)
	}
	for paradigm, rows := range t.lexicon.rows {
		t.rows[paradigm] = slices.Clone(rows)
	}
	for _, rows := range t.rows { // Of two spellings of a form, always choose the same.
		slices.SortFunc(rows, func(a, b *inflection) int { return strings.Compare(a.prefix+a.ending, b.prefix+b.ending) })
	}
	return t, nil
}

// withoutWasla spells a lemma as it is written in a text, and so in the table.
func withoutWasla(lemma string) string { return strings.ReplaceAll(lemma, "ٱ", "ا") }

// place is a word in its sentence.
type place struct {
	*lang.Analysis
	*detail
	sentence *lang.Sentence
	index    int
}

func (p place) previous() *lang.Analysis { return p.sentence.At(p.index - 1) }
func (p place) next() *lang.Analysis     { return p.sentence.At(p.index + 1) }

// isMisspelt reports whether the analysis takes the word for a misspelling.
func (p place) isMisspelt() bool {
	return !strings.Contains(p.Form, strings.TrimSuffix(p.Segments[p.base], p.row.freeEnding)+p.row.ending)
}

// Replacements implements [lang.Thesaurus].
func (t *thesaurus) Replacements(s *lang.Sentence, i int) (replacements []lang.Replacement) {
	word := s.AsWritten(s.Tokens[i])
	if plain := withoutWasla(word.Lemma); plain != word.Lemma {
		word = new(*word)
		word.Lemma = plain
	}
	p := place{word, word.Detail.(*detail), s, i}
	synonyms, pos := t.lookUp(p)
	if synonyms == nil || p.isMisspelt() || p.previous().Form == "يا" && p.enclitic == "" {
		return nil // It may well be another word, or a name.
	}
	for _, synonym := range synonyms {
		first, rest, phrase := strings.Cut(synonym.Lemma, " ")
		var base string
		switch {
		case synonym.Lemma == p.previous().Lemma, synonym.Lemma == p.next().Lemma:
		case pos == "VERB" && (!phrase || p.enclitic == "" && opensObject(p.next())):
			imperfect, _, _ := strings.Cut(synonym.Form, " ")
			base = t.conjugate(first, imperfect, p)
		case pos == "ADV" && p.enclitic == "":
			base = first
		case pos != "VERB" && !phrase:
			base = t.decline(synonym, pos, p)
		}
		if base != "" {
			text := strings.TrimSpace(withProclitics(p.proclitics, base) + p.enclitic + " " + rest)
			if stems := t.stems[first]; stems != nil {
				first = t.entries[stems[0].entry].lemma
			}
			replacements = append(replacements, lang.Replacement{Text: text, Lemmas: strings.TrimSpace(first + " " + rest)})
		}
	}
	return replacements
}

// lookUp finds a noun as an adjective and the reverse, unless the lexicon knows it as both.
func (t *thesaurus) lookUp(word place) ([]lang.Synonym, string) {
	synonyms := t.senses.Find(lang.Headword{Lemma: word.Lemma, POS: word.POS}, word.sentence, word.index)
	if synonyms != nil || word.POS != "NOUN" && word.POS != "ADJ" {
		return synonyms, word.POS
	}
	other := "NOUN"
	if word.POS == other {
		other = "ADJ"
	}
	if slices.ContainsFunc(t.stems[word.Lemma], func(s *stem) bool { return t.entries[s.entry].upos == other }) {
		return nil, ""
	}
	return t.senses.Find(lang.Headword{Lemma: word.Lemma, POS: other}, word.sentence, word.index), other
}

// opensObject reports whether a preposition could stand before a word.
func opensObject(word *lang.Analysis) bool {
	return word.POS == "NOUN" && !strings.Contains(word.Detail.(*detail).proclitics, "ب+")
}

// withProclitics spells ل with the article as لل, which also takes up a third ل.
func withProclitics(proclitics, base string) string {
	if before, ok := strings.CutSuffix(proclitics, "ل+ال+"); ok {
		proclitics, base = before+"لل", strings.TrimPrefix(base, "ل")
	}
	return strings.ReplaceAll(proclitics, "+", "") + base
}
