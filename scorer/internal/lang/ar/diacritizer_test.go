package ar

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle/bundletest"
)

// vocaliser returns the built-in diacritizer as a function.
func vocaliser(tb testing.TB) func(texts ...string) []string {
	tb.Helper()
	d, err := newDiacritizer(bundletest.Library(tb), builtInAnalyzer(tb))
	if err != nil {
		tb.Fatal(err)
	}
	return func(texts ...string) []string {
		vocalised, err := d.Diacritize(bundletest.Job(tb.Context()), texts)
		if err != nil {
			tb.Error(err)
		}
		return textsOf(vocalised)
	}
}

func textsOf(vocalised []lang.Diacritized) (texts []string) {
	for _, each := range vocalised {
		texts = append(texts, each.Text)
	}
	return texts
}

func isVowelMark(r rune) bool { return '\u064b' <= r && r <= sukunMark }

func withoutMarks(text string) string {
	return strings.Map(func(r rune) rune {
		if isVowelMark(r) {
			return -1
		}
		return r
	}, text)
}

// onlyAddsMarks reports whether after is before, byte for byte, with marks put in.
func onlyAddsMarks(before, after string) bool {
	for after != "" {
		switch {
		case len(after) > 1 && isVowelMark([]rune(after[:2])[0]) && !strings.HasPrefix(before, after[:2]):
			after = after[2:]
		case before != "" && before[0] == after[0]:
			before, after = before[1:], after[1:]
		default:
			return false
		}
	}
	return before == ""
}

func TestDiacritize(t *testing.T) {
	vocalise := vocaliser(t)
	for why, pair := range map[string][2]string{
		"bare text":                  {"ذهب الولد إلى المدرسة.", "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ."},
		"a vowel before the article": {"خرج الرجل من البيت", "خَرَجَ الرَّجُلُ مِنَ الْبَيْتِ"},
		"a sun letter's vowel alone": {"طلعت الشَمس", "طَلَعَتِ الشَّمْسُ"},
		"a vowel without its shadda": {"في كلِ يوم", "فِي كُلِّ يَوْمٍ"},
		"a wrong mark stays":         {"في البيتُ", "فِي الْبَيْتُ"},
		"a shadda gets its vowel":    {"في الصفّ", "فِي الصَّفِّ"},
		"tanween on the alef":        {"هذا كبير جداً", "هَذَا كَبِيرٌ جِدّاً"},
		"other characters":           {" في\tالبـيت 🙂 OK ١٢ ﷺ\n", " فِي\tالْبَـيْتِ 🙂 OK ١٢ ﷺ\n"},
		"no Arabic":                  {"Hello, 12.", "Hello, 12."},
		"nothing":                    {"", ""},
	} {
		if got := vocalise(pair[0])[0]; norm.NFC.String(got) != norm.NFC.String(pair[1]) {
			t.Errorf("%s: got %s, want %s", why, got, pair[1])
		}
	}
}

func TestAnAuthorsMarkGuidesTheRestOfTheWord(t *testing.T) {
	got := vocaliser(t)("كَتب الدرس", "كُتب الدرس")
	if !strings.HasPrefix(got[0], "كَتَبَ ") || !strings.HasPrefix(got[1], "كُتِبَ ") {
		t.Errorf("got %s, want an active verb and then a passive one", got)
	}
}

func TestVocalisedTextNeedsNoGraph(t *testing.T) {
	texts := []string{"يَلْعَبُ الصَّدِيقَانِ فِي السُّوقِ كَثِيراً.", "إلَى الْبَيْتِ"}
	got, err := (&diacritizer{}).Diacritize(bundletest.Job(t.Context()), texts)
	if want := []string{texts[0], "إِلَى الْبَيْتِ"}; err != nil || !slices.Equal(textsOf(got), want) {
		t.Errorf("got %v and %v, want %s", got, err, want)
	}
}

func TestBareTextCountsAlikeHoweverItIsTyped(t *testing.T) {
	const clean = "سأل الأولاد عن الطلاب، ولا يعلم ذلك إلا الله."
	vocalise := vocaliser(t)
	want := countVocalised(nil, vocalise(clean)[0])
	for why, text := range map[string]string{
		"decomposed": norm.NFD.String(clean),
		"tatweel":    strings.ReplaceAll(clean, "ع", "عــ"),
		"ligatures":  strings.NewReplacer("لأ", "\ufef7", "لا", "\ufefb", "الله", "\ufdf2", "س", "\ufeb3").Replace(clean),
		"emoji":      "🌙 " + strings.ReplaceAll(clean, "عن", "❤️ عن"),
		"bidi marks": "\u202b" + strings.ReplaceAll(clean, " ", "\u200f ") + "\u202c",
	} {
		if got := vocalise(text)[0]; !reflect.DeepEqual(countVocalised(nil, got), want) {
			t.Errorf("%s: %s counts otherwise", why, got)
		}
	}
}

func TestBatchNeighboursChangeNothing(t *testing.T) {
	vocalise := vocaliser(t)
	texts := []string{"نام", "قرأت البنت قصة عن القمر", strings.Repeat("كتب الولد رسالة ثم ", 90), strings.Repeat("ب", 1500)}
	for i, together := range vocalise(texts...) {
		if alone := vocalise(texts[i])[0]; together != alone {
			t.Errorf("text %d is %s in a batch and %s alone", i, together, alone)
		}
		if c := countVocalised(nil, together); c.Syllables < c.Words {
			t.Errorf("text %d is left bare: %s", i, together)
		}
	}
}

