package en

import (
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
)

// lookUp returns a token's synonyms and the tag to inflect them for.
func (t thesaurus) lookUp(s *lang.Sentence, i int) ([]lang.Synonym, string) {
	token := s.Tokens[i]
	tag := tagger.DetailOf(token).Tag
	if synonyms := t.Find(lang.Headword{Lemma: token.Form, POS: fixedForm}, s, i); synonyms != nil {
		return synonyms, ""
	}
	if noun, ok := strings.CutSuffix(token.Form, "'s"); ok && token.POS == "NOUN" {
		return t.find(noun, "NOUN", s, i), possessive
	}
	if synonyms := t.find(token.Form, "NOUN", s, i); tag == "NNS" && synonyms != nil {
		if !strings.HasSuffix(token.Form, "s") {
			tag = "NN"
		}
		return synonyms, tag
	}
	if !isSpeltAs(tag, token.Form, token.Lemma) {
		return nil, ""
	}
	synonyms := t.find(token.Lemma, token.POS, s, i)
	if tag == "VBD" || tag == "VBN" || tag == "VBG" {
		if synonyms == nil || token.Form == token.Lemma {
			synonyms = t.find(token.Form, inflectedVerb, s, i)
		}
		// A participle that serves as an adjective is looked up as one.
		adjectives := t.find(token.Form, "ADJ", s, i)
		if isAttributive(tag, s, i) || adjectives != nil && (synonyms == nil && !opensNounPhrase(s.At(i+1)) && tag != "VBD" || s.At(i-1).Form == "very") {
			return adjectives, "JJ"
		}
	}
	if synonyms != nil {
		return synonyms, tag
	}
	return t.retagged(s, i)
}

// isSpeltAs reports whether a word's spelling agrees with its tag.
func isSpeltAs(tag, form, lemma string) bool {
	switch tag {
	case "VB", "NN":
		return form == lemma
	case "NNS", "VBZ", "JJR":
		return form != lemma && !strings.Contains(form, "'")
	case "VBG":
		return strings.HasSuffix(form, "ing")
	}
	return !strings.Contains(form, "'")
}

// isAttributive reports whether a participle describes the noun after it: "a tattered coat".
func isAttributive(tag string, s *lang.Sentence, i int) bool {
	next, previous := s.At(i+1), s.At(beforeAdverbs(s, i))
	if next.POS != "NOUN" && next.POS != "ADJ" && next.POS != "NUM" {
		return false
	}
	return isDeterminer(previous) || s.At(i-1).POS == "ADJ" ||
		next.POS == "NOUN" && (tag == "VBN" && previous.POS != "AUX" && previous.Lemma != "have" || tag == "VBD" && previous.POS == "ADP")
}

func isDeterminer(word *lang.Analysis) bool {
	return slices.Contains([]string{"a", "an", "the", "my", "your", "his", "its", "our", "their", "thy"}, word.Form)
}

// retagged looks a word up under the part of speech that its ending or its place shows, since
// the tagger often mistakes that of a rare word.
func (t thesaurus) retagged(s *lang.Sentence, i int) ([]lang.Synonym, string) {
	token, previous, next := s.At(i), s.At(i-1), s.At(i+1)
	for _, guess := range []struct {
		pos, tag string
		holds    bool
	}{
		{"ADV", "RB", strings.HasSuffix(token.Form, "ly") && next.POS != "NOUN"},
		{"ADJ", "JJ", endsWithAny(token.Form, "ous", "ful", "less", "able", "ible")},
		{"ADJ", "JJ", slices.Contains([]string{"very", "so", "too"}, previous.Form) && !opensNounPhrase(next)},
		{"ADJ", "JJ", next.POS == "NOUN" && (token.POS == "NOUN" || isDeterminer(previous))},
		{"ADJ", "JJ", token.POS == "NOUN" && (previous.Lemma == "be" || previous.POS == "ADV" || previous.Form == "," && s.At(i-2).POS == "ADJ")},
		{"ADJ", "JJ", token.POS == "NOUN" && (previous.POS == "CCONJ" && s.At(i-2).POS == "ADJ" || next.POS == "ADJ" && isDeterminer(previous))},
		{"NOUN", "NN", endsWithAny(token.Form, "ness", "ity", "tude", "ation", "ship", "ment")},
		{"NOUN", "NN", token.POS == "VERB" && isDeterminer(previous)},
		{"VERB", "VB", slices.Contains(modals, s.At(beforeAdverbs(s, i)).Form) && token.POS != "ADV"},
		{inflectedVerb, "VBN", strings.HasSuffix(token.Form, "ed") && token.POS == "ADJ" && (previous.Lemma == "be" || previous.Lemma == "have")},
	} {
		if !guess.holds {
			continue
		}
		if synonyms := t.find(token.Form, guess.pos, s, i); synonyms != nil {
			return synonyms, guess.tag
		}
	}
	return nil, ""
}

var modals = strings.Fields("can could may might must shall should will would")

// possibleTags checks a past tense or a past participle against its sentence, since the tagger
// confuses the two. It returns both where it cannot tell, and a replacement must then suit both.
func possibleTags(tag string, s *lang.Sentence, i int) []string {
	previous := s.At(beforeAdverbs(s, i))
	if form := s.At(i).Form; tag == "VB" && conjugate(form, "VBD") == form && previous.Form != "to" && previous.POS != "AUX" {
		return []string{tag, "VBD"} // Such as "thrust".
	}
	if tag != "VBN" && tag != "VBD" {
		return []string{tag}
	}
	hasAuxiliary := slices.Contains([]string{"be", "have", "get"}, previous.Lemma)
	if hasAuxiliary == (tag == "VBN") {
		return []string{tag}
	}
	if tag == "VBN" && s.At(i+1).Form == "by" {
		return []string{tag}
	}
	if isOnlyVerb(s, i) && slices.Contains([]string{"NOUN", "PROPN", "PRON"}, previous.POS) && s.At(i+1).Form != "by" {
		return []string{"VBD"}
	}
	return []string{"VBD", "VBN"}
}

// isOnlyVerb searches outwards, so that each verb of a long sentence stops at its neighbour.
func isOnlyVerb(s *lang.Sentence, i int) bool {
	isVerb := func(j int) bool { return s.At(j).POS == "VERB" || s.At(j).POS == "AUX" }
	for distance := 1; distance < len(s.Tokens); distance++ {
		if isVerb(i-distance) || isVerb(i+distance) {
			return false
		}
	}
	return true
}
