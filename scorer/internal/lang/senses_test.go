package lang

import (
	"strings"
	"testing"
)

// tagged makes a sentence of tokens written as form/lemma/tag, with + after a clitic.
func tagged(text string) *Sentence {
	var s Sentence
	for word := range strings.FieldsSeq(text) {
		parts := append(strings.Split(word, "/"), "", "")
		s.Tokens = append(s.Tokens, Token{Analysis: &Analysis{Form: parts[0], Lemma: parts[1], POS: parts[2], Segments: strings.SplitAfter(parts[0], "+")}})
	}
	return &s
}

func TestTheFirstSenseWhoseCueHoldsIsChosen(t *testing.T) {
	table := Senses{}
	for _, line := range []string{
		"vain\tADJ\tin @ END\t\t",
		"vain\tADJ\t@ attempt/Hope|@ * NUM\tuseless\t",
		"vain\tADJ\t@b+|mirror\tsilly\t",
		"vain\tADJ\t\tproud\t",
	} {
		headword, sense, ok := parseSense(line, strings.ToLower)
		if !ok {
			t.Fatalf("%q was refused", line)
		}
		table[headword] = append(table[headword], sense)
	}
	table.AddSpellings(func(word string) string { return strings.ReplaceAll(word, "mirror", "mirrour") })
	for text, want := range map[string]string{
		"a vain man at his mirrour":     "silly",
		"in vain":                       "",
		"in vain ././PUNCT":             "",
		"in vain hopes/hope":            "useless",
		"a vain x 3/3/NUM":              "useless",
		"a b+vain":                      "silly",
		"a vain man at his mirror":      "silly",
		"a vain 1 2 3 4 5 6 7 8 mirror": "proud",
		"a vain man":                    "proud",
	} {
		found, got := table.Find(Headword{"vain", "ADJ"}, tagged(text), 1), ""
		if len(found) > 0 {
			got = found[0].Lemma
		}
		if got != want || found == nil {
			t.Errorf("%q gives %v, want %q", text, found, want)
		}
	}
	if found := table.Find(Headword{"vain", "NOUN"}, tagged("a vain"), 1); found != nil {
		t.Errorf("a headword that is not listed gives %v", found)
	}
}

func TestABrokenSenseIsRefused(t *testing.T) {
	for _, line := range []string{"a\tADJ\tb\t", "a\tADJ\tin the\tb\t", "a\tADJ\t@ @\tb\t", "a\tADJ\t@ of|\tb\t", "a\tADJ\t\tb||c\t"} {
		if _, _, ok := parseSense(line, strings.ToLower); ok {
			t.Errorf("%q was accepted", line)
		}
	}
}

func FuzzSense(f *testing.F) {
	f.Add("vain\tADJ\tin @ END|@x/y * NOUN|mirror\tproud|silly\t-|x")
	f.Fuzz(func(t *testing.T, line string) {
		if headword, sense, ok := parseSense(line, strings.ToLower); ok {
			if (Senses{headword: {sense}}).Find(headword, tagged("in vain"), 1) == nil {
				t.Error("a listed headword was not found")
			}
		}
	})
}
