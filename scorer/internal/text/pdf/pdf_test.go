package pdf

import (
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
)

var (
	reader = NewReader(2)
	lines  = schematest.Lines
)

// expect checks a file's paragraphs, with "|" between them and each skipped one in braces, or its error's code.
func expect(t *testing.T, what string, file schematest.PDF, want string) *Document {
	t.Helper()
	document, err := reader.Read(t.Context(), file.Bytes())
	var got []string
	if err != nil {
		document, got = &Document{}, []string{string(schema.AsError(err).Code)}
	}
	for _, p := range document.Paragraphs {
		if p.Skip != "" {
			p.Text = fmt.Sprintf("{%s: %s}", p.Skip, p.Text)
		}
		got = append(got, p.Text)
	}
	if strings.Join(got, "|") != want {
		t.Errorf("%s (%v):\n got %.800s\nwant %.800s", what, err, strings.Join(got, "|"), want)
	}
	return document
}

func pages(contents ...string) schematest.PDF { return schematest.PDF{Pages: contents} }

// full is a line that reaches from a margin of 72 points to the other, in 12-point type.
const full = "The fox ran over the hill and down to the river, where he saw Mr"

func TestWrappedLinesAreJoinedAndOthersAreNot(t *testing.T) {
	var oneByOne string
	for i, r := range "The owl took off." {
		oneByOne += lines(72+12*float64(i), 700, 20, string(r))
	}
	for what, c := range map[string]struct {
		file schematest.PDF
		want string
	}{
		"a wrapped paragraph": {pages(lines(72, 700, 12, full, "Owl asleep.", "He went home.")), full + " Owl asleep.|He went home."},
		"a title":             {pages(lines(72, 730, 18, "The fox") + lines(72, 700, 12, "A tale", "He went home.")), "The fox|A tale|He went home."},
		"over a page's end":   {pages(lines(72, 200, 12, full), lines(72, 600, 12, "Owl asleep.")), full + " Owl asleep."},
		"verse":               {pages(lines(72, 600, 12, "The rain is on the roof", "The wind is in the tree", "And I am in my bed")), "The rain is on the roof|The wind is in the tree|And I am in my bed"},
		"a designer's breaks": {pages(lines(200, 400, 24, "Sam has", "a big red ball.", "He kicks it.")), "Sam has a big red ball.|He kicks it."},
		"short paragraphs":    {pages(lines(72, 600, 12, "Sam has") + lines(72, 566, 12, "a ball.")), "Sam has|a ball."},
		"double spacing": {
			pages(lines(72, 600, 12, "Far away,") + lines(72, 574, 12, "Sam has") + lines(72, 548, 12, "a ball.")), "Far away, Sam has a ball.",
		},
		"a spaced list":     {pages(lines(72, 600, 12, "milk") + lines(72, 574, 12, "eggs")), "milk|eggs"},
		"verse with commas": {pages(lines(72, 600, 12, "The rain is on the roof,", "And I am in my bed.")), "The rain is on the roof,|And I am in my bed."},
		"an Arabic comma":   {arabic([]string{"ق", "ا", "ل", "،"}, "(DCBA) Tj 0 -20 Td (.CBA) Tj"), "قال، قال."},
		"a list":            {pages(lines(72, 600, 12, full, "- milk", "- eggs")), full + "|- milk|- eggs"},
		"two columns": {
			pages(lines(72, 600, 12, "On the first day of the week", "we went down to the sea with", "our dog and our good friend") + lines(320, 600, 12, "Anna.", "It rained.")),
			"On the first day of the week we went down to the sea with our dog and our good friend Anna.|It rained.",
		},
		"a name at a line's start, in a narrow column": {
			pages(lines(72, 600, 12, "On the first day of the week", "we went down to the sea.") + lines(72, 500, 12, "There we met our good friend", "Anna.")),
			"On the first day of the week we went down to the sea.|There we met our good friend Anna.",
		},
		"hyphens": {
			pages(lines(72, 600, 12, "The fox ran to the river and was happy. He went over to the riv-", "er and met a well-known owl, who had with him there a well-", "known hen.")),
			"The fox ran to the river and was happy. He went over to the river and met a well-known owl, who had with him there a well-known hen.",
		},
		"a compound":         {pages(lines(72, 600, 12, "The fox ran over the hill and down to the river with a snow-", "white hen.")), "The fox ran over the hill and down to the river with a snow-white hen."},
		"a drop cap":         {pages(lines(72, 586, 36, "O") + lines(94, 600, 12, "nce a fox ran.")), "Once a fox ran."},
		"glyphs one by one":  {pages(oneByOne), "The owl took off."},
		"a page on its side": {pages("0 1 -1 0 612 0 cm " + lines(72, 400, 16, full, "Owl asleep.")), full + " Owl asleep."},
	} {
		expect(t, what, c.file, c.want)
	}
}

