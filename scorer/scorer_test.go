package scorer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.uber.org/goleak"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func open(t testing.TB, options scorer.Options) *scorer.Scorer {
	t.Helper()
	options.Device = scorer.CPU
	s, err := scorer.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

func score(t testing.TB, s *scorer.Scorer, doc schema.Document) *schema.Result {
	t.Helper()
	doc.ID = "test"
	result, err := s.Score(t.Context(), &doc)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func sentenceLevels(r *schema.Result) []int {
	var levels []int
	for _, s := range r.Sentences {
		levels = append(levels, s.Level)
	}
	return levels
}

// sameResult compares all but the timings.
func sameResult(want, got *schema.Result) string {
	return cmp.Diff(want, got, cmpopts.IgnoreFields(schema.Result{}, "Timings"))
}

const (
	easyArabic = "نام الولد."
	hardArabic = "تواجه المجتمعات القاطنة في الأقاليم القاحلة تحديات متفاقمة ناجمة عن استنزاف الطبقات الجوفية بوتيرة تفوق معدلات تغذيتها."
)

// shuffled returns sentences of 1 to most words drawn from a text.
func shuffled(random *rand.Rand, text string, count, most int) []string {
	words := strings.Fields(strings.ReplaceAll(text, ".", ""))
	sentences := make([]string, count)
	for i := range sentences {
		for range 1 + random.IntN(most) {
			sentences[i] += words[random.IntN(len(words))] + " "
		}
		sentences[i] = strings.TrimSpace(sentences[i]) + "."
	}
	return sentences
}

func TestOffsetsPointIntoTheTextAsSent(t *testing.T) {
	s := open(t, scorer.Options{})
	const sent = "<p>😀 نَامَ <b>الطفـــل</b>.</p>\r\n<p>\u200fطلع&nbsp;القمر.</p>"
	for unit, cut := range map[schema.Offsets]func(from, to int) string{
		schema.OffsetsUTF8:      func(from, to int) string { return sent[from:to] },
		schema.OffsetsCodepoint: func(from, to int) string { return string([]rune(sent)[from:to]) },
		schema.OffsetsUTF16:     func(from, to int) string { return string(utf16.Decode(utf16.Encode([]rune(sent))[from:to])) },
	} {
		var got []string
		doc := schema.Document{Language: "ar", Text: sent, Format: schema.FormatHTML, Offsets: unit, Include: []schema.Include{schema.IncludeWords}}
		for _, sentence := range score(t, s, doc).Sentences {
			got = append(got, cut(sentence.Start, sentence.End))
			for _, word := range sentence.Words {
				got = append(got, cut(word.Start, word.End))
			}
		}
		if want := []string{"😀 نَامَ <b>الطفـــل</b>.", "نَامَ", "الطفـــل", "طلع&nbsp;القمر.", "طلع", "القمر"}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q", unit, got)
		}
	}
}

func TestEachSentenceSentSplitGetsOneLevel(t *testing.T) {
	s := open(t, scorer.Options{})
	r := score(t, s, schema.Document{Language: "ar-EG", Sentences: []string{easyArabic + " " + easyArabic, "", "١٢ ؟", hardArabic}})
	levels := sentenceLevels(r)
	if len(levels) != 4 || levels[1] != 1 || levels[2] != 1 || levels[3] <= levels[0] {
		t.Errorf("the levels are %v", levels)
	}
	if last := r.Sentences[3]; last.Start != 0 || last.End != len([]rune(hardArabic)) || !slices.Equal(r.Hardest, []int{3, 0}) {
		t.Errorf("the last sentence is %+v, and the hardest are %v", last, r.Hardest)
	}
}

func TestATargetMarksWhatLiesAboveIt(t *testing.T) {
	r := score(t, open(t, scorer.Options{}), schema.Document{Language: "ar", Text: easyArabic + " " + hardArabic, Target: new(8)})
	if want := (schema.Target{Level: 8, SentencesAbove: 1, ShareAbove: 0.8947}); *r.Target != want {
		t.Errorf("got %+v, want %+v: 17 of 19 words", r.Target, want)
	}
	easy, hard := r.Sentences[0], r.Sentences[1]
	if easy.Above || len(easy.Words) > 0 || !hard.Above || len(hard.Words) == 0 {
		t.Errorf("the sentences are %+v", r.Sentences)
	}
	for _, word := range hard.Words {
		if !word.Above || word.Level <= 8 {
			t.Errorf("%+v is listed as above level 8", word)
		}
	}
}

