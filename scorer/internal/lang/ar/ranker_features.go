package ar

import "strings"

// A feature is a fact about a candidate, or about two neighbouring ones, that the
// ranker has a weight for. It is known only by a hash, its bucket. Changing a feature,
// or their order, needs a new ar-morphology bundle and a new bundle format. Adding one does not.
const bucketBits = 20

// hashOf hashes a value of a feature with FNV-1a.
func hashOf(value string) int {
	hash := uint32(2166136261)
	for i := range len(value) {
		hash = (hash ^ uint32(value[i])) * 16777619
	}
	return int(hash >> 1)
}

// featureList collects buckets. A feature is told from others by its template.
type featureList struct {
	buckets  []uint32
	template uint64
}

// add adds the feature that the values stand together.
func (l *featureList) add(values ...int) { l.addTimes(1, values...) }

// addTimes adds a feature n times, which makes it a quantity.
func (l *featureList) addTimes(n int, values ...int) {
	const golden = 0x9e3779b97f4a7c15
	l.template++
	hash := l.template * golden
	for _, value := range values {
		hash = (hash ^ hash>>32 ^ uint64(value)) * golden
	}
	for range n {
		l.buckets = append(l.buckets, uint32(hash>>(64-bucketBits)))
	}
}

// appendFeatures appends the buckets of what speaks for or against a candidate
// whatever its context. The conjunction و adds the same to every candidate that has
// it, so it cannot change their order.
func (f *frequencies) appendFeatures(buckets []uint32, form string, c *candidate) []uint32 {
	plain, had := c.withoutConjunction()
	if !had {
		return f.appendPlainFeatures(buckets, form, c)
	}
	rest := form[letterBytes:]
	restBand := f.band(rest)
	features := featureList{buckets: buckets, template: 1 << 9}
	features.add()
	features.add(hashOf(form))
	features.add(len(form))
	features.add(restBand / 2)
	features.add(max(restBand-f.band(form)+4, 0))
	return f.appendPlainFeatures(features.buckets, rest, &plain)
}

func (f *frequencies) appendPlainFeatures(buckets []uint32, form string, c *candidate) []uint32 {
	kind, _, _ := strings.Cut(c.origin, " ")
	var (
		features             = featureList{buckets: buckets}
		source, origin, tag  = hashOf(kind), hashOf(c.origin), hashOf(c.tag)
		inflection, class    = hashOf(c.row.name), hashOf(c.row.class)
		proclitics, enclitic = hashOf(c.proclitics), hashOf(c.pronoun())
		state, misspelling   = hashOf(c.state()), c.misspelling()
	)
	features.add(source)
	features.add(origin)
	features.add(tag, source)
	features.add(inflection)
	features.add(inflection, tag, source)
	features.add(inflection, tag, state)
	features.add(proclitics)
	features.add(proclitics, tag, source)
	features.add(state, source)
	features.add(enclitic, tag, source)
	features.add(enclitic, inflection)
	features.add(hashOf(misspelling))
	features.add(hashOf(misspelling), source)
	features.add(min(len(misspelling), 1), class)
	features.add(hashOf(pattern(c.vocalised)), origin, class)
	features.add(hashOf(pattern(c.lemma)), tag, inflection)
	features.add(len(c.stem), source)

	formBand := f.band(form)
	baseBand := f.band(c.row.prefix, c.stem, c.row.freeEnding)
	definiteBand := f.band("ال", c.row.prefix, c.stem, c.row.freeEnding)
	lemmaBand, definiteLemmaBand := f.lemmaBands(c.lemma)
	features.add(baseBand/2, source)
	features.add(definiteBand/2, tag, source)
	features.add(max(baseBand-formBand+4, 0), proclitics)
	features.add(max(definiteBand-baseBand+6, 0)/2, source, state)
	if c.guessed {
		first, last := edges(c.lemma)
		features.add(hashOf(first), tag)
		features.add(hashOf(last), tag)
		features.add(lemmaBand/2, origin, inflection)
		features.add(definiteLemmaBand/2, origin, inflection)
		// A stem that seems to hold an article has been cut too little.
		features.add(hashOf(flag(strings.HasPrefix(strings.TrimLeft(c.stem, "وفبك"), "ال") || strings.HasPrefix(c.stem, "لل"))))
		return features.buckets
	}

	features.template = 1 << 7 // past those of a guess
	lemmaBand = max(lemmaBand, definiteLemmaBand)
	features.addTimes(c.band)
	features.addTimes(c.band, source)
	features.addTimes(c.band, inflection, tag)
	features.add(c.band, source)
	// A word that is far commoner than a lemma is not one of its forms, and a lemma
	// with few counts for how often it is written is seldom what is meant.
	features.add(max(2*formBand-c.band, 0)/2, source)
	features.add(max(lemmaBand-max(baseBand, definiteBand)+4, 0), inflection)
	features.add(max(2*lemmaBand-c.band, 0)/2, tag)

	entry, lemma := hashOf(c.vocalised), hashOf(c.lemma)
	features.add(entry, tag)
	features.add(entry, inflection)
	features.add(entry, tag, state)
	features.add(entry, proclitics)
	features.add(lemma, hashOf(c.row.prefix), hashOf(c.stem), hashOf(c.row.freeEnding))
	features.add(lemma, hashOf(form))
	return features.buckets
}

// links are a candidate's halves of the features that it shares with its neighbours.
// The bucket of such a feature is the exclusive or of the first word's toNext and the
// second's toPrevious.
type links struct {
	toNext, toPrevious [6]uint32
}

func (c *candidate) links() links {
	var (
		features          = featureList{buckets: make([]uint32, 0, 12), template: 1 << 8}
		tag, upos         = hashOf(c.tag), hashOf(c.upos)
		inflection, class = hashOf(c.row.name), hashOf(c.row.class)
		entry, lemma      = hashOf(c.vocalised), hashOf(c.lemma)
		proclitics, state = hashOf(c.proclitics), hashOf(c.state())
	)
	features.add(tag)
	features.add(tag, class, state)
	features.add(tag, inflection, state)
	features.add(entry, tag, state)
	features.add(upos, state)
	features.add(lemma)

	features.add(tag, int(c.before&^article))
	features.add(tag, class, proclitics)
	features.add(tag, inflection, proclitics)
	features.add(upos, class, int(c.before))
	features.add(entry, tag)
	features.add(lemma)
	return links{[6]uint32(features.buckets), [6]uint32(features.buckets[6:])}
}

// openingLinks are the links of a sentence's first word, where و joins nothing.
func (c *candidate) openingLinks() links {
	plain, _ := c.withoutConjunction()
	return plain.links()
}

// boundary is the neighbour of a sentence's first and last tokens.
func boundary() links {
	edge := unanalysed("", sign)
	return edge.links()
}
