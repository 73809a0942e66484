package ar

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// letterBytes is the length of an Arabic letter in UTF-8.
	letterBytes = 2
	// longestWord is in bytes. A longer run of letters is not analysed.
	longestWord = 24 * letterBytes
	// shortestGuess is the shortest stem that may be guessed, in bytes.
	shortestGuess = 2 * letterBytes
	// commonBand is that of the lemmas which rule out a guess: 64 occurrences.
	commonBand = 6
)

// candidate is one analysis of a word.
type candidate struct {
	cliticised
	*entry
	row *inflection
	// listed is the stem of the table, which for a guess is anyStem, and stem is as it is spelt.
	listed *stem
	stem   string
	// misspelling is the first letter that the analysis would spell otherwise than the
	// writer did, and then the writer's. It is zero if there is none.
	misspelling [2]rune
	guessed     bool
}

// scratch is the memory in which one word's candidates are listed and weighed.
type scratch struct {
	splits     []cliticised
	candidates []candidate
	// guesses has the entries of the guessed candidates.
	guesses  []entry
	ranked   []scored
	features featureList
}

// candidates lists the analyses of a normalised token, which lie in the buffer. There is at least one.
func (l *lexicon) candidates(buffer *scratch, form string, class class) []candidate {
	buffer.candidates, buffer.guesses = buffer.candidates[:0], buffer.guesses[:0]
	if class == letter && len(form) <= longestWord {
		buffer.splits = l.cliticSplits(buffer.splits, form)
		for i := range buffer.splits {
			l.addAnalyses(buffer, &buffer.splits[i], false)
		}
		if !slices.ContainsFunc(buffer.candidates, func(c candidate) bool { return c.band >= commonBand && !c.hasMisspelling() }) {
			for i := range buffer.splits {
				l.addAnalyses(buffer, &buffer.splits[i], true)
			}
		}
	}
	if len(buffer.candidates) == 0 {
		buffer.candidates = append(buffer.candidates, l.unanalysed(form, class))
	}
	return buffer.candidates
}

// addAnalyses adds the analyses of a base as a stem of the table in one of
// its inflections or, to guess, as any stem in an inflection of anyStem.
func (l *lexicon) addAnalyses(buffer *scratch, split *cliticised, guess bool) {
	for _, prefix := range l.prefixes {
		start := len(prefix.key)
		if guess && start > 0 || !strings.HasPrefix(split.key, prefix.key) {
			continue
		}
		for end := len(split.key); end > start && (!guess || end >= shortestGuess); end -= letterBytes {
			paradigms, listed := prefix.endings[split.key[end:]]
			if !listed {
				break
			}
			stemKey := split.key[start:end]
			if paradigms == nil {
				continue
			} else if guess {
				stemKey = anyStem
			}
			stems := l.stemsOf(stemKey)
			for i := range stems {
				for _, row := range paradigms[stems[i].paradigm] {
					if split.fits(row) {
						c := candidate{cliticised: *split, entry: &l.entries[stems[i].entry], row: row, listed: &stems[i], stem: stems[i].spelling, guessed: guess}
						buffer.add(&c, split.base[start:end])
					}
				}
			}
		}
	}
}

// add adds a candidate if a writer might spell it so. A guess takes its stem as it is written.
func (buffer *scratch) add(c *candidate, written string) {
	if c.guessed {
		c.stem = written
	}
	if c.misspelling = c.findMisspelling(); c.hasMisspelling() && (c.guessed || !isLikely(c.misspelling[1])) {
		return
	}
	if c.guessed {
		lemma := written
		if c.lemma != anyStem {
			lemma = strings.Replace(c.lemma, anyStem, written, 1)
		}
		buffer.guesses = append(buffer.guesses, entry{vocalised: lemma, tag: c.tag, lemma: lemma, upos: c.upos})
		c.entry = &buffer.guesses[len(buffer.guesses)-1]
	}
	buffer.candidates = append(buffer.candidates, *c)
}

// unanalysed is the one analysis of a token that is no Arabic word.
func (l *lexicon) unanalysed(form string, class class) candidate {
	e := &entry{vocalised: form, lemma: form, tag: "foreign", upos: "X"}
	switch class {
	case digit:
		e.tag, e.upos = "digit", "NUM"
	case sign:
		e.tag, e.upos = "punc", "PUNCT"
	}
	return candidate{cliticised: cliticised{proclitics: l.noProclitics, base: form}, entry: e, row: newInflection("-"), listed: new(newStem(form, e.tag)), stem: form}
}

func (c *candidate) findMisspelling() [2]rune {
	written := c.base
	for _, part := range [...]string{c.row.prefix, c.stem, c.row.ending} {
		if rest, same := strings.CutPrefix(written, part); same {
			written = rest
			continue
		}
		for _, proper := range part {
			r, size := utf8.DecodeRuneInString(written)
			if r != proper && (!isLooseHamza(r) || !isLooseHamza(proper)) {
				return [2]rune{proper, r}
			}
			written = written[size:]
		}
	}
	return [2]rune{}
}

func (c *candidate) hasMisspelling() bool { return c.misspelling[0] != 0 }

// misspeltLetters returns the misspelling as text.
func (c *candidate) misspeltLetters() string {
	if !c.hasMisspelling() {
		return ""
	}
	return string(c.misspelling[:])
}

// isLikely reports whether writers put a letter in another's place: none adds a madda
// or the dots of ة.
func isLikely(written rune) bool { return written != 'آ' && written != 'ة' }

func isLooseHamza(r rune) bool { return r == 'ء' || r == 'ؤ' || r == 'ئ' }

func (c *candidate) pronoun() string { return cmp.Or(c.enclitic, c.row.fused) }

// state says what makes the word definite, if anything does.
func (c *candidate) state() string {
	switch {
	case c.proclitics.kinds&article != 0:
		return "article"
	case c.pronoun() != "":
		return "pronoun"
	case strings.HasSuffix(c.row.name, ".construct"):
		return "construct"
	}
	return "bare"
}

// pattern writes _ for each letter that can only belong to a root, so that مكتوب
// and مشروب are both م__و_.
func pattern(word string) string { return string(appendPattern(make([]byte, 0, 32), word)) }

func appendPattern(masked []byte, word string) []byte {
	for i, r := range word {
		last := i+letterBytes == len(word)
		switch {
		case r == 'ا' || r == 'و' || r == 'ي' || r == 'ى' || r == 'ة' || !isPlainLetter(r),
			i == 0 && (r == 'أ' || r == 'إ' || r == 'آ' || r == 'م' || r == 'ت'),
			i <= 2*letterBytes && r == 'ت' && len(word) > 4*letterBytes,
			last && (r == 'ء' || r == 'ن' && strings.HasSuffix(word, "ان")):
			masked = utf8.AppendRune(masked, r)
		default:
			masked = append(masked, '_')
		}
	}
	return masked
}

// edges returns a word's first and last two letters.
func edges(word string) (first, last string) {
	end, start := 0, len(word)
	for range 2 {
		_, size := utf8.DecodeRuneInString(word[end:])
		end += size
		_, size = utf8.DecodeLastRuneInString(word[:start])
		start -= size
	}
	return word[:end], word[start:]
}
