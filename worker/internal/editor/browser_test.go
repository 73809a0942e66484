package editor_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

// startBrowser starts the Chromium on PATH, or skips the test.
func startBrowser(t *testing.T) *rod.Browser {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		process := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
			Set("disable-gpu").Set("disable-quic").Set("no-first-run").
			Set("disable-background-networking").Set("disable-component-update").Set("disable-sync")
		address, err := process.Launch()
		check(t, err)
		browser := rod.New().ControlURL(address).NoDefaultDevice()
		t.Cleanup(func() {
			process.Kill()
			process.Cleanup()
		})
		check(t, browser.Connect())
		return browser
	}
	t.Skip("no Chromium is on PATH")
	return nil
}

// tab is a page of the browser whose failures end a test.
type tab struct {
	*rod.Page
	t *testing.T
}

func openTab(t *testing.T, browser *rod.Browser, url string) tab {
	t.Helper()
	page, err := browser.Page(proto.TargetCreateTarget{})
	check(t, err)
	t.Cleanup(func() { check(t, page.Close()) })
	fail := func(cause any) { t.Fatal(cause) }
	return tab{page.Timeout(2*time.Minute).WithPanic(fail).MustSetViewport(1200, 760, 1, false).MustNavigate(url).MustWaitLoad(), t}
}

// settle waits until the page shows the answer to its latest edit.
func (p tab) settle() tab {
	p.MustWait(`() => document.body.dataset.state === "settled"`)
	return p
}

// write types text a word at a time, as an input method does.
func (p tab) write(text string) tab {
	for word := range strings.SplitAfterSeq(text, " ") {
		p.MustInsertText(word)
	}
	return p
}

func (p tab) press(keys ...input.Key) { check(p.t, p.Keyboard.Type(keys...)) }

// texts returns the text of each element that a selector matches.
func (p tab) texts(selector string) []string {
	var texts []string
	check(p.t, p.MustEval(`(selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent)`, selector).Unmarshal(&texts))
	return texts
}

func (p tab) choose(id, value string) tab {
	check(p.t, p.MustElement(id).Select([]string{`[value="` + value + `"]`}, true, rod.SelectorTypeCSSSector))
	return p.settle()
}

// misplaced lists the marks that are not drawn on the same characters of the
// text area. It asks which character lies over a letter near each end of each;
// at the very ends a change of direction leaves two answers.
func (p tab) misplaced() []string {
	var texts []string
	check(p.t, p.MustEval(`() => {
		const wrong = [];
		const walker = document.createTreeWalker(document.getElementById("marks"), NodeFilter.SHOW_TEXT);
		for (let node, start = 0; (node = walker.nextNode()); start += node.length) {
			const letters = [...new Intl.Segmenter().segment(node.data)].filter((it) => /\p{L}/u.test(it.segment));
			for (const { index, segment } of letters.length > 2 ? [letters[1], letters.at(-2)] : []) {
				const range = new Range();
				range.setStart(node, index);
				range.setEnd(node, index + segment.length);
				const box = range.getBoundingClientRect();
				const caret = document.caretPositionFromPoint(box.x + box.width / 2, box.y + box.height / 2);
				const past = caret?.offset - start - index;
				if (caret?.offsetNode.id !== "draft" || past < 0 || past > segment.length) wrong.push(node.data);
			}
		}
		return wrong;
	}`).Unmarshal(&texts))
	return texts
}
