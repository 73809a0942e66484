package editor_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/readlevel/readlevel/worker/internal/api"
)

// Each story has a line of easy sentences, and a hard one that wraps.
var stories = map[string][]string{
	"ar": {"نام 🐰 الأرنب.", "طَلَعَ القَمَرُ 👨‍👩‍👧 فوق البيت.", "إن انعكاس الأشعة الكهرومغناطيسية (laser) على الأسطح المصقولة ظاهرة فيزيائية استرعت انتباه الفلاسفة منذ 2000 سنة."},
	"vi": {"Bé 🐰 đi ngủ.", "Me\u0323 ru be\u0301 👨‍👩‍👧 ngu\u0309.", "Hiện tượng phản xạ quang học trên bề mặt chất lỏng từ lâu đã là đối tượng nghiên cứu của các triết gia cổ đại."},
	"en": {"The 🐰 went to bed.", "The moon 👨‍👩‍👧 came up.", "Subsequently the inhabitants, who were astonished by the phenomenon, purchased an enormous telescope and commenced their observations."},
}

func story(language string) string {
	s := stories[language]
	return s[0] + " " + s[1] + "\n\n" + s[2] + "\n"
}

// TestPage runs every browser test on one rig, which is slow to start. No test rests on a model's exact levels.
func TestPage(t *testing.T) {
	r := startRig(t)
	for name, test := range map[string]func(*testing.T, *rig){
		"marks and figures are the worker's in each language": testMarks,
		"a scale without grades leads with the level":         testOwnScale,
		"a target outlasts a change of language":              testTargets,
		"a long chapter keeps its levels and hard words":      testLongChapter,
		"old levels do not pass for current ones":             testHungWorker,
		"skipped text, warnings and errors are explained":     testNotices,

		"a click replaces a word in one undo step": testSuggestions,
		"a known word is no longer hard":           testKnownWords,
		"vowel marks are added, and doubts marked": testVowels,

		"a story outlasts its tab and a slow start": testClosedTab,
		"a story that is typed over is kept":        testReplacedStory,
		"two tabs lose nothing":                     testTwoTabs,
		"another tab's settings leave undo alone":   testOtherTabsSettings,
		"a story that cannot be kept says so":       testFullStorage,
		"undo goes by word and has no end":          testUndo,
		"files open as new stories":                 testOpen,
		"a file keeps its lines without words":      testOpenWordless,
		"the text and the report are saved":         testSave,

		"the page speaks the browser's language": testLanguages,
		"a phone shows grade and advice":         testPhone,
		"a printed page has all of the text":     testPrint,

		"pasted markup stays text":             testMarkup,
		"another site cannot send a draft":     testOtherSite,
		"the page asks until a token is right": testToken,
	} {
		t.Run(name, func(t *testing.T) { test(t, r) })
	}
}

func testMarkup(t *testing.T, r *rig) {
	const markup = `<img src=x onerror="document.title='run'"><b>نام الأرنب الصغير في بيته الكبير</b> &amp; طلع القمر فوق الجبل</div>`
	text := markup + "\n" + story("ar")
	page := r.newSite(t).open().choose("#language", "ar").paste(text).settle().click(".sentence").click("#stories")
	page.expect("text", page.draft(), text)
	page.expect("the prose is levelled", strings.Contains(page.text(".sentence"), stories["ar"][0]), true)
	page.expect("elements", page.texts(".cm-line :not(span, br), aside img, dialog img"), []string{})
	page.expect("title", page.text("title"), "readlevel")
}

func testOtherSite(t *testing.T, r *rig) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Another site") }))
	t.Cleanup(other.Close)
	s := r.newSite(t)
	page := newTab(t, s.browser, "en").visit(other.URL)
	page.MustEval(`(url) => Promise.allSettled(["cors", "no-cors"].map((mode) =>
		fetch(url, { method: "POST", mode, headers: { "Content-Type": "application/json" }, body: '{"id":"a","text":"b"}' })))`, s.url+"/v1/draft")
	page.expect("drafts", s.drafts.Load(), int32(0))
}

func testToken(t *testing.T, r *rig) {
	const token = "0123456789abcdef"
	s := r.newSite(t, func(_ *site, options *api.Options) { options.Tokens = map[string]string{token: "acme"} })
	page := newTab(t, s.browser, "en").visit(s.url)
	page.until(`all("dialog[open]").length`).click("#sign-in [formnovalidate]").settle()
	page.expect("notice", strings.Contains(page.text("#notice"), "needs an access token"), true)
	page.paste(story("vi"))
	for _, step := range [][2]string{{"needs an access token", "wrong"}, {"was not accepted", token}} {
		page.until(fmt.Sprintf(`all("dialog[open]")[0]?.textContent.includes(%q)`, step[0])).MustInsertText(step[1])
		page.press(input.Enter)
	}
	page.settle().expect("sentences", page.texts(".sentence"), stories["vi"])
	_, report := page.download("#report")
	page.expect("report", strings.Contains(report, "ngủ"), true)
}
