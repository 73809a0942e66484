package editor_test

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

func testClosedTab(t *testing.T, r *rig) {
	s := r.newSite(t)
	s.open().choose("#target", "grade 2").paste(story("en")).MustClose()

	s.hung.Store(true)
	page := newTab(t, s.browser, "en")
	page.MustNavigate(s.url)
	page.press(input.Space).MustWaitLoad()
	page.until(`all(".cm-line").length`).control(input.End).press(input.KeyA)
	page.expect("story", strings.TrimSpace(page.draft()), story("en")+"a")
	page.expect("target", page.value("target"), "grade 2")

	// What release 0.1.0 kept in a tab is still there after an upgrade.
	s.hung.Store(false)
	page.MustEval(`(text) => sessionStorage.setItem("readlevel", JSON.stringify({ text, choice: "", language: "ar", targets: { ar: "7 by grade" } }))`, story("ar"))
	page.MustReload().MustWaitLoad()
	page.settle().expect("old draft", []string{page.draft(), page.value("target")}, []string{story("ar"), "level 7"})
	page.click("#stories").expect("stories", len(page.texts(".story")), 2)
}

func testTwoTabs(t *testing.T, r *rig) {
	s := r.newSite(t)
	first := s.open().paste("The rabbit slept.").settle()
	second := newTab(t, s.browser, "en")
	// A tab that the browser has frozen hears nothing of the others.
	second.MustEvalOnNewDocument(`addEventListener("storage", (event) => event.stopImmediatePropagation())`)
	second.visit(s.url).until(`all(".sentence").length`).control(input.End).paste(" The moon rose.")
	first.MustActivate()
	first.until(`all(".cm-line")[0].textContent.includes("moon")`).control(input.End).paste(" The fox ran.")
	second.MustActivate()
	second.until(`Object.values(localStorage).join().includes("fox")`).paste(" The owl sang.").click("#stories")
	second.expect("both versions", second.texts(".story b"), []string{"The rabbit slept. The moon rose. The owl sang.", "The rabbit slept. The moon rose. The fox ran."})

	second.MustEval(`() => { window.confirm = () => true }`)
	second.click("#story-list .quiet").expect("after deleting", []string{second.draft(), second.text(".story b")}, []string{"", "The rabbit slept. The moon rose. The fox ran."})
}

func testOtherTabsSettings(t *testing.T, r *rig) {
	s := r.newSite(t)
	first := s.open().paste("The rabbit slept.").settle().paste(" The moon rose.").settle()
	newTab(t, s.browser, "en").visit(s.url).until(`all(".sentence").length`).choose("#language", "en")
	first.MustActivate()
	first.until(`document.getElementById("language").value === "en"`).control(input.KeyZ)
	first.expect("after undoing", first.draft(), "The rabbit slept.")
}

func testReplacedStory(t *testing.T, r *rig) {
	const text = "The rabbit slept. The moon rose."
	page := r.newSite(t).open().paste(text).settle()
	page.control(input.KeyA).press(input.KeyY).control(input.KeyZ)
	page.control(input.KeyA).press(input.KeyX).MustReload().MustWaitLoad()
	page.settle().click("#stories").expect("stories", page.texts(".story b"), []string{"x", text})

	const longer = "The fox ran all the way home to his mother."
	page.click("li:last-child .story").settle().focus().control(input.KeyA).paste(longer)
	page.click("#stories").expect("after pasting over it", page.texts(".story b"), []string{longer, "x", text})
}

func testFullStorage(t *testing.T, r *rig) {
	page := r.newSite(t).open()
	page.MustEval(`() => { Storage.prototype.setItem = () => { throw new DOMException("full", "QuotaExceededError") } }`)
	page.click(".cm-line").paste(story("en")).settle().expect("warning", page.is(`!unsaved.hidden`), true)
	wait, answer := page.HandleDialog()
	page.MustEval(`() => { setTimeout(() => location.reload()) }`)
	page.expect("dialog", wait().Type, proto.PageDialogTypeBeforeunload)
	check(t, answer(&proto.PageHandleJavaScriptDialog{Accept: false}))
	page.expect("story", page.draft(), story("en"))
}

