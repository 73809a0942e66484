package report

import (
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
)

// passage is a result's sentence, cut at the edges of its words.
type passage struct {
	*schema.Sentence
	Parts []part
	// Explained is set if a reader is shown its reasons: it is above the target or, with
	// no target, among the hardest.
	Explained bool
}

// part is a word, or with no Word the text between two.
type part struct {
	Text string
	Word *schema.Word
}

// passages returns the sentences of a result whose offsets are counted in unit.
func passages(result *schema.Result, unit schema.Offsets) []passage {
	all := make([]passage, len(result.Sentences))
	for i := range all {
		sentence := &result.Sentences[i]
		all[i].Sentence, all[i].Explained = sentence, sentence.Above || result.Target == nil && slices.Contains(result.Hardest, i)
		words, shown, offset := sentence.Words, 0, 0
		for at, r := range sentence.Text {
			if len(words) > 0 && words[0].TextStart != nil && *words[0].TextStart <= offset && at >= shown {
				end := min(at+len(words[0].Text), len(sentence.Text))
				all[i].Parts = append(all[i].Parts, part{Text: sentence.Text[shown:at]}, part{sentence.Text[at:end], &words[0]})
				words, shown = words[1:], end
			}
			offset += width(r, unit)
		}
		all[i].Parts = append(all[i].Parts, part{Text: sentence.Text[shown:]})
	}
	return all
}

func width(r rune, unit schema.Offsets) int {
	switch unit {
	case schema.OffsetsUTF8:
		return utf8.RuneLen(r)
	case schema.OffsetsUTF16:
		return utf16.RuneLen(r)
	}
	return 1
}

// HardWords returns the sentence's words above the target, as they are written.
func (p passage) HardWords() []string {
	var words []string
	for _, part := range p.Parts {
		if part.Word != nil && part.Word.Above {
			words = append(words, part.Text)
		}
	}
	return words
}
