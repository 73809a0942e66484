package scorer_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

const (
	vietnameseStory = "Nhà bé Na có một chú mèo con. Chú mèo có bộ lông trắng. Sáng nào mèo cũng ra sân chơi. Mèo thấy một bạn bướm vàng. " +
		"Mèo chạy theo bướm. Bướm bay lên cao. Mèo mệt quá, nằm ngủ dưới gốc cây. Bé Na bế mèo vào nhà. "
	vietnameseNews = "Giá vàng trong nước sáng nay tiếp tục tăng mạnh theo đà của thị trường thế giới. Theo ghi nhận của phóng viên, " +
		"nhiều cửa hàng tại TP.HCM đã điều chỉnh giá bán ba lần chỉ trong hai giờ. Một chuyên gia cho biết nhà đầu tư đang lo ngại " +
		"lạm phát, song khuyên khách hàng không nên mua vào lúc này. "
	vietnameseLaw = "Nghị định này quy định chi tiết về trình tự, thủ tục thẩm định và phê duyệt quy hoạch sử dụng đất. Cơ quan quản lý " +
		"nhà nước có thẩm quyền chịu trách nhiệm tổ chức thanh tra, kiểm tra và xử lý vi phạm theo quy định của pháp luật. Tổ chức, " +
		"cá nhân có liên quan phải thực hiện đầy đủ nghĩa vụ tài chính quy định tại khoản 2 Điều này. "
	englishStory = "Tom has a small dog. The dog likes to play in the park. Every day they go there after school. Tom throws a ball. " +
		"The dog runs and brings it back. Then they walk home and eat dinner. "
	englishEssay = "Beleaguered by dwindling revenues, the conglomerate has embarked on a sweeping overhaul that critics deride as belated. " +
		"Its architects, undeterred, contend that piecemeal concessions would merely exacerbate the malaise, alienating investors " +
		"already wary of the sector's notorious volatility. Whether such audacity proves prescient or ruinous remains fiercely contested. "
)

func TestDocumentsGetTheirKindsOfLevel(t *testing.T) {
	s := open(t, scorer.Options{})
	for _, each := range []struct {
		text                  string
		lowest, highest, band int
	}{
		{vietnameseStory, 1, 2, 1}, {vietnameseNews, 6, 12, 2}, {vietnameseLaw, 10, 12, 3}, {englishStory, 1, 2, 0}, {englishEssay, 11, 13, 0},
	} {
		r := score(t, s, schema.Document{Text: each.text})
		if min(r.Level, r.TypicalLevel) < each.lowest || max(r.Level, r.TypicalLevel) > each.highest || r.Coarse["band"] != each.band {
			t.Errorf("%.30s: level %d, typically %d, %v", each.text, r.Level, r.TypicalLevel, r.Coarse)
		}
		retold := strings.Repeat(each.text+"\n"+norm.NFD.String(each.text), 50)
		if again := score(t, s, schema.Document{Text: retold}); again.Level != r.Level || !maps.Equal(again.Coarse, r.Coarse) {
			t.Errorf("%.30s: level %d and %v, but told again and again %d and %v", each.text, r.Level, r.Coarse, again.Level, again.Coarse)
		}
	}
}

func TestAShortSentenceOfEasyWordsIsEasy(t *testing.T) {
	s := open(t, scorer.Options{})
	for _, each := range []struct {
		language, text string
		highest        int
	}{{"en", "Cat", 1}, {"en", "Hello!", 1}, {"en", "The End", 1}, {"vi", "Con mèo của tôi đâu?", 5}} {
		if level := score(t, s, schema.Document{Language: each.language, Text: each.text}).Level; level > each.highest {
			t.Errorf("%q has level %d", each.text, level)
		}
	}
}

func TestALevelDoesNotGrowWithLength(t *testing.T) {
	s := open(t, scorer.Options{})
	for language, story := range map[string]string{"vi": vietnameseStory, "en": englishStory} {
		sentences := shuffled(rand.New(rand.NewPCG(3, 4)), story, 6000, 9)
		page := score(t, s, schema.Document{Language: language, Sentences: sentences[:60]})
		if book := score(t, s, schema.Document{Language: language, Sentences: sentences}); book.Level != page.Level {
			t.Errorf("%s: a page has level %d, and a book of the same words %d", language, page.Level, book.Level)
		}
	}
}

