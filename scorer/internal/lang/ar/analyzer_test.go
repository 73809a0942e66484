package ar

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle/bundletest"
)

func builtInAnalyzer(t testing.TB) *analyzer {
	t.Helper()
	loaded, err := newAnalyzer(bundletest.Library(t))
	if err != nil {
		t.Fatal(err)
	}
	return loaded.(*analyzer)
}

func analyzeOne(t testing.TB, a *analyzer, text string) *lang.Sentence {
	t.Helper()
	sentences, err := a.Analyze(bundletest.Job(t.Context()), []string{text})
	if err != nil {
		t.Fatal(err)
	}
	return &sentences[0]
}

func view(variant string, sentence *lang.Sentence) string {
	return strings.Join(variants()[variant].Append(nil, sentence), " ")
}

var sampleSentences = []string{
	"وصلت السفينة إلى الميناء عام 1920، فاستقبلها الصيادون بأغانيهم.",
	"سأل الطفل أمه: لماذا تهاجر الطيور في الخريف؟",
	"تؤكد الدراسات الحديثة أن القراءة المبكرة تسهم في تنمية الخيال.",
	"رأى مسؤول المكتبة آثار أقدام صغيرة بين الرفوف!",
}

func TestThePapersFourVariants(t *testing.T) {
	sentence := analyzeOne(t, builtInAnalyzer(t), "وَاسْتَقْبَلَها الصيادون بأغانيهم، للمرة ٢.")
	for variant, want := range map[string]string{
		"word":  "واستقبلها الصيادون بأغانيهم , للمرة 2 .",
		"lex":   "ٱستقبل صياد أغنية , مرة 2 .",
		"d3tok": "و+ استقبل +ها ال+ صيادون ب+ أغاني +هم , ل+ ال+ مرة 2 .",
		"d3lex": "و+ ٱستقبل +ها ال+ صياد ب+ أغنية +هم , ل+ ال+ مرة 2 .",
	} {
		if got := view(variant, sentence); got != want {
			t.Errorf("%s: got %q, want %q", variant, got, want)
		}
	}
}

func TestWordsAreAnalysed(t *testing.T) {
	a := builtInAnalyzer(t)
	// The last word of each text is the one that is checked.
	for _, c := range []struct{ text, segments, lemma, pos, inflection string }{
		{"لعبت مع قطتها", "قطة +ها", "قط", "NOUN", "singular.f"},
		{"فتح المفاتيح", "ال+ مفاتيح", "مفتاح", "NOUN", "broken"},
		{"أين دراجتي", "دراجة +ي", "دراجة", "NOUN", "singular.f"},
		{"اجتمعت الأمهات", "ال+ أمهات", "أم", "NOUN", "broken"},
		{"جاء المهندسون", "ال+ مهندسون", "مهندس", "NOUN", "plural.m"},
		{"هنا شجرتان", "شجرتان", "شجرة", "NOUN", "dual.f"},
		{"سلم على زملائه", "زملاء +ه", "زميل", "NOUN", "broken"},
		{"هذا معجم للغة", "ل+ ال+ لغة", "لغة", "NOUN", "singular.f"},
		{"الشكر لله", "ل+ الله", "الله", "PROPN", "name"},
		{"وردة حمراء", "حمراء", "أحمر", "ADJ", "singular.f"},
		{"سلمت عليهم", "على +هم", "على", "ADP", "-"},
		{"هذا لي", "ل +ي", "ل", "ADP", "-"},
		{"أكثر مما", "من +ما", "من", "ADP", "-"},
		{"غدا وسيكتبونها", "و+ س+ يكتبون +ها", "كتب", "VERB", "imperfect.3mp"},
		{"الناس حملوه", "حملوا +ه", "حمل", "VERB", "perfect.3mp"},
		{"ثم رآه", "رأى +ه", "رأى", "VERB", "perfect.3ms"},
		{"لكنه لم يستطع", "يستطع", "ٱستطاع", "VERB", "imperfect.3ms.short"},
		{"نحن مشينا", "مشينا", "مشى", "VERB", "perfect.1p"},
		{"وقد قيل", "قيل", "قال", "VERB", "perfect.3ms.passive"},
		{"يا أطفال اركضوا", "اركضوا", "ركض", "VERB", "imperative.2mp"},
		{"ذهبت الى المدرسه", "ال+ مدرسة", "مدرسة", "NOUN", "singular.f"},
		{"يا أختي أغلقي", "أغلقي", "أغلق", "VERB", "imperative.2fs"},
		{"نام على مخدته", "مخدة +ه", "مخدة", "NOUN", "singular.f"},
		{"هيا بنا", "ب +نا", "ب", "ADP", "-"},
		{"عام ١٩٩٠", "1990", "1990", "NUM", "-"},
		{"موقع Wikipedia", "Wikipedia", "Wikipedia", "X", "-"},
	} {
		tokens := analyzeOne(t, a, c.text).Tokens
		last := tokens[len(tokens)-1]
		got := []string{strings.Join(last.Segments, " "), last.Lemma, last.POS, detailOf(last).row.name}
		if want := []string{c.segments, c.lemma, c.pos, c.inflection}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", c.text, got, want)
		}
	}
}

