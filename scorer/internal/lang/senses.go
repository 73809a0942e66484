package lang

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

const (
	easierWordsFile = "easier-words.tsv.gz"
	// cueReach is how many tokens to each side a cue of one word is looked for.
	cueReach = 8
)

// Headword is what a table of easier words is looked up by.
type Headword struct{ Lemma, POS string }

// Synonym is an easier word in its dictionary form.
type Synonym struct {
	Lemma string
	// Form is its principal part, such as a plural, in a language whose table gives one.
	Form string
}

// Sense is one use of a headword, with the easier words that fit it.
type Sense struct {
	// cues are the contexts that show this use. A sense without any is the usual one.
	cues     []cue
	Synonyms []Synonym
}

// Senses is a decision list for each headword: the first sense whose cue holds is chosen.
type Senses map[Headword][]Sense

// Find returns the easier words for a headword at a token's place. They are nil only if the
// headword is not listed, and empty if it has none in this use.
func (t Senses) Find(headword Headword, s *Sentence, token int) []Synonym {
	senses, listed := t[headword]
	if !listed {
		return nil
	}
	for _, sense := range senses {
		if sense.cues == nil || slices.ContainsFunc(sense.cues, func(c cue) bool { return c.holds(s, token) }) {
			return sense.Synonyms
		}
	}
	return []Synonym{}
}

// AddSpellings lets each word of a cue match in a second spelling too.
func (t Senses) AddSpellings(respell func(word string) string) {
	for _, senses := range t {
		for _, sense := range senses {
			for _, c := range sense.cues {
				for i, slot := range c.slots {
					for _, value := range slot {
						if other := respell(value); other != value {
							c.slots[i] = append(c.slots[i], other)
						}
					}
				}
			}
		}
	}
}

// ReadSenses reads a bundle's table of easier words. A line has a lemma, its tag, the cues of
// one sense, its easier words and their principal parts. Bars divide each of the last three.
func ReadSenses(b *bundle.Bundle, normalize func(word string) string) (Senses, error) {
	lines, err := b.ReadLines(easierWordsFile)
	if err != nil {
		return nil, err
	}
	table := make(Senses, len(lines))
	for i, line := range lines {
		headword, sense, ok := parseSense(line, normalize)
		if !ok {
			return nil, b.FileError(easierWordsFile, fmt.Errorf("line %d needs a lemma, a tag, cues, easier words and their forms, with tabs between", i+1))
		}
		table[headword] = append(table[headword], sense)
	}
	return table, nil
}

func parseSense(line string, normalize func(string) string) (headword Headword, sense Sense, ok bool) {
	values := strings.Split(line, "\t")
	if len(values) != 5 {
		return headword, sense, false
	}
	for _, text := range splitBars(values[2]) {
		c, ok := parseCue(text, normalize)
		if !ok {
			return headword, sense, false
		}
		sense.cues = append(sense.cues, c)
	}
	words, forms := splitBars(values[3]), strings.Split(values[4], "|")
	sense.Synonyms = make([]Synonym, len(words))
	for i, word := range words {
		if word == "" || strings.Join(strings.Fields(word), " ") != word {
			return headword, sense, false
		}
		if sense.Synonyms[i].Lemma = word; i < len(forms) {
			sense.Synonyms[i].Form = forms[i]
		}
	}
	return Headword{normalize(values[0]), values[1]}, sense, true
}

func splitBars(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "|")
}

// cue is a run of tokens around a word, such as "in @ of", or one word that stands near it.
type cue struct {
	// slots lists for each token the values of which it must have one. An empty slot takes any token.
	slots [][]string
	// at is the slot of the word itself, or -1 for a word that stands near.
	at int
}

// parseCue reads slots with spaces between. That of the word begins with @, slashes divide a
// slot's values, * is any token, and _ is a space within a value.
func parseCue(text string, normalize func(string) string) (c cue, ok bool) {
	c.at = -1
	for i, slot := range strings.Fields(text) {
		slot, isWord := strings.CutPrefix(slot, "@")
		if isWord {
			if c.at >= 0 {
				return c, false
			}
			c.at = i
		}
		var values []string
		if slot != "" && slot != "*" {
			values = strings.Split(strings.ReplaceAll(slot, "_", " "), "/")
		}
		for v, value := range values {
			if isTag := strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""; !isTag {
				values[v] = normalize(value)
			}
		}
		c.slots = append(c.slots, values)
	}
	return c, c.at >= 0 || len(c.slots) == 1
}

func (c cue) holds(s *Sentence, token int) bool {
	if c.at < 0 {
		for i := max(0, token-cueReach); i < min(len(s.Tokens), token+cueReach+1); i++ {
			if i != token && fills(s.At(i), c.slots[0]) {
				return true
			}
		}
		return false
	}
	for i, slot := range c.slots {
		if slot != nil && !fills(s.At(token+i-c.at), slot) {
			return false
		}
	}
	return true
}

// fills reports whether a slot names a token's form, lemma, tag, base or one of its clitics.
// END is a mark of punctuation, or the place outside the sentence.
func fills(token *Analysis, slot []string) bool {
	return slices.ContainsFunc(slot, func(value string) bool {
		return value == token.Form || value == token.Lemma || value == token.POS || slices.Contains(token.Segments, value) ||
			value == "END" && (token.POS == "PUNCT" || token.Form == "")
	})
}
