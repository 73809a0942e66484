package editor_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/worker/internal/api"
)

func testMarks(t *testing.T, r *rig) {
	s := r.newSite(t)
	page := s.open().choose("#target", "grade 1")
	for language, sentences := range stories {
		text := story(language)
		page.focus().control(input.KeyA).paste(text).settle()
		want := s.score(schema.Document{Text: text, TargetGrade: new(1), Include: []schema.Include{schema.IncludeReasons}})
		var above, words []string
		var reasons []schema.Reason
		for _, sentence := range want.Sentences {
			if sentence.Above {
				above, reasons = append(above, text[sentence.Start:sentence.End]), sentence.Reasons
			}
			for _, word := range sentence.Words {
				words = append(words, text[word.Start:word.End])
			}
		}
		if len(above) == 0 || len(words) == 0 || len(reasons) == 0 {
			t.Fatalf("nothing in the story is hard: %+v", want)
		}
		page.expect("sentences", page.texts(".sentence"), sentences)
		page.expect("sentences above", page.texts(".sentence.above"), above)
		page.expect("hard words", page.texts(".cm-line .hard"), words)
		page.expect("right to left", page.is(`all(".cm-content:dir(rtl)").length`), language == "ar")
		page.expect("chart columns", len(page.texts("#chart li")), len(want.Distribution))
		grade, err := strconv.ParseFloat(page.text("#figure"), 64)
		check(t, err)
		page.expect("the grade leads", page.text("#caption") == "Grade" && math.Abs(grade-*want.Grade) < 0.051, true)

		page.KeyActions().Press(input.ShiftLeft).Type(input.F8).MustDo()
		shown := page.texts("#reasons li")
		page.expect("reasons", len(shown), len(reasons))
		for _, reason := range reasons {
			if !strings.Contains(strings.Join(shown, " "), reason.Text) {
				t.Errorf("%q lacks %+v", shown, reason)
			}
		}
	}
}

func testOwnScale(t *testing.T, r *rig) {
	s := r.newSite(t, func(s *site, options *api.Options) {
		s.model = "en-onestop"
		for i, model := range options.Models {
			options.Models[i].Default = model.Name == s.model
		}
	})
	page := s.open().choose("#target", "grade 2").paste(story("en")).settle()
	page.expect("caption", page.text("#caption"), "Level")
	page.expect("sentences", page.texts(".sentence"), stories["en"])
	page.expect("notice", strings.Contains(page.text("#notice"), "no school grades"), true)
	page.expect("targets", page.strings(`all("#target option").map((it) => it.value)`), []string{"", "level 1", "level 2", "level 3"})
	page.choose("#target", "level 1").expect("target and notice", page.texts("#notice, #chart .target span"), []string{"", "1"})
}

func testTargets(t *testing.T, r *rig) {
	page := r.newSite(t).open().paste(story("ar")).settle().choose("#target", "grade 3")
	replace := func(language string) string {
		page.focus().control(input.KeyA).paste(story(language)).settle()
		page.expect("sentences", page.texts(".sentence"), stories[language])
		page.expect("verdict", page.is(`!verdict.hidden`), true)
		return page.value("target")
	}
	page.expect("grade", []string{replace("vi"), replace("ar")}, []string{"grade 3", "grade 3"})
	page.choose("#target", "level 15") // Vietnamese has no such level.
	page.expect("level", []string{replace("vi"), replace("ar")}, []string{"grade 3", "level 15"})
	page.MustReload().MustWaitLoad()
	page.settle().expect("after a reload", page.text("#chart .target span"), "15")
}

func testLongChapter(t *testing.T, r *rig) {
	text := strings.Repeat(story("en"), 760) + "Consequently the obsequious plenipotentiary, who had been admonished, relinquished his incomprehensible epistemology."
	page := r.newSite(t).open().paste(text).settle()
	page.expect("long enough", len(strings.Fields(text)) > 20_000, true)
	for _, target := range []string{"", "grade 0"} {
		page.choose("#target", target).expect("notice", page.text("#notice"), "")
		page.until(`scrollY > 50_000 && all(".cm-line .hard").length`)
	}
	page.paste(strings.Repeat(strings.Repeat("ệ", 999)+"\n", 320)).settle().expect("notice", strings.Contains(page.text("#notice"), "a few chapters at a time"), true)
}

func testHungWorker(t *testing.T, r *rig) {
	s := r.newSite(t)
	page := s.open().paste(story("vi")).settle()
	s.hung.Store(true)
	// Calls time out when the test says so.
	page.MustEval(`() => { AbortSignal.timeout = () => (window.pending = new AbortController()).signal }`)
	page.control(input.Home).paste("Mèo 🐈 kêu. ").until(`document.body.dataset.state === "stale"`)
	page.expect("marks follow the edit", page.texts(".sentence"), stories["vi"])
	page.expect("the grade is faded", page.is(`getComputedStyle(figures).opacity < 0.5`), true)
	page.expect("the levels are gone", page.is(`getComputedStyle(all(".sentence")[0], "::before").display === "none"`), true)
	s.hung.Store(false)
	page.MustEval(`() => new Promise((resolve) => { new MutationObserver(resolve).observe(notice, { childList: true }); pending.abort() }).then(() => window.said = notice.textContent)`)
	page.expect("notice", page.is(`said.includes("out of date")`), true)
	page.settle().expect("new sentences", page.texts(".sentence"), append([]string{"Mèo 🐈 kêu."}, stories["vi"]...))
	page.expect("notice", page.text("#notice"), "")
}

func testNotices(t *testing.T, r *rig) {
	s := r.newSite(t)
	const text = "نام الأرنب الصغير في بيته. طلع القمر فوق الجبل.\n\nhttps://example.org/rabbit"
	want := s.score(schema.Document{Text: text})
	if len(want.Skipped) != 1 || len(want.Warnings) == 0 {
		t.Fatalf("the text should be short, and have an address: %+v", want)
	}
	page := s.open().paste(text).settle()
	page.expect("skipped", page.text(".cm-line .skipped"), text[want.Skipped[0].Start:want.Skipped[0].End])
	page.expect("why", strings.HasPrefix(page.text("#sentence-level"), "Not counted"), true)
	page.expect("warning", slices.Contains(page.texts("#warnings li"), "The text is very short, so one word can change its grade."), true)
	page.click("#formulas summary").until(`all("#formula-list dt").length`)
	page.expect("formulas for Arabic", page.texts("#formula-list dt"), []string{"OSMAN", "Al-Heeti"})

	for text, want := range map[string]string{
		"Le petit lapin est parti dans la forêt avec ses amis, et ils ont mangé des carottes.": "cannot level",
		"Ngay xua co mot con tho song trong rung voi me cua no va cac ban cua no.":             "without tone marks",
	} {
		page.focus().control(input.KeyA).paste(text).settle()
		page.expect(fmt.Sprintf("%q says %q", page.text("#notice"), want), strings.Contains(page.text("#notice"), want), true)
		page.expect("marks", page.texts(".sentence"), []string{})
	}
	page.control(input.KeyA).paste("# The Fox\n\nThe **little** fox ran home to his **mother** today.").settle()
	page.expect("Markdown", page.texts(".sentence"), []string{"The Fox", "The **little** fox ran home to his **mother** today."})
	page.choose("#language", "ar").expect("another language", strings.Contains(page.text("#notice"), "language that is chosen"), true)
}
