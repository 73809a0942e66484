package scorer_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
)

func checkRefused(t *testing.T, s *scorer.Scorer, sent, language string, code schema.Code, cause string) {
	t.Helper()
	for _, stated := range []string{language, ""} {
		_, err := s.Score(t.Context(), &schema.Document{ID: "a", Text: sent, Language: stated})
		if err == nil || schema.AsError(err).Code != code || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q sent as %q gives %v, want %s for %s", sent, stated, err, code, cause)
		}
	}
}

// readAs shows bytes as a program does that takes them for an encoding.
func readAs(encoding *charmap.Charmap, bytes string) string {
	shown, _ := encoding.NewDecoder().String(bytes)
	return shown
}

func TestGarbledTextIsRefusedWithItsCause(t *testing.T) {
	s := open(t, scorer.Options{})
	texts := map[string]string{"ar": "ذهب الولد إلى المدرسة.", "vi": "Hôm nay trời mưa to. Bé ở nhà chơi với mẹ.", "en": "It’s a cat. “Look at it,” said Tom."}
	for language, whole := range texts {
		for _, encoding := range []*charmap.Charmap{charmap.Windows1252, charmap.ISO8859_1, charmap.Windows1256, charmap.Windows1258, charmap.Windows1251, charmap.Macintosh, charmap.CodePage437} {
			checkRefused(t, s, readAs(encoding, whole), language, schema.InvalidEncoding, "UTF-8 that was read as")
		}
	}
	for name, encoding := range map[string]*charmap.Charmap{"Windows-1256": charmap.Windows1256, "ISO-8859-6": charmap.ISO8859_6} {
		stored, _ := encoding.NewEncoder().String(texts["ar"] + " ثم لعب مع أصدقائه في الحديقة.")
		checkRefused(t, s, readAs(charmap.Windows1252, stored), "ar", schema.InvalidEncoding, name)
	}
	for _, c := range []struct{ language, sent, cause string }{
		{"vi", "HÃ´m nay trá»i mÆ°a to. BÃ© á»Ÿ nhÃ  chÆ¡i vá»›i máº¹.", "Windows 1252"},
		{"vi", readAs(charmap.Windows1252, readAs(charmap.Windows1252, texts["vi"])), "Windows 1252"},
		{"vi", "H«m nay trêi ®Ñp, chóng em ®i häc. C« gi¸o kÓ chuyÖn rÊt hay.", "TCVN3"},
		{"vi", "Con mÌo n»m ngñ trªn ghÕ.", "TCVN3"},
		{"vi", "BÐ ®i häc. MÑ ®i chî.", "TCVN3"},
		{"vi", "Hoâm nay trôøi ñeïp, chuùng em ñi hoïc.", "VNI"},
		{"vi", "Con meøo naèm nguû.", "VNI"},
		{"vi", "Hôm nay trõÌi ðeòp, chúng em ði hoòc.", "Windows-1258"},
		{"vi", "Hôm nay tr?i m?a to. Bé ? nhà ch?i v?i m?.", "question marks"},
		{"vi", "H\ufffdm nay tr\ufffdi m\ufffda to.", "question marks"},
		{"vi", "Chúng em ?ang h?c ti?ng Vi?t.", "question marks"},
		{"en", "We?re late and it?s dark.", "question marks"},
		{"ar", "??? ????? ??? ???????.", "question marks"},
	} {
		checkRefused(t, s, c.sent, c.language, schema.InvalidEncoding, c.cause)
	}
}

func TestMarkupSentAsTextIsRefused(t *testing.T) {
	s := open(t, scorer.Options{})
	for sent, cause := range map[string]string{
		"<p>Bé đi học.</p><p>Mẹ đi chợ.</p><p>Bà ở nhà.</p>": `"html"`,
		"<div class=\"story\">\n  Bé đi học.\n</div>":        `"html"`,
		"Bé đi học.<br>Mẹ đi chợ.<br/>Bà ở nhà.":             `"html"`,
		"Bé đi <b>học</b>. Mẹ đi chợ.":                       `"html"`,
		"B&eacute; đi học. B&agrave; ở nh&agrave;.":          `"html"`,
		"# Đi học\n\nBé đi **học**. Mẹ đi [chợ](/cho.html).": `"markdown"`,
		`{\rtf1\ansi Bé đi học.\par}`:                        "RTF",
	} {
		checkRefused(t, s, sent, "vi", schema.InvalidValue, cause)
		score(t, s, schema.Document{Text: sent, Language: "vi", Skip: schema.SkipNone})
	}
}

func TestTextThatOnlyLooksDamagedIsLevelled(t *testing.T) {
	s := open(t, scorer.Options{})
	for _, sent := range []string{
		"هل هذا خطأ؟", "أ، ب، ط، ظ، هذه حروف.", "أين أنت?أنا هنا?نعم.", "ĐÃ… Bà đã về.", "The naïve boy went to the café’s garden.", "What??? Really??? Yes, it is true.",
		"Con mèo đâu rồi?mẹ có thấy không?sao nó chưa về?", "Bà về chưa ạ?em đi không?ai ở nhà?", "Where is it?can you see it?is it here?",
		"The <p> tag starts a paragraph, and </p> ends it.", "We know that 2 < 3 and 5 > 4, and so do Tom & Ann.", "* * *\nThe cat is #1 and sat on a mat [a red one] (at last).",
	} {
		if got := scoreWithText(t, s, schema.Document{Text: sent}); got.Level == 0 {
			t.Errorf("%q has no level", sent)
		}
	}
}
