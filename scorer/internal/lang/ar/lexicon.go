package ar

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// anyStem stands in the stem table for every stem that is not in it.
const anyStem = "*"

// lexicon says which words exist. A word without its clitics is a stem inside
// one of the inflections of the stem's paradigm.
type lexicon struct {
	entries []entry
	stems   []stem // those of one key lie together
	keys    map[string]stemRange
	// paradigms gives the inflections, by the keys of their prefix and ending and
	// then by paradigm.
	paradigms map[string]map[string]map[int32][]*inflection
	// prefixes lists the keys of paradigms in the order of the table.
	prefixes      []string
	longestEnding int
}

// entry is a lemma with one part of speech.
type entry struct {
	// vocalised and tag are as in BAREC's lemma counts: كِتاب and noun.
	vocalised, tag string
	lemma, upos    string
	// band is the base-2 logarithm of its count in BAREC, 0 if it has none.
	band int
}

type stem struct {
	spelling string
	// origin says how the trainer came by it: "perfect", "plural أ12ا3".
	origin string
	// vowels holds its vocalised spellings, with spaces between.
	vowels          string
	entry, paradigm int32
}

type stemRange struct{ start, end int32 }

// inflection is one row of a paradigm.
type inflection struct {
	prefix string
	// ending is as it is written, and freeEnding as it is without an enclitic: ت
	// and ة in قطتي.
	ending, freeEnding string
	// fused is an enclitic that the ending holds, as عما holds ما.
	fused string
	takes cliticSet
	// name is the inflection's class, then details after full stops: perfect.3ms.
	name, class string
}

// key merges the letters that writers mix up, and the seats of hamza that depend
// on a case vowel. It keeps a text's length in bytes.
func key(spelling string) string { return strings.Map(keyLetter, spelling) }

func keyLetter(r rune) rune {
	switch r {
	case 'أ', 'إ', 'آ':
		return 'ا'
	case 'ؤ', 'ئ':
		return 'ء'
	case 'ى':
		return 'ي'
	case 'ة':
		return 'ه'
	}
	return r
}

func loadLexicon(b *bundle.Bundle) (*lexicon, error) {
	l := &lexicon{paradigms: map[string]map[string]map[int32][]*inflection{}}
	var err error
	if l.entries, err = readTable(b, "lemmas.tsv.gz", 5, parseEntry); err != nil {
		return nil, err
	}
	if l.stems, err = readTable(b, "stems.tsv.gz", 4, l.parseStem); err != nil {
		return nil, err
	}
	if _, err = readTable(b, "paradigms.tsv.gz", 7, l.addInflection); err != nil {
		return nil, err
	}
	if err = l.loadVowels(b); err != nil {
		return nil, err
	}
	l.keys = make(map[string]stemRange, len(l.stems))
	var last string
	var start int32
	for i, s := range l.stems {
		if k := key(s.spelling); k != last {
			last, start = k, int32(i)
		}
		l.keys[last] = stemRange{start, int32(i + 1)}
	}
	return l, nil
}

func (l *lexicon) stemsOf(key string) []stem {
	r := l.keys[key]
	return l.stems[r.start:r.end]
}

func parseEntry(values []string) (entry, error) {
	band, err := strconv.ParseUint(values[4], 10, 5)
	return entry{vocalised: values[0], tag: values[1], lemma: values[2], upos: values[3], band: int(band)}, err
}

func (l *lexicon) parseStem(values []string) (stem, error) {
	entry, err := strconv.Atoi(values[2])
	if err != nil || entry < 0 || entry >= len(l.entries) {
		return stem{}, fmt.Errorf("there is no lemma %.20q", values[2])
	}
	paradigm, err := strconv.Atoi(values[3])
	return stem{spelling: values[0], origin: values[1], entry: int32(entry), paradigm: int32(paradigm)}, err
}

func (l *lexicon) addInflection(values []string) (*inflection, error) {
	paradigm, err := strconv.Atoi(values[0])
	if err != nil {
		return nil, err
	}
	row := &inflection{prefix: values[1], ending: values[2], freeEnding: values[3], fused: values[4], name: values[6]}
	row.class, _, _ = strings.Cut(row.name, ".")
	if row.takes, err = parseHosting(values[5]); err != nil {
		return nil, err
	}
	prefix, ending := key(row.prefix), key(row.ending)
	if l.paradigms[prefix] == nil {
		l.paradigms[prefix] = map[string]map[int32][]*inflection{}
		l.prefixes = append(l.prefixes, prefix)
	}
	if l.paradigms[prefix][ending] == nil {
		l.paradigms[prefix][ending] = map[int32][]*inflection{}
	}
	rows := l.paradigms[prefix][ending]
	rows[int32(paradigm)] = append(rows[int32(paradigm)], row)
	l.longestEnding = max(l.longestEnding, len(ending))
	return row, nil
}

// readTable parses each line of a bundle's file of tab-separated values.
func readTable[Row any](b *bundle.Bundle, name string, columns int, parse func([]string) (Row, error)) ([]Row, error) {
	lines, err := b.ReadLines(name)
	if err != nil {
		return nil, err
	}
	rows, values := make([]Row, len(lines)), make([]string, 0, columns)
	for i, line := range lines {
		values = values[:0]
		for value := range strings.SplitSeq(line, "\t") {
			values = append(values, value)
		}
		if len(values) != columns {
			err = fmt.Errorf("it has %d columns, not %d", len(values), columns)
		} else {
			rows[i], err = parse(values)
		}
		if err != nil {
			return nil, b.FileError(name, fmt.Errorf("line %d: %w; export the bundle again", i+1, err))
		}
	}
	return rows, nil
}
