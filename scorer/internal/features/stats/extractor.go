// Package stats describes tagged text by the statistical features of Luong,
// Nguyen and Dinh (2020) and Le et al. (2024), in any language that the tagger
// serves.
//
// A feature's name starts with its group: length, vocabulary, origin, pos,
// syntax or cohesion. One that holds "total" grows with a passage's length, and
// one that holds "distinct" drifts with it. The others do neither.
//
// It may import lang, bundle and tagger, and no language's own package.
package stats

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// Scheme is what a language's features depend on.
type Scheme struct {
	Tokenizer *tagger.Tokenizer
	// Tags are the fine tags that get the six ratios. There are at most 64.
	Tags []string
	// Origins are those that the language's lexicon knows.
	Origins tagger.Origin
	// Syllables is the lexicon of a language that writes its syllables apart.
	Syllables tagger.Lexicon
}

// Extractor is a [lang.FeatureExtractor].
type Extractor struct {
	scheme Scheme
	tags   map[string]int
	names  []string

	// A level bundle's own lists. Each is nil if it brought none.
	easyWords, easySyllables wordList
	byOrigin                 [len(origins)]wordList
}

type wordList map[string]bool

var origins = [...]struct {
	tagger.Origin
	name string
}{{tagger.Sino, "sino"}, {tagger.Borrowed, "borrowed"}, {tagger.Dialect, "dialect"}}

// New returns an Extractor. A word list in levels, which may be nil, takes the
// place of what the language's lexicon says: easy-words.txt, easy-syllables.txt,
// sino-words.txt, borrowed-words.txt or dialect-words.txt.
func New(scheme Scheme, levels *bundle.Bundle) (*Extractor, error) {
	e := &Extractor{scheme: scheme, tags: map[string]int{}}
	for i, tag := range scheme.Tags {
		e.tags[tag] = i
	}
	lists := map[string]*wordList{"easy-words.txt": &e.easyWords, "easy-syllables.txt": &e.easySyllables}
	for i, origin := range origins {
		lists[origin.name+"-words.txt"] = &e.byOrigin[i]
	}
	for file, list := range lists {
		if levels == nil || !levels.Has(file) {
			continue
		}
		var err error
		if *list, err = readList(levels, file, scheme.Tokenizer); err != nil {
			return nil, err
		}
	}
	named := report{naming: true}
	e.report(&named, e.count(nil))
	e.names = named.names
	return e, nil
}

// readList reads a word from each line, or from a spreadsheet's first column.
// Underscores may stand for its spaces.
func readList(b *bundle.Bundle, file string, tokenizer *tagger.Tokenizer) (wordList, error) {
	data, err := b.ReadFile(file)
	if err != nil {
		return nil, err
	}
	text := string(data)
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return nil, b.FileError(file, errors.New("the word list is not UTF-8; save it as UTF-8 and export the bundle again"))
	}
	list := wordList{}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		word := strings.TrimSpace(line)
		if end := strings.IndexAny(word, "\t,;"); end >= 0 {
			word = word[:end]
		}
		list[strings.Trim(tokenizer.Normalize(strings.ReplaceAll(word, "_", " ")), `" `)] = true
	}
	return list, nil
}

// holds says whether the list has a form, or if there is no list, otherwise.
func (l wordList) holds(form string, otherwise bool) bool {
	if l == nil {
		return otherwise
	}
	return l[form]
}

// Names implements [lang.FeatureExtractor].
func (e *Extractor) Names() []string { return e.names }

// Extract implements [lang.FeatureExtractor].
func (e *Extractor) Extract(passage []lang.Sentence) []float32 {
	r := report{values: make([]float32, 0, len(e.names))}
	e.report(&r, e.count(passage))
	return r.values
}
