package stats

import (
	"math"
	"strings"
)

// report collects the values of features, or their names.
type report struct {
	naming bool
	names  []string
	values []float32
}

// add takes a name in parts, which are joined only when names are collected.
func (r *report) add(value float64, name ...string) {
	r.values = append(r.values, float32(value))
	if r.naming {
		r.names = append(r.names, strings.Join(name, ""))
	}
}

// per is a ratio that is 0 where there is nothing to divide by.
func per[T int | float64](sum T, count int) float64 {
	if count == 0 {
		return 0
	}
	return float64(sum) / float64(count)
}

// shares adds the three ratios that the papers give for a kind of word or syllable.
func (r *report) shares(group, kind, unit string, part, whole tally) {
	r.add(per(part.all, whole.all), group, kind, "_per_", unit)
	r.add(per(part.distinct, whole.all), group, "distinct_", kind, "_per_", unit)
	r.add(per(part.distinct, whole.distinct), group, "distinct_", kind, "_per_distinct_", unit)
}

func (e *Extractor) report(r *report, c *counts) {
	r.length(c)
	r.vocabulary(c)
	if e.scheme.Syllables.Len() > 0 {
		r.add(float64(c.writtenSyllables.distinct), "length.total_distinct_syllables")
		r.shares("vocabulary.", "difficult", "syllable", c.difficultSyllables, c.writtenSyllables)
		r.add(per(c.syllableZipf, c.writtenSyllables.all), "vocabulary.zipf_per_syllable")
	}
	for i, origin := range origins {
		if e.scheme.Origins&origin.Origin != 0 {
			r.shares("origin.", origin.name, "word", c.byOrigin[i], c.words)
		}
	}
	for i, tag := range e.scheme.Tags {
		r.shares("pos.", tag, "word", c.byTag[i], c.words)
		r.add(per(c.byTag[i].all, c.words.distinct), "pos.", tag, "_per_distinct_word")
		r.add(per(c.byTag[i].all, c.sentences), "pos.", tag, "_per_sentence")
		r.add(per(c.byTag[i].distinct, c.sentences), "pos.distinct_", tag, "_per_sentence")
	}
	r.add(per(c.singleTag, c.words.distinct), "pos.single_tag_per_distinct_word")
	r.add(per(c.content, c.words.all), "pos.content_per_word")
	r.syntax(c)
	r.cohesion(c)
}

func (r *report) length(c *counts) {
	words := c.words.all
	r.add(float64(c.sentences), "length.total_sentences")
	r.add(float64(words), "length.total_words")
	r.add(float64(c.syllables), "length.total_syllables")
	r.add(float64(c.letters), "length.total_letters")
	r.add(float64(c.words.distinct), "length.total_distinct_words")
	mean := per(words, c.sentences)
	r.add(mean, "length.words_per_sentence")
	r.add(math.Sqrt(max(0, per(c.squaredWords, c.sentences)-mean*mean)), "length.words_per_sentence_deviation")
	r.add(per(c.syllables, c.sentences), "length.syllables_per_sentence")
	r.add(per(c.letters, c.sentences), "length.letters_per_sentence")
	r.add(per(c.longSentences, c.sentences), "length.long_per_sentence")
	r.add(per(c.syllables, words), "length.syllables_per_word")
	r.add(per(c.letters, words), "length.letters_per_word")
	r.add(per(c.longWords, words), "length.long_per_word")
	r.add(per(c.twoSyllables, words), "length.two_syllables_or_more_per_word")
	r.add(per(c.threeSyllables, words), "length.three_syllables_or_more_per_word")
}

func (r *report) vocabulary(c *counts) {
	r.shares("vocabulary.", "difficult", "word", c.difficultWords, c.words)
	for i, band := range ranks {
		r.add(per(c.beyond[i], c.common), "vocabulary.beyond_", band.name, "_per_word")
	}
	r.add(per(c.unknown, c.common), "vocabulary.unknown_per_word")
	r.add(per(c.zipf, c.common), "vocabulary.zipf_per_word")
	r.add(per(c.contentZipf, c.content), "vocabulary.zipf_per_content_word")
	r.add(per(c.lowestZipfs, c.sentences), "vocabulary.lowest_zipf_per_sentence")
	r.add(per(c.numbers, c.words.all), "vocabulary.numbers_per_word")
}

func (r *report) syntax(c *counts) {
	r.add(float64(c.conjunctions.all), "syntax.total_conjunctions")
	r.add(float64(c.conjunctions.distinct), "syntax.total_distinct_conjunctions")
	r.add(per(c.conjunctions.all, c.sentences), "syntax.conjunctions_per_sentence")
	r.add(per(c.conjunctions.distinct, c.sentences), "syntax.distinct_conjunctions_per_sentence")
	r.add(per(c.commas, c.sentences), "syntax.commas_per_sentence")
	r.add(per(c.asides, c.sentences), "syntax.colons_dashes_brackets_per_sentence")
	r.add(per(c.quotes, c.sentences), "syntax.quotes_per_sentence")
	r.add(per(c.questions, c.sentences), "syntax.questions_exclamations_per_sentence")
}

// cohesion holds the dependency tree's features, as Le et al. group them.
func (r *report) cohesion(c *counts) {
	r.add(per(c.depths, c.sentences), "cohesion.tree_depth_per_sentence")
	r.add(per(c.wordDepths, c.words.all), "cohesion.depth_per_word")
	r.add(per(c.arcLengths, c.arcs), "cohesion.length_per_arc")
	r.add(per(c.longArcs, c.arcs), "cohesion.long_per_arc")
	r.add(per(c.overlaps, max(0, c.sentences-1)), "cohesion.overlap_per_sentence")
	r.add(per(c.overlaps, c.laterContent), "cohesion.overlap_per_content_word")
	r.add(per(c.repeated, c.words.all), "cohesion.recently_used_per_word")
	r.add(per(c.words.distinct, c.words.all), "cohesion.distinct_per_word")
}