func testUndo(t *testing.T, r *rig) {
	page := r.newSite(t).open().press([]input.Key("the red fox")...)
	page.control(input.KeyZ).expect("one step", page.draft(), "the red ")
	page.click("#redo").expect("redone", page.draft(), "the red fox")
	page.expect("steps", page.MustEval(`async () => {
		const { EditorView, undo } = await import("/editor/codemirror.min.js");
		const view = EditorView.findFromDOM(all(".cm-editor")[0]);
		let { state } = view;
		for (let i = 0; i < 1500; i++) state = state.update({ changes: { from: state.doc.length, insert: "a " }, userEvent: "input.type" }).state;
		let steps = 0;
		while (undo({ state, dispatch: (transaction) => (state = transaction.state) })) steps++;
		return steps >= 1500 && state.doc.length === 0;
	}`).Bool(), true)
}

func docx(t *testing.T, paragraphs ...string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	part, err := archive.Create("word/document.xml")
	check(t, err)
	_, err = part.Write([]byte(`<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body><w:p><w:r><w:t>` +
		strings.Join(paragraphs, `</w:t></w:r></w:p><w:p><w:r><w:t>`) + `</w:t></w:r></w:p></w:body></w:document>`))
	check(t, err)
	check(t, archive.Close())
	return file.Bytes()
}

func testOpen(t *testing.T, r *rig) {
	page := r.newSite(t).open().choose("#target", "grade 2").paste("My own story.").settle()
	page.openFile("vi.txt", []byte("\ufeff"+strings.ReplaceAll(story("vi"), "\n", "\r\n"))).expect("text file", page.draft(), story("vi"))
	page.expect("sentences", page.texts(".sentence"), stories["vi"])
	page.openFile("notepad.txt", []byte("\xff\xfeH\x00i\x00")).expect("UTF-16", page.draft(), "Hi")

	paragraphs := []string{"The Fox", "The rabbit slept. The moon came up.", "https://example.org/fox", "The fox ran home to see www.example.org with his mother."}
	want := strings.Join(paragraphs, "\n\n")
	page.openFile("fox.docx", docx(t, paragraphs...)).expect("DOCX", page.draft(), want)
	page.expect("target", page.value("target"), "grade 2")

	for name, advice := range map[string]string{"old.txt": "UTF-8", "broken.epub": "damaged"} {
		page.openFile(name, []byte("\xc7\xe1\xde\xe3\xd1"))
		if said := page.text("#outcome"); !strings.Contains(said, name) || !strings.Contains(said, advice) || page.draft() != want {
			t.Errorf("%s: the page says %q, and has %q", name, said, page.draft())
		}
	}
	page.click("#stories").expect("stories", page.texts(".story b"), []string{"The Fox", "Hi", strings.Join(stories["vi"][:2], " "), "My own story."})
	page.photograph("stories")
	page.click("li:last-child .story").expect("first story", page.draft(), "My own story.")
}

func testOpenWordless(t *testing.T, r *rig) {
	page := r.newSite(t).open()
	paragraphs := []string{"1", "The rabbit counted to three.", "1, 2, 3!", "* * *", "The fox ran home to his mother.", "…"}
	want := strings.Join(paragraphs, "\n\n")
	html := "<title>2020</title><p hidden>42</p><p><del>43</del></p><p>" + strings.Join(paragraphs, "</p><p>") + "</p><script>44</script>"
	page.openFile("fox.html", []byte(html)).expect("HTML", page.draft(), want)
	page.openFile("fox.docx", docx(t, paragraphs[1:]...)).expect("DOCX", page.draft(), strings.Join(paragraphs[1:], "\n\n"))
}

func testSave(t *testing.T, r *rig) {
	text := "The Fox / part 1\n" + story("en")
	page := r.newSite(t).open().choose("#target", "grade 1").paste(text).settle()
	name, content := page.download("#save")
	page.expect("text", []string{name, content}, []string{"The Fox part 1.txt", text})
	name, content = page.download("#report")
	page.expect("report's name", name, "The Fox part 1.html")
	page.expect("report", slices.ContainsFunc([]string{"<!doctype html>", "telescope", " above"}, func(part string) bool { return !strings.Contains(content, part) }), false)
}
