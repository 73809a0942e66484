package bundle_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

func TestAnIndexAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string { return strings.Repeat("ب", random.IntN(20)) + strings.Repeat("a", random.IntN(20)) }
	for size := range 300 {
		keys, want := make([]string, size), map[string]int32{}
		for i := range keys {
			keys[i] = word()
			want[keys[i]] = int32(i + 1)
		}
		index := bundle.NewVocabulary(keys)
		for range 200 {
			if key := word(); index.ID(key) != want[key] || index.IDOfBytes([]byte(key)) != want[key] {
				t.Fatalf("%q has place %d of %d, want %d", key, index.ID(key), index.Len(), want[key])
			}
		}
	}
}
