package files

import (
	"archive/zip"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
)

// pack returns a zip archive. A part whose content is a number of MiB, such as
// "200 MiB", only declares that size.
func pack(t testing.TB, parts map[string]string) string {
	t.Helper()
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for name, content := range parts {
		var mebibytes uint64
		var part io.Writer
		var err error
		if _, notSize := fmt.Sscanf(content, "%d MiB", &mebibytes); notSize == nil {
			part, err = archive.CreateRaw(&zip.FileHeader{Name: name, CompressedSize64: uint64(len(content)), UncompressedSize64: mebibytes << 20})
		} else {
			part, err = archive.CreateHeader(&zip.FileHeader{Name: name})
		}
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(part, content)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func epubParts(pages ...string) map[string]string {
	parts := map[string]string{
		"META-INF/container.xml": `<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>`,
		"OPS/toc.xhtml":          "<p>Contents", "OPS/title.xhtml": "<p>Title", "OPS/notes.xhtml": "<p>Notes", "OPS/cover.jpg": "500 MiB",
	}
	manifest := `<item id="toc" href="toc.xhtml" properties="nav"/><item id="notes" href="notes.xhtml"/><item id="title" href="title.xhtml"/>`
	spine := `<itemref idref="title"/><itemref idref="toc"/><itemref idref="notes" linear="no"/>`
	for i, page := range pages {
		parts[fmt.Sprintf("OPS/Text/page %d.xhtml", i)] = page
		manifest = fmt.Sprintf(`<item id="p%d" href="text/page%%20%[1]d.xhtml" media-type="application/xhtml+xml"/>`, i) + manifest
		spine += fmt.Sprintf(`<itemref idref="p%d"/>`, i)
	}
	parts["OPS/book.opf"] = `<package xmlns="http://www.idpf.org/2007/opf"><manifest>` + manifest + "</manifest><spine>" + spine +
		`</spine><guide><reference type="title-page" href="title.xhtml"/></guide></package>`
	return parts
}

func docxParts(body string) map[string]string {
	const namespace = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"`
	return map[string]string{
		"_rels/.rels":        `<Relationships><Relationship Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="/word/document2.xml"/></Relationships>`,
		"word/document2.xml": "\ufeff<?xml version=\"1.0\" encoding=\"UTF-8\"?><w:document" + namespace + "><w:body>" + body + "</w:body></w:document>",
		"word/styles.xml": "<w:styles" + namespace + `><w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>
			<w:style w:styleId="Mine"><w:name w:val="Chapter"/><w:basedOn w:val="1"/></w:style>
			<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style><w:style w:styleId="Aside"><w:basedOn w:val="Secret"/></w:style>
			<w:style w:styleId="Mark"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style></w:styles>`,
	}
}

func run(text string) string { return "<w:r><w:t>" + text + "</w:t></w:r>" }

func styled(style, runs string) string {
	return `<w:p><w:pPr><w:pStyle w:val="` + style + `"/></w:pPr>` + runs + "</w:p>"
}

// tale is just long enough to be a chapter.
const tale = "The cat sat on the mat all day."

func TestEPUBGivesChaptersInReadingOrder(t *testing.T) {
	save(t, map[string]string{"a.EPUB": pack(t, epubParts(`<img src="cover.jpg"/>`, "<title/><h1>One</h1><p>a\nb</p>"+tale, "\x8f\xff", "<p>"+tale))})
	expect(t, []string{"a.EPUB"}, Options{}, "a.EPUB#1|a.EPUB#1|One\na b\n"+tale, "a.EPUB#2|a.EPUB#2|invalid_encoding", "a.EPUB#3|a.EPUB#3|"+tale)
	if got := slices.Collect(Read([]string{"a.EPUB"}, Options{}))[0].Document.Metadata; string(got) != `{"chapter":1,"title":"One"}` {
		t.Errorf("the metadata is %s", got)
	}
}

func TestEPUBGuideDropsNoChapter(t *testing.T) {
	const (
		first    = `href="text/page%200.xhtml`
		contents = `<p><a href="1"><i>Who</i> sat?</a></p><p><a href="2">Two</a></p>`
		one      = `<h1>One</h1><p>The <a href="3">cat</a> sat on the mat all day.</p>`
		rights   = "<p>All rights in this book are kept by its publisher.</p>"
	)
	for _, c := range []struct{ guide, page, want string }{
		{`type="toc" ` + first + `#toc"`, "<h1>Contents</h1>" + contents, "Last"},
		{`type="toc" ` + first + `"`, contents + one, "One\n" + tale + "\nLast"},
		{`type="title-page" ` + first + `#top"`, one, "One\n" + tale + "\nLast"},
		{`type="copyright-page" ` + first + `"/><reference type="text" ` + first + `"`, rights, "Last"},
		{`type="copyright-page" ` + first + `"`, "<p>Ours</p>" + one, "Ours\nOne\n" + tale + "\nLast"},
	} {
		parts := epubParts(c.page, "<p>Last")
		parts["OPS/book.opf"] = strings.Replace(parts["OPS/book.opf"], "<guide>", "<guide><reference "+c.guide+"/>", 1)
		save(t, map[string]string{"a.epub": pack(t, parts)})
		expect(t, []string{"a.epub"}, Options{}, "a.epub|a.epub|"+c.want)
	}
}

func TestShortPartsJoinAChapter(t *testing.T) {
	const imprint = "First printed in the town of Leeds by Hare and Sons"
	save(t, map[string]string{"a.epub": pack(t, epubParts("For Mia.", imprint, "<h1>One</h1>"+tale, "II", tale, "ISBN 978-3-16"))})
	expect(t, []string{"a.epub"}, Options{}, "a.epub#1|a.epub#1|For Mia.\n"+imprint+"\nOne\n"+tale, "a.epub#2|a.epub#2|II\n"+tale+"\nISBN 978-3-16")
	if got := slices.Collect(Read([]string{"a.epub"}, Options{}))[0].Document.Metadata; string(got) != `{"chapter":1,"title":"One"}` {
		t.Errorf("the metadata is %s", got)
	}
}

func TestDOCXFollowsTheFormattingOfRunsAndMarks(t *testing.T) {
	with := func(properties, text string) string {
		return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
	}
	unmarked := func(text string) string { return "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>" + run(text) + "</w:p>" }
	const raised = `<w:vertAlign w:val="superscript"/>`
	for body, want := range map[string]string{
		styled("", run("On the mat.")+with(raised, "1")+run(" The dog,")+with(`<w:rStyle w:val="Mark"/>`, "2 ")+run("5 m")+with(raised, "2")):                 "On the mat. The dog, 5 m2",
		styled("", run("a")+with(`<w:rStyle w:val="Aside"/>`, "x")+with(`<w:rStyle w:val="Secret"/><w:vanish w:val="0"/>`, "b")) + styled("Secret", run("x")): "ab",
		unmarked("The cat ") + unmarked("") + styled("", run("sat.")) + "<w:tc>" + unmarked("a") + "</w:tc>" + unmarked("b"):                                  "The cat sat.\na\nb",
	} {
		save(t, map[string]string{"a.docx": pack(t, docxParts(body))})
		expect(t, []string{"a.docx"}, Options{}, "a.docx|a.docx|"+want)
	}
}

func TestDOCXIsCutAtTopHeadings(t *testing.T) {
	save(t, map[string]string{"a.docx": pack(t, docxParts(styled("Title", run("Book"))+styled("TOC1", run("One 1"))+
		styled("1", run("One"))+styled("", run(tale))+styled("Heading2", run("b"))+styled("Mine", run("Two"))+styled("", run(tale))))})
	expect(t, []string{"a.docx"}, Options{}, "a.docx#1|a.docx#1|Book\nOne\n"+tale+"\nb", "a.docx#2|a.docx#2|Two\n"+tale)
}

const wordRuns = `<w:r><w:t>un</w:t></w:r><w:del><w:r><w:delText>x</w:delText><w:br/></w:r></w:del><w:ins><w:r><w:t>seen</w:t><w:tab/></w:r></w:ins>
	<w:r><w:rPr><w:vanish/></w:rPr><w:t>x</w:t></w:r><w:r><w:instrText>PAGE</w:instrText></w:r>
	<w:r><mc:Choice><w:p><w:r><w:t>box</w:t></w:r></w:p></mc:Choice><mc:Fallback><w:p><w:r><w:t>box</w:t></w:r></w:p></mc:Fallback></w:r>
	<w:hyperlink><w:r><w:t>a</w:t><w:noBreakHyphen/><w:t>b &amp; c</w:t><w:br/><w:t>d</w:t></w:r></w:hyperlink>`

func TestDOCXGivesWhatAReaderSees(t *testing.T) {
	save(t, map[string]string{"a.docx": pack(t, docxParts(styled("", wordRuns)+styled("SourceCode", run("x"))+
		"<w:tbl><w:tr><w:tc>"+styled("", run("e"))+"</w:tc><w:tc>"+styled("", run("f"))+"</w:tc></w:tr></w:tbl>"))})
	expect(t, []string{"a.docx"}, Options{}, "a.docx|a.docx|box\nunseen a-b & c\nd\ne\nf")
}

func TestBooksPastTheLimitsOrBrokenAreRefused(t *testing.T) {
	for _, c := range []struct {
		name  string
		parts map[string]string
		want  schema.Code
	}{
		{"big.docx", map[string]string{"word/document.xml": "129 MiB"}, schema.TooLarge},
		{"understated.docx", map[string]string{"word/document.xml": "0 MiB"}, schema.UnreadableFile},
		{"deep.docx", docxParts(strings.Repeat("<w:p>", 1000)), schema.TooLarge},
		{"cut.docx", docxParts("<w:p>"), schema.UnreadableFile},
		{"blank.docx", docxParts("<w:p/>"), schema.EmptyText},
		{"chapter.epub", epubParts("33 MiB"), schema.TooLarge},
		{"chapters.epub", epubParts("<p>a", "32 MiB", "32 MiB", "32 MiB", "32 MiB"), schema.TooLarge},
		{"deep.epub", epubParts(strings.Repeat("<div>", 1000)), schema.TooLarge},
		{"word.epub", docxParts(""), schema.UnreadableFile},
	} {
		save(t, map[string]string{c.name: pack(t, c.parts)})
		expect(t, []string{c.name}, Options{}, fmt.Sprintf("%s|%[1]s|%s", c.name, c.want))
	}
}

func FuzzDOCX(f *testing.F) {
	f.Add(styled("1", run("a")) + styled("", wordRuns))
	f.Fuzz(func(t *testing.T, body string) {
		packed := pack(t, docxParts(body))
		chapters, _ := scorer.ReadBook(strings.NewReader(packed), int64(len(packed)), false) // Most bodies are not well formed.
		for _, chapter := range chapters {
			if len(chapter.Text) > len(body) || schema.FirstInvalidByte(chapter.Text) >= 0 {
				t.Errorf("got %q", chapter.Text)
			}
		}
	})
}
