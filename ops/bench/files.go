package main

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/readlevel/readlevel/schema/schematest"
)

// files times `readlevel score` on a story and on a book in each format, beside the same words as text.
func (b *bench) files() error {
	const story, paragraph = 30, 5
	c, err := b.corpus("en")
	if err != nil {
		return err
	}
	// The font of the PDF has only printable ASCII.
	sentences := slices.DeleteFunc(slices.Clone(c.sentences), func(s string) bool { return strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) })
	for _, size := range []int{story, min(len(sentences), 2*book)} {
		var paragraphs []string
		for part := range slices.Chunk(sentences[:size], paragraph) {
			paragraphs = append(paragraphs, strings.Join(part, " "))
		}
		var asText usage
		for _, format := range []string{"txt", "md", "html", "docx", "epub", "pdf"} {
			content, err := inFormat(format, paragraphs)
			if err != nil {
				return err
			}
			var used usage
			for range 2 { // The first PDF compiles its reader.
				if used, err = b.score("book."+format, content); err != nil {
					return err
				}
			}
			if format == "txt" {
				asText = used
			}
			show(fmt.Sprintf("%d words as %s", words(strings.Join(paragraphs, " ")), format),
				"%9.3f s, %.2f times as text, %.0f MiB", used.took.Seconds(), used.took.Seconds()/asText.took.Seconds(), used.peak)
		}
	}
	return nil
}

func inFormat(format string, paragraphs []string) ([]byte, error) {
	const chapter = 40
	marked := func(paragraphs []string, mark func(string) string) string {
		var body strings.Builder
		for _, paragraph := range paragraphs {
			body.WriteString(mark(html.EscapeString(paragraph)))
		}
		return body.String()
	}
	page := func(paragraphs []string) string {
		return "<html><body>" + marked(paragraphs, func(text string) string { return "<p>" + text + "</p>" }) + "</body></html>"
	}
	switch format {
	case "html":
		return []byte(page(paragraphs)), nil
	case "docx":
		return schematest.DOCX(marked(paragraphs, func(text string) string { return schematest.Paragraph("", text) })).Pack()
	case "epub":
		var pages []string
		for part := range slices.Chunk(paragraphs, chapter) {
			pages = append(pages, page(part))
		}
		return schematest.EPUB("", pages...).Pack()
	case "pdf":
		return asPDF(paragraphs), nil
	}
	return []byte(strings.Join(paragraphs, "\n\n")), nil
}

func asPDF(paragraphs []string) []byte {
	const wordsALine, linesAPage = 10, 50
	var lines []string
	for _, paragraph := range paragraphs {
		for line := range slices.Chunk(strings.Fields(paragraph), wordsALine) {
			lines = append(lines, strings.Join(line, " "))
		}
		lines = append(lines, "")
	}
	var pdf schematest.PDF
	for page := range slices.Chunk(lines, linesAPage) {
		pdf.Pages = append(pdf.Pages, schematest.Lines(40, 720, 9, page...))
	}
	return pdf.Bytes()
}
