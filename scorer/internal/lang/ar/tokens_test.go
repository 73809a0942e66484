package ar

import (
	"strings"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

func wordVariant(text string) string {
	return strings.Join(appendWords(nil, &lang.Sentence{Text: text}), " ")
}

func TestTokensAreNormalised(t *testing.T) {
	for _, c := range []struct{ why, text, want string }{
		{"diacritics", "كَتَبَ الوَلَدُ الدَّرْسَ.", "كتب الولد الدرس ."},
		{"tanween on either side of its alef", "شكرًا جزيلاً", "شكرا جزيلا"},
		{"dagger alef and wasla", "هَٰذَا ٱلْبَيْتُ كبير.", "هذا البيت كبير ."},
		{"Quranic signs", "لَهُۥ مَا فِىٓ ۖ", "له ما فى"},
		{"tatweel", "البيت جمـــيل.", "البيت جميل ."},
		{"tatweel alone", "بيت ـــ باب", "بيت باب"},
		{"presentation forms", "هذا ﻛﺘﺎﺏ ﻻ يباع.", "هذا كتاب لا يباع ."},
		{"presentation forms with hamza", "اﻹنسان ﺳﺄﻝ", "الإنسان سأل"},
		{"presentation forms of diacritics", "ك\ufe76ت\ufe77ب\ufc60", "كتب"},
		{"ligatures of words", "ﷲ ﷺ", "الله صلى الله عليه وسلم"},
		{"decomposed hamza", "ا\u0654كل ا\u0655لى سو\u0654ال بي\u0654ر ا\u0653خر", "أكل إلى سؤال بئر آخر"},
		{"a vowel between seat and hamza", "ا\u064e\u0654كل", "أكل"},
		{"bidi and zero-width marks", "\ufeff\u202bك\u200dت\u200cا\u200bب\u200f.\u202c", "كتاب ."},
		{"spacing", " ذهب\u00a0الولد \t\r\nإلى\u2009البيت .", "ذهب الولد إلى البيت ."},
		{"digit sets", "3.5 ٣٫٥ ۳٫۵ ３", "3 . 5 3 . 5 3 . 5 3"},
		{"a number against a word", "و٧١٨ عام1970م", "و 718 عام 1970 م"},
		{"punctuation", "«نعم»، قال… – لماذا؟", `" نعم " , قال . . . - لماذا ؟`},
		{"a Persian keyboard", "کتابی", "كتابي"},
		{"other scripts", "وCafe\u0301 Café", "و Café Café"},
		{"symbols", "حلو❤️ ™", "حلو ™"},
		{"nothing", "\u200f \u064e", ""},
	} {
		if got := wordVariant(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestTokensPointIntoTheTextAsSent(t *testing.T) {
	const text = "\u200fقَالَ:\u00a0ﻻ، جمـيلٌ\u200f ١٢"
	var got []string
	for token := range tokenize(text) {
		got = append(got, text[token.start:token.end])
	}
	if got, want := strings.Join(got, "|"), "قَالَ|:|ﻻ|،|جمـيلٌ|١٢"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
