package en

import (
	"slices"
	"strings"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
)

// constructions appends a sentence's passives and dependent clauses. It counts a clause
// for each verb that is neither an infinitive after "to" nor used as an adjective.
func constructions(traits []lang.Trait, s *lang.Sentence) (_ []lang.Trait, clauses int) {
	for i, token := range s.Tokens {
		tag, previous := tagger.DetailOf(token).Tag, s.At(i-1)
		if token.POS == "VERB" && previous.Form != "to" && previous.POS != "DET" {
			clauses++
		}
		switch {
		case tag == "VBN":
			if auxiliary := beforeAdverbs(s, i); s.At(auxiliary).Lemma == "be" {
				traits = append(traits, lang.Trait{Code: schema.ReasonPassive, From: auxiliary, To: i + 1})
			}
		case tag == "SC" && (token.Form == "if" || token.Form == "unless"):
			traits = append(traits, lang.TraitAt(schema.ReasonConditional, i))
		case tag == "SC" && slices.Contains(subordinators, token.Form):
			traits = append(traits, lang.TraitAt(schema.ReasonSubordinateClause, i))
		case tag == "WH" && slices.Contains(relativePronouns, token.Form) && followsNoun(s, i):
			traits = append(traits, lang.TraitAt(schema.ReasonRelativeClause, i))
		}
	}
	return traits, clauses
}

var (
	subordinators    = strings.Fields("after although as because before once since that though until whereas whether while whilst")
	relativePronouns = strings.Fields("that which who whom whose")
	learnedEndings   = strings.Fields("tion sion ity ism ance ence ology ical ive ize ise ate ify ial tic")
)

// followsNoun looks past a comma and a preposition, as in "the house, in which".
func followsNoun(s *lang.Sentence, i int) bool {
	if s.At(i-1).POS == "ADP" {
		i--
	}
	if s.At(i-1).Form == "," {
		i--
	}
	return s.At(i-1).POS == "NOUN" || s.At(i-1).POS == "PROPN"
}

// wordReason calls a hard word academic if it is long and has a Latin or Greek ending.
func wordReason(token lang.Token) schema.ReasonCode {
	learned := slices.ContainsFunc(learnedEndings, func(ending string) bool { return strings.HasSuffix(token.Lemma, ending) })
	if learned && tagger.DetailOf(token).Syllables >= 4 && token.POS != "PROPN" {
		return schema.ReasonAcademicWord
	}
	return schema.ReasonHardWord
}
