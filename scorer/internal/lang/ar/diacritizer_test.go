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
	d, err := newDiacritizer(bundletest.Library(tb))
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
	got := vocaliser(t)("كسر الباب", "كُسر الباب")
	if !strings.HasPrefix(got[0], "كَسَرَ ") || !strings.HasPrefix(got[1], "كُسِرَ ") {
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
	got, _ := fillMarks(text, scores)
	if len(got.Doubtful) != 1 || got.Text[got.Doubtful[0].Start:got.Doubtful[0].End] != "دَرَسَ" {
		t.Errorf("got %v, want the second word alone: the writer gave the last its vowel", got)
	}
}

func FuzzFillMarks(f *testing.F) {
	f.Add("ﻷَنّ الـولداً ﷲ… 3.5\xd9", uint64(1))
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		variant, random := lettersVariant(), rand.New(rand.NewPCG(seed, 0))
		scores := make([]float32, len(variant.Append(nil, &lang.Sentence{Text: text}))/len(variant.Columns)*markClasses)
		for i := range scores {
			scores[i] = random.Float32()
		}
		got, _ := fillMarks(text, scores)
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
	got := lettersVariant().Append(nil, &lang.Sentence{Text: "وأمّهَا: 12 New York 🙂"})
	want := strings.Fields(`
		و - 04 وامها امه
		أ - 13 + +
		م ` + "\u0651" + ` 22 + +
		ه ` + "\u064e" + ` 31 + +
		ا - 40 + +
		: - 00 : :
		0 - 00 0 0
		a - 00 a a`)
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
