package editor_test

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/google/go-cmp/cmp"

	"github.com/readlevel/readlevel/schema"
)

var picture = flag.String("picture", "", "write a picture of the page to this file")

// Each story has a line of easy sentences, and a hard one that wraps.
var stories = map[string][]string{
	"ar": {"نام 🐰 الأرنب.", "طَلَعَ القَمَرُ 👨‍👩‍👧 فوق البيت.", "إن انعكاس الأشعة الكهرومغناطيسية (laser) على الأسطح المصقولة ظاهرة فيزيائية استرعت انتباه الفلاسفة منذ 2000 سنة."},
	"vi": {"Bé 🐰 đi ngủ.", "Me\u0323 ru be\u0301 👨‍👩‍👧 ngu\u0309.", "Hiện tượng phản xạ quang học trên bề mặt chất lỏng từ lâu đã là đối tượng nghiên cứu của các triết gia cổ đại."},
}

func story(language string) string {
	s := stories[language]
	return s[0] + " " + s[1] + "\n\n" + s[2] + "\n"
}

func (p tab) expect(what string, got, want any) {
	p.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		p.t.Errorf("%s: %s", what, diff)
	}
}

func TestPage(t *testing.T) {
	browser := startBrowser(t)
	drafts := startLanes(t)
	address := drafts.serve(t, nil)
	open := func(t *testing.T) tab { return openTab(t, browser, address).settle() }

	for language, sentences := range stories {
		t.Run("marks fall on the right characters in "+language, func(t *testing.T) {
			page := open(t).write(story(language)).settle().choose("#target", "2")
			page.expect("sentences", page.texts("#marks .sentence"), sentences)
			page.expect("misplaced marks", page.misplaced(), []string{})
			page.expect("right to left", page.MustEval(`() => draft.matches(":dir(rtl)")`).Bool(), language == "ar")

			want, err := drafts.scorer.Score(t.Context(), &schema.Document{ID: language, Text: story(language), Target: new(2), Offsets: schema.OffsetsUTF8})
			check(t, err)
			above, words := []string{}, []string{}
			for _, sentence := range want.Sentences {
				if sentence.Above {
					above = append(above, story(language)[sentence.Start:sentence.End])
				}
				for _, word := range sentence.Words {
					words = append(words, story(language)[word.Start:word.End])
				}
			}
			if len(above) == 0 || len(words) == 0 {
				t.Fatalf("nothing in the story is hard: %+v", want)
			}
			page.expect("sentences above", page.texts("#marks .above"), above)
			page.expect("hard words", page.texts("#marks .hard"), words)
			page.expect("levels", page.texts("#level, #typical"), []string{fmt.Sprint(want.Level), fmt.Sprint(want.TypicalLevel)})
			page.expect("chart columns", len(page.texts("#chart li")), len(want.Distribution))
		})
	}

	t.Run("pasted markup stays text", func(t *testing.T) {
		const markup = `<img src=x onerror="document.title='run'"><b>نام الأرنب الصغير في بيته الكبير</b> &amp; طلع القمر فوق الجبل</textarea>`
		page := open(t).choose("#language", "ar")
		page.MustElement("#draft").MustFocus()
		pasted := strings.Repeat("نام الأرنب الصغير في بيته. ", 30) + markup // With less prose it would be refused as HTML.
		page.MustInsertText(pasted)
		page.settle().expect("text", page.texts("#marks"), []string{pasted})
		page.expect("marked", strings.Contains(strings.Join(page.texts("#marks .sentence"), " "), "<b>نام"), true)
		page.expect("elements", page.texts("#marks :not(div, span), aside img, aside button span *"), []string{})
		page.expect("title", page.texts("title"), []string{"readlevel"})
	})

	t.Run("marks follow edits while the worker is away", func(t *testing.T) {
		page := open(t).write(story("vi")).settle()
		drafts.cut.Store(true)
		page.MustEval(`() => draft.setSelectionRange(0, 0)`)
		page.write("Mèo 🐈 kêu. ").MustWait(`() => notice.textContent.includes("trying again")`)
		page.expect("old sentences", page.texts("#marks .sentence"), stories["vi"])
		drafts.cut.Store(false)
		page.settle().expect("new sentences", page.texts("#marks .sentence"), append([]string{"Mèo 🐈 kêu."}, stories["vi"]...))
	})

	t.Run("the keyboard reaches hard sentences and formulas", func(t *testing.T) {
		page := open(t).write(story("ar")).settle().choose("#target", "7 by grade")
		page.press(input.F8)
		selected := page.MustEval(`() => draft.value.slice(draft.selectionStart, draft.selectionEnd)`).Str()
		page.expect("selection", selected, page.texts("#marks .above")[0])
		for range 50 {
			if page.press(input.Tab); page.MustHas("summary:focus") {
				break
			}
		}
		page.press(input.Enter)
		page.MustElement("#formula-list dt")
		page.expect("formulas", slices.Contains(page.texts("#formula-list dt"), "OSMAN"), true)
	})

	t.Run("each language keeps its target, also over a reload", func(t *testing.T) {
		page := open(t).write(story("ar")).settle().choose("#target", "15")
		replace := func(language string) string {
			page.MustElement("#draft").MustSelectAllText()
			page.MustInsertText(story(language))
			page.settle().expect("sentences", page.texts("#marks .sentence"), stories[language])
			return page.MustEval(`() => target.value`).Str()
		}
		page.expect("targets", []string{replace("vi"), replace("ar")}, []string{"", "15"})
		page.MustReload().MustWaitLoad()
		page.settle().expect("sentences", page.texts("#marks .sentence"), stories["ar"])
		page.expect("target in the chart", page.texts("#chart .target span"), []string{"15"})
	})

	t.Run("another site cannot send a draft", func(t *testing.T) {
		other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Another site") }))
		defer other.Close()
		before := drafts.drafts.Load()
		page := openTab(t, browser, other.URL)
		page.MustEval(`(url) => Promise.allSettled(["cors", "no-cors"].map((mode) =>
			fetch(url, { method: "POST", mode, headers: { "Content-Type": "application/json" }, body: '{"id":"a","text":"b"}' })))`, address+"/v1/draft")
		page.expect("drafts", drafts.drafts.Load(), before)
	})

	t.Run("the page asks for a token until it has the right one", func(t *testing.T) {
		const token = "0123456789abcdef"
		page := openTab(t, browser, drafts.serve(t, map[string]string{token: "acme"}))
		for _, step := range [][2]string{{"needs a token", "wrong"}, {"does not know", token}} {
			page.MustWait(`(why) => document.querySelector("dialog[open]")?.textContent.includes(why)`, step[0])
			page.MustInsertText(step[1])
			page.press(input.Enter)
		}
		page.settle().MustElement("#draft").MustFocus()
		page.write(story("vi")).settle().expect("sentences", page.texts("#marks .sentence"), stories["vi"])
	})

	t.Run("each sample is scored", func(t *testing.T) {
		for _, language := range []string{"vi", "en", "ar"} {
			page := open(t)
			page.MustElement("#samples :lang(" + language + ")").MustClick()
			page.settle().expect(language+" notice", page.texts("#notice"), []string{""})
			if *picture != "" && language == "ar" {
				page.MustSetViewport(1200, 830, 1, false)
				page.choose("#target", "11 by grade").MustElement("#hardest-list button").MustClick()
				page.press(input.ArrowLeft)
				page.MustEval(`() => scrollTo(0, 0)`)
				page.MustScreenshot(*picture)
			}
		}
	})
}
