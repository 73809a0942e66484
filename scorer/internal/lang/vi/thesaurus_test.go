package vi

import (
	"strings"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
)

// tagged builds a sentence from words with spaces between, in which _ joins syllables and / comes
// before a tag. It also returns the place of the word that begins with *.
func tagged(words string) (s *lang.Sentence, at int) {
	s = &lang.Sentence{}
	for i, word := range strings.Fields(words) {
		word, marked := strings.CutPrefix(word, "*")
		if marked {
			at = i
		}
		form, pos, _ := strings.Cut(strings.ReplaceAll(word, "_", " "), "/")
		analysis := &lang.Analysis{Form: form, Lemma: form, POS: pos, Word: form != "," && form != ".", Detail: &tagger.Detail{Shape: tagger.Lower}}
		s.Tokens = append(s.Tokens, lang.Token{Start: len(s.Text), End: len(s.Text) + len(form), Analysis: analysis})
		s.Text += form + " "
	}
	return s, at
}

// Each case has a sentence, the tag and the easier words that the table gives, and the replacements.
func TestAnEasierWordFitsItsPlace(t *testing.T) {
	for kind, cases := range map[string][][4]string{
		"another tag": {
			{"cô rất *đon_đả/NOUN", "ADJ", "niềm nở", "niềm nở"},
			{"làng *kế/ADJ bên", "NOUN", "cách", ""},
		},
		"a verb that serves as a noun": {
			{"ông *tuân_thủ/VERB luật/NOUN", "VERB", "làm theo", "làm theo"},
			{"sự *tuân_thủ/VERB luật/NOUN", "VERB", "làm theo", ""},
			{"sự *hình_thành/VERB của hồ", "VERB", "có|tạo nên|xuất hiện", "xuất hiện"},
			{"những *nỗ_lực/NOUN của cô", "VERB", "ráng|cố gắng", "cố gắng"},
		},
		"degree and negation": {
			{"nhà *tráng_lệ/ADJ", "ADJ", "rất đẹp", "rất đẹp"},
			{"nhà vô_cùng *tráng_lệ/ADJ", "ADJ", "rất đẹp", "đẹp"},
			{"nhà *tráng_lệ/ADJ hơn", "ADJ", "rất đẹp|đẹp nhất", "đẹp"},
			{"việc không *bất_lợi/ADJ", "ADJ", "không có lợi|có hại", "có hại"},
		},
		"classifiers and counts": {
			{"một *thương_gia/NOUN", "NOUN", "người buôn bán", "người buôn bán"},
			{"người *thương_gia/NOUN", "NOUN", "người buôn bán", "buôn bán"},
			{"vị *thương_gia/NOUN", "NOUN", "nhà buôn", ""},
			{"hai/NUM *triều_thần/NOUN", "NOUN", "các quan", "quan"},
		},
		"a verb with its own object": {
			{"họ *giao_chiến/VERB .", "VERB", "đánh nhau", "đánh nhau"},
			{"họ *hội_ngộ/VERB bạn/NOUN", "VERB", "gặp nhau|gặp lại", "gặp lại"},
		},
		"rhythm": {
			{"bà rất *nhu_mì/ADJ", "ADJ", "hiền|hiền dịu", "hiền|hiền dịu"},
			{"bà *nhu_mì/ADJ và chăm_chỉ/ADJ", "ADJ", "hiền|hiền dịu", "hiền dịu"},
			{"nói một cách *nhu_mì/ADJ", "ADJ", "hiền|hiền dịu", "hiền dịu"},
		},
		"a word said twice": {
			{"ông *chất_phác/ADJ , thật_thà/ADJ", "ADJ", "thật thà|mộc mạc", "mộc mạc"},
			{"em *liên_tưởng/VERB đến biển", "VERB", "nghĩ đến|nghĩ", "nghĩ"},
		},
	} {
		for _, c := range cases {
			s, at := tagged(c[0])
			var sense lang.Sense
			for word := range strings.SplitSeq(c[2], "|") {
				sense.Synonyms = append(sense.Synonyms, lang.Synonym{Lemma: word, Form: word})
			}
			table := thesaurus{lang.Senses{{Lemma: s.At(at).Form, POS: c[1]}: {sense}}}
			var texts []string
			for _, replacement := range table.Replacements(s, at) {
				texts = append(texts, replacement.Text)
			}
			if got := strings.Join(texts, "|"); got != c[3] {
				t.Errorf("%s: %s gives %q, want %q", kind, c[0], got, c[3])
			}
		}
	}
}
