package schematest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"testing"
)

// Parts are the contents of a ZIP archive's files, by name.
type Parts map[string]string

// With returns the parts with some more, given as a name and then a content.
func (p Parts) With(more ...string) Parts {
	all := maps.Clone(p)
	for pair := range slices.Chunk(more, 2) {
		all[pair[0]] = pair[1]
	}
	return all
}

// Zip is [Parts.Pack] for a test.
func (p Parts) Zip(t testing.TB) []byte {
	t.Helper()
	packed, err := p.Pack()
	if err != nil {
		t.Fatal(err)
	}
	return packed
}

// Pack returns the archive. A part whose content is a size, such as "200 MiB", only declares that size.
func (p Parts) Pack() ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	names := slices.Sorted(maps.Keys(p))
	if at := slices.Index(names, "mimetype"); at > 0 {
		names[0], names[at] = names[at], names[0]
	}
	for _, name := range names {
		var mebibytes uint64
		var part io.Writer
		content := p[name]
		_, err := fmt.Sscanf(content[:min(len(content), 16)], "%d MiB", &mebibytes)
		if err == nil {
			part, err = archive.CreateRaw(&zip.FileHeader{Name: name, CompressedSize64: uint64(len(content)), UncompressedSize64: mebibytes << 20})
		} else {
			part, err = archive.Create(name)
		}
		if err == nil {
			_, err = io.WriteString(part, content)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

// DOCX returns the parts of a Word file whose body is some XML.
func DOCX(body string) Parts {
	return Parts{
		"_rels/.rels": `<Relationships><Relationship Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="/word/body.xml"/></Relationships>`,
		"word/body.xml": "\ufeff" + `<?xml version="1.0" encoding="UTF-8"?>` +
			`<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>` + body + "</w:body></w:document>",
	}
}

// Paragraph returns a paragraph of a Word file, in a style or with "" in none.
func Paragraph(style, text string) string {
	return `<w:p><w:pPr><w:pStyle w:val="` + style + `"/></w:pPr><w:r><w:t>` + text + "</w:t></w:r></w:p>"
}

// EPUB returns the parts of a book whose pages are OPS/p0.xhtml and so on. Its table of
// contents has the list items in contents.
func EPUB(contents string, pages ...string) Parts {
	parts := Parts{
		"mimetype":               "application/epub+zip",
		"META-INF/container.xml": `<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>`,
		"OPS/nav.xhtml":          `<html><body><nav epub:type="toc"><ol>` + contents + "</ol></nav></body></html>",
	}
	manifest, spine := `<item id="nav" href="nav.xhtml" properties="nav"/>`, ""
	for i, page := range pages {
		parts[fmt.Sprintf("OPS/p%d.xhtml", i)] = page
		manifest += fmt.Sprintf(`<item id="p%d" href="p%[1]d.xhtml" media-type="application/xhtml+xml"/>`, i)
		spine += fmt.Sprintf(`<itemref idref="p%d"/>`, i)
	}
	return parts.With("OPS/book.opf", `<package xmlns="http://www.idpf.org/2007/opf"><manifest>`+manifest+"</manifest><spine>"+spine+"</spine><guide></guide></package>")
}

// Entry returns a list item for the table of contents of [EPUB].
func Entry(href, title string) string { return `<li><a href="` + href + `">` + title + "</a></li>" }
