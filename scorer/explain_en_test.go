package scorer_test

import (
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
)

func TestAnEasierEnglishWordFitsItsPlace(t *testing.T) {
	s := open(t, scorer.Options{})
	for _, c := range []struct{ kind, marked, want string }{
		{"a sense shown by its object", "She [declined] the offer.", "refused"},
		{"the usual sense", "The number of birds [declined].", "fell"},
		{"a set phrase", "They searched in [vain].", ""},
		{"an infinitive", "They [intend] to leave.", "plan"},
		{"a gerund", "They [intend] leaving at noon.", ""},
		{"an object and its infinitive", "She [permitted] him to go.", "allowed"},
		{"an object that stands before", "He sold all the land which he [possessed].", "had"},
		{"a phrasal verb", "He would not [yield] to them.", "give in"},
		{"a participle", "The thief has [fled].", "run away"},
		{"a rare irregular past", "Then she [beheld] the sea.", "saw"},
		{"a participle before its noun", "They sold an [estimated] 400 boats.", ""},
		{"a superlative", "It was the [queerest] thing in the world.", "strangest"},
		{"a possessive", "He took his [companion's] hand.", "friend's"},
		{"a plural for a mass noun", "The [foliage] turned red.", "leaves"},
		{"a verb that shows the number", "The [foliage] is red.", ""},
		{"a compound", "He was a [galley] slave.", ""},
		{"a word that stands beside", "He was full of fear and [dread].", ""},
		{"an old form", "The king [hath] a daughter.", "has"},
		{"a title", "We read The [Enormous] Turnip today.", ""},
		{"the start of a sentence", "[Enormous] waves hit the boat.", "Huge"},
	} {
		start, got := strings.Index(c.marked, "["), ""
		text := strings.NewReplacer("[", "", "]", "").Replace(c.marked)
		doc := schema.Document{Language: "en", Text: text, Offsets: schema.OffsetsUTF8, Include: explained}
		for _, word := range score(t, s, doc).Sentences[0].Words {
			if word.Start == start && len(word.Suggestions) > 0 {
				got = word.Suggestions[0].Text
			}
		}
		if got != c.want {
			t.Errorf("%s: %s gives %q, want %q", c.kind, c.marked, got, c.want)
		}
	}
}
