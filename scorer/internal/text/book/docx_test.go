package book_test

import (
	"encoding/base64"
	"testing"

	"github.com/readlevel/readlevel/schema/schematest"
)

var para = schematest.Paragraph

func run(text string) string { return with("", text) }

func with(properties, text string) string {
	return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
}

func plain(runs string) string { return "<w:p>" + runs + "</w:p>" }

func mark(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }

func instruction(text string) string { return "<w:r><w:instrText>" + text + "</w:instrText></w:r>" }

func field(name, result string) string {
	return mark("begin") + instruction(" "+name+" ") + mark("separate") + result + mark("end")
}

func related(id, kind, target string) string {
	return `<Relationship Id="` + id + `" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/` + kind + `" Target="` + target + `"/>`
}

func withChunk(parts schematest.Parts, name, content string) schematest.Parts {
	return parts.With("word/_rels/body.xml.rels", "<Relationships>"+related("x", "aFChunk", name)+"</Relationships>", "word/"+name, content)
}

// Each style is listed before the one that it is based on.
const styles = `<w:styles>
	<w:style w:styleId="Mine"><w:name w:val="Chapter"/><w:basedOn w:val="1"/></w:style>
	<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>
	<w:style w:styleId="Aside"><w:basedOn w:val="Secret"/></w:style>
	<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
	<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
	<w:style w:styleId="Initial"><w:pPr><w:framePr w:dropCap="margin"/></w:pPr></w:style>
	<w:style w:styleId="Mark"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style></w:styles>`

const wordRuns = `<w:r><w:t>un</w:t></w:r><w:del><w:r><w:delText>old</w:delText><w:br/></w:r></w:del><w:ins><w:r><w:t>seen</w:t><w:tab/></w:r></w:ins>
	<w:r><mc:Choice><w:p><w:r><w:t>box</w:t></w:r></w:p></mc:Choice><mc:Fallback><w:p><w:r><w:t>box</w:t></w:r></w:p></mc:Fallback></w:r>
	<w:hyperlink><w:r><w:t>a</w:t><w:noBreakHyphen/><w:t>b &amp; c</w:t><w:br/><w:t>d</w:t><w:ptab/><w:t>e</w:t></w:r></w:hyperlink>`

func TestDOCXGivesWhatAReaderSees(t *testing.T) {
	const raised = `<w:vertAlign w:val="superscript"/>`
	unmarked := func(text string) string { return plain("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>" + run(text)) }
	framed := func(kind, text string) string {
		return plain(`<w:pPr><w:framePr w:dropCap="` + kind + `"/></w:pPr>` + run(text))
	}
	control := func(properties, content string) string {
		return "<w:sdt><w:sdtPr>" + properties + "</w:sdtPr><w:sdtContent>" + content + "</w:sdtContent></w:sdt>"
	}
	for _, c := range [][3]string{
		{"runs", plain(wordRuns), "box|unseen a-b & c|d e|{deleted: old}"},
		{"a table", "<w:tbl><w:tr><w:tc>" + para("", "e") + "</w:tc><w:tc>" + para("Loop", "f") + "</w:tc></w:tr></w:tbl>", "e|f"},
		{"marks of notes", plain(run("On the mat.") + with(raised, "1") + run(" The dog,") + with(`<w:rStyle w:val="Mark"/>`, "2 ") + run("5 m") + with(raised, "2")), "On the mat. The dog, 5 m2"},
		{"hidden text", plain(run("a")+with(`<w:rStyle w:val="Aside"/>`, "x")+with(`<w:rStyle w:val="Secret"/><w:vanish w:val="0"/>`, "b")) + para("Aside", "y"), "ab|{hidden: x|y}"},
		{"code", para("", "a") + para("SourceCode", "exit") + plain("<m:oMath><m:r><m:t>x=y</m:t></m:r></m:oMath>"), "a|{code: exit|x=y}"},
		{"deleted marks", unmarked("The cat ") + unmarked("") + para("", "sat.") + "<w:tc>" + unmarked("a") + "</w:tc>" + unmarked("b"), "The cat sat.|a|b"},
		{"a drop cap", framed("drop", "T") + para("", "wo owls woke.") + framed("none", "A") + para("", "b"), "Two owls woke.|A|b"},
		{"a drop cap's style", para("Initial", "“N") + plain(run("gày ")+"<w:r><w:txbxContent>"+para("", "box")+"</w:txbxContent></w:r>"+run("xưa")), "box|“Ngày xưa"},
		{
			"a field in an instruction",
			plain(run("The ") + mark("begin") + instruction("IF ") + field("MERGEFIELD pet", run("kitten")) + instruction(` = "kitten"`) + mark("separate") + run("cat") + mark("end") + run(" sat.")),
			"The cat sat.",
		},
		{"a field in a result", plain(field("HYPERLINK", run("See ")+field("REF", run("Mia"))+run(" run."))), "See Mia run."},
		{"a field that never ends", plain(run("One.")+mark("begin")+instruction("PAGE")) + para("", "Two.") + para("", "Three."), "One.|Two.|Three."},
		{
			"a table of contents",
			plain(mark("begin")+instruction(" TO")+instruction(`C \o`)+mark("separate")+run("One ")+field("PAGEREF", run("1"))) + plain(run("Two 2")+mark("end")) + para("", "a"),
			"{index: One 1|Two 2}|a",
		},
		{"a gallery's contents", control(`<w:docPartObj><w:docPartGallery w:val="Table of Contents"/></w:docPartObj>`, para("", "Contents")) + para("TOC1", "One") + para("", "a"), "{index: Contents|One}|a"},
		{
			"placeholders",
			plain(run("By ")+control("<w:showingPlcHdr/>", run("Click here"))+control("", run("Mia"))) + plain(with(`<w:rStyle w:val="PlaceholderText"/>`, "Choose")),
			"By Mia|{syntax: Click here|Choose}",
		},
	} {
		expect(t, c[0], schematest.DOCX(c[1]).With("word/styles.xml", styles), c[2])
	}
}