func TestABooksLevelIsTheSameWhetherOrNotItsAnalysisWasKept(t *testing.T) {
	s, random := open(t, scorer.Options{}), rand.New(rand.NewPCG(8, 9))
	doc := schema.Document{Language: "vi", Sentences: append(shuffled(random, vietnameseStory, 500, 20), shuffled(random, vietnameseLaw, 1000, 20)...)}
	again := score(t, s, doc)
	doc.Include = []schema.Include{schema.IncludeWords}
	if kept := score(t, s, doc); kept.Level != again.Level || !maps.Equal(kept.Coarse, again.Coarse) || kept.Level < 4 || kept.Level > 10 {
		t.Errorf("a book of stories and then law has level %d and %v, or %d and %v", again.Level, again.Coarse, kept.Level, kept.Coarse)
	}
}

func TestADocumentsLevelGoesWithItsSentencesAndItsBand(t *testing.T) {
	s, random := open(t, scorer.Options{}), rand.New(rand.NewPCG(6, 7))
	for i := range 200 {
		doc := schema.Document{Language: "vi", Sentences: shuffled(random, vietnameseLaw+strings.Repeat(vietnameseStory, i%3), 1+i%4, 12)}
		if i%2 == 0 {
			doc.Aggregate = schema.AggregateMean
		}
		doc.Sentences[0] += " của các người"
		r := score(t, s, doc)
		if r.Coarse["band"] == 3 && r.Coarse["school"] == 1 || r.Level > r.Sentences[r.Hardest[0]].Level+1 || len(doc.Sentences) == 1 && r.Level != r.TypicalLevel {
			t.Errorf("%q: level %d and %v, with sentences at %v", doc.Sentences, r.Level, r.Coarse, sentenceLevels(r))
		}
	}
}

func TestAClassifierThatDoesNotFitStopsTheStart(t *testing.T) {
	for complaint, damage := range map[string]func(*bundle.Classifier){
		`no graph named "other"`: func(c *bundle.Classifier) { c.Graph = "other" },
		`needs a "window"`:       func(c *bundle.Classifier) { c.Window = 0 },
		`"floors" that rise`:     func(c *bundle.Classifier) { c.Coarse = []bundle.Coarse{{Name: "band", Floors: []int{2, 3}}} },
		"must write one score":   func(c *bundle.Classifier) { c.Coarse = []bundle.Coarse{{Name: "band", Floors: []int{1, 3}}} },
		"2 rising numbers":       func(c *bundle.Classifier) { c.Cuts = c.Cuts[1:] },
		`no feature "charm"`:     func(c *bundle.Classifier) { c.Features[0] = "charm" },
		`no variant "roots"`:     func(c *bundle.Classifier) { c.Bag.Variant = "roots" },
		"cell, part or pair":     func(c *bundle.Classifier) { c.Bag.Terms[0].Unit = "triple" },
		"does not fit a graph":   func(c *bundle.Classifier) { c.Features = c.Features[1:] },
		"does not run as":        func(c *bundle.Classifier) { c.Bag.Terms = append(c.Bag.Terms, c.Bag.Terms[0]) },
	} {
		t.Run(complaint, func(t *testing.T) {
			b := &ownBundle{t: t, folder: t.TempDir()}
			b.must(os.CopyFS(b.folder, os.DirFS(filepath.Join("internal", "model", "bundle", "builtin", "en-onestop"))))
			b.must(json.Unmarshal(b.read("manifest.json"), &b.Manifest))
			damage(b.Levels.Classifier)
			b.save()
			s, err := scorer.New(scorer.Options{ModelDir: b.folder, Device: scorer.CPU})
			if err == nil {
				defer s.Close()
				_, err = s.Score(t.Context(), &schema.Document{ID: "story", Language: "en", Model: "en-onestop", Text: englishStory})
			}
			if err == nil || !strings.Contains(err.Error(), complaint) || !strings.Contains(err.Error(), b.folder) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func BenchmarkDocuments(b *testing.B) {
	s := open(b, scorer.Options{})
	for language, text := range map[string]string{"vi": vietnameseStory + vietnameseNews + vietnameseLaw, "en": englishStory + englishEssay} {
		doc := schema.Document{Language: language, Sentences: shuffled(rand.New(rand.NewPCG(1, 1)), text, 60, 30)}
		words := score(b, s, doc).Words
		b.Run(language, func(b *testing.B) {
			for b.Loop() {
				score(b, s, doc)
			}
			b.ReportMetric(float64(words*b.N)/b.Elapsed().Seconds(), "words/s")
		})
	}
}
