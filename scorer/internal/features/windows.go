package features

import "slices"

// sampleWords is about the most words of a document that a classifier reads.
const sampleWords = 12_000

// Window is a run of sentences, by their indexes, and the words in it.
type Window struct {
	Sentences []int
	Words     int
}

// Windows covers sentences, given their indexes and word counts, with the fewest
// windows of about size words. Windows overlap rather than shrink, so that their
// features do not reveal how long the text is. A shorter text is one window, and
// one of more than sampleWords is sampled by evenly spaced windows.
func Windows(indexes, words []int, size int) []Window {
	// A sentence lies in a window if its middle does. Positions count half words.
	middles, before := make([]int, len(words)), make([]int, len(words)+1)
	for i, n := range words {
		middles[i], before[i+1] = 2*before[i]+n, before[i]+n
	}
	total := before[len(words)]
	size = max(min(size, total), 1)
	count := (min(total, sampleWords) + size - 1) / size
	windows := make([]Window, 0, count)
	for i := range count {
		start := 2 * (total - size) * i / max(count-1, 1)
		from, _ := slices.BinarySearch(middles, start)
		to, _ := slices.BinarySearch(middles, start+2*size)
		if from == to { // The window lies inside long sentences, so it takes the one that it starts in.
			to, _ = slices.BinarySearch(before, start/2+1)
			from = to - 1
		}
		windows = append(windows, Window{indexes[from:to], before[to] - before[from]})
	}
	return slices.CompactFunc(windows, func(a, b Window) bool { return slices.Equal(a.Sentences, b.Sentences) })
}
