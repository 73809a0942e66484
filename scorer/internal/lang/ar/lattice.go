package ar

import (
	"strconv"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// appendCandidates appends a row for every candidate of every token, with the
// buckets of its features. Tokens count from 1, between two rows for the boundary.
func appendCandidates(values []string, sentence *lang.Sentence) []string {
	if len(sentence.Tokens) == 0 {
		return values
	}
	a := detailOf(sentence.Tokens[0]).word.analyzer
	edge, buffer := &a.boundary.choices[0], new(scratch)
	appendBoundary := func(position int) {
		values = append(values, strconv.Itoa(position), "", "", "", "", "", "", "", "", "", joinBuckets(edge.toPrevious[:]), joinBuckets(edge.toNext[:]))
	}
	appendBoundary(0)
	for i, token := range sentence.Tokens {
		d, word := detailOf(token), typedLetters(token, sentence.Text)
		spellings := a.frequencies.spellings(token.Form)
		for _, c := range a.candidates(buffer, token.Form, d.word.class) {
			features, links := a.frequencies.listFeatures(&buffer.features, &spellings, &c), c.links(i == 0)
			segments := new(newDetail(d.word, &c)).newAnalysis().Segments
			conflicts := 0
			if word != nil {
				vowels := c.vocalisation(token.Form)
				conflicts = vowels.conflicts(word)
			}
			values = append(values, strconv.Itoa(i+1), c.lemma, c.vocalised, c.tag, strings.Join(segments, " "), c.row.name, c.misspeltLetters(),
				flag(c.guessed), strconv.Itoa(conflicts), joinBuckets(features), joinBuckets(links.toPrevious[:]), joinBuckets(links.toNext[:]))
		}
	}
	appendBoundary(len(sentence.Tokens) + 1)
	return values
}

func joinBuckets(buckets []uint32) string {
	var joined []byte
	for _, bucket := range buckets {
		joined = append(strconv.AppendUint(joined, uint64(bucket), 10), ' ')
	}
	return strings.TrimSuffix(string(joined), " ")
}
