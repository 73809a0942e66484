package vi

import (
	"strings"
	"unicode"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// thesaurus has each synonym's normalised spelling as its Form.
type thesaurus struct{ lang.Senses }

func readThesaurus(b *bundle.Bundle, tokenizer *tagger.Tokenizer) (lang.Thesaurus, error) {
	table, err := lang.ReadSenses(b, tokenizer.Normalize)
	for _, senses := range table {
		for _, sense := range senses {
			for i, synonym := range sense.Synonyms {
				sense.Synonyms[i].Form = tokenizer.Normalize(synonym.Lemma)
			}
		}
	}
	return thesaurus{table}, err
}

// alike lists the tags that a word may have in the table, by the tagger's tag. Vietnamese
// adjectives are stative verbs and serve as adverbs, so the two often differ there.
var alike = map[string][]string{
	"NOUN": {"NOUN"}, "VERB": {"VERB", "ADJ"}, "ADJ": {"ADJ", "VERB", "ADV"}, "ADV": {"ADV", "ADJ"}, "X": {"ADJ", "VERB"},
}

// everyTag goes on from those tags to the rest.
var everyTag = map[string][]string{
	"NOUN": {"NOUN", "ADJ", "VERB", "ADV"}, "VERB": {"VERB", "ADJ", "ADV", "NOUN"}, "ADJ": {"ADJ", "VERB", "ADV", "NOUN"},
	"ADV": {"ADV", "ADJ", "VERB", "NOUN"}, "X": {"ADJ", "VERB"},
}

// Replacements implements [lang.Thesaurus].
func (t thesaurus) Replacements(s *lang.Sentence, i int) (replacements []lang.Replacement) {
	synonyms, pos := t.find(s, i)
	if len(synonyms) == 0 || isName(s, i) {
		return nil
	}
	for _, synonym := range synonyms {
		if synonym, ok := fit(synonym, pos, s, i); ok {
			replacements = append(replacements, lang.Replacement{Text: lang.WithCapitalsOf(s.Written(i), synonym.Lemma), Lemmas: synonym.Form})
		}
	}
	return replacements
}

// find returns a token's easier words, and the tag that they are listed under. The tagger often
// mistakes a rare word, so one of several syllables is sought under every tag. A single syllable
// under another tag is as a rule another word.
func (t thesaurus) find(s *lang.Sentence, i int) (synonyms []lang.Synonym, pos string) {
	tags := alike[s.At(i).POS]
	if tags != nil && syllables(s.At(i).Form) > 1 {
		tags = everyTag[s.At(i).POS]
		if nominalizers[s.At(i-1).Form] {
			tags = everyTag["NOUN"]
		}
	}
	for _, pos := range tags {
		if synonyms = t.Find(lang.Headword{Lemma: s.At(i).Form, POS: pos}, s, i); synonyms != nil {
			return synonyms, pos
		}
	}
	return nil, ""
}

// isName reports whether a word has a capital that no sentence's start explains, as a name or a title has.
func isName(s *lang.Sentence, i int) bool {
	if tagger.DetailOf(s.Tokens[i]).Shape != tagger.Capital {
		return false
	}
	_, rest, _ := strings.Cut(s.Written(i), " ")
	return s.At(i-1).Word || s.At(i-1).Form == "," || strings.ContainsFunc(rest, unicode.IsUpper) && strings.ContainsFunc(rest, unicode.IsLower)
}
