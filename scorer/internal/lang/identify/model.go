package identify

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

const (
	bundleName = "language-id"
	labelsFile = "labels.tsv"
	maxLabels  = 48

	// The trainer's models/identifier.py hashes words with the same numbers.
	bucketBits   = 15
	longestNgram = 4
	longestWord  = 24
	weightStep   = 0.1
)

// unmarked is the fault of a text that is typed without the marks that its language needs.
const unmarked = "unmarked"

// label is a language, written in one way.
type label struct {
	code string
	// language is nil if the scorer does not know it.
	language *lang.Language
	// rarity is the logarithm of the odds against a text having this label.
	rarity float32
	// fault is empty, [unmarked], or the encoding that the text should have been read in.
	fault string
}

// script has the weights of the labels of one writing system.
type script struct {
	letters *unicode.RangeTable
	// Its labels are those from first up to end.
	first, end int
	// weights gives a signed byte for each bucket and each of its labels.
	weights func() ([]byte, error)
}

// Model identifies languages. It is safe for concurrent use.
type Model struct {
	languages []*lang.Language
	// labels begin with one that stands for all the scripts that the model lacks.
	labels  []label
	scripts []script
}

// Load returns the model that tells some languages from each other and from the rest. A
// script's weights are read when a word first needs them.
func Load(library *bundle.Library, languages []*lang.Language) (*Model, error) {
	b, err := library.Open(bundleName)
	if err != nil {
		return nil, err
	}
	lines, err := b.ReadLines(labelsFile)
	if err != nil {
		return nil, err
	}
	m := &Model{languages: languages, labels: []label{{rarity: otherRarity}}}
	for i, line := range lines {
		cells := strings.Split(line, "\t")
		if len(cells) != 4 || unicode.Scripts[cells[0]] == nil || len(m.labels) == maxLabels {
			return nil, b.FileError(labelsFile, fmt.Errorf("line %d needs a script, a language, a rarity and a fault, and there may be %d lines", i+1, maxLabels-1))
		}
		rarity, err := strconv.ParseFloat(cells[2], 32)
		if err != nil {
			return nil, b.FileError(labelsFile, err)
		}
		m.addScript(b, cells[0])
		m.addLabel(label{code: cells[1], rarity: float32(rarity), fault: cells[3]})
	}
	return m, nil
}

// Warm reads the weights of every script.
func (m *Model) Warm() error {
	for _, s := range m.scripts {
		if _, err := s.weights(); err != nil {
			return err
		}
	}
	return nil
}

// addScript starts a script's labels, unless it is the last one added.
func (m *Model) addScript(b *bundle.Bundle, name string) {
	letters, index, file := unicode.Scripts[name], len(m.scripts), name+".bin.gz"
	if index > 0 && m.scripts[index-1].letters == letters {
		return
	}
	m.scripts = append(m.scripts, script{letters: letters, first: len(m.labels), weights: sync.OnceValues(func() ([]byte, error) {
		weights, err := b.ReadFile(file)
		if want := (m.scripts[index].end - m.scripts[index].first) << bucketBits; err == nil && len(weights) != want {
			err = b.FileError(file, fmt.Errorf("it has %d weights, and %s asks for %d", len(weights), labelsFile, want))
		}
		return weights, err
	})})
}

func (m *Model) addLabel(l label) {
	if at := slices.IndexFunc(m.languages, func(known *lang.Language) bool { return known.Code == l.code }); at >= 0 {
		l.language = m.languages[at]
	} else {
		l.rarity += otherRarity
	}
	m.labels = append(m.labels, l)
	m.scripts[len(m.scripts)-1].end = len(m.labels)
}

// scriptOf returns nil for a letter of a script that the model lacks.
func (m *Model) scriptOf(letter rune) *script {
	for i := range m.scripts {
		if unicode.Is(m.scripts[i].letters, letter) {
			return &m.scripts[i]
		}
	}
	return nil
}

// letters is a word with a space at either end.
type letters []rune

func spaced(buffer letters, folded []byte) letters {
	buffer = append(buffer, ' ')
	for _, r := range string(folded) {
		if len(buffer) > longestWord {
			break
		}
		if n := len(buffer); n < 3 || r != buffer[n-1] || r != buffer[n-2] { // "Baaaa" reads as "baa".
			buffer = append(buffer, r)
		}
	}
	return append(buffer, ' ')
}

const fnvOffset, fnvPrime = 2166136261, 16777619

func (w letters) hash() uint32 {
	state := uint32(fnvOffset)
	for _, letter := range w {
		state = (state ^ uint32(letter)) * fnvPrime
	}
	return state
}

// addWeights adds the rows of a word's n-grams and of the whole word to sums.
func (w letters) addWeights(sums []int32, weights []byte) {
	add := func(hash uint32) {
		row := weights[int(hash*2654435761>>(32-bucketBits))*len(sums):][:len(sums)]
		for i, weight := range row {
			sums[i] += int32(int8(weight))
		}
	}
	for start := range len(w) - 1 {
		state := uint32(fnvOffset)
		for _, letter := range w[start:min(len(w), start+longestNgram)] {
			state = (state ^ uint32(letter)) * fnvPrime
			add(state)
		}
	}
	if len(w) > longestNgram {
		add(w.hash())
	}
}
