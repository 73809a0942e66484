package lang

import (
	"strconv"

	"github.com/readlevel/readlevel/schema"
)

// Trait is something in a sentence, other than a hard word, that can raise its level.
type Trait struct {
	Code schema.ReasonCode
	// From and To are its half-open range of tokens, which is empty for the whole sentence.
	From, To int
	// Count is the number of words or clauses, for a trait of the whole sentence.
	Count int
}

// TraitAt returns a trait that lies in one token.
func TraitAt(code schema.ReasonCode, token int) Trait {
	return Trait{Code: code, From: token, To: token + 1}
}

// Traits returns a sentence's length, clauses, numbers and constructions.
func (l *Language) Traits(sentence *Sentence) []Trait {
	traits := append(make([]Trait, 0, 8), Trait{Code: schema.ReasonLongSentence, Count: sentence.Words()})
	for i, token := range sentence.Tokens {
		if token.POS == "NUM" && !token.Word && len(token.Form) > 2 {
			traits = append(traits, TraitAt(schema.ReasonNumber, i))
		}
	}
	if l.Constructions == nil {
		return traits
	}
	traits, clauses := l.Constructions(traits, sentence)
	if clauses > 1 {
		traits = append(traits, Trait{Code: schema.ReasonManyClauses, Count: clauses})
	}
	return traits
}

// TraitsVariant has a row for each trait, from which the trainer learns where each begins.
func (l *Language) TraitsVariant() Variant {
	return Variant{Columns: []string{"code", "count"}, Append: func(values []string, sentence *Sentence) []string {
		for _, trait := range l.Traits(sentence) {
			values = append(values, string(trait.Code), strconv.Itoa(trait.Count))
		}
		return values
	}}
}

// At returns the analysis of a token, or an empty one for an index outside the sentence.
func (s *Sentence) At(index int) *Analysis {
	if index < 0 || index >= len(s.Tokens) {
		return &Analysis{}
	}
	return s.Tokens[index].Analysis
}
