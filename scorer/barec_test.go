package scorer_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
	"github.com/readlevel/readlevel/scorer/bundle/bundletest"
	"github.com/readlevel/readlevel/worker/internal/eval"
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
		"نزل المطر. طار العصفور. الشجرة كبيرة. العش صغير. الوردة جميلة. الأرنب يأكل الجزر. البقرة تأكل العشب. " +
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
	if among.Level < alone.Level-2 || among.Level > alone.Level+1 || among.TypicalLevel > 7 {
		t.Errorf("among easy sentences: level %d and typical level %d, want about %d and 7 at most", among.Level, among.TypicalLevel, alone.Level)
	}
}

func TestEverydayArabicWordsHaveLowLevelsAndLearnedOnesHigh(t *testing.T) {
	s := open(t, scorer.Options{})
	for text, bounds := range map[string][2]int{
		strings.Join(firstStories(), " "): {1, 7},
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

func dataFile(t *testing.T, name string) io.Reader {
	t.Helper()
	data := bundletest.DataFolder(t)
	file, err := os.ReadFile(filepath.Join(data, name))
	if err != nil {
		t.Fatal(err)
	}
	return bytes.NewReader(file)
}

// The built-in bundle learned from BAREC dev, so these floors guard the way from
// text to level. Its model card has the figures for unseen documents.
func TestVerifyArabicLevelsOnBARECDev(t *testing.T) {
	labelled, err := eval.ReadLabelled("dev-sentences.csv", dataFile(t, "ar/barec/dev-sentences.csv"))
	if err != nil {
		t.Fatal(err)
	}
	report, err := labelled.Evaluate(t.Context(), open(t, scorer.Options{}), schema.Document{})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("sentence QWK %.3f, within one %.3f; document QWK %.3f", report.Sentences.QWK, report.Sentences.WithinOne, report.Documents.QWK)
	if report.Sentences.QWK < 0.805 || report.Sentences.WithinOne < 0.63 || report.Documents.QWK < 0.74 {
		t.Error("want at least 0.805, 0.63 and 0.74")
	}
	for _, each := range report.Sentences.Levels[:9] {
		if math.Abs(each.SignedError) > 2 {
			t.Errorf("level %d has a mean signed error of %+.1f, want within 2", each.Level, each.SignedError)
		}
	}
}

func TestVerifyRunningArabicTextIsLevelledLikeItsSentences(t *testing.T) {
	rows, err := csv.NewReader(dataFile(t, "ar/barec/dev-documents.csv")).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	s, text, level := open(t, scorer.Options{}), slices.Index(rows[0], "Sentences"), slices.Index(rows[0], "Readability_Level_19")
	qwk := func(column, between string) float64 {
		var table bytes.Buffer
		for _, row := range rows[1:] {
			line, _ := json.Marshal(map[string]string{column: strings.ReplaceAll(row[text], "\n", between), "readability_level_19": row[level]})
			table.Write(append(line, '\n'))
		}
		labelled, err := eval.ReadLabelled("dev-documents.jsonl", &table)
		if err != nil {
			t.Fatal(err)
		}
		report, err := labelled.Evaluate(t.Context(), s, schema.Document{})
		if err != nil {
			t.Fatal(err)
		}
		return report.Documents.QWK
	}
	split, lines, spaces := qwk("sentences", "\n"), qwk("text", "\n"), qwk("text", " ")
	t.Logf("document QWK %.3f from sentences, %.3f joined by line breaks, %.3f joined by spaces", split, lines, spaces)
	if math.Abs(split-lines) > 0.03 {
		t.Error("want the first two within 0.03")
	}
}

func TestVerifyArabicPictureBooksAreForChildren(t *testing.T) {
	books, err := xz.NewReader(dataFile(t, "ar/text/picture-books.jsonl.xz"))
	if err != nil {
		t.Fatal(err)
	}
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
