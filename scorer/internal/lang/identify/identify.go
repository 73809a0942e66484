// Package identify tells which of the scorer's languages a text is in, or that it
// is in none of them.
//
// The script decides first. The languages of that script then compete as unigram
// models with one more, which stands for every other language: it finds any word
// fairly rare, and the commonest words of the big neighbours common. Scores are
// sums of Zipf values, so a lead of 1 is odds of ten to one.
//
// It may import schema, text and language, and no language's own package.
package identify

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// Zipf values.
const (
	unknownZipf  = 2.0 // of a word that a language does not know
	alienZipf    = 1.0 // the same, with a letter beyond a to z
	otherZipf    = 3.6 // of any word, in the language that stands for all others
	stopWordZipf = 6.2 // of one of the [foreignStopWords], in that language
	commonZipf   = 5.0 // of a common word
	claimedZipf  = 5.8 // from which a language is believed when it claims a foreignStopWord
)

// Leads.
const (
	// otherHandicap and unmarkedHandicap say how much rarer such texts are.
	otherHandicap    = 1.0
	unmarkedHandicap = 3.0
	// enoughLead decides a text's language, and plainLead overrules its sender.
	enoughLead = 1.5
	plainLead  = 4.5
)

const (
	// A text in several languages is taken for the one that its sender names if
	// scriptShare of it is in that script, and commonShare its common words.
	scriptShare = 0.15
	commonShare = 0.25
	// nonLatinWeight allows for texts in every script borrowing Latin letters,
	// while the reverse is rare.
	nonLatinWeight = 2.5
)

// Candidate is a language that a text may be in.
type Candidate struct {
	*lang.Language
	// Load returns the language's recognizer. It is called only for a text in the
	// language's script, and each time.
	Load func() (lang.Recognizer, error)
}

// hypothesis is one way of hypothesis the sample.
type hypothesis struct {
	// language is nil for the language that stands for all others.
	language *lang.Language
	unmarked bool
	score    float64
	// share is the part of the words that are common, and commonest, in this hypothesis.
	share float64
	// unproven is set on the hypothesis for all other languages unless some words show
	// one. Rare words alone do not: "Frogs croak" is English.
	unproven bool
}

// Language returns the language of a text, which may come in parts. Where stated,
// the sender's word for it, is not nil, that stands unless it is plainly wrong.
// An error that lies in the text is a [*schema.Error].
func Language(texts []string, candidates []Candidate, stated *lang.Language) (*lang.Language, error) {
	words := sample(texts)
	hypotheses, err := read(words, script(words, candidates, stated), candidates)
	if err != nil {
		return nil, err
	}
	if stated == nil {
		return choose(words, hypotheses, candidates)
	}
	if len(words) == 0 {
		return stated, nil
	}
	best := hypotheses[0]
	if own := slices.IndexFunc(hypotheses, func(r hypothesis) bool { return r.language == stated }); own >= 0 {
		r := hypotheses[own]
		if lead := best.score - r.score; lead < enoughLead || best.unproven || !r.unmarked && (lead < plainLead || r.share >= commonShare) {
			best = r
		}
	}
	return stated, fault(best, stated, candidates)
}

// choose returns the language of the best hypothesis, if that is far enough ahead.
func choose(words []word, hypotheses []hypothesis, candidates []Candidate) (*lang.Language, error) {
	best, needed := hypotheses[0], enoughLead
	if best.language == nil {
		needed = plainLead // Short of that, the sender's word would be taken.
	} else if len(words) == 1 && isASCII(words[0].form) {
		needed *= 2 // A lone "OK" or "taxi" is at home in any language.
	}
	rival := slices.IndexFunc(hypotheses, func(r hypothesis) bool { return r.language != best.language })
	if len(words) == 0 || best.unproven || rival >= 0 && best.score-hypotheses[rival].score < needed {
		return nil, schema.Errorf(schema.UnknownLanguage,
			`the language of the text cannot be told; give it in "language" as one of %s`, codes(candidates))
	}
	return best.language, fault(best, nil, candidates)
}

// fault returns why a hypothesis cannot be levelled, or nil if it can.
func fault(r hypothesis, stated *lang.Language, candidates []Candidate) error {
	switch {
	case r.language == nil && stated != nil:
		return schema.Errorf(schema.UnsupportedLanguage,
			"the text is not %s, and there is no model for its language; the languages are %s", stated.Name, codes(candidates))
	case r.language == nil:
		return schema.Errorf(schema.UnsupportedLanguage,
			"the text is in a language that there is no model for; the languages are %s", codes(candidates))
	case r.unmarked:
		return schema.Errorf(schema.MissingToneMarks,
			"the text is %s typed without tone marks, so its words cannot be told apart; send it with its marks", r.language.Name)
	case stated != nil && r.language != stated:
		return schema.Errorf(schema.InvalidValue,
			`the text is %s, not %s; change "language" or "model", or leave them out`, r.language.Name, stated.Name)
	}
	return nil
}

