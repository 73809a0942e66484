package ar

import (
	"slices"
	"testing"
)

func TestTypedMarksChooseTheLemmaThatIsShown(t *testing.T) {
	a := builtInAnalyzer(t)
	// The last word of each text is the one that is checked.
	for text, want := range map[string]string{
		"رأيت الجَزَر":        "جزر NOUN",
		"رأيت الجُزُر":        "جزيرة NOUN",
		"رأيت الجَمَل":        "جمل NOUN",
		"رأيت الجُمَل":        "جملة NOUN",
		"رأيت والجُمَلُ":      "جملة NOUN",
		"هذه كُتُبٌ":          "كتاب NOUN",
		"هذا كَتَبَ":          "كتب VERB",
		"هذا كُتِبَ":          "كتب VERB",
		"ثم ذَهَبٌ":           "ذهب NOUN",
		"من الذي بَابًا":      "باب NOUN",
		"هو يُعْلِمُ":         "أعلم VERB",
		"هو يَعْلَمُ":         "علم VERB",
		"رأيت الجُـزُ\u200dر": "جزيرة NOUN",
		"في الْبِيُتُ":        "بيت NOUN", // Marks that fit no word change nothing.
	} {
		sentence := analyzeOne(t, a, text)
		shown := sentence.AsWritten(sentence.Tokens[len(sentence.Tokens)-1])
		if got := shown.Lemma + " " + shown.POS; got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
		if got, want := view("morph", sentence), view("morph", analyzeOne(t, a, withoutMarks(text))); got != want {
			t.Errorf("%s: the marks change the morph variant from %s to %s", text, want, got)
		}
	}
}

func TestAWordWithoutMarksIsShownAsItWasAnalysed(t *testing.T) {
	sentence := analyzeOne(t, builtInAnalyzer(t), "أكل الأرنب الجزر 12 مرة.")
	allocations := testing.AllocsPerRun(1, func() {
		for _, token := range sentence.Tokens {
			if sentence.AsWritten(token) != token.Analysis {
				t.Errorf("%s has another analysis", token.Form)
			}
		}
	})
	if allocations > 0 {
		t.Errorf("it takes %v allocations", allocations)
	}
}

func TestALeadingWawChangesNothingElse(t *testing.T) {
	a := builtInAnalyzer(t)
	rest := func(text string) (analyses []string) {
		for _, token := range analyzeOne(t, a, text).Tokens {
			d := detailOf(token)
			analyses = append(analyses, d.vocalised, d.tag, d.row.name, d.enclitic, flag(token.Guessed))
		}
		return analyses
	}
	for _, text := range append(sampleSentences[1:], "هذا أحمد.", "كتب التلميذ", "شعر أختي طويل", "سارة تلعب", "ذهب أبي", "للقطة ذيل") {
		if got, want := rest("و"+text), rest(text); !slices.Equal(got, want) {
			t.Errorf("و%s: got %s, want %s", text, got, want)
		}
	}
}

func TestListedNamesAreKnownNames(t *testing.T) {
	a := builtInAnalyzer(t)
	for _, name := range []string{"سارة", "رهف", "لمياء", "أيهم", "صهيب", "ميسون", "هيثم", "لارا"} {
		for _, text := range []string{"جاءت الأم ثم " + name, "أنا و" + name, "الكتاب ل" + name, "صباح الخير يا " + name} {
			tokens := analyzeOne(t, a, text).Tokens
			if last := tokens[len(tokens)-1]; last.Lemma != name || last.POS != "PROPN" || last.Guessed {
				t.Errorf("%s: got %s %s, guessed %t", text, last.Lemma, last.POS, last.Guessed)
			}
		}
	}
}
