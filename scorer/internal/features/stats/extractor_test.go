package stats_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/features/stats"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

var scheme = stats.Scheme{
	Tokenizer: &tagger.Tokenizer{},
	Tags:      []string{"NOUN", "VERB", "CCONJ"},
	Origins:   tagger.Sino | tagger.Dialect,
	Syllables: tagger.NewLexicon([]string{"mèo", "và", "học", "sinh"}, []tagger.Entry{{Rank: 1}, {Rank: 2}, {Rank: 3}, {Rank: 3001}}),
}

// sentence builds an analysis from "form/tag/head" words.
func sentence(analysis string) lang.Sentence {
	words := map[string]tagger.Entry{
		"mèo": {Rank: 3000, Zipf: 4}, "và": {Rank: 1, Zipf: 7}, "học": {Rank: 50, Zipf: 6, Origin: tagger.Sino},
		"học sinh": {Rank: 3001, Zipf: 3, Origin: tagger.Sino},
	}
	var s lang.Sentence
	for word := range strings.FieldsSeq(analysis) {
		parts := strings.Split(word, "/")
		form, syllables := strings.ReplaceAll(parts[0], "_", " "), 1+strings.Count(parts[0], "_")
		detail := &tagger.Detail{
			Entry: words[form], Tag: parts[1], Syllables: int32(syllables), Letters: int32(len([]rune(form)) - syllables + 1),
		}
		s.Tokens = append(s.Tokens, lang.Token{
			Analysis: &lang.Analysis{Form: form, POS: parts[1], Word: parts[1] != "PUNCT", Detail: detail},
		})
		s.Heads = append(s.Heads, int32(parts[2][0]-'0'))
	}
	return s
}

// The passage has 7 words, 5 of them distinct, in 8 syllables.
var passage = []lang.Sentence{
	sentence("học_sinh/NOUN/4 và/CCONJ/3 mèo/NOUN/1 học/VERB/0 ./PUNCT/4"),
	sentence("mèo/NOUN/2 ngủ/VERB/0 ,/PUNCT/2 học/NOUN/2"),
}

func describe(t *testing.T, levels *bundle.Bundle, passage []lang.Sentence) map[string]float64 {
	t.Helper()
	extractor, err := stats.New(scheme, levels)
	if err != nil {
		t.Fatal(err)
	}
	features := map[string]float64{}
	for i, value := range extractor.Extract(passage) {
		features[extractor.Names()[i]] = float64(value)
	}
	if len(features) != len(extractor.Names()) {
		t.Fatalf("%d features have %d names", len(features), len(extractor.Names()))
	}
	return features
}

func expect(t *testing.T, features, wanted map[string]float64) {
	t.Helper()
	for name, want := range wanted {
		if got, ok := features[name]; !ok || !(math.Abs(got-want) < 1e-5) {
			t.Errorf("%s is %v (present: %t), want %v", name, got, ok, want)
		}
	}
}

func TestFeaturesFollowThePapersDefinitions(t *testing.T) {
	expect(t, describe(t, nil, passage), map[string]float64{
		"length.total_words":                              7,
		"length.total_distinct_words":                     5,
		"length.total_distinct_syllables":                 5,
		"length.words_per_sentence":                       3.5,
		"length.words_per_sentence_deviation":             0.5,
		"length.syllables_per_word":                       8.0 / 7,
		"length.letters_per_word":                         24.0 / 7,
		"vocabulary.difficult_per_word":                   2.0 / 7,
		"vocabulary.distinct_difficult_per_distinct_word": 2.0 / 5,
		"vocabulary.difficult_per_syllable":               2.0 / 8,
		"vocabulary.unknown_per_word":                     1.0 / 7,
		"vocabulary.lowest_zipf_per_sentence":             2,
		"origin.sino_per_word":                            3.0 / 7,
		"origin.distinct_sino_per_word":                   2.0 / 7,
		"origin.distinct_sino_per_distinct_word":          2.0 / 5,
		"pos.NOUN_per_sentence":                           2,
		"pos.NOUN_per_word":                               4.0 / 7,
		"pos.NOUN_per_distinct_word":                      4.0 / 5,
		"pos.distinct_NOUN_per_sentence":                  1.5,
		"pos.distinct_NOUN_per_word":                      3.0 / 7,
		"pos.distinct_NOUN_per_distinct_word":             3.0 / 5,
		"pos.single_tag_per_distinct_word":                4.0 / 5,
		"syntax.conjunctions_per_sentence":                0.5,
		"syntax.commas_per_sentence":                      0.5,
		"cohesion.tree_depth_per_sentence":                3,
		"cohesion.length_per_arc":                         9.0 / 5,
		"cohesion.overlap_per_sentence":                   2,
		"cohesion.overlap_per_content_word":               2.0 / 3,
	})
}

func TestOnlyTotalsAndDistinctCountsFollowLength(t *testing.T) {
	short, long := describe(t, nil, slices.Repeat(passage, 500)), describe(t, nil, slices.Repeat(passage, 1000))
	for name, value := range short {
		if !strings.Contains(name, "total") && !strings.Contains(name, "distinct") && math.Abs(long[name]-value) > 0.005 {
			t.Errorf("%s goes from %v to %v as the passage doubles", name, value, long[name])
		}
	}
}

func TestAPassageWithNoWordsIsAllZeros(t *testing.T) {
	for name, value := range describe(t, nil, []lang.Sentence{{}, sentence("./PUNCT/0")}) {
		if value != 0 {
			t.Errorf("%s is %v", name, value)
		}
	}
}

func bundleWith(t *testing.T, file, content string) *bundle.Bundle {
	t.Helper()
	dir := t.TempDir()
	manifest := fmt.Sprintf(`{"format":1,"name":"own","language":"vi","purpose":"lists","files":{%q:"%x"}}`,
		file, sha256.Sum256([]byte(content)))
	for name, data := range map[string]string{"manifest.json": manifest, file: content} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	library, err := bundle.NewLibrary(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	b, err := library.Open("own")
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestABundlesListReplacesTheLexiconsHoweverItWasSaved(t *testing.T) {
	for _, list := range []string{
		"học sinh\nmèo\n",
		"\ufeffHọc_Sinh\t12\r\n\r\n  MÈO ",
		"ho\u0323c\u00a0 sinh\rme\u0300o",
		"\"học sinh\",12\n\"mèo\";3\n",
	} {
		expect(t, describe(t, bundleWith(t, "dialect-words.txt", list), passage),
			map[string]float64{"origin.dialect_per_word": 3.0 / 7, "origin.sino_per_word": 3.0 / 7})
		expect(t, describe(t, bundleWith(t, "easy-words.txt", list), passage),
			map[string]float64{"vocabulary.difficult_per_word": 4.0 / 7})
	}
}

func TestAListInAnotherEncodingIsRefusedByName(t *testing.T) {
	_, err := stats.New(scheme, bundleWith(t, "sino-words.txt", "\xff\xfem\x00"))
	if err == nil || !strings.Contains(err.Error(), "sino-words.txt") || !strings.Contains(err.Error(), "UTF-8") {
		t.Errorf("the error is %v", err)
	}
}