func TestDOCXReportsItsNotesAndHeaders(t *testing.T) {
	expect(t, "notes", schematest.DOCX(para("", tale)).With(
		"word/_rels/body.xml.rels", "<Relationships>"+related("a", "footnotes", "notes.xml")+related("b", "header", "/word/top.xml")+related("c", "footer", "gone.xml")+"</Relationships>",
		"word/notes.xml", "<w:footnotes><w:footnote>"+para("", "A feline.")+"</w:footnote></w:footnotes>", "word/top.xml", "<w:hdr>"+para("", "Cats")+"</w:hdr>",
	), tale+"|{note: A feline.}|{boilerplate: Cats}")
}

func TestDOCXReadsEmbeddedFiles(t *testing.T) {
	outer := schematest.DOCX(para("", "Before.") + `<w:altChunk r:id="x"><w:altChunkPr/></w:altChunk>` + para("", "After."))
	const archive = "MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n boundary=\"cut\"\r\n\r\n--cut\r\nContent-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: "
	for _, c := range [][2]string{
		{"a.html", "<title>x</title><p>Café <b>two</b>."},
		{"a.htm", "<meta charset=windows-1252><p>Caf\xe9 two."},
		{"a.txt", "\ufeffCafé two.\r\n"},
		{"a.dat", "<html><p>Café two."},
		{"a.mht", archive + "quoted-printable\r\n\r\n<p class=3D\"a\">Caf=C3=A9 t=\r\nwo.\r\n--cut--\r\n"},
		{"a.dat", archive + "base64\r\n\r\n" + base64.StdEncoding.EncodeToString([]byte("<p>Café two.")) + "\r\n--cut--\r\n"},
		{"a.docx", string(schematest.DOCX(para("", "Café two.")).Zip(t))},
	} {
		expect(t, c[0], withChunk(outer, c[0], c[1]), "Before.|Café two.|After.")
	}
	expect(t, "RTF", withChunk(outer, "a.rtf", `{\rtf1 Two.}`), "unreadable_file")
	expect(t, "a missing part", outer, "unreadable_file")
	nested := schematest.DOCX(para("", tale))
	for range 4 {
		nested = withChunk(outer, "a.docx", string(nested.Zip(t)))
	}
	expect(t, "files within files", nested, "too_large")
}

func TestDOCXIsDividedAtItsHeadings(t *testing.T) {
	body := para("", tale)
	for _, c := range [][3]string{
		{"top headings", para("Title", "Book") + para("1", "One") + body + para("Heading2", "b") + body + para("Mine", "Two") + body, "[One]Book|One|" + tale + "|b|" + tale + "|[Two]Two|" + tale},
		{"a heading as the title", para("1", "Book") + para("Heading2", "One") + body + para("Heading2", "Two") + body, "[One]Book|One|" + tale + "|[Two]Two|" + tale},
		{"one heading", para("1", "Book") + body + body, "Book|" + tale + "|" + tale},
	} {
		expect(t, c[0], schematest.DOCX(c[1]).With("word/styles.xml", styles), c[2])
	}
}
