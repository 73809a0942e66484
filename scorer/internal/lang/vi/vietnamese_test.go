package vi_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/unicode/norm"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
	"github.com/readlevel/readlevel/scorer/internal/lang/vi"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle/bundletest"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// analyzer returns a function that analyses sentences with the built-in bundle.
func analyzer(t testing.TB) func(texts ...string) []lang.Sentence {
	t.Helper()
	a, err := vi.Language().Analyzer(bundletest.Library(t))
	if err != nil {
		t.Fatal(err)
	}
	return func(texts ...string) []lang.Sentence {
		sentences, err := a.Analyze(bundletest.Job(t.Context()), texts)
		if err != nil {
			t.Fatal(err)
		}
		return sentences
	}
}

// seen returns all that a level model can see of a sentence.
func seen(s lang.Sentence) string {
	return fmt.Sprintf("%q %v", vi.Language().Variants["word"].Append(nil, &s), s.Heads)
}

func TestSentencesEndWhereAReaderWouldEndThem(t *testing.T) {
	for prose, want := range map[string]int{
		"Trời mưa.Bé ở nhà.":                           2,
		"Bà ở TP. Huế. Em ở TP.HCM. Xa quá.":           3,
		"Ừ... để mẹ xem.\n\nĐược rồi.":                 2,
		"Bé ăn. Mẹ cười.":                              2,
		"Cô H'Lan hát vào ngày 2/9/1945.":              1,
		"Đaị bàng bay.":                                1,
		"PGS.TS. Lê Văn An và ThS. Mai đến. Họ ngồi.":  2,
		"Nhà ở P. Bến Nghé, Q.1. Giá 1.500.000 đồng.":  2,
		"Có cam, bưởi, v.v. và nhiều hoa. Xem tr. 12.": 2,
		"Có cam, bưởi, v.v. Em thích lắm.":             2,
		"“Con đi đâu?” mẹ hỏi. Bé cười.":               2,
		"Ừ. Mẹ biết rồi.":                              2,
	} {
		got := slices.Collect(text.Sentences(prose, vi.Language().Splitting, ""))
		if len(got) != want {
			t.Errorf("%q has the sentences %v, want %d", prose, got, want)
		}
	}
}

