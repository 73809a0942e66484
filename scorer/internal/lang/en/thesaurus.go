package en

import (
	"maps"
	"slices"
	"strings"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// thesaurus lists a verb under its past and its participles too, since the analyzer can
// only guess the lemma of a rare one.
type thesaurus struct{ lang.Senses }

// These stand in a headword for its part of speech.
const (
	// inflectedVerb is a past or a participle.
	inflectedVerb = "VERB form"
	// fixedForm is a verb or an adverb such as "hath", whose rows give each replacement as it is written.
	// It is found whatever its tag.
	fixedForm = "fixed form"
)

// american respells the British endings that the table does not list.
var american = strings.NewReplacer("isation", "ization", "ised", "ized", "ising", "izing", "ise", "ize", "yse", "yze", "our", "or")

func readThesaurus(b *bundle.Bundle, _ lang.Analyzer) (lang.Thesaurus, error) {
	table, err := lang.ReadSenses(b, strings.ToLower)
	if err != nil {
		return nil, err
	}
	t := thesaurus{maps.Clone(table)}
	for _, headword := range slices.SortedFunc(maps.Keys(table), func(a, b lang.Headword) int { return strings.Compare(a.Lemma, b.Lemma) }) {
		if (headword.POS == "VERB" || headword.POS == "ADV") && !slices.ContainsFunc(table[headword], needsInflection) {
			t.Senses[lang.Headword{Lemma: headword.Lemma, POS: fixedForm}] = table[headword]
		}
		if headword.POS == "VERB" {
			for _, tag := range []string{"VBD", "VBN", "VBG"} {
				t.Senses[lang.Headword{Lemma: conjugate(headword.Lemma, tag), POS: inflectedVerb}] = table[headword]
			}
		}
	}
	return t, nil
}

func needsInflection(sense lang.Sense) bool {
	return slices.ContainsFunc(sense.Synonyms, func(synonym lang.Synonym) bool { return synonym.Form == "" })
}

func (t thesaurus) find(word, pos string, s *lang.Sentence, i int) []lang.Synonym {
	if synonyms := t.Find(lang.Headword{Lemma: word, POS: pos}, s, i); synonyms != nil || len(word) < 6 {
		return synonyms
	}
	return t.Find(lang.Headword{Lemma: american.Replace(word), POS: pos}, s, i)
}

// closeSynonyms is how many of a row's words may come first. Those after them are looser, and
// are only offered behind one of these.
const closeSynonyms = 2

// Replacements implements [lang.Thesaurus].
func (t thesaurus) Replacements(s *lang.Sentence, i int) (replacements []lang.Replacement) {
	synonyms, tag := t.lookUp(s, i)
	if synonyms == nil || isInTitle(s, i) {
		return nil
	}
	tags, before := possibleTags(tag, s, i), beforeOpeningMarks(s, i)
	for n, synonym := range synonyms {
		if n == closeSynonyms && replacements == nil {
			break
		}
		text := write(synonym, tags[0], s, i)
		if text == "" || len(tags) > 1 && text != write(synonym, tags[1], s, i) {
			continue
		}
		r := lang.Replacement{Text: lang.WithCapitalsOf(s.Written(i), text), Lemmas: synonym.Lemma}
		if article := indefiniteArticle(text); isIndefiniteArticle(s.At(before)) && s.At(before).Form != article {
			r.Also = &schema.Edit{Start: s.Tokens[before].Start, End: s.Tokens[before].End, Text: lang.WithCapitalsOf(s.Written(before), article)}
		}
		replacements = append(replacements, r)
	}
	return replacements
}

// isInTitle reports whether a word owes its capital to a name or a title, and not to the start
// of a sentence, of a quotation or of a line of verse.
func isInTitle(s *lang.Sentence, i int) bool {
	hasCapital := func(j int) bool { // In a sentence that is all capitals, only the first word has such a shape.
		return s.At(j).Word && s.At(j).Form != "i" && text.IsCapitalized(s.Written(j)) && tagger.DetailOf(s.Tokens[j]).Shape != tagger.Lower
	}
	if !hasCapital(i) {
		return false
	}
	isNominal := s.At(i).POS != "VERB" && s.At(i).POS != "ADV"
	if i > 0 && s.At(i-1).POS != "PUNCT" {
		return isNominal || isDeterminer(s.At(i-1)) || hasCapital(i-1) || hasCapital(i+1)
	}
	isQuoted := i > 1 && s.At(i).POS == "NOUN" && beforeOpeningMarks(s, i) < i-1
	return isQuoted || isNominal && hasCapital(i+1) || s.At(i+1).Form == "of" && hasCapital(i+2)
}

// beforeOpeningMarks returns the index of the token before a word and the quotation marks or
// brackets that open at it, where its article stands.
func beforeOpeningMarks(s *lang.Sentence, i int) int {
	for i > 0 && s.Tokens[i-1].End == s.Tokens[i].Start && strings.Trim(s.Written(i-1), `"'“‘«([*_`) == "" {
		i--
	}
	return i - 1
}
