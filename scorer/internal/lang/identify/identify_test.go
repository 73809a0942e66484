package identify_test

import (
	"bufio"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/ulikunitz/xz"
	"golang.org/x/text/unicode/norm"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/ar"
	"github.com/readlevel/readlevel/scorer/internal/lang/en"
	"github.com/readlevel/readlevel/scorer/internal/lang/identify"
	"github.com/readlevel/readlevel/scorer/internal/lang/vi"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle/bundletest"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

const (
	unsupported = string(schema.UnsupportedLanguage)
	untold      = string(schema.UnknownLanguage)
	toneless    = string(schema.MissingToneMarks)
	misnamed    = string(schema.InvalidValue)
)

// detector returns a function that gives a text's language or its error's code.
func detector(t testing.TB) func(stated string, texts ...string) string {
	var languages []*lang.Language
	byCode := map[string]*lang.Language{}
	for _, l := range []lang.Language{ar.Language(), vi.Language(), en.Language()} {
		languages, byCode[l.Code] = append(languages, &l), &l
	}
	model, err := identify.Load(bundletest.Library(t), languages)
	if err != nil {
		t.Fatal(err)
	}
	return func(stated string, texts ...string) string {
		found, err := model.Language(text.Sample(texts), byCode[stated])
		if err != nil {
			return string(schema.AsError(err).Code)
		}
		return found.Code
	}
}

var byLanguage = map[string][]string{
	"ar": {
		"نام الطفل.", "نام سامي.", "مرحبا", "ذَهَبَ الـــوَلَدُ إِلَى البَيْتِ.", "ﺫﻫﺐ ﺍﻟﻮﻟﺪ", "ذهب الولد الی المدرسة فی الصباح مع اخیه",
		"شاهدنا ڤيديو عن پاريس في الفصل.", "انا مش عايز اروح دلوقتي", "قرأت كتاب Harry Potter and the Goblet of Fire أمس.",
		`قال المعلم: "The quick brown fox jumps over the lazy dog and then it runs away".`,
	},
	"vi": {
		"Bé ăn.", "Mèo", "Đaị bàng bay.", "Ði học rất vui.", "Hoà thích thuỷ thủ.", norm.NFD.String("Con mèo nhỏ đang ngủ."),
		"TÔI LÀ HỌC SINH", "Hôm nay em đi chơi công viên.", "Em cho con ăn.", "Tom và Jerry chạy.", "“Nhìn kìa!”, em trai tôi la lên.",
		"Cô giáo nói: “Open your books and read the first page”.",
	},
	"en": {
		"The cat sat.", "Go, dog, go!", "The man can run to me.", "Dogs bark.", "I don’t know.", "STOP THE BUS",
		"Photosynthesis converts electromagnetic radiation into chemical energy.", "The word كتاب means book.",
		"We ate phở in Hà Nội and Đà Nẵng.", "“Come here, my little one,” she said.", "He said c'est la vie and left.",
	},
	toneless: {
		"Con meo nho dang ngu.", "Toi di hoc.", "Hom nay troi dep, chung toi di choi cong vien.", "Con meo nho đang ngu tren ghe.",
		"Chung tôi la hoc sinh lơp môt.", "Be co ba ba. Ba be la ba Tu. Me di cho mua ca.", "Nha em co con meo. No hay nam tren ban. Em cho no an ca.",
	},
	unsupported: {
		"بچه\u200cها فردا صبح به مدرسه بروند و کتاب\u200cهای تازه بخرند.",
		"بچه\u200cها امروز صبح به مدرسه رفتند و کتاب\u200cهای تازه گرفتند.", "اين كتاب را براي دوستم خريدم و او خيلي خوشحال شد.",
		"بچے آج صبح اسکول گئے اور نئی کتابیں لیں۔", "ماشومان نن سهار ښوونځي ته لاړل او نوي کتابونه یې واخیستل.",
		"Les enfants sont allés à l'école ce matin avec leur mère.", "Le petit chat dort sur la table.",
		"Los niños fueron a la escuela con su madre.", "Die Kinder sind heute mit ihrer Mutter zur Schule gegangen.",
		"As crianças foram à escola com a mãe e não voltaram.", "Anak-anak pergi ke sekolah dengan ibu mereka.",
		"Çocuklar bu sabah anneleriyle okula gitti.", "Lapset menivät tänä aamuna kouluun äitinsä kanssa.",
		"Дети пошли в школу.", "孩子们今天早上和妈妈一起去了学校。 OK", "הילדים הלכו לבית הספר.",
	},
	untold: {"OK", "Run, Tim, run!", "Taxi!", "xyzzy plugh", "Kowalczyk Przemysław", "https://example.org/a"},
}

func TestALanguageIsToldFromOneSentence(t *testing.T) {
	tell := detector(t)
	for want, texts := range byLanguage {
		for _, each := range texts {
			if got := tell("", each); got != want {
				t.Errorf("%q gives %s, want %s", each, got, want)
			}
		}
	}
}

func TestTheSendersWordStandsUnlessItIsPlainlyWrong(t *testing.T) {
	tell := detector(t)
	check := func(stated, text string, want ...string) {
		t.Helper()
		if got := tell(stated, text); !slices.Contains(want, got) {
			t.Errorf("%q sent as %s gives %s, want %s", text, stated, got, want)
		}
	}
	for _, code := range []string{"ar", "vi", "en"} {
		for _, each := range byLanguage[code] {
			check(code, each, code)
		}
		for _, each := range byLanguage[unsupported] {
			check(code, each, unsupported)
		}
	}
	for _, each := range byLanguage[untold] {
		check("en", each, "en")
	}
	for _, each := range byLanguage[toneless] {
		check("vi", each, toneless)
	}
	check("vi", "Con ong bay.", "vi") // It has no marks to leave out.
	check("vi", "a, b, c, d, e. Ba, ca, bé.", "vi")
	for _, rare := range []string{
		"Ducks quack. Frogs croak. Owls hoot. Pigs oink. Hens cluck.", "Moo, baa, la la la!",
		"Mitochondria synthesize adenosine triphosphate via oxidative phosphorylation.",
	} {
		check("en", rare, "en")
		check("", rare, "en", untold)
	}
	check("ar", "The cat sat.", misnamed)
	check("en", "نام الطفل.", misnamed)
	check("en", "Con mèo nhỏ đang ngủ trên ghế.", misnamed)
	check("vi", "The cat sat on the mat.", misnamed)
}

func TestBeginnersTextsAreNotRefused(t *testing.T) {
	tell := detector(t)
	for code, texts := range map[string][]string{
		"en": {
			"Dan can hop. Dan can run. Run, Dan, run! The man ran to the van.", "Nan can nap. Tom ran to Nan. Sam can dig.",
			"Tim can sit. Tim sat on the tin can.", "Pam has a hat. The hat is tan. Pam can tap.", "A pig. A big pig. A big pig in a wig.",
			"Ben can hum. Kim can hop. Hop, Kim, hop! Ben ran to the den.", "Mom met Sam. Sam met Tom. Tom can bat the ball.",
			"Ben can tap. Ben can nap. Nap, Ben, nap! Tom sat on the mat.", "The man can tan. The ram ran to the dam.", "Moo, says the cow. Baa, says the sheep. Oink, oink, oink!",
		},
		"ar": {"لعبت مي. نامت مي.", "لعبت مي. نامت مي. قامت مي.", "رسم باسم دارا.", "جاء بابا. جاءت ماما.", "شرب رامي. نام سامي.", "دب. باب. دار. هذا دب.", "زار نادر مي. فرحت مي.", "راما تلعب. دانا تنام."},
		"vi": {
			"Ba ba. Bé có ba ba.", "Bi và Na đi ra ga.", "Ba cho Nam con chim non.", "Cò. Cá. Cỏ.",
			"Ba ra ao. Na ho. Con cua to. Em xem ti vi. Chim bay cao.", "Hai anh em ra sông xem ba câu cua. Con chim non bay cao. Em vui ghê.",
			"Con ong bay quanh hoa. Hoa lan thơm. Em mang hoa cho anh.",
		},
	} {
		for _, each := range texts {
			if told, stated := tell("", each), tell(code, each); told != code || stated != code {
				t.Errorf("%q gives %s, and %s when sent as %s", each, told, stated, code)
			}
		}
	}
}

func TestALongTextIsJudgedByAllItsParts(t *testing.T) {
	tell := detector(t)
	preface := slices.Repeat([]string{"This abstract is written in English for the benefit of other readers."}, 100)
	parts := slices.Concat(preface, slices.Repeat([]string{"12 345", "ذهب الولد إلى المدرسة في الصباح."}, 300))
	if split, whole := tell("", parts...), tell("", strings.Join(parts, " ")); split != "ar" || whole != "ar" {
		t.Errorf("the text gives %s in sentences and %s whole, want ar", split, whole)
	}
	if got := tell("", strings.Repeat("1 2 3 ", 9000)+"The end of the table."); got != "en" {
		t.Errorf("words after a table of numbers give %s, want en", got)
	}
}

func FuzzLanguage(f *testing.F) {
	tell := detector(f)
	f.Add("“ـ\u0301 'a' ﷺ", "Bé ăn (x", uint8(200))
	f.Fuzz(func(t *testing.T, first, second string, times uint8) {
		if got := tell("", strings.Repeat(first, int(times)), second); got == string(schema.Internal) {
			t.Error("detection failed")
		}
	})
}

func BenchmarkLanguage(b *testing.B) {
	tell := detector(b)
	for _, code := range []string{"ar", "vi", "en"} {
		sentence := byLanguage[code][8]
		for name, prose := range map[string]string{"sentence": sentence, "book": strings.Repeat(sentence+" ", 20_000)} {
			b.Run(code+"/"+name, func(b *testing.B) {
				tell("", prose)
				for b.Loop() {
					tell("", prose)
				}
			})
		}
	}
}

func TestVerifyRealTextsAndTheirSentencesAreTold(t *testing.T) {
	data := schematest.DataFolder(t)
	tell := detector(t)
	for _, name := range []string{"ar/text/picture-books", "ar/text/generated-stories", "vi/text/picture-books", "vi/grades", "en/onestop"} {
		code := name[:2]
		var documents, wrong, sentences, told, refused float64
		for _, prose := range readTexts(t, filepath.Join(data, name+".jsonl.xz")) {
			if prose == "" {
				continue
			}
			if documents++; tell("", prose) != code {
				wrong++
			}
			for span := range text.Sentences(prose, text.Rules{}, "") {
				if sentences++; tell("", span.Of(prose)) == code {
					told++
				}
				if tell(code, span.Of(prose)) != code {
					refused++
				}
			}
		}
		t.Logf("%s: %v of %v documents not told; of %v sentences, %.2f%% told alone and %.2f%% refused when named",
			name, wrong, documents, sentences, 100*told/sentences, 100*refused/sentences)
		if wrong > 0.005*documents || told < 0.97*sentences || refused > 0.01*sentences {
			t.Errorf("%s: want 99.5%% of documents and 97%% of sentences told, and at most 1%% refused", name)
		}
	}
}

func readTexts(t *testing.T, path string) []string {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	packed, err := xz.NewReader(bufio.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for rows := jsontext.NewDecoder(packed); rows.PeekKind() == '{'; {
		var row struct {
			Text string `json:"text"`
		}
		if err := json.UnmarshalDecode(rows, &row); err != nil {
			t.Fatal(err)
		}
		texts = append(texts, row.Text)
	}
	return texts
}