func TestWordsSpanSyllablesAndGetThePapersTags(t *testing.T) {
	analyze := analyzer(t)
	for sentence, want := range map[string]string{
		"Học sinh Việt Nam rất thông minh.":            "Học sinh/Nn Việt Nam/Nr rất/R thông minh/Aa ./PUNCT",
		"Hôm qua tôi mua hai chiếc xe đạp và 3 kg gạo": "Hôm qua/Nt tôi/Pp mua/Vv hai/Nq chiếc/Nc xe đạp/Nn và/Cp 3/NUM kg/Nu gạo/Nn",
		"Ôi, nếu đó là laptop của họ":                  "Ôi/E ,/PUNCT nếu/Cs đó/Pd là/Vc laptop/FW của/Cm họ/Pp",
	} {
		var got []string
		for _, token := range analyze(sentence)[0].Tokens {
			got = append(got, sentence[token.Start:token.End]+"/"+tagger.DetailOf(token).Tag)
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestContextDecidesWhetherTwoSyllablesAreOneWord(t *testing.T) {
	analyze := analyzer(t)
	for _, c := range []struct {
		sentence, syllables string
		joined              bool
	}{
		{"Hằng ngày em đi bộ từ trường về nhà.", "từ trường", false},
		{"Nhím thò đầu ra khỏi bụi cỏ.", "đầu ra", false},
		{"Luật sư hỏi bị cáo hai câu.", "bị cáo", true},
		{"Chị giặt áo bằng xà bông.", "xà bông", true},
		{"Em ăn khổ qua với đậu phộng.", "khổ qua", true},
	} {
		var words []string
		for _, token := range analyze(c.sentence)[0].Tokens {
			words = append(words, c.sentence[token.Start:token.End])
		}
		if slices.Contains(words, c.syllables) != c.joined {
			t.Errorf("got %q, want %q as one word: %t", words, c.syllables, c.joined)
		}
	}
}

func TestTypingDoesNotChangeTheAnalysis(t *testing.T) {
	analyze := analyzer(t)
	for _, pair := range [][2]string{
		{norm.NFD.String("Con mèo nhỏ đang ngủ."), "Con mèo nhỏ đang ngủ."},
		{"Hoà thích thuỷ thủ.", "Hòa thích thủy thủ."},
		{"Ði học rất vui.", "Đi học rất vui."},
		{"Kỹ sư có lý do.", "Kĩ sư có lí do."},
		{"Học\r\n  sinh\u00a0đến tr\u200bường .", "Học sinh đến trường."},
		{"HỌC SINH ĐẾN TRƯỜNG", "Học sinh đến trường"},
	} {
		if both := analyze(pair[:]...); seen(both[0]) != seen(both[1]) {
			t.Errorf("%q gives %s, but %q gives %s", pair[0], seen(both[0]), pair[1], seen(both[1]))
		}
	}
}

func TestALemmaKeepsItsAuthorsChoiceOfIOrY(t *testing.T) {
	if word := analyzer(t)("Kỹ thuật này mới.")[0].Tokens[0]; word.Lemma != "kỹ thuật" || word.Form != "kĩ thuật" {
		t.Errorf("the lemma is %q and the form %q", word.Lemma, word.Form)
	}
}

func TestNeighboursDoNotChangeTheAnalysis(t *testing.T) {
	analyze := analyzer(t)
	texts := []string{
		"Bé ngủ", "", strings.Repeat("Chính phủ ban hành nghị định mới về đất đai, ", 3000), "…",
		"Ông tôi trồng một cây bưởi sau nhà", "Mưa", " ",
	}
	for i, together := range analyze(texts...) {
		if alone := analyze(texts[i])[0]; seen(alone) != seen(together) || len(alone.Heads) != len(alone.Tokens) {
			t.Errorf("sentence %d is analysed differently alone", i)
		}
	}
}

func TestAnEndlessSentenceIsOneShallowTree(t *testing.T) {
	sentence := analyzer(t)(strings.Repeat("học sinh đi học ở trường ", 4000))[0]
	roots := 0
	for i, head := range sentence.Heads {
		depth := 0
		for at := head; at != 0; at = sentence.Heads[at-1] {
			if depth++; depth > 512 {
				t.Fatalf("token %d lies deeper than %d", i, depth)
			}
		}
		if head == 0 {
			roots++
		}
	}
	if last := sentence.Tokens[len(sentence.Tokens)-1]; roots != 1 || last.End != len(sentence.Text)-1 {
		t.Errorf("there are %d roots, and the last token ends at %d of %d", roots, last.End, len(sentence.Text))
	}
}

func TestCountsTakeMarksApartFromLetters(t *testing.T) {
	got := vi.Language().Count(&analyzer(t)("Học sinh đi 2 chiếc xích-lô.")[0], "")
	want := schema.Counts{Sentences: 1, Words: 4, Letters: 20, Syllables: 6, RareSyllables: new(2), Marks: new(7)}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheLexiconKnowsOrigins(t *testing.T) {
	extractor, err := vi.Language().FeatureExtractor(bundletest.Library(t), nil)
	if err != nil {
		t.Fatal(err)
	}
	values := extractor.Extract(analyzer(t)("Giáo sư uống cà phê với tui."))
	for _, name := range []string{"origin.sino_per_word", "origin.borrowed_per_word", "origin.dialect_per_word"} {
		if got := values[slices.Index(extractor.Names(), name)]; got != 0.2 {
			t.Errorf("%s is %v, want one word in five", name, got)
		}
	}
}

func BenchmarkAnalyze(b *testing.B) {
	const sentence = "Sáng hôm ấy, những người nông dân trong làng cùng nhau ra đồng gặt lúa và trò chuyện về mùa màng năm nay."
	analyze, texts := analyzer(b), slices.Repeat([]string{sentence}, 200)
	extractor, err := vi.Language().FeatureExtractor(bundletest.Library(b), nil)
	if err != nil {
		b.Fatal(err)
	}
	sentences := analyze(texts...)
	for name, work := range map[string]func(){
		"analyze":  func() { analyze(texts...) },
		"describe": func() { extractor.Extract(sentences) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				work()
			}
			b.ReportMetric(float64(b.N*len(texts)*sentences[0].Words())/b.Elapsed().Seconds(), "words/s")
		})
	}
}
