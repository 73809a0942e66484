package book_test

import (
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema/schematest"
)

var (
	epub  = schematest.EPUB
	entry = schematest.Entry
)

const opf = "OPS/book.opf"

func TestEPUBChaptersFollowTheTableOfContents(t *testing.T) {
	const (
		one, two = "<h1>One</h1><p>" + tale, "<h1>Two</h1><p>" + tale
		both     = "[One]One|" + tale + "|[Two]Two|" + tale
		ncx      = `<ncx><navMap><navPoint><navLabel><text>First</text></navLabel><content src="../p0.xhtml"/></navPoint>
			<navPoint><navLabel><text>Second</text></navLabel><content src="../p1.xhtml"/></navPoint></navMap>
			<pageList><pageTarget><navLabel><text>Leaf</text></navLabel><content src="../p2.xhtml"/></pageTarget></pageList></ncx>`
	)
	nested := func(href, title, entries string) string {
		return `<li><a href="` + href + `">` + title + "</a><ol>" + entries + "</ol></li>"
	}
	long := strings.TrimSpace(strings.Repeat(tale+" ", 40))
	for _, c := range []struct {
		what  string
		parts schematest.Parts
		want  string
	}{
		{
			"an anthology in one file",
			epub(entry("p0.xhtml#a", "A <i>cat</i>")+entry("p0.xhtml#b%C3%A9", "A&nbsp;dog")+entry("p0.xhtml#gone", "Lost"), `<title/><div id="a">`+one+`</div><h1>Tw<a id="bé"/>o</h1><p>`+tale),
			"[A cat]One|" + tale + "|[A dog]Two|" + tale,
		},
		{"a chapter over two files", epub(entry("p0.xhtml", "One")+entry("P2.xhtml", "Two"), one, tale, two), "[One]One|" + tale + "|" + tale + "|[Two]Two|" + tale},
		{
			"EPUB 2",
			replaced(epub("", one, two, tale), opf, "<item ", `<item id="n" href="n/toc.ncx" media-type="application/x-dtbncx+xml"/><item `).With("OPS/n/toc.ncx", ncx),
			"[First]One|" + tale + "|[Second]Two|" + tale + "|" + tale,
		},
		{
			"sections within chapters",
			epub(nested("p0.xhtml", "One", entry("p1.xhtml", "Half"))+entry("p2.xhtml", "Two"), one, tale, two), "[One]One|" + tale + "|" + tale + "|[Two]Two|" + tale,
		},
		{
			"chapters within parts",
			epub(nested("p0.xhtml", "Part I", entry("p1.xhtml", "One")+entry("p2.xhtml", "Two"))+entry("p3.xhtml", "End"), "<h1>Part I</h1>", one, two, "<p>"+tale),
			"[One]Part I|One|" + tale + "|[Two]Two|" + tale + "|[End]" + tale,
		},
		{"a picture book", epub(entry("p0.xhtml", "Start"), tale, tale), tale + "|" + tale},
		{"a picture book that lists its pages", epub(entry("p0.xhtml", "Page 1")+entry("p1.xhtml", "صفحة ٢"), tale, tale), tale + "|" + tale},
		{"pages that a tool has numbered", epub(entry("p0.xhtml", "Chapter 1")+entry("p1.xhtml", "Chapter 2"), tale, tale), tale + "|" + tale},
		{"pages under one heading", epub("", one, one), "One|" + tale + "|One|" + tale},
		{"pages of large type", epub("", "<h1>"+tale+"</h1>", "<h1>It slept.</h1>"), tale + "|It slept."},
		{"no contents", epub("", one, two), both},
		{"broken contents", epub("<li>", one, two), both},
		{"only long files", epub("", long, long), "[]" + long + "|[]" + long},
		{"a long preface", epub(entry("p1.xhtml", "One")+entry("p2.xhtml", "Two"), long, one, two), "[]" + long + "|" + both},
	} {
		expect(t, c.what, c.parts, c.want)
	}
}

func TestEPUBReportsThePagesAroundItsText(t *testing.T) {
	const (
		rights   = "Volunteers made this edition."
		imprint  = "{imprint: " + rights + "}|" + tale
		contents = `<p><a href="1"><i>Who</i> sat?</a></p><p><a href="2">Two</a></p>`
		chapter  = `<h1>One</h1><p>The <a href="3">dog</a> ran.</p>`
	)
	guided := func(kind, page string) schematest.Parts {
		return replaced(epub("", page, tale), opf, "<guide>", `<guide><reference type="`+kind+`" href="p0.xhtml#top"/>`)
	}
	for _, c := range []struct {
		what  string
		parts schematest.Parts
		want  string
	}{
		{"the guide's copyright page", guided("copyright-page", rights), imprint},
		{"the guide's colophon", guided("colophon", rights), imprint},
		{"a landmark", replaced(epub("", rights, tale), "OPS/nav.xhtml", "</body>", `<nav epub:type="landmarks"><a epub:type="imprint" href="p0.xhtml">x</a></nav></body>`), imprint},
		{"the body's type", epub("", `<html><body epub:type="backmatter colophon">`+rights, tale), imprint},
		{"a title in the contents", epub(entry("p0.xhtml", "Copyright"), rights, tale), imprint},
		{"a file's name", replaced(epub("", "", tale), opf, "p0.xhtml", "99_Colophon.xhtml").With("OPS/99_Colophon.xhtml", rights), imprint},
		{"a title page", guided("title-page", "<h1>Cats</h1><p>Ann Lee"), "{credits: Cats|Ann Lee}|" + tale},
		{"the contents", guided("toc", "<h1>Contents</h1>"+contents), "{index: Contents|Who sat?|Two}|" + tale},
		{"a page outside the reading order", replaced(epub("", "A note.", tale), opf, `idref="p0"`, `idref="p0" linear="no"`), "{note: A note.}|" + tale},
		{"deleted words", epub("", "<p>The <del>big old</del> dog ran.", tale), "The dog ran.|{deleted: big old}|" + tale},
		{"contents before a chapter", guided("toc", contents+chapter), "{index: Who sat?|Two}|One|The dog ran.|" + tale},
		{"a title before a chapter", guided("title-page", chapter), "One|The dog ran.|" + tale},
		{"rights before a chapter", guided("copyright-page", "<p>Ours</p>"+chapter), "Ours|One|The dog ran.|" + tale},
	} {
		expect(t, c.what, c.parts, c.want)
	}
}
