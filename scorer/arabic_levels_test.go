package scorer_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
	"github.com/readlevel/readlevel/scorer"
)

// firstStories are in everyday words, two or three to a sentence.
func firstStories() []string {
	return []string{
		"نام الطفل. طلع القمر.",
		"هذا بيتي. بيتي كبير. هذه أمي. هذا أبي. أحب أمي. أحب أبي.",
		"عندي قطة. القطة صغيرة. القطة تشرب الحليب. القطة تلعب. نامت القطة.",
		"جاء الصباح. طلعت الشمس. قام سامي. غسل وجهه. شرب الحليب. أكل الخبز. لبس حذاءه. ذهب إلى المدرسة.",
		"هذه كرة. الكرة حمراء. رمى علي الكرة. جرى الكلب. أخذ الكلب الكرة. ضحك علي.",
		"البحر أزرق. السمكة تسبح. الولد يسبح. البنت تلعب. الرمل أصفر. الجو جميل. رجعنا إلى البيت.",
		"نزل المطر. طار العصفور. الشجرة كبيرة. العش صغير. الوردة جميلة. الأرنب يأكل التفاح. البقرة تأكل العشب. " +
			"الحصان سريع. الفيل كبير. النملة صغيرة. القرد يحب الموز. الأسد قوي. جاء الليل. نام الأرنب. نام الأسد.",
	}
}

func TestArabicStoriesOfShortEverydaySentencesAreEasy(t *testing.T) {
	s := open(t, scorer.Options{})
	stories := firstStories()
	for _, story := range append(stories, strings.Join(stories, "\n")) {
		once := score(t, s, schema.Document{Language: "ar", Text: story})
		if once.Level > 7 {
			t.Errorf("%s\nhas level %d from %v, want 7 at most", story, once.Level, sentenceLevels(once))
		}
		again := score(t, s, schema.Document{Language: "ar", Text: strings.Repeat(story+"\n", 10)})
		if again.Level != once.Level || again.TypicalLevel != once.TypicalLevel {
			t.Errorf("%s\nhas level %d, but %d when told ten times", story, once.Level, again.Level)
		}
	}
}

func TestAHardArabicSentenceSetsItsDocumentsLevel(t *testing.T) {
	s := open(t, scorer.Options{})
	alone := score(t, s, schema.Document{Language: "ar", Text: hardArabic})
	if alone.Level != alone.Sentences[0].Level || alone.Level < 13 {
		t.Fatalf("level %d from %v, want the sentence's, of 13 or more", alone.Level, sentenceLevels(alone))
	}
	among := score(t, s, schema.Document{Language: "ar", Text: strings.Join(firstStories(), "\n") + "\n" + hardArabic})
	if among.Level < max(alone.Level-3, among.TypicalLevel+3) || among.Level > alone.Level+1 || among.TypicalLevel > 7 {
		t.Errorf("among easy sentences: level %d and typical level %d, want about %d and 7 at most", among.Level, among.TypicalLevel, alone.Level)
	}
}

func TestEverydayArabicWordsHaveLowLevelsAndLearnedOnesHigh(t *testing.T) {
	s := open(t, scorer.Options{})
	for text, bounds := range map[string][2]int{
		strings.Join(firstStories(), " "): {1, 8},
		"الاستقراء الميتافيزيقا البيروقراطية الأكسدة": {11, 19},
	} {
		result := score(t, s, schema.Document{Language: "ar", Text: text, Include: []schema.Include{schema.IncludeWords}})
		for _, sentence := range result.Sentences {
			for _, word := range sentence.Words {
				if word.Level < bounds[0] || word.Level > bounds[1] {
					t.Errorf("%s has level %d, want %d to %d", word.Lemma, word.Level, bounds[0], bounds[1])
				}
			}
		}
	}
}

func TestVerifyArabicPictureBooksAreForChildren(t *testing.T) {
	books := bytes.NewReader(schematest.Data(t, "ar/text/picture-books.jsonl.xz"))
	s := open(t, scorer.Options{})
	var typical []int
	for lines := json.NewDecoder(books); lines.More(); {
		var book struct{ Text string }
		if err := lines.Decode(&book); err != nil {
			t.Fatal(err)
		}
		typical = append(typical, score(t, s, schema.Document{Text: book.Text}).TypicalLevel)
	}
	slices.Sort(typical)
	t.Logf("typical levels %v", typical)
	if median := typical[len(typical)/2]; median > 10 {
		t.Errorf("the median typical level is %d, want 10 at most", median)
	}
}
