package features

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// Bag counts the terms of a passage, as a [bundle.Bag] says. It is safe for
// concurrent use.
type Bag struct {
	variant lang.Variant
	lists   []termList
	highest int32
	buffers sync.Pool
}

type termList struct {
	column int
	unit   bundle.Unit
	terms  *bundle.Vocabulary
	// before is the highest id of the lists before this one.
	before int32
}

type bagBuffer struct {
	values []string
	pair   []byte
	ids    []int32
}

// NewBag reads the lists of terms from b.
func NewBag(b *bundle.Bundle, variant lang.Variant, lists []bundle.Terms) (*Bag, error) {
	bag := &Bag{variant: variant, buffers: sync.Pool{New: func() any { return new(bagBuffer) }}}
	for _, terms := range lists {
		list := termList{column: slices.Index(variant.Columns, terms.Column), unit: terms.Unit}
		if list.column < 0 || !slices.Contains([]bundle.Unit{bundle.Whole, bundle.Part, bundle.Pair}, terms.Unit) {
			return nil, b.ManifestError(fmt.Errorf("%s needs one of the columns %q, and cell, part or pair as its unit", terms.File, variant.Columns))
		}
		var err error
		if list.terms, err = b.ReadVocabulary(terms.File); err != nil {
			return nil, err
		}
		list.before, bag.highest = bag.highest, bag.highest+list.terms.Len()
		bag.lists = append(bag.lists, list)
	}
	return bag, nil
}

// Count returns the id and the count of each listed term in the passage, by rising id.
func (b *Bag) Count(passage []lang.Sentence) []int32 {
	buffer := b.buffers.Get().(*bagBuffer)
	defer b.buffers.Put(buffer)
	buffer.ids = buffer.ids[:0]
	for i := range passage {
		buffer.values = b.variant.Append(buffer.values[:0], &passage[i])
		for _, list := range b.lists {
			buffer.find(list, len(b.variant.Columns))
		}
	}
	slices.Sort(buffer.ids)
	counted := make([]int32, 0, len(buffer.ids))
	for i, id := range buffer.ids {
		if i == 0 || id != buffer.ids[i-1] {
			counted = append(counted, id, 0)
		}
		counted[len(counted)-1]++
	}
	return counted
}

// Highest returns a row with the highest id. A graph that cannot run it does not
// belong with these lists.
func (b *Bag) Highest() []int32 { return []int32{b.highest, 1} }

// find notes the ids of a list's terms in the buffer's values.
func (b *bagBuffer) find(list termList, width int) {
	before := ""
	for at := list.column; at < len(b.values); at += width {
		switch value := b.values[at]; list.unit {
		case bundle.Whole:
			b.note(list, list.terms.ID(value))
		case bundle.Part:
			for part := range strings.SplitSeq(value, " ") {
				b.note(list, list.terms.ID(part))
			}
		case bundle.Pair:
			b.pair, before = append(append(append(b.pair[:0], before...), '\t'), value...), value
			b.note(list, list.terms.IDOfBytes(b.pair))
		}
	}
}

func (b *bagBuffer) note(list termList, id int32) {
	if id != 0 {
		b.ids = append(b.ids, list.before+id)
	}
}