func TestDiacritizeOnlyAddsMarks(t *testing.T) {
	pieces := strings.Split("ا|ل|و|ي|ى|إ|ب|كتب|ال| | |.|7|x|ـ|\u064b|\u064e|\u0650|\u0651|\u0652|\u0654|\u0670|\ufefb|\ufef7|\ufdf2|\ufdfa|\ufc60|\u200d|🙂|\xff", "|")
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([]string, 500)
	for i := range texts {
		for range random.IntN(16) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
	}
	for i, got := range vocaliser(t)(texts...) {
		if !onlyAddsMarks(texts[i], got) || withoutMarks(got) != withoutMarks(texts[i]) {
			t.Errorf("%+q became %+q", texts[i], got)
		}
	}
}

func TestAWordIsDoubtfulWhenItsAddedMarksAreUnlikely(t *testing.T) {
	// Every letter is sure of a fatha, but for the second of the second word and the last of the text.
	const text = "🙂 كتب درس، جلسَ"
	scores := make([]float32, 10*markClasses)
	for row := range 10 {
		scores[row*markClasses+int(fatha)] = 20
	}
	scores[4*markClasses+int(sukun)], scores[9*markClasses+int(damma)] = 19.5, 20
	got, _ := builtInAnalyzer(t).fillMarks(text, scores)
	if len(got.Doubtful) != 1 || got.Text[got.Doubtful[0].Start:got.Doubtful[0].End] != "دَرَسَ" {
		t.Errorf("got %v, want the second word alone: the writer gave the last its vowel", got)
	}
}

func TestADoubtfulWordGetsMarksThatCanBe(t *testing.T) {
	a := builtInAnalyzer(t)
	type odds map[vowel]float32
	for _, c := range []struct {
		why, text, want string
		letters         []odds
	}{
		{"half of each person", "رسمت", "رَسَمْتُ", []odds{{fatha: 20}, {fatha: 20}, {fatha: 20, sukun: 19.9}, {damma: 20, sukun: 19}}},
		{"two sukuns", "رسمت", "رَسَمَتْ", []odds{{fatha: 20}, {fatha: 20}, {sukun: 20, fatha: 19.9}, {sukun: 20, damma: 19}}},
		{"half of each voice", "رسم", "رُسِمَ", []odds{{fatha: 20, damma: 19.9}, {kasra: 20, fatha: 19}, {fatha: 20}}},
		{"a pronoun after a kasra", "بيته", "بَيْتِهِ", []odds{{fatha: 20}, {sukun: 20}, {kasra: 20}, {damma: 20, kasra: 19.5}}},
		{"a sure graph", "رسم", "رِسِمَ", []odds{{kasra: 20}, {kasra: 20}, {fatha: 20, damma: 19.9}}},
	} {
		scores := make([]float32, len(c.letters)*markClasses)
		for i, letter := range c.letters {
			for v, score := range letter {
				scores[i*markClasses+int(v)] = score
			}
		}
		if got, _ := a.fillMarks(c.text, scores); got.Text != c.want {
			t.Errorf("%s: got %s, want %s", c.why, got.Text, c.want)
		}
	}
}

func FuzzFillMarks(f *testing.F) {
	f.Add("ﻷَنّ الـولداً ﷲ… 3.5\xd9", uint64(1))
	a := builtInAnalyzer(f)
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		variant, random := lettersVariant(), rand.New(rand.NewPCG(seed, 0))
		scores := make([]float32, len(variant.Append(nil, &lang.Sentence{Text: text}))/len(variant.Columns)*markClasses)
		for i := range scores {
			scores[i] = random.Float32()
		}
		got, _ := a.fillMarks(text, scores)
		if !onlyAddsMarks(text, got.Text) {
			t.Errorf("%+q became %+q", text, got.Text)
		}
		for _, word := range got.Doubtful {
			if word.Start < 0 || word.End <= word.Start || word.End > len(got.Text) || !utf8.RuneStart(got.Text[word.Start]) {
				t.Errorf("%+q has a doubtful word at %v", got.Text, word)
			}
		}
	})
}

func TestLettersVariant(t *testing.T) {
	variant := lettersVariant()
	values := variant.Append(nil, analyzeOne(t, builtInAnalyzer(t), "وأمّهَا: 12 New York 🙂"))
	for name, want := range map[string]string{
		"letter":     "و أ م ه ا : 0 a",
		"mark":       "- - \u0651 \u064e - - - -",
		"place":      "04 13 22 31 40 00 00 00",
		"role1":      "< \u064f \u0651$ > > 0 0 0",
		"word":       "وامها + + + + : 0 a",
		"stem":       "امه + + + + : 0 a",
		"proclitics": "و+ + + + + - - -",
		"pos1":       "noun + + + + - - -",
	} {
		var column []string
		for row := range slices.Chunk(values, len(variant.Columns)) {
			column = append(column, row[slices.Index(variant.Columns, name)])
		}
		if got := strings.Join(column, " "); got != want {
			t.Errorf("%s: got %+q, want %+q", name, got, want)
		}
	}
}
