package formula_test

import (
	"math"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang/formula"
)

func TestScores(t *testing.T) {
	arabic := formula.Arabic(schema.Counts{
		Sentences: 2, Words: 20, Letters: 100, Syllables: 80,
		HardWords: new(5), ComplexWords: new(4), FaseehWords: new(1),
	})
	english := formula.English(schema.Counts{
		Sentences: 5, Words: 100, Letters: 450, Syllables: 150, HardWords: new(25), ComplexWords: new(10),
	})
	vietnamese := formula.Vietnamese(schema.Counts{
		Sentences: 2, Words: 20, Letters: 80, Syllables: 25, RareSyllables: new(5), Marks: new(30),
	})
	// The counts and the score that textstat 0.7.13 gives for two Arabic sentences.
	textstat := formula.Arabic(schema.Counts{Sentences: 2, Words: 8, Syllables: 74, HardWords: new(5)})

	for name, c := range map[string]struct {
		got  *float64
		want float64
	}{
		"OSMAN":               {arabic.Osman, 200.791 - 10.15 - 108.8145},
		"OSMAN of textstat":   {textstat.Osman, -42.056375},
		"Al-Heeti":            {arabic.AlHeeti, 22.07 - 13.468},
		"Arabic LIX":          {arabic.LIX, 10 + 25},
		"Arabic Fog":          {arabic.Fog, 4 + 8},
		"LIX":                 {english.LIX, 20 + 25},
		"ARI":                 {english.ARI, 21.195 + 10 - 21.43},
		"Flesch":              {english.Flesch, 206.835 - 20.3 - 126.9},
		"Flesch-Kincaid":      {english.FleschKincaid, 7.8 + 17.7 - 15.59},
		"Fog":                 {english.Fog, 8 + 4},
		"Luong, Nguyen, Dinh": {vietnamese.LuongNguyenDinh, 0.16 + 0.762 + 0.54294 - 0.7295},
		"Nguyen and Henkin":   {vietnamese.NguyenHenkin, 11 + 2 - 6},
	} {
		if math.Abs(*c.got-c.want) > 5e-5 {
			t.Errorf("%s is %v, want %v", name, *c.got, c.want)
		}
	}
	if english.Osman != nil || english.AlHeeti != nil || vietnamese.Flesch != nil || arabic.NguyenHenkin != nil {
		t.Error("a language has another's formulas")
	}
}

func TestNoWordsGiveNoScores(t *testing.T) {
	for _, scores := range []func(schema.Counts) *schema.Formulas{formula.Arabic, formula.English, formula.Vietnamese} {
		if got := scores(schema.Counts{}); *got != (schema.Formulas{}) {
			t.Errorf("got %+v", got)
		}
	}
}