func codes(candidates []Candidate) string {
	var all []string
	for _, c := range candidates {
		all = append(all, c.Code)
	}
	return strings.Join(all, ", ")
}

// script returns the script that the text is in, or nil if no candidate has it.
func script(words []word, candidates []Candidate, stated *lang.Language) *unicode.RangeTable {
	weights := make([]float64, len(candidates)+1) // by the first candidate of a script
	total := 0.0
	for _, w := range words {
		weight := w.weight * float64(1+len(w.form)/24) // Some scripts put no spaces between words.
		if !unicode.Is(unicode.Latin, w.first) {
			weight *= nonLatinWeight
		}
		weights[1+slices.IndexFunc(candidates, func(c Candidate) bool { return unicode.Is(c.Script, w.first) })] += weight
		total += weight
	}
	if stated != nil {
		own := slices.IndexFunc(candidates, func(c Candidate) bool { return c.Script == stated.Script })
		if weights[1+own] >= scriptShare*total {
			return stated.Script
		}
	}
	if most := slices.Index(weights, slices.Max(weights)); most > 0 {
		return candidates[most-1].Script
	}
	return nil
}

// read scores the words of a script in every way, and returns the best way first.
func read(words []word, script *unicode.RangeTable, candidates []Candidate) ([]hypothesis, error) {
	hypotheses := []hypothesis{{}}
	var recognizers []lang.Recognizer
	for _, c := range candidates {
		if c.Script != script {
			continue
		}
		recognize, err := c.Load()
		if err != nil {
			return nil, err
		}
		recognizers = append(recognizers, recognize)
		hypotheses = append(hypotheses, hypothesis{language: c.Language}, hypothesis{language: c.Language, unmarked: true})
	}
	if script == nil {
		return hypotheses, nil
	}
	var unknown []string
	foreign, alien := map[string]bool{}, false
	zipfs, counted, weights := make([]float64, len(hypotheses)), 0.0, 0.0
	for _, w := range words {
		if !unicode.Is(script, w.first) || len(w.form) == 1 { // A lone a to z is in every primer.
			continue
		}
		if !weigh(zipfs, w.form, recognizers) {
			if w.name || slices.Contains(unknown, w.form) {
				continue
			}
			unknown, alien = append(unknown, w.form), alien || !isASCII(w.form)
		}
		if zipfs[0] == stopWordZipf {
			foreign[w.form], alien = true, alien || !isASCII(w.form)
		}
		counted, weights = counted+1, weights+w.weight
		highest := slices.Max(zipfs)
		for i, zipf := range zipfs {
			hypotheses[i].score += w.weight * zipf
			if zipf == highest && zipf >= commonZipf {
				hypotheses[i].share += w.weight
			}
		}
	}
	for i := range hypotheses {
		r := &hypotheses[i]
		if weights > 0 { // A text that is all quotation counts in full.
			r.score, r.share = r.score*counted/weights, r.share/weights
		}
		if r.language == nil {
			r.score, r.unproven = r.score-otherHandicap, !alien && len(foreign) < 2 && (len(foreign) == 0 || len(unknown) < 3)
		} else if r.unmarked {
			r.score -= unmarkedHandicap
		}
	}
	slices.SortStableFunc(hypotheses, func(a, b hypothesis) int { return cmp.Compare(b.score, a.score) })
	return hypotheses, nil
}

// weigh sets a word's Zipf value in each hypothesis, and reports whether any knows it.
func weigh(zipfs []float64, form string, recognizers []lang.Recognizer) bool {
	least := unknownZipf
	if !isASCII(form) {
		least = alienZipf
	}
	for i, recognize := range recognizers {
		marked, unmarked := recognize(form)
		zipfs[1+2*i], zipfs[2+2*i] = max(least, float64(marked)), max(least, float64(unmarked))
	}
	if !foreignStopWords()[form] {
		zipfs[0] = otherZipf
		return slices.Max(zipfs[1:]) > least
	}
	for i, zipf := range zipfs {
		if zipf < claimedZipf {
			zipfs[i] = min(zipf, unknownZipf+1)
		}
	}
	zipfs[0] = stopWordZipf
	return true
}

func isASCII(form string) bool { return len(form) == utf8.RuneCountInString(form) }
