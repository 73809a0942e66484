package bundle

import (
	"hash/maphash"
	"math/bits"
)

// Vocabulary finds the id of a string in a fixed list. Vocabularies are most of a
// worker's memory, and a Vocabulary takes a third of a map's, with no pointers for the
// collector to follow.
type Vocabulary struct {
	seed maphash.Seed
	// text is the strings end to end, and bounds says where each begins and ends.
	text   []byte
	bounds []uint32
	// slots is an open hash table of ids counted from 1, at most half full. The bits that
	// no id needs hold some of the key's hash, so a wrong key is seldom compared.
	slots []uint32
	// ofByte has the ids of the keys of one byte, which are the commonest values of many columns.
	ofByte [256]int32
}

// NewVocabulary indexes keys. Of equal keys the last is found.
func NewVocabulary(keys []string) *Vocabulary {
	size := 0
	for _, key := range keys {
		size += len(key)
	}
	x := &Vocabulary{
		seed: maphash.MakeSeed(), text: make([]byte, 0, size), bounds: make([]uint32, 1, len(keys)+1),
		slots: make([]uint32, 2<<bits.Len(uint(len(keys)))),
	}
	for i, key := range keys {
		x.text = append(x.text, key...)
		x.bounds = append(x.bounds, uint32(len(x.text)))
		hash := maphash.String(x.seed, key)
		*slotOf(x, key, hash) = x.tag(hash) | uint32(i+1)
		if len(key) == 1 {
			x.ofByte[key[0]] = int32(i + 1)
		}
	}
	return x
}

// ReadVocabulary indexes the lines of a file.
func (b *Bundle) ReadVocabulary(name string) (*Vocabulary, error) {
	lines, err := b.ReadLines(name)
	return NewVocabulary(lines), err
}

// Len returns the length of the list.
func (x *Vocabulary) Len() int32 { return int32(len(x.bounds) - 1) }

// ID returns the key's id in the list, counted from 1, or 0 if it has none.
func (x *Vocabulary) ID(key string) int32 {
	if len(key) == 1 {
		return x.ofByte[key[0]]
	}
	return int32(*slotOf(x, key, maphash.String(x.seed, key)) & x.mask())
}

// IDOfBytes is ID for a key in a buffer.
func (x *Vocabulary) IDOfBytes(key []byte) int32 {
	return int32(*slotOf(x, key, maphash.Bytes(x.seed, key)) & x.mask())
}

// At returns the key with an id.
func (x *Vocabulary) At(id int32) string { return string(x.text[x.bounds[id-1]:x.bounds[id]]) }

// mask covers the bits of a slot's index, which are enough for any id.
func (x *Vocabulary) mask() uint32 { return uint32(len(x.slots) - 1) }

func (x *Vocabulary) tag(hash uint64) uint32 { return uint32(hash>>32) &^ x.mask() }

// slotOf returns the slot that holds a key, or the empty one that would.
func slotOf[K string | []byte](x *Vocabulary, key K, hash uint64) *uint32 {
	for at, tag := uint32(hash), x.tag(hash); ; at++ {
		slot := &x.slots[at&x.mask()]
		if id := *slot ^ tag; *slot == 0 || id <= x.mask() && string(x.text[x.bounds[id-1]:x.bounds[id]]) == string(key) {
			return slot
		}
	}
}
