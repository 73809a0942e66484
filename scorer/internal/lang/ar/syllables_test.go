package ar

import "testing"

func TestOnlyAlefIsLongBeforeADoubledLetter(t *testing.T) {
	for word, want := range map[string]bool{"تُوَزَّعُ": true, "تُوزَّعُ": false, "مِيزَّةٌ": false, "حَارٌّ": true, "تَأْمُرُونِّي": true} {
		spell(word, func(_ class, glyphs []glyph) {
			if got := isPronounceable(glyphs); got != want {
				t.Errorf("%s: pronounceable is %v", word, got)
			}
		})
	}
}
