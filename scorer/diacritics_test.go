package scorer_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
)

func TestDoubtfulWordsAreInTheDocumentsUnit(t *testing.T) {
	s := open(t, scorer.Options{})
	doubtful := func(unit schema.Offsets, cut func(text string, word schema.Span) string) (words []string) {
		result, err := s.Score(t.Context(), &schema.Document{
			ID: "test", Language: "ar", Text: "نام الولد. رأيت 🙂 زرنفش وقبلط في البيت.", Offsets: unit,
			Include: []schema.Include{schema.IncludeDiacritics},
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, sentence := range result.Sentences {
			for _, word := range sentence.Doubtful {
				words = append(words, cut(sentence.Diacritized, word))
				if !slices.Contains(strings.Fields(strings.TrimSuffix(sentence.Diacritized, ".")), words[len(words)-1]) {
					t.Errorf("%s: %q is no word of %s", unit, words[len(words)-1], sentence.Diacritized)
				}
			}
		}
		return words
	}
	inBytes := doubtful(schema.OffsetsUTF8, func(text string, word schema.Span) string { return text[word.Start:word.End] })
	inUTF16 := doubtful(schema.OffsetsUTF16, func(text string, word schema.Span) string {
		return string(utf16.Decode(utf16.Encode([]rune(text))[word.Start:word.End]))
	})
	if len(inBytes) < 2 || len(inBytes) > 4 || !slices.Equal(inBytes, inUTF16) {
		t.Errorf("got %q and %q, want the two invented words and few others", inBytes, inUTF16)
	}
}
