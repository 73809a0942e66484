package en

import (
	"slices"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

func TestALookBackPassesAShortRunAndStopsInALongOne(t *testing.T) {
	adverb := lang.Token{Analysis: &lang.Analysis{Form: "thus", POS: "ADV"}}
	s := &lang.Sentence{Tokens: slices.Repeat([]lang.Token{adverb}, 1000)}
	for word, want := range map[int]int{0: -1, 3: -1, longestRun: -1, 999: 998 - longestRun} {
		if got := beforeAdverbs(s, word); got != want {
			t.Errorf("from token %d the look back ends at %d, want %d", word, got, want)
		}
	}
}
