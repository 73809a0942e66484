package ar

import "strings"

// A feature is a fact about a candidate, or about two neighbouring ones, that the
// ranker has a weight for. It is known only by a hash, its bucket. Changing a feature,
// or their order, needs a new ar-morphology bundle and a new bundle format. Adding one does not.
const bucketBits = 20

// mostFeatures leaves room for three quantities of up to 31.
const mostFeatures = 144

// hashOf hashes a value of a feature with FNV-1a.
func hashOf[Text string | []byte](value Text) uint32 {
	hash := uint32(2166136261)
	for i := range len(value) {
		hash = (hash ^ uint32(value[i])) * 16777619
	}
	return hash >> 1
}

// entryFeatures are the values that depend on an entry alone.
type entryFeatures struct {
	tagHash, uposHash, entryHash, lemmaHash uint32
	// entryPattern and lemmaPattern are the hashes of the patterns with and without vowels.
	entryPattern, lemmaPattern uint32
	// lemmaBands are those of the lemma as it is written without the article and with it.
	lemmaBands [2]uint8
}

// describe sets an entry's features.
func (f *frequencies) describe(e *entry) {
	var buffer [64]byte
	e.entryFeatures = entryFeatures{
		tagHash: hashOf(e.tag), uposHash: hashOf(e.upos), lemmaHash: hashOf(e.lemma),
		lemmaPattern: hashOf(appendPattern(buffer[:0], e.lemma)), lemmaBands: f.lemmaBands(e.lemma),
	}
	if e.entryHash, e.entryPattern = e.lemmaHash, e.lemmaPattern; e.vocalised != e.lemma {
		e.entryHash, e.entryPattern = hashOf(e.vocalised), hashOf(appendPattern(buffer[:0], e.vocalised))
	}
}

// spelling has the values that depend on a written word alone.
type spelling struct{ hash, size, band uint32 }

// spellings returns those of a word, and of what follows its first letter if that is و.
func (f *frequencies) spellings(form string) (both [2]spelling) {
	both[0] = spelling{hashOf(form), uint32(len(form)), f.band(form)}
	if rest, ok := strings.CutPrefix(form, "و"); ok {
		both[1] = spelling{hashOf(rest), uint32(len(rest)), f.band(rest)}
	}
	return both
}

// excess returns how far a exceeds b, or 0.
func excess(a, b uint32) uint32 { return a - min(a, b) }

// featureList collects buckets. A feature is told from others by its template.
type featureList struct {
	buckets  [mostFeatures]uint32
	count    int
	template uint64
}

// add adds the feature that the values stand together.
func (l *featureList) add(values ...uint32) {
	const golden = 0x9e3779b97f4a7c15
	l.template++
	hash := l.template * golden
	for _, value := range values {
		hash = (hash ^ hash>>32 ^ uint64(value)) * golden
	}
	l.buckets[l.count] = uint32(hash >> (64 - bucketBits))
	l.count++
}

// addTimes adds a feature n times, which makes it a quantity.
func (l *featureList) addTimes(n uint32, values ...uint32) {
	l.add(values...)
	l.count--
	for bucket := l.buckets[l.count]; n > 0; n-- {
		l.buckets[l.count] = bucket
		l.count++
	}
}

// listFeatures fills a list with what speaks for or against a candidate
// whatever its context. The conjunction و adds the same to every candidate that has
// it, so it cannot change their order.
func (f *frequencies) listFeatures(features *featureList, word *[2]spelling, c *candidate) []uint32 {
	features.count = 0
	form, rest := word[0], word[1]
	if c.proclitics.withoutWaw == nil {
		return f.addPlainFeatures(features, form, c, c.proclitics.hash)
	}
	features.template = 1 << 9
	features.add()
	features.add(form.hash)
	features.add(form.size)
	features.add(rest.band / 2)
	features.add(excess(rest.band+4, form.band))
	return f.addPlainFeatures(features, rest, c, c.proclitics.withoutWaw.hash)
}

