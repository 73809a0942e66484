package editor_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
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

// prelude is for the tests' own scripts. all matches in the page and in the sheet's shadow root.
const prelude = `
	window.problems = [];
	addEventListener("error", (event) => problems.push(event.message));
	addEventListener("unhandledrejection", (event) => problems.push(String(event.reason)));
	addEventListener("securitypolicyviolation", (event) => problems.push(event.violatedDirective));
	window.all = (selector) => [document, document.getElementById("draft")?.shadowRoot].flatMap((root) => [...(root?.querySelectorAll(selector) ?? [])]);`

// newTab returns a blank tab of a browser that speaks a language.
func newTab(t *testing.T, browser *rod.Browser, language string) tab {
	t.Helper()
	page, err := browser.Page(proto.TargetCreateTarget{})
	check(t, err)
	t.Cleanup(func() { _, _ = proto.TargetCloseTarget{TargetID: page.TargetID}.Call(browser) }) // The test may have closed it.
	page = page.Timeout(2*time.Minute).WithPanic(func(cause any) { t.Fatal(cause) }).MustSetViewport(1200, 830, 1, false)
	page.MustSetUserAgent(&proto.NetworkSetUserAgentOverride{UserAgent: "test", AcceptLanguage: language}).MustEvalOnNewDocument(prelude)
	return tab{page, t}
}

func (p tab) visit(url string) tab {
	p.MustNavigate(url).MustWaitLoad()
	return p
}

func (p tab) expect(what string, got, want any) {
	p.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		p.t.Errorf("%s: %s", what, diff)
	}
}

// until waits for a JavaScript expression to be true.
func (p tab) until(condition string) tab {
	p.t.Helper()
	const poll = `() => new Promise((resolve) => { const id = setInterval(() => (%s) && resolve(clearInterval(id)), 20) })`
	if _, err := p.Eval(fmt.Sprintf(poll, condition)); err != nil {
		state, _ := p.CancelTimeout().Timeout(10 * time.Second).Eval(`() => [problems, all("#summary, #sentence").map((it) => it.innerText)]`)
		p.t.Fatalf("waiting for %s: %v; the page has %v", condition, err, state)
	}
	return p
}

// settle waits until the page shows the answer to its latest edit. No script may have failed, or broken the policy.
func (p tab) settle() tab {
	p.t.Helper()
	p.until(`document.body.dataset.state === "settled" || problems.length`)
	if problems := p.strings(`problems`); len(problems) > 0 {
		p.t.Fatal(problems)
	}
	return p
}

func (p tab) strings(expression string) (values []string) {
	check(p.t, p.MustEval(`() => `+expression).Unmarshal(&values))
	return values
}

func (p tab) is(expression string) bool {
	return p.MustEval(`() => Boolean(` + expression + `)`).Bool()
}

// texts returns the text of each element that a selector matches.
func (p tab) texts(selector string) []string {
	return p.strings(fmt.Sprintf(`all(%q).map((it) => it.textContent)`, selector))
}

func (p tab) text(selector string) string { return strings.Join(p.texts(selector), "\n") }

// draft returns the text in the sheet, which must be short enough to be drawn whole.
func (p tab) draft() string { return p.text(".cm-line:not(:has(.cm-placeholder))") }

func (p tab) value(id string) string {
	return p.MustEval(`(id) => document.getElementById(id).value`, id).Str()
}

func (p tab) focus() tab {
	p.MustEval(`() => all(".cm-content")[0].focus()`)
	return p
}

// paste pastes text at the cursor.
func (p tab) paste(text string) tab {
	p.focus().MustEval(`(text) => {
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", text);
		all(".cm-content")[0].dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
	}`, text)
	return p
}

func (p tab) press(keys ...input.Key) tab {
	check(p.t, p.Keyboard.Type(keys...))
	return p
}

// control presses a key with Ctrl, or on a Mac with Command.
func (p tab) control(key input.Key) tab {
	modifier := input.ControlLeft
	if runtime.GOOS == "darwin" {
		modifier = input.MetaLeft
	}
	p.KeyActions().Press(modifier).Type(key).MustDo()
	return p
}

// click clicks with the mouse in the first line of the first element that a selector matches.
func (p tab) click(selector string) tab {
	p.t.Helper()
	p.until(fmt.Sprintf(`all(%q).length`, selector))
	var point proto.Point
	check(p.t, p.MustEval(`(selector) => {
		all(selector)[0].scrollIntoView({ block: "nearest" });
		const box = all(selector)[0].getClientRects()[0];
		return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
	}`, selector).Unmarshal(&point))
	p.Mouse.MustMoveTo(point.X, point.Y).MustClick(proto.InputMouseButtonLeft)
	return p
}

func (p tab) choose(id, value string) tab {
	p.t.Helper()
	p.MustEval(`(id, value) => {
		all(id + ' [value="' + value + '"]')[0].selected = true;
		all(id)[0].dispatchEvent(new Event("change"));
	}`, id, value)
	return p.settle()
}

// openFile picks a file with a name and content, and waits until it has been read.
func (p tab) openFile(name string, content []byte) tab {
	path := filepath.Join(p.t.TempDir(), name)
	check(p.t, os.WriteFile(path, content, 0o600))
	p.MustEval(`() => { window.picked = false; file.addEventListener("change", () => (picked = true)) }`)
	p.MustElement("#file").MustSetFiles(path)
	return p.until(`picked && !all("[aria-busy]").length`).settle()
}

// download clicks a button, and returns the name and content of the file that the browser saves.
func (p tab) download(selector string) (name, content string) {
	folder := p.t.TempDir()
	wait := p.Browser().Context(p.GetContext()).WaitDownload(folder)
	p.click(selector)
	file := wait()
	data, err := os.ReadFile(filepath.Join(folder, file.GUID))
	check(p.t, err)
	return file.SuggestedFilename, string(data)
}

var pictures = flag.String("pictures", "", "write pictures of the page into this folder")

func (p tab) photograph(name string) {
	if *pictures != "" {
		p.MustScreenshot(filepath.Join(*pictures, name+".png"))
	}
}
