package en

import (
	"maps"
	"slices"
	"strings"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// thesaurus lists a verb under its past and its participles too, since the analyzer can
// only guess the lemma of a rare one.
type thesaurus struct{ lang.Senses }

// inflectedVerb stands in a headword for the part of speech of such a form.
const inflectedVerb = "VERB form"

// american respells the British endings that the table does not list.
var american = strings.NewReplacer("isation", "ization", "ised", "ized", "ising", "izing", "ise", "ize", "yse", "yze", "our", "or")

func readThesaurus(b *bundle.Bundle, _ lang.Analyzer) (lang.Thesaurus, error) {
	table, err := lang.ReadSenses(b, strings.ToLower)
	if err != nil {
		return nil, err
	}
	t := thesaurus{maps.Clone(table)}
	for _, headword := range slices.SortedFunc(maps.Keys(table), func(a, b lang.Headword) int { return strings.Compare(a.Lemma, b.Lemma) }) {
		if headword.POS == "VERB" {
			for _, tag := range []string{"VBD", "VBN", "VBG"} {
				t.Senses[lang.Headword{Lemma: conjugate(headword.Lemma, tag), POS: inflectedVerb}] = table[headword]
			}
		}
	}
	return t, nil
}

func (t thesaurus) find(word, pos string, s *lang.Sentence, i int) []lang.Synonym {
	if synonyms := t.Find(lang.Headword{Lemma: word, POS: pos}, s, i); synonyms != nil || len(word) < 6 {
		return synonyms
	}
	return t.Find(lang.Headword{Lemma: american.Replace(word), POS: pos}, s, i)
}

var (
	// particles follow a pronoun object: "give it up".
	particles    = strings.Fields("up down out off away back apart together over aside")
	prepositions = strings.Fields("of to for in on at with from by about into")
)

// Replacements implements [lang.Thesaurus].
func (t thesaurus) Replacements(s *lang.Sentence, i int) (replacements []lang.Replacement) {
	synonyms, tag := t.lookUp(s, i)
	if synonyms == nil {
		return nil
	}
	tags, before := possibleTags(tag, s, i), beforeOpeningMarks(s, i)
	for _, synonym := range synonyms {
		words := fit(strings.Split(synonym.Lemma, " "), tags[0], s, i)
		if words == nil || len(tags) > 1 && !slices.Equal(words, fit(strings.Split(synonym.Lemma, " "), tags[1], s, i)) {
			continue
		}
		text := strings.Join(words, " ")
		r := lang.Replacement{Text: lang.WithCapitalsOf(s.Written(i), text), Lemmas: synonym.Lemma}
		if article := indefiniteArticle(text); isIndefiniteArticle(s.At(before)) && s.At(before).Form != article {
			r.Also = &schema.Edit{Start: s.Tokens[before].Start, End: s.Tokens[before].End, Text: lang.WithCapitalsOf(s.Written(before), article)}
		}
		replacements = append(replacements, r)
	}
	return replacements
}

// lookUp returns a token's synonyms and the tag to inflect them for. A participle that
// serves as an adjective is looked up as one.
func (t thesaurus) lookUp(s *lang.Sentence, i int) ([]lang.Synonym, string) {
	token := s.Tokens[i]
	tag := tagger.DetailOf(token).Tag
	if strings.Contains(token.Form, "'") || tag == "JJR" {
		return nil, ""
	}
	if tag == "NNS" && t.find(token.Form, "NOUN", s, i) != nil {
		return t.find(token.Form, "NOUN", s, i), tag
	}
	synonyms := t.find(token.Lemma, token.POS, s, i)
	if synonyms == nil && token.POS == "VERB" && tag != "VB" && strings.HasPrefix(token.Form, token.Lemma) && token.Form != token.Lemma {
		synonyms = t.find(token.Form, inflectedVerb, s, i)
	}
	if tag == "VBN" || tag == "VBG" {
		attributive := s.At(i+1).POS == "NOUN" && (s.At(i-1).POS == "DET" || s.At(i-1).POS == "ADJ")
		if adjectives := t.find(token.Form, "ADJ", s, i); attributive || adjectives != nil && synonyms == nil && tag == "VBN" {
			return adjectives, "JJ"
		}
	}
	if (tag == "VB" || tag == "NN") && token.Form != token.Lemma {
		return nil, "" // The tag and the spelling disagree.
	}
	return synonyms, tag
}

// possibleTags checks a past tense or a past participle against its sentence, since the tagger
// confuses the two. It returns both where it cannot tell, and a replacement must then suit both.
func possibleTags(tag string, s *lang.Sentence, i int) []string {
	if tag != "VBN" && tag != "VBD" {
		return []string{tag}
	}
	previous := s.At(beforeAdverbs(s, i))
	hasAuxiliary := slices.Contains([]string{"be", "have", "get"}, previous.Lemma)
	if hasAuxiliary == (tag == "VBN") {
		return []string{tag}
	}
	isVerb := func(token lang.Token) bool { return token.POS == "VERB" || token.POS == "AUX" }
	isOnlyVerb := !slices.ContainsFunc(s.Tokens[:i], isVerb) && !slices.ContainsFunc(s.Tokens[i+1:], isVerb)
	if isOnlyVerb && slices.Contains([]string{"NOUN", "PROPN", "PRON"}, previous.POS) && s.At(i+1).Form != "by" {
		return []string{"VBD"}
	}
	return []string{"VBD", "VBN"}
}

// beforeOpeningMarks returns the index of the token before a word and the quotation marks or
// brackets that open at it, where its article stands.
func beforeOpeningMarks(s *lang.Sentence, i int) int {
	for i > 0 && s.Tokens[i-1].End == s.Tokens[i].Start && strings.Trim(s.Written(i-1), `"'“‘«([*_`) == "" {
		i--
	}
	return i - 1
}

// fit inflects a synonym's words for the place of a token, or returns nil if they do not fit it.
func fit(words []string, tag string, s *lang.Sentence, i int) []string {
	previous, next, last := s.At(i-1), s.At(i+1), words[len(words)-1]
	phrase := len(words) > 1
	switch {
	case phrase && last == next.Form:
		words = words[:len(words)-1] // "take part in", before "in"
	case words[0] == previous.Lemma, last == next.Lemma:
		return nil
	case phrase && slices.Contains(prepositions, last) && !opensNounPhrase(next):
		return nil
	}
	head := 0
	switch tag {
	case "NN", "NNS":
		if head = slices.IndexFunc(words, func(word string) bool { return slices.Contains(prepositions, word) }) - 1; head < 0 {
			head = len(words) - 1
		}
		words[head] = decline(words[head], tag, s, i)
	case "JJ", "RB":
		graded := previous.Form == "more" || previous.Form == "most"
		if graded && (phrase || countSyllables(last) == 1 || tag == "JJ" && endsInConsonantY(last)) ||
			phrase && tag == "JJ" && (next.POS == "NOUN" || next.POS == "ADJ") && (words[0] != "very" || previous.POS == "ADV") ||
			words[0] == "very" && (previous.POS == "ADV" || !phrase && next.POS != "ADJ" && next.POS != "ADV") {
			return nil
		}
	default:
		if !takesComplement(strings.Join(words, " "), tag, s, i) ||
			phrase && slices.Contains(particles, last) && slices.Contains([]string{"it", "them", "him", "me", "us", "you"}, next.Form) {
			return nil
		}
		words[0] = conjugate(words[0], tag)
	}
	if words[head] == "" {
		return nil
	}
	return words
}

// decline returns a noun in the number of a token, or "" if it cannot be counted as that is.
func decline(noun, tag string, s *lang.Sentence, i int) string {
	if tag == "NNS" {
		return plural(noun)
	}
	for s.At(i-1).POS == "ADJ" {
		i--
	}
	if previous := s.At(i - 1); previous.POS == "ADP" && s.At(i+1).Form == "of" && previous.Form != "of" && s.At(i).POS == "NOUN" {
		return "" // A set phrase, such as "in spite of".
	}
	if isPlural(noun) || isMass(noun) && isIndefiniteArticle(s.At(beforeOpeningMarks(s, i))) {
		return ""
	}
	return noun
}

func isIndefiniteArticle(word *lang.Analysis) bool {
	return word.POS == "DET" && (word.Form == "a" || word.Form == "an")
}

func opensNounPhrase(word *lang.Analysis) bool {
	return slices.Contains([]string{"DET", "NOUN", "PROPN", "PRON", "ADJ", "NUM"}, word.POS)
}
