package eval

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// Labelled is a file of sentences or of documents, each with its gold level.
type Labelled struct {
	name  string
	items []item
	// unit says what a row holds.
	unit unit
	// grouped is set if sentences name their documents.
	grouped bool
	// barec is set for a file in BAREC's own layout.
	barec bool
}

type unit int

const (
	sentenceRows unit = iota
	// splitRows hold a document with a sentence on each line.
	splitRows
	textRows
)

type item struct {
	line                      int
	id, document, text, label string
}

func idColumn() column { return column{"id", "sentence_id", "document_id"} }

// ReadLabelled reads UTF-8 CSV or JSON Lines with a column of text and one of
// levels. The column "sentence" makes each row a sentence, which the column
// "document" may group. The columns "sentences" and "text" make it a document.
func ReadLabelled(name string, file io.Reader) (*Labelled, error) {
	texts := column{sentenceRows: "sentence", splitRows: "sentences", textRows: "text"}
	levels := column{"readability_level_19", "level", "label", "grade", "readability_level"}
	t, err := readTable(name, file, texts, levels)
	if err != nil {
		return nil, err
	}
	text, level, id, document := texts.find(t.header), levels.find(t.header), idColumn().find(t.header), column{"document"}.find(t.header)
	l := &Labelled{name: name, unit: unit(slices.Index(texts, fold(t.header[text]))), barec: levels[:1].find(t.header) >= 0}
	l.grouped = l.unit == sentenceRows && document >= 0
	for _, r := range t.rows {
		l.items = append(l.items, item{r.line, r.cell(id), r.cell(document), r.cell(text), r.cell(level)})
	}
	return l, nil
}

// level reads a cell that holds a level's number or label. A scale without
// labels takes any number from 1.
func level(name string, line int, cell string, scale *schema.Scale) (int, error) {
	number, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err != nil {
		number = float64(1 + slices.IndexFunc(scale.Labels, func(label string) bool { return strings.EqualFold(label, cell) }))
	}
	highest := cmp.Or(scale.Levels(), 1000)
	if number != math.Trunc(number) || number < 1 || number > float64(highest) {
		return 0, fmt.Errorf("%s:%d: %.40q is not a level; give a whole number from 1 to %d, or a label of the scale", name, line, cell, highest)
	}
	return int(number), nil
}

// documents returns the indexes of the items that are scored together: those of
// one document, or for loose sentences a run of them.
func (l *Labelled) documents() [][]int {
	const looseRun = 256
	var groups [][]int
	places := map[string]int{}
	for i, each := range l.items {
		key := each.document
		switch {
		case l.unit != sentenceRows:
			key = strconv.Itoa(i)
		case !l.grouped:
			key = strconv.Itoa(i / looseRun)
		}
		if _, seen := places[key]; !seen {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], i)
	}
	return groups
}

// document returns the message for a group of items.
func (l *Labelled) document(group []int, options schema.Document) *schema.Document {
	first := l.items[group[0]]
	options.ID = fmt.Sprintf("%s:%d", l.name, first.line)
	if l.barec {
		options.Language = cmp.Or(options.Language, "ar")
	}
	switch l.unit {
	case sentenceRows:
		for _, i := range group {
			options.Sentences = append(options.Sentences, l.items[i].text)
		}
	case splitRows:
		options.Sentences = strings.FieldsFunc(first.text, func(r rune) bool { return r == '\n' || r == '\r' })
	case textRows:
		options.Text = first.text
	}
	return &options
}
