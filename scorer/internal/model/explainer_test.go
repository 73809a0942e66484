package model

import (
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle/bundletest"
)

// analyse returns a sentence, and the index of the token that stands after its "*".
func analyse(t *testing.T, all []*Language, code, marked string) (*Language, *lang.Sentence, int) {
	t.Helper()
	l := all[slices.IndexFunc(all, func(l *Language) bool { return l.Code == code })]
	analyzer, err := l.LoadAnalyzer()
	if err != nil {
		t.Fatal(err)
	}
	sentences, err := analyzer.Analyze(bundletest.Job(t.Context()), []string{strings.Replace(marked, "*", "", 1)})
	if err != nil {
		t.Fatal(err)
	}
	return l, &sentences[0], slices.IndexFunc(sentences[0].Tokens, func(token lang.Token) bool { return token.Start == strings.Index(marked, "*") })
}

func TestAReplacementTakesTheFormOfItsWord(t *testing.T) {
	all := languages(bundletest.Library(t))
	for _, c := range [][3]string{
		{"en", "She *purchased a hat.", "bought"},
		{"en", "THEY ARE *PURCHASING HATS.", "BUYING"},
		{"en", "*Beverages are sold here.", "Drinks"},
		{"en", "It was an *enormous dog.", "a huge"},
		{"en", "They *participated in the race.", "took part"},
		{"en", "The king *ceded the land.", "gave up"},
		{"en", "He *managed to run.", ""},
		{"vi", "Cô gái *cảm tạ ông.", "cảm ơn"},
		{"vi", "*Hoàng đế rất vui.", "Vua"},
		{"ar", "قال الأولاد إنهم *سيدركون السبب.", "سيعرفون"},
		{"ar", "هو *يمنحها كتابا.", "يعطيها"},
		{"ar", "لم *يمنح الولد كتابا.", "يعط"},
		{"ar", "هي *منحت الولد كتابا.", "أعطت"},
		{"ar", "*منحت الولد كتابا.", ""}, // أعطت or أعطيت
		{"ar", "ذهب الولد *للحانوت.", "للدكان"},
		{"ar", "فتح الرجل *حانوتا.", "دكانا"},
		{"ar", "هذه حياة *الأثرياء.", "الأغنياء"},
		{"ar", "نظرت إلى المدفأة *العتيقة.", "القديمة"},
		{"ar", "وقف الصديق معه في *محنته.", "مشكلته"},
	} {
		l, sentence, token := analyse(t, all, c[0], c[1])
		thesaurus, err := l.loadThesaurus()
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if replacements := thesaurus.Replacements(sentence, token); replacements != nil {
			if got = replacements[0].Text; replacements[0].Also != nil {
				got = replacements[0].Also.Text + " " + got
			}
		}
		if got != c[2] {
			t.Errorf("%s: got %q, want %q", c[1], got, c[2])
		}
	}
}

func TestConstructionsAreFoundInTheirPlace(t *testing.T) {
	all := languages(bundletest.Library(t))
	for _, c := range []struct {
		language, text string
		want           schema.ReasonCode
	}{
		{"ar", "*كان الجو جميلا.", schema.ReasonKana},
		{"ar", "*إنه ولد صغير.", schema.ReasonInna},
		{"ar", "جاء الولد *الذي فاز.", schema.ReasonRelativeClause},
		{"ar", "*إذا جاء الولد لعبنا.", schema.ReasonConditional},
		{"ar", "جاء *الولدان.", schema.ReasonDual},
		{"ar", "قرأ الولد *كتابه.", schema.ReasonAttachedPronoun},
		{"ar", "*قيل له ذلك.", schema.ReasonPassive},
		{"vi", "Con cá *bị bắt.", schema.ReasonPassive},
		{"vi", "*Nếu trời mưa thì em ở nhà.", schema.ReasonConditional},
		{"en", "The cake *was quickly eaten.", schema.ReasonPassive},
		{"en", "I saw the man *who ran.", schema.ReasonRelativeClause},
		{"en", "We left *because it rained.", schema.ReasonSubordinateClause},
		{"en", "It has *1,250 legs.", schema.ReasonNumber},
	} {
		l, sentence, token := analyse(t, all, c.language, c.text)
		traits := slices.DeleteFunc(l.Traits(sentence), func(trait lang.Trait) bool { return trait.Count > 0 })
		if len(traits) != 1 || traits[0].Code != c.want || traits[0].From != token {
			t.Errorf("%s: got %+v, want %s", c.text, traits, c.want)
		}
	}
}