func (f *frequencies) addPlainFeatures(features *featureList, form spelling, c *candidate, proclitics uint32) []uint32 {
	features.template = 0
	var (
		source, origin, tag = c.listed.sourceHash, c.listed.originHash, c.tagHash
		inflection, class   = c.row.nameHash, c.row.classHash
		enclitic, state     = hashOf(c.pronoun()), hashOf(c.state())
		misspelling         = c.misspeltLetters()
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
	features.add(uint32(min(len(misspelling), 1)), class)
	features.add(c.entryPattern, origin, class)
	features.add(c.lemmaPattern, tag, inflection)
	features.add(uint32(len(c.stem)), source)

	lemmaBand, definiteLemmaBand := uint32(c.lemmaBands[0]), uint32(c.lemmaBands[1])
	baseBand, definiteBand := lemmaBand, definiteLemmaBand
	if c.row.prefix != "" || !strings.HasPrefix(c.lemma, c.stem) || c.lemma[len(c.stem):] != c.row.freeEnding || strings.HasPrefix(c.lemma, "ٱ") {
		baseBand, definiteBand = f.band(c.row.prefix, c.stem, c.row.freeEnding), f.band("ال", c.row.prefix, c.stem, c.row.freeEnding)
	}
	features.add(baseBand/2, source)
	features.add(definiteBand/2, tag, source)
	features.add(excess(baseBand+4, form.band), proclitics)
	features.add(excess(definiteBand+6, baseBand)/2, source, state)
	if c.guessed {
		first, last := edges(c.lemma)
		features.add(hashOf(first), tag)
		features.add(hashOf(last), tag)
		features.add(lemmaBand/2, origin, inflection)
		features.add(definiteLemmaBand/2, origin, inflection)
		// A stem that seems to hold an article has been cut too little.
		bare := strings.TrimLeftFunc(c.stem, func(r rune) bool { return r == 'و' || r == 'ف' || r == 'ب' || r == 'ك' })
		features.add(hashOf(flag(strings.HasPrefix(bare, "ال") || strings.HasPrefix(c.stem, "لل"))))
		return features.buckets[:features.count]
	}

	features.template = 1 << 7 // past those of a guess
	band := uint32(c.band)
	lemmaBand = max(lemmaBand, definiteLemmaBand)
	features.addTimes(band)
	features.addTimes(band, source)
	features.addTimes(band, inflection, tag)
	features.add(band, source)
	// A word that is far commoner than a lemma is not one of its forms, and a lemma
	// with few counts for how often it is written is seldom what is meant.
	features.add(excess(2*form.band, band)/2, source)
	features.add(excess(lemmaBand+4, max(baseBand, definiteBand)), inflection)
	features.add(excess(2*lemmaBand, band)/2, tag)

	entry, lemma := c.entryHash, c.lemmaHash
	features.add(entry, tag)
	features.add(entry, inflection)
	features.add(entry, tag, state)
	features.add(entry, proclitics)
	features.add(lemma, hashOf(c.row.prefix), hashOf(c.stem), hashOf(c.row.freeEnding))
	features.add(lemma, form.hash)
	return features.buckets[:features.count]
}

// links are a candidate's halves of the features that it shares with its neighbours.
// The bucket of such a feature is the exclusive or of the first word's toNext and the
// second's toPrevious.
type links struct {
	toNext, toPrevious [6]uint32
}

// links returns a candidate's. In a sentence's opening word, و joins nothing.
func (c *candidate) links(opening bool) links {
	var (
		features          = featureList{template: 1 << 8}
		tag, upos         = c.tagHash, c.uposHash
		inflection, class = c.row.nameHash, c.row.classHash
		entry, lemma      = c.entryHash, c.lemmaHash
		proclitics, state = c.proclitics.hash, hashOf(c.state())
	)
	if opening && c.proclitics.withoutWaw != nil {
		proclitics = c.proclitics.withoutWaw.hash
	}
	features.add(tag)
	features.add(tag, class, state)
	features.add(tag, inflection, state)
	features.add(entry, tag, state)
	features.add(upos, state)
	features.add(lemma)

	features.add(tag, uint32(c.proclitics.kinds&^article))
	features.add(tag, class, proclitics)
	features.add(tag, inflection, proclitics)
	features.add(upos, class, uint32(c.proclitics.kinds))
	features.add(entry, tag)
	features.add(lemma)
	return links{[6]uint32(features.buckets[:]), [6]uint32(features.buckets[6:])}
}
