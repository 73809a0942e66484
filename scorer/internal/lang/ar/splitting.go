package ar

import (
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/text"
)

func splitting() text.Rules {
	// The verb comes first, or after "thus". It is listed in the masculine and the feminine.
	speech := strings.Fields("يقول تقول قلت قالوا قالها قالتها نادى نادت سألت سألته سألتها سألني سأله سألها أجابه أجابها أجابته أجبت")
	for verb := range strings.FieldsSeq("قال سأل أجاب صاح صرخ همس هتف رد تساءل تمتم أضاف غمغم أردف علق") {
		speech = append(speech, verb, verb+"ت")
	}
	return text.Rules{
		// Doctor, professor and both. م is left out: more often than "engineer"
		// it is the era of a year that ends a sentence.
		Titles: []string{"د", "ود", "أ", "وأ", "ا"},
		// Page, part, edition, issue, and died or telephone.
		Numbered:     []string{"ص", "ج", "ط", "ع", "ت"},
		Speech:       speech,
		SpeakerWords: 1,
	}
}