func TestRunningHeadsAreSkippedAndRefrainsAreNot(t *testing.T) {
	page := func(number int, body ...string) string {
		return lines(72, 740, 12, "The Fox") + lines(72, 690, 12, body...) + lines(300, 50, 12, fmt.Sprintf("- %d -", number))
	}
	expect(t, "heads and numbers", pages(page(1, full), page(2, "Owl asleep.")),
		full+" Owl asleep.|{boilerplate: The Fox}|{index: - 1 -}|{boilerplate: The Fox}|{index: - 2 -}")
	expect(t, "a browser's footer", pages(lines(72, 700, 12, "He went home to his den.")+lines(20, 15, 8, "example.org 1/1")), "He went home to his den.|{boilerplate: example.org 1/1}")
	chapter := func(head string) string { return lines(72, 740, 12, head) + lines(72, 690, 12, "It ran.") }
	expect(t, "numbered headings", pages(chapter("Chapter 1"), chapter("Chapter 2")), "Chapter 1|It ran.|Chapter 2|It ran.")
	expect(t, "a chapter's running head", pages(chapter("Chapter 1: 7"), chapter("Chapter 1: 8")), "It ran.|{boilerplate: Chapter 1: 7}|It ran.|{boilerplate: Chapter 1: 8}")
	refrain := lines(72, 80, 12, "Where is my cat?")
	expect(t, "a refrain", pages(lines(72, 700, 12, "Not here.")+refrain, refrain, refrain), "Not here.|Where is my cat?|Where is my cat?|Where is my cat?")
	expect(t, "contents", pages(lines(72, 600, 12, "The fox . . . . . . 3", "The owl.........12", "It ran.")), "It ran.|{index: The fox . . . . . . 3}|{index: The owl.........12}")
	expect(t, "a footnote", pages(lines(72, 300, 12, full)+lines(72, 200, 9, "1 See the map."), lines(72, 600, 12, "Owl asleep.")), full+" Owl asleep.|{note: 1 See the map.}")
}

// arabic returns a file whose font F2 draws the strings of letters with the codes from A on.
func arabic(letters []string, content string) schematest.PDF {
	var pairs string
	for i, letter := range letters {
		pairs += fmt.Sprintf("<%X> <%s> ", 'A'+i, utf16(letter))
	}
	cmap := fmt.Sprintf("begincmap 1 begincodespacerange <00> <FF> endcodespacerange %d beginbfchar %s endbfchar endcmap", len(letters), pairs)
	return schematest.PDF{
		Pages: []string{"BT /F2 10 Tf 72 600 Td " + content + " ET"}, Fonts: "/F2 4 0 R",
		Objects: []string{"<</Type/Font/Subtype/Type1/BaseFont/Courier/ToUnicode 5 0 R>>", schematest.Stream("", cmap)},
	}
}

func utf16(text string) (digits string) {
	for _, r := range text {
		digits += fmt.Sprintf("%04X", r)
	}
	return digits
}

