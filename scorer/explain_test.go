package scorer_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
)

var explained = []schema.Include{schema.IncludeReasons, schema.IncludeSuggestions}

var hardTexts = map[string]string{
	"ar": "🦊 كان الثعلب يترقب الفريسة التي اختبأت خلف الشجرة. أدرك الأثرياء أن التبذير لا جدوى منه. نام الولد.",
	"vi": "🦊 Nhà vua đã băng hà sau khi quân giặc xâm lược kinh thành. Cô gái hết lời cảm tạ. Bé ngủ.",
	"en": "🦊 An enormous edifice was demolished because the proprietor, who had purchased it, relinquished it. They commenced work. Sam ran.",
}

func TestReasonsAndSuggestionsPointAtTheTextAsSent(t *testing.T) {
	s := open(t, scorer.Options{})
	for language, text := range hardTexts {
		sent := "<p><b>" + strings.Replace(text, " ", "</b> ", 2) + "</p>"
		units := utf16.Encode([]rune(sent))
		doc := schema.Document{ID: "a", Language: language, Text: sent, Format: schema.FormatHTML, Offsets: schema.OffsetsUTF16, Target: new(1), Include: explained}
		result, suggestions := score(t, s, doc), 0
		for _, sentence := range result.Sentences {
			if sentence.Above != (len(sentence.Reasons) > 0) {
				t.Errorf("%s: a sentence of level %d has the reasons %v", language, sentence.Level, sentence.Reasons)
			}
			for i, r := range sentence.Reasons {
				if r.Start != nil && string(utf16.Decode(units[*r.Start:*r.End])) != r.Text || !strings.Contains(r.Message, r.Text) ||
					strings.Contains(r.Message, "%") || i > 0 && r.Level > sentence.Reasons[i-1].Level {
					t.Errorf("%s: reason %d is %+v", language, i, r)
				}
			}
			for _, word := range sentence.Words {
				suggestions += len(word.Suggestions)
				if slices.ContainsFunc(word.Suggestions, func(s schema.Suggestion) bool { return s.Level >= word.Level }) {
					t.Errorf("%s: not all are easier in %+v", language, word)
				}
			}
		}
		if suggestions == 0 {
			t.Errorf("%s: no word has a suggestion", language)
		}
		for range 2 { // The second comes from the cache.
			draft, err := s.Draft(t.Context(), "acme", &doc)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(result.Sentences, draft.Sentences); diff != "" {
				t.Errorf("%s: a draft differs: %s", language, diff)
			}
		}
	}
}

func TestReasonsNameWhatIsHard(t *testing.T) {
	s := open(t, scorer.Options{})
	for _, c := range [][3]string{
		{"en", "The proprietor abdicated.", "hard_word proprietor, academic_word abdicated"},
		{"en", "Mr. Sterling met Prudence and Felicity.", "hardest_word Sterling"},
		{"vi", "Chú Thành Đạt nỗ lực bảo tồn khu rừng.", "sino_vietnamese nỗ lực, sino_vietnamese bảo tồn"},
		{"vi", "Thành Đạt nỗ lực bảo tồn khu rừng.", "sino_vietnamese nỗ lực, sino_vietnamese bảo tồn"},
	} {
		var got []string
		for _, r := range score(t, s, schema.Document{Language: c[0], Text: c[1], Include: explained}).Sentences[0].Reasons {
			got = append(got, string(r.Code)+" "+r.Text)
		}
		if strings.Join(got, ", ") != c[2] {
			t.Errorf("%s: got %q, want %s", c[1], got, c[2])
		}
	}
}

func TestASuggestionFitsItsSentence(t *testing.T) {
	s := open(t, scorer.Options{})
	for _, c := range [][3]string{
		{"en", "The fire escalated.", "The fire grew."},
		{"en", "The fire has escalated.", "The fire has grown."},
		{"en", "Has the fire escalated?", "Has the fire increased?"},
		{"en", `She saw an "edifice" there.`, `She saw a "building" there.`},
		{"en", "She saw an (“edifice”) there.", "She saw a (“building”) there."},
		{"vi", "Hôm qua, Thành Đạt đi học.", "Hôm qua, Thành Đạt đi học."},
	} {
		got := c[1]
		doc := schema.Document{Language: c[0], Text: got, Offsets: schema.OffsetsUTF8, Target: new(3), Include: explained}
		for _, word := range slices.Backward(score(t, s, doc).Sentences[0].Words) {
			if len(word.Suggestions) == 0 {
				continue
			}
			got = got[:word.Start] + word.Suggestions[0].Text + got[word.End:]
			if also := word.Suggestions[0].Also; also != nil {
				got = got[:also.Start] + also.Text + got[also.End:]
			}
		}
		if got != c[2] {
			t.Errorf("got %q, want %q", got, c[2])
		}
	}
}

