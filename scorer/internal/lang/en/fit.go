package en

import (
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

var (
	// particles follow a pronoun object: "give it up".
	particles      = strings.Fields("up down out off away back apart together over aside")
	prepositions   = strings.Fields("of to for in on at with from by about into")
	objectPronouns = strings.Fields("it them him me us you thee himself herself itself myself yourself ourselves themselves")
)

// possessive is the tag of a singular noun with its 's.
const possessive = "POS"

// write returns a synonym as it stands in the place of a token, or "" if it does not fit there.
// One whose form the table gives, such as "older" for "old", is not inflected.
func write(synonym lang.Synonym, tag string, s *lang.Sentence, i int) string {
	if isInCompound(synonym, tag, s, i) {
		return ""
	}
	if tag == possessive {
		if synonym.Form != "" || strings.HasSuffix(synonym.Lemma, "s") || strings.Contains(synonym.Lemma, " of ") {
			return ""
		}
		written := []rune(s.Written(i))
		return synonym.Lemma + string(written[len(written)-2:])
	}
	if synonym.Form == "" {
		return strings.Join(fit(strings.Split(synonym.Lemma, " "), tag, s, i), " ")
	}
	switch tag {
	case "JJ", "RB":
		return strings.Join(fit(strings.Split(synonym.Form, " "), tag, s, i), " ")
	case "JJR":
		return ""
	case "NN", "NNS":
		if !agrees(synonym.Form, tag == "NNS", s, i) {
			return ""
		}
	}
	return synonym.Form
}

// isInCompound reports whether a noun is so joined to another that a synonym cannot stand for it.
// None can for the first, as in "galley slave", and no phrase for the second.
func isInCompound(synonym lang.Synonym, tag string, s *lang.Sentence, i int) bool {
	isSingular := func(j int) bool {
		return s.At(j).POS == "NOUN" && s.At(j).Form == s.At(j).Lemma && !text.IsCapitalized(s.Written(j))
	}
	return tag == "NN" && isSingular(i+1) || (tag == "NN" || tag == "NNS") && isSingular(i-1) && strings.Contains(synonym.Lemma, " ")
}

// agrees reports whether the words around a token allow a noun that may be of the other number.
func agrees(noun string, wasPlural bool, s *lang.Sentence, i int) bool {
	previous, next := s.At(beforeAdjectives(s, i)), s.At(i+1)
	noun = noun[strings.LastIndexByte(noun, ' ')+1:]
	if isPlural(noun) == wasPlural {
		return !isIndefiniteArticle(previous) || !isMass(noun)
	}
	return previous.POS != "NUM" && !slices.Contains(showNumber, previous.Form) && !slices.Contains(showNumber, next.Form) &&
		(next.POS != "VERB" || !strings.HasSuffix(next.Form, "s"))
}

var showNumber = strings.Fields("a an this that these those each every another many few several much little is are was were has have does do")

// beforeAdjectives returns the index of the token before a noun and its adjectives.
func beforeAdjectives(s *lang.Sentence, noun int) int {
	return beforeRun(s, noun, func(word *lang.Analysis) bool { return word.POS == "ADJ" && !slices.Contains(showNumber, word.Form) })
}

// fit inflects a synonym's words for the place of a token, or returns nil if they do not fit it.
func fit(words []string, tag string, s *lang.Sentence, i int) []string {
	previous, next, last := s.At(i-1), s.At(i+1), words[len(words)-1]
	phrase := len(words) > 1
	switch {
	case phrase && last == next.Form:
		words = words[:len(words)-1] // "take part in", before "in"
	case words[0] == previous.Lemma, last == next.Lemma, standsBeside(last, s, i):
		return nil
	case phrase && slices.Contains(prepositions, last) && !opensNounPhrase(next) && !slices.Contains(takeNoObject, strings.Join(words, " ")):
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
		if !modifies(words, tag, s, i) {
			return nil
		}
	case "JJR":
		if phrase {
			return nil
		}
		words[0] = compare(words[0], strings.HasSuffix(s.At(i).Form, "st"))
	default:
		if !takesComplement(strings.Join(words, " "), tag, s, i) || phrase && slices.Contains(particles, last) && slices.Contains(objectPronouns, next.Form) {
			return nil
		}
		words[0] = conjugate(words[0], tag)
	}
	if words[head] == "" {
		return nil
	}
	return words
}

// standsBeside reports whether a word is already joined to a token, as in "fear and dread".
func standsBeside(word string, s *lang.Sentence, i int) bool {
	return slices.ContainsFunc([]int{-1, 1}, func(step int) bool {
		j := i + step
		for s.At(j).POS == "CCONJ" || s.At(j).Form == "," {
			j += step
		}
		return s.At(j).Lemma == word || s.At(j).Form == word
	})
}

// modifies reports whether an adjective or an adverb can stand at a token.
func modifies(words []string, tag string, s *lang.Sentence, i int) bool {
	previous, next, last := s.At(i-1), s.At(i+1), words[len(words)-1]
	phrase := len(words) > 1
	switch {
	case previous.Form == "more" || previous.Form == "most":
		return !phrase && countSyllables(last) > 1 && (tag == "RB" && last != "very" || !endsInConsonantY(last))
	case words[0] == "very":
		isGraded := slices.Contains(degreeWords, previous.Form) || previous.POS == "ADV" && strings.HasSuffix(previous.Form, "ly")
		return !isGraded && (phrase || next.POS == "ADJ" || next.POS == "ADV")
	case phrase && tag == "JJ":
		return next.POS != "NOUN" && next.POS != "ADJ" && next.POS != "PROPN" && previous.POS != "DET" && !slices.Contains(degreeWords, previous.Form)
	}
	splitsVerb := (next.POS == "VERB" || next.POS == "AUX") && previous.POS != "PUNCT" && i > 0 && words[0] != "a" && words[0] != "just"
	return !phrase || !splitsVerb && !slices.Contains(degreeWords, previous.Form)
}

var degreeWords = strings.Fields("very so too as how quite rather less least pretty somewhat such")

// decline returns a noun in the number of a token, or "" if it cannot be counted as that is.
func decline(noun, tag string, s *lang.Sentence, i int) string {
	if tag == "NNS" {
		return plural(noun)
	}
	first := beforeAdjectives(s, i) + 1
	previous := s.At(first - 1)
	switch {
	case previous.POS == "ADP" && previous.Form != "of" && first == i && s.At(i+1).Form == "of":
		return "" // A set phrase, such as "in spite of".
	case isPlural(noun):
		return ""
	case isMass(noun) && isIndefiniteArticle(s.At(beforeOpeningMarks(s, first))) && (first == i || !isQuality(noun)):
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
