package book_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
	"github.com/readlevel/readlevel/scorer/internal/text/book"
)

const tale = "The cat sat on the mat all day."

// outline shows a book on one line: "|" ends a line, what is skipped stands in braces with
// its reason, and a chapter begins with its title in brackets.
func outline(b *book.Book) string {
	var shown strings.Builder
	chapters, skips := b.Chapters, b.Skipped
	for at := range len(b.Text) {
		if len(skips) > 0 && skips[0].End == at {
			shown.WriteString("}")
			skips = skips[1:]
		}
		if len(chapters) > 0 && chapters[0].Start == at {
			fmt.Fprintf(&shown, "[%s]", chapters[0].Title)
			chapters = chapters[1:]
		}
		if len(skips) > 0 && skips[0].Start == at {
			fmt.Fprintf(&shown, "{%s: ", skips[0].Reason)
		}
		shown.WriteByte(b.Text[at])
	}
	return strings.ReplaceAll(strings.TrimSuffix(shown.String(), "\n"), "\n", "|")
}

// expect checks the outline of a file, or the code of its error.
func expect(t *testing.T, what string, parts schematest.Parts, want string) {
	t.Helper()
	file := parts.Zip(t)
	read, err := book.NewReader(1).Read(t.Context(), file, schema.FileFormat(file))
	got := ""
	if err != nil {
		got = string(schema.AsError(err).Code)
	} else {
		got = outline(read)
	}
	if got != want {
		t.Errorf("%s (%v):\n got %.600s\nwant %.600s", what, err, got, want)
	}
}

// replaced returns parts with a piece of one replaced.
func replaced(parts schematest.Parts, name, old, with string) schematest.Parts {
	return parts.With(name, strings.Replace(parts[name], old, with, 1))
}

func TestFilesPastTheLimitsOrBrokenAreRefused(t *testing.T) {
	for what, c := range map[string]struct {
		parts schematest.Parts
		want  schema.Code
	}{
		"a large body":          {schematest.Parts{"word/document.xml": "129 MiB"}, schema.TooLarge},
		"an understated size":   {schematest.Parts{"word/document.xml": "0 MiB"}, schema.UnreadableFile},
		"deep XML":              {schematest.DOCX(strings.Repeat("<w:p>", 1000)), schema.TooLarge},
		"a body that is cut":    {schematest.DOCX("<w:p>"), schema.UnreadableFile},
		"no words":              {schematest.DOCX("<w:p/>"), schema.EmptyText},
		"another archive":       {schematest.Parts{"notes.txt": tale}, schema.UnreadableFile},
		"a large page":          {schematest.EPUB("", "33 MiB"), schema.TooLarge},
		"deep HTML":             {schematest.EPUB("", strings.Repeat("<div>", 1000)), schema.TooLarge},
		"one page under DRM":    {schematest.EPUB("", tale, "\x8f\xff"), schema.UnreadableFile},
		"a page that is absent": {replaced(schematest.EPUB("", tale, tale), "OPS/book.opf", "p1.xhtml", "gone.xhtml"), schema.UnreadableFile},
		"only pictures":         {schematest.EPUB("", `<img src="a.jpg"/>`), schema.EmptyText},
	} {
		expect(t, what, c.parts, string(c.want))
	}
}

func TestASmallFileCannotTakeMuchMemory(t *testing.T) {
	const most = 100 << 20
	for what, parts := range map[string]schematest.Parts{
		"attributes":           schematest.DOCX("<w:p" + strings.Repeat(` a=">"`, 2_000_000) + "/>"),
		"attributes of styles": schematest.DOCX("").With("word/styles.xml", "<styles"+strings.Repeat(" a = ''", 1_000_000)+"/>"),
		"nested styles":        schematest.DOCX("").With("word/styles.xml", strings.Repeat("<a>", 2_000_000)),
		"entries of a package": replaced(schematest.EPUB(""), "OPS/book.opf", "</spine>", strings.Repeat("<a/>", 2_000_000)+"</spine>"),
		"tags of a page":       schematest.EPUB("", strings.Repeat("<p>a", 2_000_000)),
		"spaces of a page":     schematest.EPUB("", strings.Repeat("a  ", 4_000_000)),
		"attributes of a page": schematest.EPUB("", "<p"+strings.Repeat(" a", 8_000_000)+">"+tale),
	} {
		file := parts.Zip(t)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := book.NewReader(1).Read(t.Context(), file, schema.FileFormat(file))
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; err == nil || schema.AsError(err).Code != schema.TooLarge || allocated > most {
			t.Errorf("%s: %v after %d MiB", what, err, allocated>>20)
		}
	}
}

func TestReadingStopsWithItsCaller(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := book.NewReader(1).Read(ctx, schematest.EPUB("", tale).Zip(t), schema.FormatEPUB); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// checkBook fails unless a file gives a document's error, or a book whose spans are in order.
func checkBook(t *testing.T, file []byte, format schema.Format) {
	read, err := book.NewReader(1).Read(t.Context(), file, format)
	if _, explained := errors.AsType[*schema.Error](err); explained {
		return
	} else if err != nil || schema.FirstInvalidByte(read.Text) >= 0 {
		t.Fatalf("got %+v and %v", read, err)
	}
	at := 0
	for _, skip := range read.Skipped {
		if skip.Start < at || skip.End < skip.Start || skip.End > len(read.Text) {
			t.Fatalf("the skips of %q are %v", read.Text, read.Skipped)
		}
		at = skip.End
	}
	at = -1
	for _, chapter := range read.Chapters {
		if chapter.Start <= at || chapter.Start >= len(read.Text) || schema.FirstInvalidByte(chapter.Title) >= 0 {
			t.Fatalf("the chapters of %q are %v", read.Text, read.Chapters)
		}
		at = chapter.Start
	}
}

func FuzzDOCX(f *testing.F) {
	f.Add(para("Heading1", "One")+plain(wordRuns)+para("Heading1", "Two")+plain(field("TOC", run(tale)))+`<w:altChunk r:id="x"/>`, "<p>"+tale)
	f.Fuzz(func(t *testing.T, body, chunk string) {
		checkBook(t, withChunk(schematest.DOCX(body), "chunk.mht", chunk).Zip(t), schema.FormatDOCX)
	})
}

func FuzzEPUB(f *testing.F) {
	f.Add(entry("p0.xhtml#a", "A")+entry("p1.xhtml", "B"), `<h1>A</h1><p id="a">`+tale, `<body epub:type="toc"><p><a href="x">B</a></p><aside role="doc-footnote">`+tale)
	f.Fuzz(func(t *testing.T, contents, first, second string) {
		checkBook(t, schematest.EPUB(contents, first, second).Zip(t), schema.FormatEPUB)
	})
}
