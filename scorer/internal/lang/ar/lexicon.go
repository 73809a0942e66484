package ar

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// anyStem stands in the stem table for every stem that is not in it.
const anyStem = "*"

// lexicon says which words exist. A word without its clitics is a stem inside
// one of the inflections of the stem's paradigm.
type lexicon struct {
	entries []entry
	stems   []stem // those of one key lie together
	// keys lists the keys of the stems, and starts the first stem of each and one past the last.
	keys   *bundle.Vocabulary
	starts []int32
	// prefixes are those of the inflections, in the order of the table.
	prefixes []prefix
	// rows gives the inflections of each paradigm.
	rows         map[int32][]*inflection
	noProclitics *proclitics
}

// prefix has the inflections that begin with one key, by the key of their ending and then by
// paradigm. Each tail of an ending is listed too, so a search can stop at one that is not.
type prefix struct {
	key     string
	endings map[string]map[int32][]*inflection
}

// entry is a lemma with one part of speech.
type entry struct {
	// vocalised and tag are as in BAREC's lemma counts: كِتاب and noun.
	vocalised, tag string
	lemma, upos    string
	// band is the base-2 logarithm of its count in BAREC, 0 if it has none.
	band int
	entryFeatures
}

type stem struct {
	spelling string
	// origin says how the trainer came by it: "perfect", "plural أ12ا3".
	origin string
	// vowels holds its vocalised spellings, with spaces between.
	vowels          string
	entry, paradigm int32
	// sourceHash is that of the origin's first word.
	originHash, sourceHash uint32
}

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
	name, class         string
	nameHash, classHash uint32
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
	l := &lexicon{rows: map[int32][]*inflection{}, noProclitics: newProclitics(0)}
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
	var keys []string
	for i, s := range l.stems {
		if i > 0 && s.spelling == l.stems[i-1].spelling {
			continue
		}
		if k := key(s.spelling); i == 0 || k != keys[len(keys)-1] {
			keys, l.starts = append(keys, k), append(l.starts, int32(i))
		}
	}
	l.keys, l.starts = bundle.NewVocabulary(keys), append(l.starts, int32(len(l.stems)))
	return l, nil
}

func (l *lexicon) stemsOf(key string) []stem {
	id := l.keys.ID(key)
	if id == 0 {
		return nil
	}
	return l.stems[l.starts[id-1]:l.starts[id]]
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
	s := newStem(values[0], values[1])
	s.entry, s.paradigm = int32(entry), int32(paradigm)
	return s, err
}

func newStem(spelling, origin string) stem {
	source, _, _ := strings.Cut(origin, " ")
	return stem{spelling: spelling, origin: origin, originHash: hashOf(origin), sourceHash: hashOf(source)}
}

func newInflection(name string) *inflection {
	class, _, _ := strings.Cut(name, ".")
	return &inflection{name: name, class: class, nameHash: hashOf(name), classHash: hashOf(class)}
}

func (l *lexicon) addInflection(values []string) (*inflection, error) {
	paradigm, err := strconv.Atoi(values[0])
	if err != nil {
		return nil, err
	}
	row := newInflection(values[6])
	row.prefix, row.ending, row.freeEnding, row.fused = values[1], values[2], values[3], values[4]
	if row.takes, err = parseHosting(values[5]); err != nil {
		return nil, err
	}
	opening, ending := key(row.prefix), key(row.ending)
	at := slices.IndexFunc(l.prefixes, func(p prefix) bool { return p.key == opening })
	if at < 0 {
		at, l.prefixes = len(l.prefixes), append(l.prefixes, prefix{opening, map[string]map[int32][]*inflection{}})
	}
	endings := l.prefixes[at].endings
	for start := range len(ending) + 1 {
		if _, listed := endings[ending[start:]]; !listed && (start == len(ending) || utf8.RuneStart(ending[start])) {
			endings[ending[start:]] = nil
		}
	}
	if endings[ending] == nil {
		endings[ending] = map[int32][]*inflection{}
	}
	id := int32(paradigm)
	endings[ending][id], l.rows[id] = append(endings[ending][id], row), append(l.rows[id], row)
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
