package text_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

func split(prose string, breaks schema.LineBreaks) []string {
	rules := text.Rules{Titles: []string{"د", "tp", "mr"}, Abbreviations: []string{"etc"}, Numbered: []string{"no"}}
	var sentences []string
	for span := range text.Sentences(prose, rules, breaks) {
		sentences = append(sentences, span.Of(prose))
	}
	return sentences
}

// checkSplit takes a text with ¦ wherever one sentence ends and another begins.
func checkSplit(t *testing.T, marked string, breaks schema.LineBreaks) {
	t.Helper()
	want := strings.Split(marked, "¦")
	for i := range want {
		want[i] = strings.TrimSpace(want[i])
	}
	if got := split(strings.ReplaceAll(marked, "¦", ""), breaks); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestSentencesEndAtStops(t *testing.T) {
	for why, marked := range map[string]string{
		"pauses go on":              "جاء سامي، ثم جلس؛ ثم قام: ومضى.",
		"Arabic marks":              "أين القطة؟¦ هي هنا!¦ حقا؟!¦ نعم.",
		"no space, Arabic":          "ولد عام 2008.¦وعين وزيرا.¦ثم ترك؟¦نعم.",
		"space before the stop":     "نام الولد .¦ قامت البنت .",
		"title":                     "زارنا د. كريم و أ. سعاد.¦ ثم ذهبا.",
		"title with a vowel mark":   "زارنا دُ. كريم أمس.",
		"era after a year":          "بني عام 1950 م.¦ ثم هدم.",
		"dotted era":                "عاش سنة 300 ق.م. في أثينا.",
		"decimals":                  "ارتفع 3.5 ثم ٢٫٥ ثم ١.٢ دولار.",
		"numbered item":             "1. اغسل يديك.¦ 2. كل.",
		"quotation keeps its close": "قال: «نعم.»¦ ثم جلس.",
		"speaker after a question":  "«أين القطة؟» سأل الولد.¦ سكتت أمه.",
		"dialogue":                  "قالت الأم: «أين كنت؟»¦ قال الولد: «في الحديقة!»¦ «أحقا؟»¦ «نعم!» قالها ضاحكا.",
		"an aside":                  "جاء (يا للعجب!) مبكرا.",
		"spaced closing quote":      `قال: "ذهبت. "¦ ثم سكت.¦ "لماذا؟" قلت.`,
		"footnotes":                 "على النهر.[1]¦ وهي أكبر المدن.[2][3]¦ ولها سور.(٤)¦ وباب.²¦ وقلعة.١¦ See Fig.3 too.",
		"comma after a stop":        "جاء أحمد وعلي، إلخ.، ثم ذهبوا.",
		"hesitation":                "انتظر... سأعود حالا.",
		"emoji stays behind":        "Hay quá! 🎉¦ Đi thôi.",
		"no space, Latin":           "Trời mưa.¦Bé ở nhà.",
		"lower case throughout":     "bé ăn.¦ mẹ cười.",
		"titles, also last":         "Bà ở TP. Huế.¦ Em ở TP.HCM.¦ Xa quá.",
		"one-letter words":          "Vâng ạ.¦ Ừ.¦ So am I.¦ It was Tom's.¦ Yes.",
		"ellipsis before a capital": "Ừ... để mẹ xem…¦ Được rồi.",
		"addresses":                 "See www.example.com/a?b=c or ASP.NET today.¦ Then go.",
		"initials":                  "J. K. Rowling met Mr. Li in the U.S. Army.¦ She left.",
		"abbreviation":              "Bring pens etc. and No. 5.¦ Bring ink etc.¦ Come at 5 p.m.¦ No.¦ Why?",
		"speech":                    `"Stop!" she said.¦ "Why?"¦ He ran.`,
		"a number at the end":       "The end. 12",
	} {
		t.Run(why, func(t *testing.T) { checkSplit(t, marked, "") })
	}
}

func TestLinesWithoutLettersAreNoSentences(t *testing.T) {
	got := split("\ufeff\u200fنعم.\u200f لا.\n\u200f\n* * *\n12\nـــــ\n", "")
	if want := []string{"نعم.", "لا."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLinesThatAreNotWrappedAreSentences(t *testing.T) {
	for why, marked := range map[string]string{
		"title":            "القطة الصغيرة¦\nنامت القطة في البيت الكبير بعد يوم طويل.",
		"every line end":   "واحد¦\rاثنان¦\r\nثلاثة¦\u2028أربعة¦\fخمسة",
		"short verse":      "قطتي صغيرة¦\nواسمها نميرة¦\nشكلها جميل¦\nشعرها طويل.",
		"rhyming verse":    "أحب بلادي وأهوى رباها وأعشق فيها السهول¦\nوأمشي على دربها كل يوم أغني لزهر الحقول¦\nوأسمع صوت الطيور صباحا تردد لحنا يطول¦\nوأرجع عند المساء سعيدا ولست بقلب ملول.",
		"halves of verses": "إذا جئت يوما إلى دارنا صباحا¦\nوجدت الزهور تحيي المطر¦\nوإن غبت عنها طويلا فإني¦\nسأبقى أراقب ضوء القمر.",
		"whole verses":     "وقفت على باب المدينة ساعة ... أسائل عنها كل ماش وراكب¦\nفما رد منهم واحد بجوابه ... ولا لاح لي في الدرب وجه لصاحب¦\nفعدت وقد مال النهار مودعا ... أجر خطاي بين تلك الملاعب¦\nوفي القلب من ذكرى الأحبة لوعة ... تضيء ليالي مثل نور الكواكب",
		"plain list":       "تحتاج في هذه التجربة إلى ما يلي:¦\nكوب كبير من الماء الدافئ النظيف¦\nملعقة صغيرة من الملح الأبيض الناعم¦\nقطعة من الورق المقوى الملون.",
		"tight numbers":    "1-اغسل يديك بالماء والصابون جيدا¦\n2-جفف يديك بمنشفة نظيفة وجافة¦\n3-اجلس إلى المائدة مع أسرتك¦\n4-كل.",
		"capitals":         "The little boat went down the stream¦\nAnd all the fish came up to look¦\nThe heron stood as in a dream¦\nBeside the bend of that old brook.",
		"list":             "Pack these for the long trip north:¦\n- a warm coat with a very deep hood¦\n- two pairs of thick woollen socks¦\n- a map.",
		"a long headline":  "رحلة الأرنب الصغير إلى الغابة البعيدة¦\nخرج الأرنب.¦\nرأى شجرة.¦\nعاد إلى أمه.",
	} {
		t.Run(why, func(t *testing.T) { checkSplit(t, marked, schema.BreaksAuto) })
	}
}

func TestLineBreaksCanBeStated(t *testing.T) {
	checkSplit(t, "one\ntwo¦\n \nthree", schema.BreaksSpace)
	checkSplit(t, strings.ReplaceAll(wrap(farmer, 50, "\n"), "\n", "¦\n"), schema.BreaksSentence)
}

const farmer = "خرج الفلاح في الصباح الباكر إلى حقله القريب من النهر وهو يحمل فأسه على كتفه ويغني أغنية قديمة تعلمها من جده حين كان صغيرا يلعب بين الأشجار."

func wrap(paragraph string, width int, lineEnd string) string {
	var lines []string
	for word := range strings.FieldsSeq(paragraph) {
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, lineEnd)
}

func TestWrappingAParagraphKeepsItsSentences(t *testing.T) {
	random, words := rand.New(rand.NewPCG(1, 2)), strings.Fields(strings.TrimSuffix(farmer, "."))
	for range 500 {
		var want []string
		fatha := strings.Repeat("\u064e", random.IntN(2))
		for range 2 + random.IntN(4) {
			sentence := make([]string, 8+random.IntN(25))
			for i := range sentence {
				sentence[i] = strings.Join(strings.Split(words[random.IntN(len(words))], ""), fatha)
			}
			want = append(want, strings.Join(sentence, " ")+".")
		}
		wrapped := wrap(strings.Join(want, " "), 40+random.IntN(45), []string{"\n", "\r\n", " \n  "}[random.IntN(3)])
		got := split(wrapped, schema.BreaksAuto)
		for i := range got {
			got[i] = strings.Join(strings.Fields(got[i]), " ")
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s\ngave %q", wrapped, got)
		}
	}
}

func FuzzSentences(f *testing.F) {
	f.Add("زارنا د. كريم.\r\n«أين؟» 3.5 😀… TP.HCM. a.B")
	f.Add(wrap(farmer, 40, "\n"))
	f.Fuzz(func(t *testing.T, prose string) {
		if !utf8.ValidString(prose) {
			t.Skip()
		}
		end, ruler := 0, text.NewRuler(prose, schema.OffsetsUTF16)
		for span := range text.Sentences(prose, text.Rules{Titles: []string{"tp"}}, schema.BreaksAuto) {
			if text.HasLetter(prose[end:span.Start]) || !text.HasLetter(span.Of(prose)) || !utf8.ValidString(span.Of(prose)) {
				t.Fatalf("the sentence %v after %d drops a letter, has none or cuts a character", span, end)
			}
			end = span.End
			for _, at := range []int{span.End, span.Start} {
				if got, want := ruler.At(at), len(utf16.Encode([]rune(prose[:at]))); got != want {
					t.Fatalf("byte %d is unit %d, want %d", at, got, want)
				}
			}
		}
		if text.HasLetter(prose[end:]) {
			t.Fatalf("%q was dropped", prose[end:])
		}
	})
}
