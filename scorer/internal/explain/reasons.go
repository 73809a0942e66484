// Package explain says why a sentence has its level, and which easier words fit it. It
// runs no model: it works from the sentence's tokens, their levels and its own level.
//
// It may import schema, bundle and lang.
package explain

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
)

const (
	mostReasons     = 5
	mostWordReasons = 3
	// reach is how far a construction may begin below a sentence's level, or a word lie below the
	// hardest, and still be a reason, as a share of the scale. Length adds to all else, so it reaches further.
	reach, lengthReach = 0.1, 0.17
	// easyShare is the share of a scale whose words are not called hard.
	easyShare = 0.25
)

// functionWords are the parts of speech that are hard by their construction, if at all.
var functionWords = []string{"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"}

// Lexicon gives words their levels.
type Lexicon interface {
	Level(word *lang.Analysis) int
	PhraseLevel(lemmas string) int
}

// Explainer explains the sentences of one language on one scale.
type Explainer struct {
	Language *lang.Language
	Lexicon  Lexicon
	// Levels is the size of the scale.
	Levels int
	// Onsets is needed for reasons, and Thesaurus for suggestions.
	Onsets    *Onsets
	Thesaurus lang.Thesaurus
}

// cause is a trait or a word, with the level at which it begins.
type cause struct {
	lang.Trait
	level float64
}

// Reasons returns what gives a sentence its level, the weightiest first, at byte offsets into
// the sentence as it was written. Any sentence above the lowest level has at least one.
func (e *Explainer) Reasons(sentence *lang.Sentence, level int) []schema.Reason {
	if level <= 1 {
		return nil
	}
	words, traits := e.hardestWords(sentence), e.traits(sentence)
	causes := e.hardWordsFrom(float64(level), words)
	for _, trait := range traits {
		share := reach
		if trait.Count > 0 {
			share = lengthReach
		}
		if trait.level >= float64(level)-share*float64(e.Levels) {
			causes = append(causes, trait)
		}
	}
	if len(causes) == 0 { // Hard words can lift a sentence a little above their own level.
		causes = e.hardWordsFrom(float64(level)-max(1, lengthReach*float64(e.Levels)), words)
	}
	if len(causes) == 0 {
		causes = append(causes, e.lastResort(sentence, traits))
	}
	slices.SortStableFunc(causes, heavierFirst)
	reasons := make([]schema.Reason, min(len(causes), mostReasons))
	for i := range reasons {
		reasons[i] = causes[i].reason(sentence)
	}
	return reasons
}

func heavierFirst(a, b cause) int { return cmp.Compare(b.level, a.level) }

// hardWordsFrom returns those of the hardest words that are hard, reach a level, and are near the hardest.
func (e *Explainer) hardWordsFrom(level float64, words []cause) (causes []cause) {
	for _, word := range words {
		if word.level >= max(level, words[0].level-reach*float64(e.Levels)) && word.Code != schema.ReasonHardestWord {
			causes = append(causes, word)
		}
	}
	return causes
}

// isEasy reports whether a word or a length of some level is too easy to be called hard or long.
func (e *Explainer) isEasy(level float64) bool { return level <= max(1, easyShare*float64(e.Levels)) }

// lastResort chooses between the hardest word and the length, where nothing stands out. Among
// words of one level, as names are, it takes the longest.
func (e *Explainer) lastResort(sentence *lang.Sentence, traits []cause) cause {
	length := cause{Trait: lang.Trait{Code: schema.ReasonLongSentence, Count: sentence.Words()}}
	if len(traits) > 0 && traits[0].Code == length.Code {
		length = traits[0]
	}
	var hardest cause
	var hardestRank []int
	for i, token := range sentence.Tokens {
		if !token.Word || token.Known {
			continue
		}
		level := e.Lexicon.Level(token.Analysis)
		rank := []int{level, utf8.RuneCountInString(token.Form)}
		if slices.Contains(functionWords, token.POS) {
			rank[0] = 0
		}
		if level > 0 && slices.Compare(rank, hardestRank) > 0 {
			hardest, hardestRank = cause{lang.TraitAt(schema.ReasonHardestWord, i), float64(level)}, rank
		}
	}
	if hardestRank == nil || length.level > hardest.level && !e.isEasy(length.level) {
		return length
	}
	return hardest
}

// hardestWords returns a few words with different lemmas, the hardest first.
func (e *Explainer) hardestWords(sentence *lang.Sentence) []cause {
	words := make([]cause, 0, len(sentence.Tokens))
	for i, token := range sentence.Tokens {
		if !token.Word || token.Known || slices.Contains(functionWords, token.POS) || e.Language.IsName != nil && e.Language.IsName(sentence, i) {
			continue
		}
		if level := e.Lexicon.Level(token.Analysis); level > 0 {
			words = append(words, cause{lang.TraitAt(schema.ReasonHardestWord, i), float64(level)})
		}
	}
	slices.SortStableFunc(words, heavierFirst)
	hardest := words[:0]
	for _, word := range words {
		token := sentence.Tokens[word.From]
		if slices.ContainsFunc(hardest, func(c cause) bool { return sentence.Tokens[c.From].Lemma == token.Lemma }) {
			continue
		}
		if !e.isEasy(word.level) {
			if word.Code = schema.ReasonHardWord; e.Language.WordReason != nil {
				word.Code = e.Language.WordReason(token)
			}
		}
		if hardest = append(hardest, word); len(hardest) == mostWordReasons {
			break
		}
	}
	return hardest
}

// traits returns the first of each kind of trait that raises levels, beginning with the length.
func (e *Explainer) traits(sentence *lang.Sentence) (causes []cause) {
	for _, trait := range e.Language.Traits(sentence) {
		level := e.Onsets.of(trait, e.Levels)
		if level > 0 && !slices.ContainsFunc(causes, func(c cause) bool { return c.Code == trait.Code }) {
			causes = append(causes, cause{trait, level})
		}
	}
	return causes
}

func (c cause) reason(sentence *lang.Sentence) schema.Reason {
	r := schema.Reason{Code: c.Code, Count: c.Count, Level: int(math.Round(c.level))}
	if c.To > c.From {
		start, end := sentence.Tokens[c.From].Start, sentence.Tokens[c.To-1].End
		r.Start, r.End, r.Text = new(sentence.Offset+start), new(sentence.Offset+end), sentence.Text[start:end]
	}
	r.Message = message(r)
	return r
}
