package ar

import (
	"slices"
	"strings"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
)

var (
	kanaSisters   = strings.Fields("كان صار أصبح أمسى أضحى ظل بات ليس")
	conditions    = strings.Fields("إذا لو لولا كلما مهما إن")
	subordinators = strings.Fields("أن كي بينما عندما حينما لما إذ ريثما طالما حيث")
)

// constructions appends those of BAREC's annotation guidelines that the morphology shows.
// It counts a clause for each verb other than كان and its sisters.
func constructions(traits []lang.Trait, s *lang.Sentence) (_ []lang.Trait, clauses int) {
	for i, token := range s.Tokens {
		if !token.Word || token.Guessed {
			continue
		}
		code := construction(s, i)
		if code != "" {
			traits = append(traits, lang.TraitAt(code, i))
		}
		if token.POS == "VERB" && code != schema.ReasonKana {
			clauses++
		}
	}
	return traits, clauses
}

func construction(s *lang.Sentence, i int) schema.ReasonCode {
	token, next := s.Tokens[i], s.At(i+1)
	d := detailOf(token)
	switch {
	case d.tag == "verb" && slices.Contains(kanaSisters, token.Lemma):
		return schema.ReasonKana
	// Before a verb, إن and أن with no pronoun are the conjunctions.
	case (d.tag == "verb_pseudo" && token.Lemma != "لا" || d.vocalised == "أَنَّ") && (d.enclitic != "" || next.POS != "VERB"):
		return schema.ReasonInna
	case token.Lemma == "الذي":
		return schema.ReasonRelativeClause
	case slices.Contains(conditions, token.Lemma) && (next.POS == "VERB" || token.Lemma == "لولا" || next.Lemma == "لم"):
		return schema.ReasonConditional
	case slices.Contains(subordinators, token.Lemma) && next.POS == "VERB":
		return schema.ReasonSubordinateClause
	case strings.HasSuffix(d.row.name, ".passive"):
		return schema.ReasonPassive
	case d.row.name == "dual", d.row.name == "dual.f", d.tag == "verb" && (strings.Contains(d.row.name, ".3md") || strings.Contains(d.row.name, ".3fd")):
		return schema.ReasonDual
	case d.enclitic != "" && (token.POS == "VERB" || token.POS == "NOUN") && !token.Known:
		return schema.ReasonAttachedPronoun
	}
	return ""
}
