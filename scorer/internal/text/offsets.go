package text

import (
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
)

// Ruler converts byte offsets into a text to another unit. A conversion costs
// the distance from the one before, so a walk through the text is linear.
type Ruler struct {
	text         string
	unit         schema.Offsets
	bytes, units int
}

// NewRuler returns a ruler for valid UTF-8 text.
func NewRuler(text string, unit schema.Offsets) Ruler { return Ruler{text: text, unit: unit} }

// At converts the offset of a character's first byte, or of the text's end.
func (r *Ruler) At(offset int) int {
	if offset >= r.bytes {
		r.units += r.measure(r.text[r.bytes:offset])
	} else {
		r.units -= r.measure(r.text[offset:r.bytes])
	}
	r.bytes = offset
	return r.units
}

func (r *Ruler) measure(text string) int {
	if r.unit == schema.OffsetsUTF8 {
		return len(text)
	}
	const firstOfFour = 0xF0
	characters, pairs := 0, 0
	for _, b := range []byte(text) {
		if utf8.RuneStart(b) {
			characters++
		}
		if b >= firstOfFour {
			pairs++
		}
	}
	if r.unit == schema.OffsetsUTF16 {
		return characters + pairs
	}
	return characters
}