func TestAggregatesCountEachDistinctSentenceOnce(t *testing.T) {
	s := open(t, scorer.Options{})
	text := strings.Repeat(easyArabic+" ", 30) + hardArabic
	levels := sentenceLevels(score(t, s, schema.Document{Language: "ar", Text: text}))
	easy, hard := levels[0], levels[30]
	for how, want := range map[schema.Aggregate]int{schema.AggregateMax: hard, schema.AggregateP90: hard, schema.AggregateMean: (easy + hard + 1) / 2} {
		if r := score(t, s, schema.Document{Language: "ar", Text: text, Aggregate: how}); r.Level != want || r.TypicalLevel != hard {
			t.Errorf("%s gives %d, typically %d; want %d and %d", how, r.Level, r.TypicalLevel, want, hard)
		}
	}
}

func TestRepeatingOneSentenceChangesNoLevel(t *testing.T) {
	s, random := open(t, scorer.Options{}), rand.New(rand.NewPCG(11, 12))
	for language, contrast := range contrasts() {
		for range 40 {
			story := append(shuffled(random, contrast[0], 1, 4), shuffled(random, contrast[0]+" "+contrast[1], 2, 14)...)
			once := score(t, s, schema.Document{Language: language, Sentences: story})
			again := score(t, s, schema.Document{Language: language, Sentences: append(story, slices.Repeat([]string{story[random.IntN(3)]}, 9)...)})
			if again.Level != once.Level || again.TypicalLevel != once.TypicalLevel {
				t.Errorf("%q has levels %d and %d, but with a refrain %d and %d", story, once.Level, once.TypicalLevel, again.Level, again.TypicalLevel)
			}
		}
	}
}

