package features

import (
	"fmt"
	"slices"
	"sync"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// unknownID stands for a value that its vocabulary lacks. The id 0 is padding.
const unknownID = 1

// Encoder turns a variant's values into a graph's ids. It is safe for concurrent use.
type Encoder struct {
	variant lang.Variant
	columns []column
	buffers sync.Pool
}

type column struct {
	index  int
	values *bundle.Vocabulary
}

// NewEncoder reads from b a vocabulary for each column that the graph takes.
func NewEncoder(b *bundle.Bundle, variant lang.Variant, vocabularies []bundle.VocabularyFile) (*Encoder, error) {
	e := &Encoder{variant: variant, buffers: sync.Pool{New: func() any { return new([]string) }}}
	for _, vocabulary := range vocabularies {
		index := slices.Index(variant.Columns, vocabulary.Column)
		if index < 0 {
			return nil, b.ManifestError(fmt.Errorf("the variant has no column %q, only %q", vocabulary.Column, variant.Columns))
		}
		values, err := b.ReadVocabulary(vocabulary.File)
		if err != nil {
			return nil, err
		}
		e.columns = append(e.columns, column{index, values})
	}
	return e, nil
}

// IDs returns the sentence's ids, token by token.
func (e *Encoder) IDs(sentence *lang.Sentence) []int32 {
	buffer := e.buffers.Get().(*[]string)
	defer e.buffers.Put(buffer)
	rows := e.variant.Rows
	if rows == nil {
		*buffer = e.variant.Append((*buffer)[:0], sentence)
		return e.appendIDs(make([]int32, 0, len(*buffer)/len(e.variant.Columns)*len(e.columns)), *buffer)
	}
	ids := make([]int32, 0, len(sentence.Tokens)*len(e.columns))
	for i, context := range rows.Contexts(sentence) {
		token, key := sentence.Tokens[i].Analysis, lang.RowKey{Encoder: e, Context: context}
		if cached := token.IDs.Get(key); cached != nil {
			ids = append(ids, cached...)
			continue
		}
		*buffer = rows.Append((*buffer)[:0], token, context)
		ids = e.appendIDs(ids, *buffer)
		token.IDs.Put(key, ids[len(ids)-len(e.columns):])
	}
	return ids
}

// appendIDs appends the ids of whole rows of values.
func (e *Encoder) appendIDs(ids []int32, values []string) []int32 {
	width := len(e.variant.Columns)
	for start := 0; start < len(values); start += width {
		for _, c := range e.columns {
			ids = append(ids, unknownID+c.values.ID(values[start+c.index]))
		}
	}
	return ids
}

// Highest returns a token with the highest id of each column. A graph that
// cannot run it does not belong with these vocabularies.
func (e *Encoder) Highest() []int32 {
	ids := make([]int32, len(e.columns))
	for i, c := range e.columns {
		ids[i] = unknownID + c.values.Len()
	}
	return ids
}
