package stats

import (
	"math/bits"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
)

const (
	// easy is how many of the commonest words, or syllables, are not difficult.
	easy = 3000
	// A long sentence has more syllables than longSentence, and a long word more
	// letters than longWord.
	longSentence = 20
	longWord     = 6
	// recent is how many words back a repeated word is looked for.
	recent = 20
)

// ranks are the frequency ranks beyond which words are counted.
var ranks = [...]struct {
	rank int32
	name string
}{{100, "100"}, {300, "300"}, {1000, "1000"}, {2000, "2000"}, {5000, "5000"}, {10000, "10000"}, {20000, "20000"}}

// tally counts occurrences, and the different forms among them.
type tally struct{ all, distinct int }

func (t *tally) add(first bool) {
	t.all++
	if first {
		t.distinct++
	}
}

// counts are the sums over a passage from which its features follow.
type counts struct {
	sentences, longSentences, squaredWords int
	letters, syllables, longWords          int
	twoSyllables, threeSyllables           int
	numbers, commas, quotes, questions     int
	asides                                 int

	words, difficultWords                tally
	writtenSyllables, difficultSyllables tally
	syllableZipf                         float64
	// Of the words that are not names:
	common, unknown, content       int
	beyond                         [len(ranks)]int
	zipf, contentZipf, lowestZipfs float64
	byOrigin                       [len(origins)]tally

	byTag     []tally
	singleTag int // distinct words that have one tag throughout

	conjunctions               tally
	depths, wordDepths         int
	arcs, arcLengths, longArcs int

	repeated, overlaps, laterContent int

	seenWords     map[string]wordHistory
	seenSyllables map[string]struct{}
}

// wordHistory is what is remembered of a form.
type wordHistory struct {
	tags           uint64
	word, sentence int32 // where it last stood, counted from 1
	conjunction    bool
	origins        tagger.Origin
}

func (e *Extractor) count(passage []lang.Sentence) *counts {
	room := 0
	for i := 0; i < len(passage) && room < 1024; i++ {
		room = min(1024, room+len(passage[i].Tokens))
	}
	c := &counts{byTag: make([]tally, len(e.scheme.Tags)), seenWords: make(map[string]wordHistory, room)}
	if e.scheme.Syllables.Len() > 0 {
		c.seenSyllables = make(map[string]struct{}, room+room/4)
	}
	for i := range passage {
		if passage[i].Words() > 0 {
			e.countSentence(c, &passage[i])
		}
	}
	return c
}

func (e *Extractor) countSentence(c *counts, sentence *lang.Sentence) {
	c.sentences++
	words, syllables, rarest := c.words.all, c.syllables, float32(7)
	for _, token := range sentence.Tokens {
		if !token.Word {
			c.countMark(token)
			continue
		}
		e.countWord(c, token)
		if token.POS != "PROPN" {
			rarest = min(rarest, c.countFrequency(token))
		}
		if e.scheme.Syllables.Len() > 0 {
			e.countSyllables(c, token.Form)
		}
	}
	words = c.words.all - words
	c.squaredWords += words * words
	c.longSentences += one(c.syllables-syllables > longSentence)
	c.lowestZipfs += float64(rarest)
	c.countTree(sentence)
}

func (c *counts) countMark(token lang.Token) {
	switch token.Form {
	case ",":
		c.commas++
	case `"`:
		c.quotes++
	case "?", "!":
		c.questions++
	case ";", ":", "(", "-":
		c.asides++
	default:
		c.numbers += one(token.POS == "NUM")
	}
}

func (e *Extractor) countWord(c *counts, token lang.Token) {
	detail := tagger.DetailOf(token)
	seen, again := c.seenWords[token.Form]
	c.words.add(!again)
	c.letters += int(detail.Letters)
	c.syllables += int(detail.Syllables)
	c.longWords += one(detail.Letters > longWord)
	c.twoSyllables += one(detail.Syllables >= 2)
	c.threeSyllables += one(detail.Syllables >= 3)
	if !e.easyWords.holds(token.Form, detail.Among(easy)) {
		c.difficultWords.add(!again)
	}
	for i, origin := range origins {
		if token.POS != "PROPN" && e.byOrigin[i].holds(token.Form, detail.Origin&origin.Origin != 0) {
			c.byOrigin[i].add(seen.origins&origin.Origin == 0)
			seen.origins |= origin.Origin
		}
	}
	if tag, ok := e.tags[detail.Tag]; ok {
		c.byTag[tag].add(seen.tags&(1<<tag) == 0)
		c.singleTag -= one(bits.OnesCount64(seen.tags) == 1)
		seen.tags |= 1 << tag
		c.singleTag += one(bits.OnesCount64(seen.tags) == 1)
	}
	if token.POS == "CCONJ" || token.POS == "SCONJ" {
		c.conjunctions.add(!seen.conjunction)
		seen.conjunction = true
	}
	c.repeated += one(again && c.words.all-int(seen.word) <= recent)
	if c.sentences > 1 && (isContent(token) || token.POS == "PROPN") {
		c.laterContent++
		c.overlaps += one(int(seen.sentence) == c.sentences-1)
	}
	seen.word, seen.sentence = int32(c.words.all), int32(c.sentences)
	c.seenWords[token.Form] = seen
}

// countFrequency returns the word's Zipf value, which is 1 at the least.
func (c *counts) countFrequency(token lang.Token) float32 {
	entry := tagger.DetailOf(token).Entry
	zipf := max(1, entry.Zipf)
	c.common++
	c.unknown += one(entry.Rank == 0)
	c.zipf += float64(zipf)
	for i, band := range ranks {
		c.beyond[i] += one(!entry.Among(band.rank))
	}
	if isContent(token) {
		c.content++
		c.contentZipf += float64(zipf)
	}
	return zipf
}

func (e *Extractor) countSyllables(c *counts, form string) {
	for syllable := range strings.FieldsFuncSeq(form, tagger.SeparatesSyllables) {
		before := len(c.seenSyllables)
		c.seenSyllables[syllable] = struct{}{}
		first, entry := len(c.seenSyllables) > before, e.scheme.Syllables.Of(syllable)
		c.writtenSyllables.add(first)
		c.syllableZipf += float64(max(1, entry.Zipf))
		if !e.easySyllables.holds(syllable, entry.Among(easy)) {
			c.difficultSyllables.add(first)
		}
	}
}

// countTree measures the tree's words. The root has depth 1.
func (c *counts) countTree(sentence *lang.Sentence) {
	heads := sentence.Heads
	depths := make([]int32, len(heads)+1) // by token, counted from 1
	deepest := int32(0)
	for i, head := range heads {
		if !sentence.Tokens[i].Word {
			continue
		}
		// Climb to a token of known depth, then climb again to note those passed.
		known, steps := int32(i+1), int32(0)
		for ; known != 0 && depths[known] == 0; known = heads[known-1] {
			steps++
		}
		for at := int32(i + 1); at != known; at = heads[at-1] {
			depths[at], steps = depths[known]+steps, steps-1
		}
		deepest = max(deepest, depths[i+1])
		c.wordDepths += int(depths[i+1])
		if head != 0 {
			length := max(int(head)-1-i, i+1-int(head))
			c.arcs++
			c.arcLengths += length
			c.longArcs += one(length > 5)
		}
	}
	c.depths += int(deepest)
}

func isContent(token lang.Token) bool {
	return token.POS == "NOUN" || token.POS == "VERB" || token.POS == "ADJ"
}

func one(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
