package en

import (
	"math"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/formula"
)

func TestSyllables(t *testing.T) {
	for want, words := range map[int]string{
		1: "the she makes played queen friend eyes don't weren't we're fox guard 1984 3.5",
		2: "table boxes wanted didn't haven't fox's lately sometimes being player science rhythm business café cafe\u0301 well-known",
		3: "idea radio creative basically management easier tourism influence everyone",
		4: "society dictionary situation",
	} {
		for word := range strings.FieldsSeq(words) {
			if got := count(&lang.Sentence{Text: word}, "").Syllables; got != want {
				t.Errorf("%s has %d syllables, want %d", word, got, want)
			}
		}
	}
}

func TestCounts(t *testing.T) {
	for text, want := range map[string][6]int{ // sentences, words, letters, syllables, hard, complex
		"Don't open the well-known umbrella.":                {1, 5, 28, 9, 2, 1},
		"“DON’T  open\u00a0the well-known um\u00adbrella” 🙂": {1, 5, 28, 9, 2, 1},
		"It ﬁts—3.5 - really!":                               {1, 4, 14, 5, 0, 0},
		"Tom stopped--and then---ran away...far…away.":       {1, 8, 31, 10, 1, 0},
		"* * *": {},
	} {
		c := count(&lang.Sentence{Text: text}, "")
		if got := [6]int{c.Sentences, c.Words, c.Letters, c.Syllables, *c.HardWords, *c.ComplexWords}; got != want {
			t.Errorf("%q counts %v, want %v", text, got, want)
		}
	}
}

// The sentences have no punctuation, which textstat 0.7.13 counts as letters for ARI.
func TestFormulasAgreeWithTextstat(t *testing.T) {
	for text, want := range map[string][5]float64{ // LIX, ARI, Flesch, Flesch-Kincaid, Fog
		"The cat sat on the mat": {6, -5.085, 116.145, -1.45, 2.4},
		"The committee postponed its controversial decision until the engineers had examined 12 damaged bridges": {
			71.1429, 15.5121, 17.3821, 14.3129, 19.8857,
		},
	} {
		f := formula.English(count(&lang.Sentence{Text: text}, ""))
		for i, got := range []*float64{f.LIX, f.ARI, f.Flesch, f.FleschKincaid, f.Fog} {
			if math.Abs(*got-want[i]) > 1e-4 {
				t.Errorf("score %d of %q is %v, want %v", i, text, *got, want[i])
			}
		}
	}
}

func FuzzCount(f *testing.F) {
	f.Add("O'Neill's sometimes-lately e ed 'n' y")
	f.Fuzz(func(t *testing.T, text string) {
		if c := count(&lang.Sentence{Text: text}, ""); c.Syllables < c.Words || c.Letters < c.Words {
			t.Errorf("%q counts %+v", text, c)
		}
	})
}
