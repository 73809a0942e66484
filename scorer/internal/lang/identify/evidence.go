package identify

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readlevel/readlevel/scorer/internal/text"
)

const (
	// maxWordLead is the most that one word can prove: any language may borrow it.
	maxWordLead = 3.0
	// latinWordLead is what a Latin word proves against another script. Texts in every
	// script borrow Latin words, while the reverse is rare.
	latinWordLead = 1.2
)

// A text's foreign words are mostly names, or stand in quotation marks or
// brackets, so those count for less.
const (
	firstWordWeight = 0.7
	nameWeight      = 0.25
	quotedWeight    = 0.15
	// maxNames is how many of a sentence's names count at all.
	maxNames = 3
)

// scores has a logarithm of a probability for each label.
type scores struct {
	values [maxLabels]float32
	// written is set for the labels in whose script a word was written. The others are impossible.
	written [maxLabels]bool
}

func (s *scores) of(label int) float32 {
	if !s.written[label] {
		return -1e6
	}
	return s.values[label]
}

// evidence gathers what the words of a sentence say for each label.
type evidence struct {
	*Model
	scores scores
	// repeated is the part of the scores that comes from words of earlier sentences. Those
	// show the sentence's language, but prove no more of the text's.
	repeated [maxLabels]float32
	// words counts those that were read, and lone those of them that are one letter from a to z.
	words, lone int
	// fresh adds up the weights of the words that no earlier sentence had.
	fresh float32
	// seen has the hashes of the words that have counted, this sentence's from seenBefore on.
	seen       []uint32
	seenBefore int
}

// read starts afresh with a sentence. It stops early once enough says so.
func (e *evidence) read(sentence string, enough func() bool) error {
	e.scores, e.repeated, e.words, e.lone, e.seenBefore = scores{}, [maxLabels]float32{}, 0, 0, len(e.seen)
	e.fresh = 0
	names, quoted, unquoted, at := 0, false, false, 0
	for field := range strings.FieldsSeq(sentence) {
		if strings.Contains(field[:len(field)-1], ".") && text.IsAddress(field) {
			continue
		}
		at = 0
		for span := range text.Words(field) {
			quoted = at == 0 && strings.ContainsFunc(field[:span.Start], opens) || quoted
			word, weight := span.Of(field), float32(1)
			switch at = span.End; {
			case !isName(word):
			case e.words == 0:
				weight = firstWordWeight
			default:
				names++
				weight = nameWeight * float32(min(1, max(0, maxNames+1-names)))
			}
			if unquoted = unquoted || !quoted; quoted {
				weight *= quotedWeight
			}
			if err := e.add(word, weight); err != nil {
				return err
			}
		}
		// A mark that stands alone may open or close, and is taken to close.
		quoted = quoted && !strings.ContainsFunc(field[at:], closes)
		if enough() {
			return nil
		}
	}
	if !unquoted { // A sentence that is all quotation counts in full.
		e.fresh /= quotedWeight
		for i := range e.labels {
			e.scores.values[i] /= quotedWeight
			e.repeated[i] /= quotedWeight
		}
	}
	return nil
}

func (e *evidence) add(word string, weight float32) error {
	folded := text.Fold(make([]byte, 0, 64), word)
	first, _ := utf8.DecodeRune(folded)
	s, w := e.scriptOf(first), spaced(make(letters, 0, longestWord+2), folded)
	e.words++
	if s == nil {
		e.scores.written[0] = true
		e.scores.values[0] += weight * latinWordLead * float32(1+len(folded)/6) // Some scripts put no spaces between words.
		return nil
	}
	for i := s.first; i < s.end && !e.scores.written[i]; i++ {
		e.scores.written[i] = true
	}
	if len(folded) == 1 { // A lone a to z is in every primer.
		e.lone++
		return nil
	}
	hash, recent := w.hash(), max(0, len(e.seen)-256)
	if slices.Contains(e.seen[max(recent, e.seenBefore):], hash) {
		return nil
	}
	repeated := slices.Contains(e.seen[recent:], hash)
	if e.seen = append(e.seen, hash); !repeated {
		e.fresh += weight
	}
	weights, err := s.weights()
	if err != nil {
		return err
	}
	sums := make([]int32, maxLabels)[:s.end-s.first]
	w.addWeights(sums, weights)
	highest, base := slices.Max(sums), float32(maxWordLead)
	if s.letters == unicode.Latin {
		base = latinWordLead
	}
	for i, sum := range sums {
		score := weight * (base + max(-maxWordLead, weightStep*float32(sum-highest)))
		if e.scores.values[s.first+i] += score; repeated {
			e.repeated[s.first+i] += score
		}
	}
	return nil
}

// isName reports whether a word has one capital, at its start.
func isName(word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first) && !strings.ContainsFunc(word[size:], unicode.IsUpper)
}

func isQuote(r rune) bool { return unicode.Is(unicode.Quotation_Mark, r) }

func opens(r rune) bool { return isQuote(r) || r == '(' || r == '[' }

func closes(r rune) bool { return isQuote(r) || r == ')' || r == ']' }
