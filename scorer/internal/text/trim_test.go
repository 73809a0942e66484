package text_test

import (
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/text"
)

func TestTrimLeavesOnlyWhatAModelShouldRead(t *testing.T) {
	for want, sentences := range map[string][]string{
		"The fox hid":       {"The fox hid", "The fox hid.", "12. The fox hid!", "(b) The fox hid…", "iv. The fox hid", "• “The fox hid.”", "3\tThe fox hid 🦊", "2.1) The fox hid?!"},
		"نَامَ القِطُّ":     {"١- نَامَ القِطُّ.", "أ - نَامَ القِطُّ؟", "\u200f«نَامَ القِطُّ»،", "هـ) نَامَ القِطُّ", "3نَامَ القِطُّ"},
		"Mục tiêu":          {"II. Mục tiêu", "đ) Mục tiêu:", "– Mục tiêu;"},
		"3D is new in 2026": {"1. 3D is new in 2026."},
		"Go!” said Mia":     {"“Go!” said Mia."},
		"X-rays pass":       {"X-rays pass."},
		"I":                 {"I."},
		"A cat":             {"A cat."},
		"":                  {"", "12.", "…"},
	} {
		for _, sentence := range sentences {
			if got := text.Trim(sentence).Of(sentence); got != want {
				t.Errorf("%q is trimmed to %q, want %q", sentence, got, want)
			}
		}
	}
}

func FuzzTrim(f *testing.F) {
	f.Add("(أ) 3D \xff«x»\u0301.")
	f.Fuzz(func(t *testing.T, sentence string) {
		if got := text.Trim(sentence).Of(sentence); text.HasLetter(got) != text.HasLetter(sentence) {
			t.Errorf("%q is trimmed to %q", sentence, got)
		}
	})
}
