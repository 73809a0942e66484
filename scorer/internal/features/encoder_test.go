package features

import (
	"slices"
	"strconv"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

func TestKeptIDsBelongToOneEncoderAndOneContext(t *testing.T) {
	made := 0
	variant := lang.Rows{
		Append: func(values []string, token *lang.Analysis, context lang.Context) []string {
			made++
			return append(values, token.Lemma, strconv.Itoa(int(context)))
		},
		Mark: func(contexts []lang.Context, _ *lang.Sentence) { contexts[0] = 1 },
	}.Variant("lemma", "first")
	encoder := func(lemmas ...string) *Encoder {
		e, err := NewEncoder(nil, variant, nil)
		if err != nil {
			t.Fatal(err)
		}
		e.columns = []column{{0, bundle.NewVocabulary(lemmas)}, {1, bundle.NewVocabulary([]string{"0", "1"})}}
		return e
	}
	shared := lang.Token{Analysis: &lang.Analysis{Lemma: "cat", IDs: new(lang.IDCache)}}
	sentence := &lang.Sentence{Tokens: []lang.Token{shared, shared, shared}}
	one, other := encoder("cat"), encoder("dog", "cat")
	for range 2 {
		if got, want := one.IDs(sentence), []int32{2, 3, 2, 2, 2, 2}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		if got, want := other.IDs(sentence), []int32{3, 3, 3, 2, 3, 2}; !slices.Equal(got, want) {
			t.Errorf("the other encoder gives %v, want %v", got, want)
		}
	}
	if made != 4 {
		t.Errorf("%d rows were made for two encoders and two contexts", made)
	}
}
