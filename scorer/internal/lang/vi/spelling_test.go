package vi

import (
	"strings"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
)

func TestEverySpellingOfASyllableHasOneForm(t *testing.T) {
	tokenizer := &tagger.Tokenizer{Spell: spell, Fold: fold}
	for want, spellings := range map[string]string{
		"hòa": "hoà HOÀ hoa\u0300 ho\u0340a", "thủy": "thuỷ", "khỏe": "khoẻ", "đại": "Đaị Ðại ðạI", "hoàng": "hòang",
		"quả": "qủa", "quý": "qúy quí qúi", "già": "gìa", "gì": "Gì", "giữa": "gĩưa giưã", "người": "ngừơi ngươì",
		"việt": "vịêt vie\u0302\u0323t", "ngoài": "ngòai", "khuỷu": "khủyu", "của": "cuả", "thuở": "thủơ", "xoóc": "xóoc",
		"kĩ": "kỹ", "lí": "lý", "ý": "Ý", "tay": "Tay", "café": "Café", "ô-tô-hòa": "ô-tô-hoà",
	} {
		for spelling := range strings.FieldsSeq(spellings + " " + want) {
			if got := tokenizer.Normalize(spelling); got != want {
				t.Errorf("%+q has the form %q, want %q", spelling, got, want)
			}
		}
	}
}

func TestSyllablesAreToldFromForeignSpellings(t *testing.T) {
	for want, forms := range map[bool]string{
		true:  "a ở gì giếng quyển nghiêng khuya rượu quốc yêu xoong",
		false: "web internet km fax blog jean book as",
	} {
		for form := range strings.FieldsSeq(forms) {
			if isSyllable(form) != want {
				t.Errorf("isSyllable(%q) is not %t", form, want)
			}
		}
	}
}
