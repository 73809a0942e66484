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

// Replacements implements [lang.Thesaurus].
func (t thesaurus) Replacements(s *lang.Sentence, i int) (replacements []lang.Replacement) {
	var synonyms []lang.Synonym
	for _, pos := range alike[s.At(i).POS] {
		if synonyms = t.Find(lang.Headword{Lemma: s.At(i).Form, POS: pos}, s, i); synonyms != nil {
			break
		}
	}
	if synonyms == nil || isName(s, i) {
		return nil
	}
	for _, synonym := range synonyms {
		if !meet(s.At(i-1).Form, synonym.Form) && !meet(synonym.Form, s.At(i+1).Form) {
			replacements = append(replacements, lang.Replacement{Text: lang.WithCapitalsOf(s.Written(i), synonym.Lemma), Lemmas: synonym.Form})
		}
	}
	return replacements
}

// isName reports whether a word has a capital that no sentence's start explains, as a name or a title has.
func isName(s *lang.Sentence, i int) bool {
	if tagger.DetailOf(s.Tokens[i]).Shape != tagger.Capital {
		return false
	}
	_, rest, _ := strings.Cut(s.Written(i), " ")
	return s.At(i-1).Word || s.At(i-1).Form == "," || strings.ContainsFunc(rest, unicode.IsUpper) && strings.ContainsFunc(rest, unicode.IsLower)
}

// meet reports whether one word ends with the syllable that begins the next.
func meet(first, second string) bool {
	syllable, _, _ := strings.Cut(second, " ")
	return first[strings.LastIndexByte(first, ' ')+1:] == syllable
}
