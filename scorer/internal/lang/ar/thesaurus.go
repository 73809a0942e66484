package ar

import (
	"slices"
	"strings"
	"sync"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// A synonym's Form is a verb's imperfect or a nominal's plural, with these exceptions.
const (
	// otherGender stands before the plural of a noun that lacks the hard word's gender.
	otherGender = "!"
	// fixedForm marks a word that is not inflected, and also replaces a joined
	// preposition and article, as جدا does للغاية.
	fixedForm = "="
)

// thesaurus puts a synonym into the form of a word.
type thesaurus struct {
	senses lang.Senses
	// stems has those of the lexicon by lemma, and rows its inflections by paradigm.
	stems map[string][]*stem
	rows  map[int32][]*inflection
	*lexicon
	// scratch is the analyzer's.
	scratch *sync.Pool
}

func readThesaurus(b *bundle.Bundle, words lang.Analyzer) (lang.Thesaurus, error) {
	senses, err := lang.ReadSenses(b, withoutWasla)
	if err != nil {
		return nil, err
	}
	senses.AddSpellings(withWasla)
	a := words.(*analyzer)
	t := &thesaurus{senses: senses, stems: map[string][]*stem{}, rows: map[int32][]*inflection{}, lexicon: a.lexicon, scratch: &a.scratch}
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

// withWasla spells a word of the table as the lexicon would, were it a lemma.
func withWasla(word string) string {
	if rest, ok := strings.CutPrefix(word, "ا"); ok {
		return "ٱ" + rest
	}
	return word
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

// nowhere is the detail of a place outside the sentence.
var nowhere = &detail{entry: &entry{}, row: &inflection{}}

func (p place) moved(by int) place {
	word := p.sentence.At(p.index + by)
	if d, ok := word.Detail.(*detail); ok {
		return place{word, d, p.sentence, p.index + by}
	}
	return place{word, nowhere, p.sentence, p.index + by}
}

func (p place) previous() place { return p.moved(-1) }
func (p place) next() place     { return p.moved(1) }

// within reports whether another word in a range of offsets passes a test.
func (p place) within(from, to int, test func(place) bool) bool {
	for by := from; by <= to; by++ {
		if by != 0 && test(p.moved(by)) {
			return true
		}
	}
	return false
}

func (p place) is(lemmas ...string) bool { return slices.Contains(lemmas, withoutWasla(p.Lemma)) }
func (p place) isNominal() bool          { return p.POS == "NOUN" || p.POS == "ADJ" }
func (p place) hasArticle() bool         { return strings.HasSuffix(p.proclitics, "ال+") }
func (p place) isDefinite() bool         { return p.hasArticle() || p.enclitic != "" }

func (p place) hasMark(mark rune) bool {
	return p.Form != "" && strings.ContainsRune(p.sentence.Written(p.index), mark)
}

func (p place) isDemonstrative() bool {
	return slices.Contains([]string{"هذا", "هذه", "ذلك", "تلك", "هؤلاء", "أولئك", "هذان", "هذين", "هاتان", "هاتين"}, p.Base())
}

// isJoined reports whether a conjunction or a preposition is written with the word.
func (p place) isJoined() bool { return strings.TrimSuffix(p.proclitics, "ال+") != "" }

// conjunction returns the و or ف that the word begins with, if any.
func (p place) conjunction() string {
	if first, _, _ := strings.Cut(p.proclitics, "+"); first == "و" || first == "ف" {
		return first
	}
	return ""
}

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
	if len(synonyms) == 0 || p.isMisspelt() || t.mayBeName(p) {
		return nil
	}
	for _, synonym := range synonyms {
		// A writer who pairs two synonyms does not want the same word twice.
		if p.within(-4, 4, func(near place) bool { return near.is(synonym.Lemma) }) {
			continue
		}
		if text := t.inflect(synonym, pos, p); text != "" && key(text) != key(p.Form) {
			replacements = append(replacements, lang.Replacement{Text: text, Lemmas: t.lemmasOf(synonym)})
		}
	}
	return replacements
}

// inflect returns what to write for the word at a place, or "" if its form is in doubt.
func (t *thesaurus) inflect(synonym lang.Synonym, pos string, p place) string {
	switch {
	case synonym.Form == fixedForm && p.conjunction() != "" && slices.Contains([]string{"وهو", "وهي", "وقد"}, strings.Fields(synonym.Lemma)[0]):
		return "" // A clause of circumstance has its own و.
	case synonym.Form == fixedForm, pos == "ADV":
		return p.conjunction() + withPronoun(synonym.Lemma, p.enclitic)
	case pos == "VERB":
		return t.verbPhrase(synonym, p)
	}
	return t.nominalPhrase(synonym, pos, p)
}

// lemmasOf returns a synonym's words as the level lexicon lists them. Only a head that is
// inflected stands in the table as its lemma.
func (t *thesaurus) lemmasOf(synonym lang.Synonym) string {
	buffer := t.scratch.Get().(*scratch)
	defer t.scratch.Put(buffer)
	words := strings.Fields(synonym.Lemma)
	for i, word := range words {
		if stems := t.stems[word]; stems != nil && i == 0 && synonym.Form != fixedForm {
			words[i] = t.entries[stems[0].entry].lemma
		} else {
			words[i] = slices.MaxFunc(t.candidates(buffer, word, letter), func(a, b candidate) int { return a.band - b.band }).lemma
		}
	}
	return strings.Join(words, " ")
}

// lookUp finds a noun as an adjective and the reverse, unless the lexicon has them as two
// words, as it does حَذَر and حَذِر.
func (t *thesaurus) lookUp(word place) ([]lang.Synonym, string) {
	synonyms := t.senses.Find(lang.Headword{Lemma: word.Lemma, POS: word.POS}, word.sentence, word.index)
	if synonyms != nil || !word.isNominal() {
		return synonyms, word.POS
	}
	other := "NOUN"
	if word.POS == other {
		other = "ADJ"
	}
	if slices.ContainsFunc(t.stems[word.Lemma], func(s *stem) bool {
		e := t.entries[s.entry]
		return e.upos == other && (other == "NOUN" || e.vocalised != word.vocalised)
	}) {
		return nil, ""
	}
	return t.senses.Find(lang.Headword{Lemma: word.Lemma, POS: other}, word.sentence, word.index), other
}

// mayBeName reports whether a word stands as a name would. Most Arabic names are nouns or
// adjectives too, but they are definite with no article, and so stand where those seldom do.
func (t *thesaurus) mayBeName(p place) bool {
	before, after := p.previous(), p.next()
	switch {
	case !p.isNominal() || p.isDefinite() || p.row.class != "singular":
		return false
	case before.Form == "يا", before.is("اسم"), slices.Contains([]string{"يدعى", "تدعى", "يسمى", "تسمى"}, before.Base()),
		before.is("\"", "«") && after.is("\"", "»"):
		return true
	case p.isConstruct(), p.shownCase() == accusative, after.POS == "ADJ" && !after.isDefinite():
		return false
	case before.POS == "VERB" && before.mayPrecedeSubject() && !p.isJoined():
		return p.shownCase() != unknownCase || before.is("قال", "أجاب", "سأل", "صاح", "رد")
	case before.Form == "" && !p.followsPreposition():
		return after.POS == "VERB" || after.Form == ":"
	case p.POS == "ADJ" && p.shownCase() == notAccusative && p.conjunction() == "":
		// It must agree with the word before, or be said of a subject.
		agrees := before.isNominal() && before.shownCase() != accusative && (!before.isDefinite() || !before.followsPreposition())
		return p.isJoined() || !agrees && before.POS != "PRON" && before.POS != "PROPN" && (before.POS != "SCONJ" || before.enclitic == "")
	}
	return p.POS == "ADJ" && p.followsPreposition() ||
		p.POS == "NOUN" && !strings.Contains(p.proclitics, "ب+") &&
			slices.ContainsFunc(t.stems[p.Lemma], func(s *stem) bool { return s.origin == "given" })
}

// withPronoun joins a pronoun, which may be "", to a phrase whose last word takes it.
func withPronoun(phrase, pronoun string) string {
	if pronoun == "" {
		return phrase
	}
	if pronoun == "ني" {
		pronoun = "ي"
	}
	last := phrase[strings.LastIndexByte(phrase, ' ')+1:]
	switch stem, long := strings.CutSuffix(phrase, "ى"); {
	case long || last == "في":
		return strings.TrimSuffix(stem, "ي") + "ي" + strings.TrimPrefix(pronoun, "ي")
	case last == "من" || last == "عن":
		return phrase + strings.TrimPrefix(pronoun, "ن")
	}
	if stem, ok := strings.CutSuffix(phrase, "ة"); ok {
		phrase = stem + "ت"
	}
	return phrase + pronoun
}

// withProclitics spells ل with the article as لل, which also takes up a third ل.
func withProclitics(proclitics, base string) string {
	if before, ok := strings.CutSuffix(proclitics, "ل+ال+"); ok {
		proclitics, base = before+"لل", strings.TrimPrefix(base, "ل")
	}
	return strings.ReplaceAll(proclitics, "+", "") + base
}
