package editor_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// openSample opens a language's sample, in a browser that speaks that language, at its hardest sentence.
func openSample(t *testing.T, r *rig, language string) tab {
	target := map[string]string{"ar": "level 8", "vi": "grade 2", "en": "grade 2"}[language]
	page := r.newSite(t).openIn(language + ",fr")
	return page.click("#samples [lang="+language+"]").settle().choose("#target", target).click("#hardest-list button")
}

func testLanguages(t *testing.T, r *rig) {
	var page tab
	for language, grade := range map[string]string{"ar": "الصف", "vi": "Lớp", "en": "Grade"} {
		page = openSample(t, r, language)
		page.expect("caption", page.text("#caption"), grade)
		page.expect("right to left", page.is(`document.body.matches(":dir(rtl)")`), language == "ar")
		advice := page.text("#reasons li")
		page.expect("reasons in "+language, advice != "" && strings.Contains(advice, " is ") == (language == "en"), true)
		page.expect("blanks", regexp.MustCompile(`undefined|\{`).FindString(page.text("body")), "")
		if *pictures != "" && page.is(`all(".above .replaceable").length`) {
			page.click(".above .replaceable").until(`all(".popup")[0]?.getBoundingClientRect().top > 0`)
		}
		page.photograph(language)
	}

	// Each language has every text with the same blanks, and English has one for each code of a reason, warning or skip.
	page.expect("differences", page.strings(`Promise.all(["en", "ar", "vi"].map((it) => import("/editor/strings-" + it + ".js"))).then((modules) => {
		const lines = modules.map((it) => Object.entries(it.default).map(([key, text]) => key + (text.other ?? text).match(/\{\w+\}/g)?.sort()));
		return lines.flat().filter((line) => !lines.every((it) => it.includes(line)));
	})`), []string{})
	keys := strings.Join(page.strings(`import("/editor/strings-en.js").then((it) => Object.keys(it.default))`), " ") + " "
	for _, code := range schemaCodes(t) {
		page.expect(code+" is worded", strings.Contains(keys, code+" "), true)
	}
}

// schemaCodes returns the codes of reasons and warnings, as keys of the page's texts.
func schemaCodes(t *testing.T) (keys []string) {
	sources, err := filepath.Glob("../../../schema/*.go")
	check(t, err)
	for _, name := range sources {
		source, err := os.ReadFile(name)
		check(t, err)
		for _, match := range regexp.MustCompile(`(Reason|Warning)Code = "(\w+)"`).FindAllStringSubmatch(string(source), -1) {
			keys = append(keys, strings.ToLower(match[1])+"."+match[2])
		}
	}
	if len(keys) == 0 {
		t.Fatal("the schema has no codes")
	}
	return keys
}

func testPhone(t *testing.T, r *rig) {
	for _, language := range []string{"ar", "vi"} {
		page := openSample(t, r, language)
		page.MustSetViewport(360, 720, 2, true)
		page.MustEval(`() => scrollTo(0, 0)`)
		page.photograph("phone-top-" + language)
		page.control(input.End).paste(strings.Repeat("\n"+story(language), 4)).settle()
		page.KeyActions().Press(input.ShiftLeft).Type(input.F8).MustDo()
		page.until(`scrollY > 300`).photograph("phone-" + language)
		for _, id := range []string{"figure", "verdict", "sentence-level"} {
			page.expect(id+" is in view", page.is(fmt.Sprintf(`((it, box = it.getBoundingClientRect()) =>
				it.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)))(document.getElementById(%q))`, id)), true)
		}
		page.expect("fits", page.is(`document.documentElement.scrollWidth <= 360`), true)
	}
}

func testPrint(t *testing.T, r *rig) {
	// No two lines are the same, or the PDF reader would take them for running heads.
	var lines []string
	for i := range 150 {
		lines = append(lines, fmt.Sprintf("Then Z%c%ca purchased a telescope.", 'a'+i/26, 'a'+i%26))
	}
	page := r.newSite(t).open().choose("#target", "grade 2").paste(story("en") + strings.Join(lines, "\n")).settle()
	page.expect("the screen has only some lines", len(page.texts(".cm-line")) < len(lines), true)
	stream, err := page.PDF(&proto.PagePrintToPDF{})
	check(t, err)
	pdf, err := io.ReadAll(stream)
	check(t, err)
	if *pictures != "" {
		check(t, os.WriteFile(filepath.Join(*pictures, "print.pdf"), pdf, 0o600))
	}
	// The editor reads its own print-out.
	_, printed := page.openFile("print.pdf", pdf).download("#save")
	page.expect("lines", strings.Count(printed, "purchased a telescope"), len(lines))
	page.expect("controls", strings.Contains(printed, "My stories"), false)
}
