package ar

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

const (
	bandMask    = 0xf
	bucketShift = 17
)

// frequencies says how common written words are.
type frequencies struct {
	// words holds a sorted number for each: its CRC-32, with its band in place of
	// the last four bits.
	words []uint32
	// starts gives the first index in words for each value of the leading bits.
	starts [1 << (32 - bucketShift)]int32
}

func loadFrequencies(b *bundle.Bundle) (*frequencies, error) {
	const name = "frequencies.bin"
	data, err := b.ReadFile(name)
	if err != nil {
		return nil, err
	}
	f := &frequencies{words: make([]uint32, len(data)/4)}
	if n, _ := binary.Decode(data, binary.LittleEndian, f.words); n != len(data) || !slices.IsSorted(f.words) {
		return nil, b.FileError(name, errors.New("the file is no sorted list of 32-bit numbers; export the bundle again"))
	}
	start := 0
	for bucket := range f.starts {
		for start < len(f.words) && int(f.words[start]>>bucketShift) < bucket {
			start++
		}
		f.starts[bucket] = int32(start)
	}
	return f, nil
}

// band returns twice the Zipf frequency of the word that parts spell, from 4
// (once in ten million words) to 15, or 0 for a rarer word.
func (f *frequencies) band(parts ...string) uint32 {
	sum := ^uint32(0) // crc32.Update would need the word joined, on the heap
	for _, part := range parts {
		for i := range len(part) {
			sum = crc32.IEEETable[byte(sum)^part[i]] ^ sum>>8
		}
	}
	sum = ^sum &^ bandMask
	for _, word := range f.words[f.starts[sum>>bucketShift]:] {
		if word&^bandMask == sum {
			return word & bandMask
		}
		if word > sum {
			break
		}
	}
	return 0
}

// lemmaBands returns the bands of a lemma as it is written without the article
// and with it.
func (f *frequencies) lemmaBands(lemma string) [2]uint8 {
	alef := ""
	if rest, ok := strings.CutPrefix(lemma, "ٱ"); ok {
		alef, lemma = "ا", rest
	}
	return [2]uint8{uint8(f.band(alef, lemma)), uint8(f.band("ال", alef, lemma))}
}
