package ar

import (
	"strconv"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// appendCandidates appends a row for every candidate of every token, with the
// buckets of its features. Tokens count from 1, between two rows for the boundary.
func appendCandidates(values []string, sentence *lang.Sentence) []string {
	edge := boundary()
	appendBoundary := func(position int) {
		values = append(values, strconv.Itoa(position), "", "", "", "", "", "", "", "", "", joinBuckets(edge.toPrevious[:]), joinBuckets(edge.toNext[:]))
	}
	appendBoundary(0)
	for i, token := range sentence.Tokens {
		d, word := detailOf(token), typedLetters(token, sentence.Text)
		for _, c := range d.analyzer.lexicon.candidates(nil, token.Form, d.class) {
			features, links := d.analyzer.frequencies.appendFeatures(nil, token.Form, &c), c.links()
			if i == 0 {
				links = c.openingLinks()
			}
			conflicts := 0
			if word != nil {
				vowels := c.vocalisation(token.Form)
				conflicts = vowels.conflicts(word)
			}
			values = append(values, strconv.Itoa(i+1), c.lemma, c.vocalised, c.tag, strings.Join(c.segments(), " "), c.row.name, c.misspelling(),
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