func TestArabicComesInLogicalOrder(t *testing.T) {
	letters := []string{"ق", "ا", "ل", "لا", "م", "ع", "\u064e", "\ufee1", "\ufefc", "\ufeb3"}
	actual := func(text, glyphs string) string {
		return "/Span<</ActualText<FEFF" + utf16(text) + ">>>BDC " + glyphs + " EMC "
	}
	expect(t, "a ligature, a number and a name", arabic(letters, `(.to me FE \(12.5\) D :CBA) Tj`), "قال: لا (12.5) مع to me.")
	expect(t, "positional forms", arabic(letters, "(HIJ) Tj"), "سلام")
	expect(t, "a mark drawn by itself", arabic(letters, "(F) Tj 6 6 Td (G) Tj 0 -6 Td (E) Tj"), "مَع")
	expect(t, "actual text, with a doubled letter", arabic(letters,
		actual("ل", "(x) Tj")+"6 5 Td "+actual("لَ", "(o) Tj 0 -5 Td (x) Tj")+"6 5 Td "+actual("لَ", "(o) Tj 0 -5 Td (x) Tj")+"6 0 Td (E) Tj"), "ملَلَل")
}

func TestBookmarksPointToTheirParagraphs(t *testing.T) {
	file := pages(lines(72, 700, 18, "One")+lines(72, 650, 12, full+".")+lines(72, 600, 18, "Two")+lines(72, 550, 12, "It ran."), lines(72, 600, 12, "It hid."))
	bookmark := func(title string, page int, more string) string {
		return fmt.Sprintf("<</Title(%s)/Dest[%s/Fit]%s>>", title, schematest.PageObject(4, page), more)
	}
	file.Catalog, file.Objects = "/Outlines 4 0 R", []string{"<</First 5 0 R>>", bookmark("One", 0, "/Next 6 0 R"), bookmark("TWO", 0, "/First 7 0 R"), bookmark("End", 1, "")}
	want := "One|" + full + ".|Two|It ran.|It hid."
	document := expect(t, "an outline", file, want)
	if want := []Bookmark{{"One", 0, 0, 0}, {"TWO", 2, 0, 0}, {"End", 4, 1, 1}}; !slices.Equal(document.Outline, want) || document.Paragraphs[2].Heading != 1 {
		t.Errorf("got %+v", document)
	}
	file.Objects[2] = bookmark("Two", 0, "/Next 5 0 R")
	if document := expect(t, "an outline in a circle", file, want); document.Outline != nil {
		t.Errorf("got %d bookmarks", len(document.Outline))
	}
}

