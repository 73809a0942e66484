package en_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/en"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle/bundletest"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

func analyze(t *testing.T, texts ...string) []lang.Sentence {
	t.Helper()
	analyzer, err := en.Language().Analyzer(bundletest.Library(t))
	if err != nil {
		t.Fatal(err)
	}
	sentences, err := analyzer.Analyze(bundletest.Job(t.Context()), texts)
	if err != nil {
		t.Fatal(err)
	}
	return sentences
}

func TestAbbreviationsDoNotEndSentences(t *testing.T) {
	for prose, want := range map[string]int{
		"Dr. Lee met Mrs. Gray at 5 p.m. on Jan. 3. They talked.": 2,
		"Bring pens, ink, etc. and a bag, e.g. this one.":         1,
		"She said no. He left for the U.S. in May.":               2,
	} {
		if got := slices.Collect(text.Sentences(prose, en.Language().Splitting, "")); len(got) != want {
			t.Errorf("%q has the sentences %v, want %d", prose, got, want)
		}
	}
}

func TestWordsGetLemmasAndTags(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"The children were hugging their puppies.", "the/DET child/NOUN be/AUX hug/VERB their/PRON puppy/NOUN ./PUNCT"},
		{"She waded in and he grinned at the foxes", "she/PRON wade/VERB in/ADV and/CCONJ he/PRON grin/VERB at/ADP the/DET fox/NOUN"},
		{"He snuggled and she pounced", "he/PRON snuggle/VERB and/CCONJ she/PRON pounce/VERB"},
		{"They were plodding and we were munching", "they/PRON be/AUX plod/VERB and/CCONJ we/PRON be/AUX munch/VERB"},
		{"Anna’s dog doesn't eat 2 bones", "anna/PROPN dog/NOUN do/AUX eat/VERB 2/NUM bone/NOUN"},
	} {
		var got []string
		for _, token := range analyze(t, c.text)[0].Tokens {
			got = append(got, token.Lemma+"/"+token.POS)
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestACompoundIsAsRareAsItsRarestPart(t *testing.T) {
	sentences := analyze(t, "house-sized", "house", "ubiquitous")
	zipf := func(i int) float32 { return tagger.DetailOf(sentences[i].Tokens[0]).Zipf }
	if zipf(0) == 0 || zipf(0) >= zipf(1) || zipf(2) >= zipf(1) {
		t.Errorf("house-sized, house and ubiquitous have the Zipf values %v, %v and %v", zipf(0), zipf(1), zipf(2))
	}
}

func TestTheHeadOfASubjectIsItsVerb(t *testing.T) {
	if got, want := analyze(t, "The old man opened the door.")[0].Heads, []int32{3, 3, 4, 0, 6, 4, 4}; !slices.Equal(got, want) {
		t.Errorf("heads are %v, want %v", got, want)
	}
}