func TestContextDecides(t *testing.T) {
	a := builtInAnalyzer(t)
	for text, want := range map[string]string{
		"ثم كتب رسالة":   "ثم كتب رسالة",
		"في كتب التاريخ": "في كتاب تاريخ",
	} {
		if got := view("lex", analyzeOne(t, a, text)); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAnUnknownWordLosesItsClitics(t *testing.T) {
	token := analyzeOne(t, builtInAnalyzer(t), "وبالزرنفوش").Tokens[0]
	if want := []string{"و+", "ب+", "ال+", "زرنفوش"}; !slices.Equal(token.Segments, want) || !token.Guessed {
		t.Errorf("got %q, guessed %t; want %q, guessed", token.Segments, token.Guessed, want)
	}
}

func TestMorphHasARowForEachToken(t *testing.T) {
	morph := variants()["morph"]
	values := morph.Append(nil, analyzeOne(t, builtInAnalyzer(t), "وبالمدارس 12 وبالمدارس"))
	for name, want := range map[string]string{
		"lemma": "مدرسة 0 مدرسة", "entry": "مَدْرَسَة 0 مَدْرَسَة", "pos": "noun digit noun", "proclitics": "و+ب+ال+ - و+ب+ال+",
		"enclitic": "- - -", "inflection": "broken - broken", "pattern": "م___ة - م___ة", "prefix": "مد - مد",
		"suffix": "رس - رس", "length": "9 0 9", "seen": "0 0 1", "guess": "0 0 0",
	} {
		var column []string
		for row := range slices.Chunk(values, len(morph.Columns)) {
			column = append(column, row[slices.Index(morph.Columns, name)])
		}
		if got := strings.Join(column, " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestFrequencyBandsFollowUse(t *testing.T) {
	f := builtInAnalyzer(t).frequencies
	if common, rare, unknown := f.band("في"), f.band("سلحفاة"), f.band("زرنفوش"); common <= rare || rare <= unknown || unknown != 0 {
		t.Errorf("got the bands %d, %d and %d", common, rare, unknown)
	}
}

// disguise writes a text in another of the ways that must not matter.
func disguise(random *rand.Rand, text string) string {
	isolated := map[rune]string{'ب': "ﺑ", 'ل': "ﻟ", 'ة': "ﺔ", 'أ': "ﺃ", 'آ': "ﺁ", 'ؤ': "ﺆ", 'ى': "ﻰ", ' ': " \u00a0\t"}
	noise := []rune("\u064b\u064e\u064f\u0650\u0651\u0652\u0670\u0640\u200b\u200c\u200d\u200e\u200f\u061c\u2067\u00ad")
	var out strings.Builder
	for _, r := range text {
		switch form := isolated[r]; {
		case form != "" && random.IntN(2) == 0:
			out.WriteString(form)
		case '0' <= r && r <= '9':
			out.WriteRune([]rune("0٠۰")[random.IntN(3)] + r - '0')
		default:
			out.WriteRune(r)
		}
		for random.IntN(3) == 0 {
			out.WriteRune(noise[random.IntN(len(noise))])
		}
	}
	return []norm.Form{norm.NFC, norm.NFD}[random.IntN(2)].String(out.String())
}

func TestAnalysisDoesNotDependOnHowTheTextIsTyped(t *testing.T) {
	a, random := builtInAnalyzer(t), rand.New(rand.NewPCG(1, 2))
	for _, text := range sampleSentences {
		want := view("morph", analyzeOne(t, a, text))
		for range 200 {
			other := disguise(random, text)
			if got := view("morph", analyzeOne(t, a, other)); got != want {
				t.Fatalf("%+q:\ngot  %s\nwant %s", other, got, want)
			}
		}
	}
}

func randomWords(random *rand.Rand, n int) string {
	letters := []rune("ابتدرسعفقكلمنهوي")
	var out strings.Builder
	for range n {
		for range 3 + random.IntN(4) {
			out.WriteRune(letters[random.IntN(len(letters))])
		}
		out.WriteByte(' ')
	}
	return out.String()
}

func TestAnalysisDoesNotDependOnOtherTexts(t *testing.T) {
	a := builtInAnalyzer(t)
	var want []string
	for _, text := range sampleSentences {
		want = append(want, view("morph", analyzeOne(t, a, text)))
	}
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			texts := append([]string{randomWords(rand.New(rand.NewPCG(seed, 0)), cacheSets/8), ""}, sampleSentences...)
			sentences, err := a.Analyze(bundletest.Job(t.Context()), texts)
			if err != nil {
				t.Error(err)
				return
			}
			for i := range sampleSentences {
				if got := view("morph", &sentences[i+2]); got != want[i] {
					t.Errorf("got %s, want %s", got, want[i])
				}
			}
		})
	}
	group.Wait()
}

func TestAMegabyteWithoutSpacesIsOneUnanalysedWord(t *testing.T) {
	tokens := analyzeOne(t, builtInAnalyzer(t), strings.Repeat("وال", 1<<20/6)).Tokens
	if len(tokens) != 1 || tokens[0].POS != "X" || !tokens[0].Word {
		t.Errorf("got %d tokens, the first with the tag %s", len(tokens), tokens[0].POS)
	}
}

func TestAnalysisStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := builtInAnalyzer(t).Analyze(bundletest.Job(ctx), sampleSentences); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, text := range append(sampleSentences, "ﷺ…", "للل", "لِلَّهِ وَلَّ لِّيَ", "\xff\u0654و", "\u0627\u0653\u0655", "\u0623\u0655", "وࢠࢠها", "e\u0301\u200d\u0323", "*") {
		f.Add(text)
	}
	a := builtInAnalyzer(f)
	f.Fuzz(func(t *testing.T, text string) {
		sentence := analyzeOne(t, a, text)
		start := 0
		for _, token := range sentence.Tokens {
			if token.Start < start || token.End <= token.Start || token.End > len(text) {
				t.Fatalf("%+q: a token at %d-%d follows one at %d", text, token.Start, token.End, start)
			}
			start = token.Start
			if sentence.AsWritten(token).Form != token.Form {
				t.Fatalf("%+q: its marks change the form %+q", text, token.Form)
			}
		}
		for name, variant := range variants() {
			values := variant.Append(nil, sentence)
			if len(values)%len(variant.Columns) != 0 || !utf8.ValidString(strings.Join(values, " ")) ||
				name != "candidates" && slices.Contains(values, "") {
				t.Fatalf("%+q: %s has the cells %+q", text, name, values)
			}
		}
		if got, want := wordVariant(norm.NFD.String(text)), wordVariant(text); got != want && utf8.ValidString(text) {
			t.Fatalf("%+q: got %+q in NFD, want %+q", text, got, want)
		}
	})
}

func BenchmarkLoadMorphology(b *testing.B) {
	library := bundletest.Library(b)
	for b.Loop() {
		if _, err := newAnalyzer(library); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkAnalyze(b *testing.B) {
	a := builtInAnalyzer(b)
	text := strings.Join(sampleSentences, " ")
	tokens := analyzeOne(b, a, text).Tokens
	perToken := func(name string, run func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(tokens)), "ns/token")
		})
	}
	perToken("remembered", func() { analyzeOne(b, a, text) })
	perToken("new", func() {
		for _, token := range tokens {
			a.shortlist(token.Form, detailOf(token).word.class)
		}
	})
}
