package features

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func indexes(words []int) []int {
	all := make([]int, len(words))
	for i := range all {
		all[i] = i
	}
	return all
}

func TestWindowsCoverEverySentenceAndKeepTheirSize(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 2000 {
		size, longest, total := 1+random.IntN(300), 1+random.IntN(60), 0
		words := make([]int, 1+random.IntN(120))
		for i := range words {
			words[i] = 1 + random.IntN(longest)
			total += words[i]
		}
		windows, covered := Windows(indexes(words), words, size), 0
		for _, w := range windows {
			if w.Sentences[0] > covered || w.Sentences[len(w.Sentences)-1]+1 < covered || w.Words < min(size, total)-longest || w.Words > size+longest {
				t.Fatalf("%v in windows of %d: %+v follows sentence %d", words, size, w, covered)
			}
			covered = w.Sentences[len(w.Sentences)-1] + 1
		}
		if covered != len(words) || len(windows) > total/size+1 {
			t.Fatalf("%v in windows of %d: got %+v", words, size, windows)
		}
	}
}

func TestABookIsSampledFromEndToEnd(t *testing.T) {
	for _, length := range []int{1, 17, 40_000} {
		words := slices.Repeat([]int{length}, 4_000_000/length)
		windows := Windows(indexes(words), words, 250)
		if len(windows) != sampleWords/250 || windows[0].Sentences[0] != 0 || slices.Max(windows[len(windows)-1].Sentences) != len(words)-1 {
			t.Errorf("sentences of %d words: got %+v", length, windows)
		}
	}
}