func TestTextIsTheProseOfEachSentenceAndWord(t *testing.T) {
	r := score(t, open(t, scorer.Options{}), schema.Document{
		Text: "<h1>The end</h1><p>😀 A <b>red</b>&nbsp;h&#101;n sat. It slept.</p>", Format: schema.FormatHTML, Language: "en",
		Offsets: schema.OffsetsUTF16, Include: []schema.Include{schema.IncludeText, schema.IncludeWords},
	})
	var got []string
	for _, s := range r.Sentences {
		got = append(got, fmt.Sprint(s.NewLine, " ", s.Text))
	}
	if want := []string{"true The end", "true 😀 A red\u00a0hen sat.", "false It slept."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if hen := r.Sentences[1].Words[2]; hen.Text != "hen" || *hen.TextStart != 9 {
		t.Errorf("the third word is %q at %d", hen.Text, *hen.TextStart)
	}
}

func TestTimingsOfABookAddUpToNoMoreThanTheTimeThatPassed(t *testing.T) {
	s, start := open(t, scorer.Options{Cores: 1}), time.Now()
	got := score(t, s, schema.Document{Language: "ar", Sentences: shuffled(rand.New(rand.NewPCG(1, 2)), hardArabic, 4000, 12)}).Timings
	if passed := time.Since(start).Seconds() * 1e3; got.Queue+got.Prepare+got.Inference > passed || got.Prepare <= 0 || got.Inference <= 0 {
		t.Errorf("got %+v in %v ms", got, passed)
	}
}

func TestTheEndOfAVeryLongSentenceCounts(t *testing.T) {
	s := open(t, scorer.Options{})
	long := strings.Repeat("أنا هنا ", 600)
	plain, ended := score(t, s, schema.Document{Language: "ar", Text: long}), score(t, s, schema.Document{Language: "ar", Text: long + hardArabic})
	if len(ended.Sentences) != 1 || ended.Level <= plain.Level {
		t.Errorf("hard words at the end take level %d to %d", plain.Level, ended.Level)
	}
}

func TestNegativeOptionsAreRefused(t *testing.T) {
	for _, options := range []scorer.Options{{BatchTokens: -1}, {Cores: -1}, {CacheBytes: -1}} {
		if _, err := scorer.New(options); err == nil || !strings.Contains(err.Error(), "negative") {
			t.Errorf("%+v: got %v", options, err)
		}
	}
}

func TestADocumentsOwnFaultsHaveCodes(t *testing.T) {
	s := open(t, scorer.Options{})
	for code, docs := range map[schema.Code][]schema.Document{
		schema.EmptyText:           {{Language: "ar"}, {Language: "ar", Text: " \n… ؟ 123 "}, {Text: "ـــ ١٢ 😀"}, {Sentences: []string{"", "!"}}},
		schema.InvalidEncoding:     {{Language: "ar", Text: "\xe3\xd1"}},
		schema.UnsupportedLanguage: {{Language: "fr", Text: "Il pleut."}},
		schema.UnknownModel:        {{Model: "ar-morphology", Text: easyArabic}, {Model: "ar-barec@00000000", Text: easyArabic}},
		schema.InvalidValue:        {{Language: "ar", Text: easyArabic, Target: new(20)}, {Language: "en", Model: "ar-barec", Text: "It is raining."}},
		schema.UnsupportedOption:   {{Object: "book"}, {Language: "en", Text: "It is raining.", Include: []schema.Include{schema.IncludeDiacritics}}},
		schema.TooLarge: {
			{Language: "ar", Text: strings.Repeat("لا\n", schema.MaxSentences+1)}, {Language: "ar", Text: strings.Repeat("لا ", schema.MaxSentenceBytes/4)},
			{Language: "ar", Text: strings.Repeat(hardArabic+" ", 40_000), Include: []schema.Include{schema.IncludeWords}},
		},
	} {
		for _, doc := range docs {
			doc.ID = "test"
			if _, err := s.Score(t.Context(), &doc); err == nil || schema.AsError(err).Code != code {
				t.Errorf("%.40q gave %v, want %s", doc.Text, err, code)
			}
		}
	}
}

func TestADraftCostsOnlyWhatChangedAndEqualsAFreshScore(t *testing.T) {
	var ran atomic.Int64
	s := open(t, scorer.Options{Observer: func(r scorer.Batch) {
		if r.Lane == scorer.LaneInteractive && strings.HasPrefix(r.Graph, "ar-barec/") {
			ran.Add(int64(r.Rows))
		}
	}})
	doc := schema.Document{ID: "test", Language: "ar", Target: new(9), Sentences: shuffled(rand.New(rand.NewPCG(5, 6)), hardArabic, 40, 12)}
	draft := func(tenant string) int64 {
		t.Helper()
		got, err := s.Draft(t.Context(), tenant, &doc)
		if diff := sameResult(score(t, s, doc), got); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
		return ran.Swap(0)
	}
	whole := draft("a")
	doc.Sentences[7] = easyArabic
	if edit, otherTenant := draft("a"), draft("b"); edit*40 != whole || otherTenant != whole {
		t.Errorf("the model ran %d rows for 40 sentences, %d for an edit and %d for another tenant", whole, edit, otherTenant)
	}
}

func TestAFullCacheForgetsTheOldestDraft(t *testing.T) {
	var batches atomic.Int64
	s := open(t, scorer.Options{CacheBytes: 20_000, Observer: func(scorer.Batch) { batches.Add(1) }})
	draft := func(sentences ...string) int64 {
		if _, err := s.Draft(t.Context(), "a", &schema.Document{ID: "test", Language: "ar", Sentences: sentences}); err != nil {
			t.Fatal(err)
		}
		return batches.Swap(0)
	}
	draft(easyArabic)
	kept := draft(easyArabic)
	draft(shuffled(rand.New(rand.NewPCG(7, 8)), hardArabic, 200, 12)...)
	if forgotten := draft(easyArabic); kept != 0 || forgotten == 0 {
		t.Errorf("it took %d batches while there was room and %d after", kept, forgotten)
	}
}

func TestConcurrentDocumentsGetTheResultsThatTheyGetAlone(t *testing.T) {
	s, random := open(t, scorer.Options{}), rand.New(rand.NewPCG(9, 10))
	docs, alone := make([]schema.Document, 40), make([]*schema.Result, 40)
	for i := range docs {
		docs[i] = schema.Document{ID: "test", Language: "ar", Sentences: shuffled(random, easyArabic+" "+hardArabic, 1+i*i/3, 20)}
		alone[i] = score(t, s, docs[i])
	}
	var callers sync.WaitGroup
	for i := range docs {
		callers.Go(func() {
			got, err := s.Score(t.Context(), &docs[i])
			if diff := sameResult(alone[i], got); err != nil || diff != "" {
				t.Error(err, diff)
			}
		})
	}
	callers.Wait()
}