func TestScansAndGarbledTextAreRefused(t *testing.T) {
	const picture = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"
	stamped, text := picture+lines(400, 30, 12, "Scanned by an app"), lines(72, 600, 12, "It ran.")
	expect(t, "a scan", pages(picture), "empty_text")
	expect(t, "a stamped scan", pages(stamped, stamped), "empty_text")
	sentence := picture + lines(400, 60, 12, "Scanned by an app.")
	expect(t, "a stamp with a full stop", pages(sentence, sentence), "empty_text")
	expect(t, "one stamped page", pages(picture+lines(400, 15, 10, "Scanned by an app.")), "empty_text")
	expect(t, "a printed picture", pages(picture+lines(20, 770, 8, "A story")+lines(20, 15, 8, "example.org 1/1")), "empty_text")
	expect(t, "a caption at the edge", pages(picture+lines(72, 30, 18, "It ran.")), "It ran.")
	expect(t, "a scan with a cover", pages(append(slices.Repeat([]string{picture}, 12), text)...), "empty_text")
	if document := expect(t, "much of it scanned", pages(text, picture, picture, picture), "It ran."); len(document.Warnings) != 1 {
		t.Errorf("the warnings are %v", document.Warnings)
	}
	expect(t, "private letters", arabic([]string{"\ue000", "\ue001"}, "(ABBA AB BAA) Tj"), "unreadable_file")
	expect(t, "glyph numbers", schematest.PDF{
		Pages: []string{"BT /F2 12 Tf 72 600 Td <0037004B0048004600440057> Tj ET"}, Fonts: "/F2 4 0 R",
		Objects: []string{"<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/X/DW 600>>]>>"},
	}, "unreadable_file")

	whole := pages(text).Bytes()
	locked := bytes.Replace(whole, []byte("/Root"), fmt.Appendf(nil, "/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%[1]s)/U(%[1]s)>>/Root", strings.Repeat("x", 32)), 1)
	for want, file := range map[string][]byte{"password": locked, "damaged": whole[:60], "no PDF": []byte("Once upon a time")} {
		if _, err := reader.Read(t.Context(), file); err == nil || schema.AsError(err).Code != schema.UnreadableFile || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// endless draws a form that draws the next a hundred times, and so on.
func endless() []byte {
	file := pages("/X0 Do")
	for i := range 8 {
		file.XObjects += fmt.Sprintf("/X%d %d 0 R", i, 4+i)
		file.Objects = append(file.Objects, schematest.Stream("/Subtype/Form/BBox[0 0 1 1]", strings.Repeat(fmt.Sprintf("/X%d Do ", i+1), 100)+strings.Repeat("q Q ", 20_000)))
	}
	return file.Bytes()
}

func TestABadFileHoldsUpNoOther(t *testing.T) {
	good := func() { expect(t, "a good file", pages(lines(72, 600, 12, "It ran.")), "It ran.") }
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := reader.Read(ctx, endless())
		ended <- err
	}()
	good()
	good()
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled file gives %v", err)
	}

	impatient := *reader
	impatient.timeLimit = func(int) time.Duration { return 100 * time.Millisecond }
	for range 3 { // More often than there are instances.
		if _, err := impatient.Read(t.Context(), endless()); err == nil || schema.AsError(err).Code != schema.TooLarge {
			t.Errorf("a file that takes too long gives %v", err)
		}
	}

	var packed bytes.Buffer
	packer, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	for range 200 {
		_, _ = packer.Write(bytes.Repeat([]byte(" "), 1<<20))
	}
	_ = packer.Close()
	expect(t, "a page that unpacks to 200 MiB", pages(schematest.Stream("/Filter/FlateDecode", packed.String())), "unreadable_file")
	good()
}

func TestALongFileIsReadInSeveralSessions(t *testing.T) {
	var file schematest.PDF
	var want []string
	for i := range 5 {
		want = append(want, fmt.Sprintf("It ran %d miles.", i))
		file.Objects, file.XObjects = append(file.Objects, schematest.Stream("/Subtype/Image", strings.Repeat("x", sessionBytes/2))), file.XObjects+fmt.Sprintf("/X%d %d 0 R", i, 4+i)
		file.Pages = append(file.Pages, fmt.Sprintf("/X%d Do ", i)+lines(72, 600, 12, want[i]))
	}
	expect(t, "large pictures", file, strings.Join(want, "|"))
}

func FuzzPage(f *testing.F) {
	f.Add("(CBA 12.5 a-) Tj 0 -12 Td (G) Tj /Span<</ActualText<FEFF0644>>>BDC (x) Tj EMC ET " + lines(72, 30, 9, "1"))
	f.Fuzz(func(t *testing.T, content string) {
		document, err := reader.Read(t.Context(), arabic([]string{"ق", "ا", "ل", "لا", "(", "ـ", "\u064e"}, content).Bytes())
		if _, explained := errors.AsType[*schema.Error](err); explained {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		for _, p := range document.Paragraphs {
			if schema.FirstInvalidByte(p.Text) >= 0 || strings.ContainsAny(p.Text, "\r\n") {
				t.Errorf("got %q", p.Text)
			}
		}
	})
}

func BenchmarkPage(b *testing.B) {
	file := pages(slices.Repeat([]string{lines(72, 700, 12, slices.Repeat([]string{full}, 40)...)}, 20)...).Bytes()
	for b.Loop() {
		if _, err := reader.Read(b.Context(), file); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(20*b.N), "ms/page")
}