func TestOnlyWordsAboveATargetHaveSuggestions(t *testing.T) {
	s := open(t, scorer.Options{})
	count := func(target *int, include ...schema.Include) (listed, suggested int) {
		for _, word := range score(t, s, schema.Document{Language: "en", Text: hardTexts["en"], Target: target, Include: include}).Sentences[0].Words {
			listed, suggested = listed+1, suggested+min(1, len(word.Suggestions))
		}
		return listed, suggested
	}
	highest := len(score(t, s, schema.Document{Language: "en", Text: "Sam ran."}).Distribution)
	all, easier := count(nil, schema.IncludeSuggestions, schema.IncludeWords)
	if listed, suggested := count(nil, schema.IncludeSuggestions); easier == 0 || listed != easier || suggested != easier {
		t.Errorf("with no target, %d words are listed and %d have suggestions; want %d", listed, suggested, easier)
	}
	if listed, suggested := count(&highest, schema.IncludeSuggestions, schema.IncludeWords); listed != all || suggested != 0 {
		t.Errorf("at the highest target, %d words are listed and %d have suggestions", listed, suggested)
	}
}

func TestAKnownWordIsEasyInEachFormAndNoReason(t *testing.T) {
	s := open(t, scorer.Options{})
	for language, c := range map[string]struct{ text, known string }{
		"ar": {"رأى الولد والصناديد.", "الصناديد"},
		"vi": {"Bé thích phù điêu.", "Phù điêu"},
		"en": {"We saw two gargoyles.", "gargoyle"},
	} {
		doc := schema.Document{Language: language, Text: c.text, Include: []schema.Include{schema.IncludeWords, schema.IncludeReasons}}
		before := score(t, s, doc).Sentences[0]
		doc.KnownWords = []string{c.known}
		after := score(t, s, doc).Sentences[0]
		last := len(before.Words) - 1
		blames := func(r schema.Reason) bool { return r.Start != nil && *r.Start == before.Words[last].Start }
		if before.Words[last].Level == 1 || !slices.ContainsFunc(before.Reasons, blames) ||
			after.Words[last].Level != 1 || slices.ContainsFunc(after.Reasons, blames) || after.Level > before.Level {
			t.Errorf("%s: %+v became %+v", language, before, after)
		}
	}
}

func TestAKnownWordThatNoListHasIsKnownInEachForm(t *testing.T) {
	s := open(t, scorer.Options{})
	for known, text := range map[string]string{"زعبوط": "قلت لزعبوط. مررت بزعبوط. قلت لسامي ولزعبوط.", "snarfle": "The pig snarfled. The pig is snarfling."} {
		for _, sentence := range score(t, s, schema.Document{Text: text, KnownWords: []string{known}, Include: []schema.Include{schema.IncludeWords}}).Sentences {
			if last := sentence.Words[len(sentence.Words)-1]; last.Level != 1 {
				t.Errorf("%s has level %d", last.Lemma, last.Level)
			}
		}
	}
}

func TestATargetGradeMarksWhatIsAboveItsLevel(t *testing.T) {
	s := open(t, scorer.Options{})
	for language, text := range hardTexts {
		ceiling := 0
		for grade := range schema.MaxGrade + 1 {
			result := score(t, s, schema.Document{Language: language, Text: text, TargetGrade: &grade})
			target, above := result.Target, 0
			for _, sentence := range result.Sentences {
				if sentence.Level > target.Level {
					above++
				}
			}
			met := above == 0 || *result.Grade < float64(grade)+0.5
			if *target.Grade != grade || target.Level < ceiling || target.SentencesAbove != above || target.Met != met {
				t.Errorf("%s: a text of grade %v has %+v at grade %d", language, *result.Grade, target, grade)
			}
			ceiling = target.Level
		}
	}
}

func BenchmarkExplain(b *testing.B) {
	s := open(b, scorer.Options{})
	for _, language := range []string{"ar", "vi", "en"} {
		text := strings.Repeat(hardTexts[language]+" ", 100)
		for name, include := range map[string][]schema.Include{"plain": nil, "explained": explained} {
			doc := schema.Document{ID: "a", Language: language, Text: text, Include: include}
			if include != nil {
				doc.Target = new(2)
			}
			b.Run(language+"/document/"+name, func(b *testing.B) {
				score(b, s, doc)
				for b.Loop() {
					score(b, s, doc)
				}
			})
			b.Run(language+"/draft/"+name, func(b *testing.B) {
				edited := doc
				edited.Target = new(2)
				for i := 0; b.Loop(); i++ {
					edited.Text = strings.Repeat("1", i%7) + string(rune('a'+i%26)) + string(rune('a'+i/26%26)) + " " + text
					if _, err := s.Draft(b.Context(), "acme", &edited); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
