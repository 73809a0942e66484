package vi

import (
	"slices"
	"strings"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
)

var (
	conditions    = strings.Split("nếu,nếu như,giá như,giá mà,hễ,giả sử,miễn là,trừ khi,trừ phi", ",")
	subordinators = strings.Split("vì,bởi vì,tuy,mặc dù,dù,dẫu,rằng,nhằm,trong khi,sau khi,trước khi,khi", ",")
)

// constructions appends a sentence's passives and dependent clauses. It counts a clause
// for each stretch between commas and conjunctions that has a verb.
func constructions(traits []lang.Trait, s *lang.Sentence) (_ []lang.Trait, clauses int) {
	counted := false
	for i, token := range s.Tokens {
		switch token.POS {
		case "PUNCT", "CCONJ", "SCONJ":
			counted = false
		case "VERB":
			if !counted {
				clauses, counted = clauses+1, true
			}
		}
		switch before := s.At(i - 1).POS; {
		case (token.Form == "bị" || token.Form == "được") && before != "VERB" && s.At(i+1).POS == "VERB":
			traits = append(traits, lang.Trait{Code: schema.ReasonPassive, From: i, To: i + 2})
		case slices.Contains(conditions, token.Form):
			traits = append(traits, lang.TraitAt(schema.ReasonConditional, i))
		case slices.Contains(subordinators, token.Form) && before != "DET":
			traits = append(traits, lang.TraitAt(schema.ReasonSubordinateClause, i))
		case token.Form == "mà" && before == "NOUN" && slices.Contains([]string{"PRON", "NOUN", "PROPN"}, s.At(i+1).POS):
			traits = append(traits, lang.TraitAt(schema.ReasonRelativeClause, i))
		}
	}
	return traits, clauses
}

func wordReason(token lang.Token) schema.ReasonCode {
	if detail := tagger.DetailOf(token); detail.Origin&tagger.Sino != 0 && detail.Syllables > 1 && token.POS != "PROPN" {
		return schema.ReasonSinoVietnamese
	}
	return schema.ReasonHardWord
}
