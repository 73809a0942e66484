package ar

import (
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle/bundletest"
)

// Each case has a sentence with * before a word, a synonym and its form as the table
// gives them, and the replacement, or "" for none.
func TestAnEasierWordFitsItsPlace(t *testing.T) {
	library := bundletest.Library(t)
	words, err := newAnalyzer(library)
	if err != nil {
		t.Fatal(err)
	}
	b, err := library.Open("ar-explain")
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := readThesaurus(b, words)
	if err != nil {
		t.Fatal(err)
	}
	for kind, cases := range map[string][][4]string{
		"person and mood": {
			{"*منحت البنت أخاها كتابا.", "أعطى", "يعطي", "أعطت"},
			{"أنا *منحت الولد كتابا.", "أعطى", "يعطي", "أعطيت"},
			{"*مَنَحْتُ الولد كتابا.", "أعطى", "يعطي", "أعطيت"},
			{"*منحت أمي وردة.", "أعطى", "يعطي", ""},
			{"لا *تمنح الولد كتابا.", "أعطى", "يعطي", ""}, // تعطي or تعط
			{"لم *يكترث الولد.", "اهتم", "يهتم", "يهتم"},
			{"الفكرة *تراودني.", "جاء", "يجيء", "تجيئني"},
		},
		"verb phrases": {
			{"أخذ الولد *يتجنبها.", "ابتعد عن", "يبتعد", "يبتعد عنها"},
			{"هم *يتجنبون النار.", "ابتعد عن", "يبتعد", "يبتعدون عن"},
			{"ثم *يتجنب الولد النار.", "ابتعد عن", "يبتعد", ""},
			{"هو *يفتقدني.", "اشتاق إلى", "يشتاق", "يشتاق إلي"},
			{"هم *يحاصرونه.", "أحاط ب", "يحيط", "يحيطون به"},
		},
		"case": {
			{"جمع الأولاد ثم أخذوا *أغراضهم.", "شيء", "أشياء", "أشياءهم"},
			{"نظر الولد إلى *أغراضه.", "شيء", "أشياء", "أشيائه"},
			{"هذا بيت *الأثرياء.", "فلاح", "فلاحون", "الفلاحين"},
			{"هو في مكان *شاهق.", "عالي", "عالون", "عالٍ"},
			{"عندي *اقتراح جميل.", "رأي", "آراء", "رأي"},
		},
		"another gender": {
			{"جلس الولد في *حانوت.", "غرفة", "!غرف", "غرفة"},
			{"هذه *الحوانيت كبيرة.", "غرفة", "!غرف", "الغرف"},
			{"جلس الولد في *حانوت كبير.", "غرفة", "!غرف", ""},
			{"جلس الولد في هذا *الحانوت.", "غرفة", "!غرف", ""},
			{"احترق *الحانوت.", "غرفة", "!غرف", ""},
			{"ذهب إلى *الحانوت ثم أغلقه.", "غرفة", "!غرف", ""},
		},
		"nominal phrases": {
			{"مشى في *الزقاق.", "شارع ضيق", "شوارع ضيقة", "الشارع الضيق"},
			{"مشى في *الأزقة.", "شارع ضيق", "شوارع ضيقة", "الشوارع الضيقة"},
			{"دخل الولد *زقاقا.", "شارع ضيق", "شوارع ضيقة", "شارعا ضيقا"},
			{"مشى في *زقاق المدينة.", "شارع ضيق", "شوارع ضيقة", ""},
			{"مسح الأرض *بالخرقة.", "قطعة القماش", "قطع القماش", "بقطعة القماش"},
			{"سبح في المياه *الضحلة.", "غير عميق", "", "غير العميقة"},
			{"هو سعيد *للغاية.", "جدا", "=", "جدا"},
			{"خرج الولد *محاولا الهرب.", "وهو يحاول", "=", "وهو يحاول"},
			{"خرج الولد مسرعا *ومحاولا الهرب.", "وهو يحاول", "=", ""},
			{"جلس بين *الحانوتين.", "دكان", "دكاكين", "الدكانين"},
			{"جلس بين *الحانوتين.", "بيع", "", ""},
		},
		"names": {
			{"قال *غيث: مرحبا.", "مطر", "أمطار", ""},
			{"*غيث يحب اللعب.", "مطر", "أمطار", ""},
			{"هذا ولد اسمه *غيث.", "مطر", "أمطار", ""},
			{"لعب الولد مع *مشاكس.", "مشاغب", "مشاغبون", ""},
			{"هذا ولد *مشاكس.", "مشاغب", "مشاغبون", "مشاغب"},
			{"نزل *الغيث.", "مطر", "أمطار", "المطر"},
		},
	} {
		for _, c := range cases {
			sentences, err := words.Analyze(bundletest.Job(t.Context()), []string{strings.Replace(c[0], "*", "", 1)})
			if err != nil {
				t.Fatal(err)
			}
			s := &sentences[0]
			at := slices.IndexFunc(s.Tokens, func(token lang.Token) bool { return token.Start == strings.Index(c[0], "*") })
			word := s.AsWritten(s.Tokens[at])
			loaded.(*thesaurus).senses = lang.Senses{
				{Lemma: withoutWasla(word.Lemma), POS: word.POS}: {{Synonyms: []lang.Synonym{{Lemma: c[1], Form: c[2]}}}},
			}
			got := ""
			if replacements := loaded.Replacements(s, at); replacements != nil {
				got = replacements[0].Text
			}
			if got != c[3] {
				t.Errorf("%s: %s gives %q, want %q", kind, c[0], got, c[3])
			}
		}
	}
}
