package vi

import (
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// rareZipf is the value of a syllable that is well formed but hardly used.
const rareZipf = 3.5

func newRecognizer(library *bundle.Library) (lang.Recognizer, error) {
	_, lexicon, err := open(library)
	if err != nil {
		return nil, err
	}
	// People leave out the tones, or the vowel marks too, or the bar of đ as well.
	syllables, stripped := map[string]float32{}, map[string]float32{}
	note := func(typed string, zipf float32) { stripped[typed] = max(stripped[typed], zipf) }
	for syllable, entry := range lexicon.All {
		if entry.Zipf < rareZipf || !isSyllable(syllable) {
			continue // The lexicon also has the English that Vietnamese texts quote.
		}
		syllables[syllable] = entry.Zipf
		bare := strings.Map(bareVowel, syllable)
		note(strings.Map(toneless, syllable), entry.Zipf-1) // Few type vowel marks and no tones.
		note(bare, entry.Zipf)
		note(strings.Replace(bare, "đ", "d", 1), entry.Zipf)
	}
	return func(word string) (zipf, unmarked float32) {
		zipf, ok := syllables[word]
		if !ok {
			letters := []rune(word)
			spell(letters)
			fold(letters)
			word = string(letters)
			zipf = syllables[word]
		}
		if zipf == 0 && marks(word) > 0 && isSyllable(word) {
			zipf = rareZipf
		}
		return zipf, stripped[word]
	}, nil
}

// bareVowel returns a letter without its tone mark and its vowel mark.
func bareVowel(letter rune) rune {
	if v := vowelOf(letter); v.is {
		return rune("aaeoouaeiouy"[v.row])
	}
	return letter
}
