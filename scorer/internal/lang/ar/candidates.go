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
	row                  *inflection
	stem, origin, vowels string
	guessed              bool
}

// candidates lists the analyses of a normalised token, reusing the memory of buffer.
// There is at least one.
func (l *lexicon) candidates(buffer []candidate, form string, class class) []candidate {
	found := buffer[:0]
	if class == letter && len(form) <= longestWord {
		splits := cliticSplits(form)
		for _, split := range splits {
			found = l.appendAnalyses(found, split, false)
		}
		if !slices.ContainsFunc(found, func(c candidate) bool { return c.band >= commonBand && c.misspelling() == "" }) {
			for _, split := range splits {
				found = l.appendAnalyses(found, split, true)
			}
		}
	}
	if len(found) == 0 {
		found = append(found, unanalysed(form, class))
	}
	return found
}

// appendAnalyses appends the analyses of a base as a stem of the table in one of
// its inflections or, to guess, as any stem in an inflection of anyStem.
func (l *lexicon) appendAnalyses(found []candidate, split cliticised, guess bool) []candidate {
	base := key(split.base)
	for _, prefix := range l.prefixes {
		if !strings.HasPrefix(base, prefix) || guess && prefix != "" {
			continue
		}
		endings := l.paradigms[prefix]
		for end := len(base); end > len(prefix) && len(base)-end <= l.longestEnding; end -= letterBytes {
			paradigms, stemKey := endings[base[end:]], base[len(prefix):end]
			if paradigms == nil || guess && len(stemKey) < shortestGuess {
				continue
			}
			if guess {
				stemKey = anyStem
			}
			for _, s := range l.stemsOf(stemKey) {
				for _, row := range paradigms[s.paradigm] {
					if !split.fits(row) {
						continue
					}
					c := candidate{split, &l.entries[s.entry], row, s.spelling, s.origin, s.vowels, guess}
					if guess {
						c.guessStem(split.base[len(prefix):end])
					}
					if misspelling := c.misspelling(); misspelling == "" || !guess && isLikely(misspelling) {
						found = append(found, c)
					}
				}
			}
		}
	}
	return found
}

// guessStem puts a stem in the place of anyStem.
func (c *candidate) guessStem(stem string) {
	c.vowels = ""
	lemma := strings.Replace(c.lemma, anyStem, stem, 1)
	c.stem, c.entry = stem, &entry{vocalised: lemma, tag: c.tag, lemma: lemma, upos: c.upos}
}

// unanalysed is the one analysis of a token that is no Arabic word.
func unanalysed(form string, class class) candidate {
	e := &entry{vocalised: form, lemma: form, tag: "foreign", upos: "X"}
	switch class {
	case digit:
		e.tag, e.upos = "digit", "NUM"
	case sign:
		e.tag, e.upos = "punc", "PUNCT"
	}
	return candidate{cliticised: cliticised{base: form}, entry: e, row: &inflection{name: "-", class: "-"}, stem: form, origin: e.tag}
}

// misspelling returns the first letter that the analysis would spell otherwise
// than the writer did, followed by the writer's, or "" if there is none.
func (c *candidate) misspelling() string {
	written := c.base
	for _, part := range [...]string{c.row.prefix, c.stem, c.row.ending} {
		for _, proper := range part {
			r, size := utf8.DecodeRuneInString(written)
			if r != proper && (!isLooseHamza(r) || !isLooseHamza(proper)) {
				return string([]rune{proper, r})
			}
			written = written[size:]
		}
	}
	return ""
}

// isLikely reports whether writers make a misspelling: none adds a madda or the
// dots of ة.
func isLikely(misspelling string) bool {
	return !strings.HasSuffix(misspelling, "آ") && !strings.HasSuffix(misspelling, "ة")
}

func isLooseHamza(r rune) bool { return r == 'ء' || r == 'ؤ' || r == 'ئ' }

// freeBase is the base as it is spelt without clitics.
func (c *candidate) freeBase() string { return c.row.prefix + c.stem + c.row.freeEnding }

func (c *candidate) pronoun() string { return cmp.Or(c.enclitic, c.row.fused) }

// segments returns the word's pieces in D3Tok: و+, ال+, كتاب.
func (c *candidate) segments() []string {
	pieces := make([]string, 0, strings.Count(c.proclitics, "+")+2)
	pieces = append(slices.AppendSeq(pieces, strings.FieldsSeq(c.proclitics)), c.freeBase())
	if pronoun := c.pronoun(); pronoun != "" {
		pieces = append(pieces, "+"+pronoun)
	}
	return pieces
}

// withoutConjunction returns the candidate as it would be if its word did not start
// with the conjunction و.
func (c *candidate) withoutConjunction() (plain candidate, had bool) {
	plain = *c
	plain.proclitics, had = strings.CutPrefix(c.proclitics, "و+")
	plain.proclitics = strings.TrimPrefix(plain.proclitics, " ")
	return plain, had
}

// state says what makes the word definite, if anything does.
func (c *candidate) state() string {
	switch {
	case c.before&article != 0:
		return "article"
	case c.pronoun() != "":
		return "pronoun"
	case strings.HasSuffix(c.row.name, ".construct"):
		return "construct"
	}
	return "bare"
}

// pattern writes _ for each letter that can only belong to a root, so that مكتوب
// and مشروب are both م__و_. It is short enough to be inlined, so a pattern that is
// only hashed stays off the heap.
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
