package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/text/unicode/norm"

	"github.com/readlevel/readlevel/schema"
)

// maxPageItems bounds the characters of a page, and its objects.
const maxPageItems = 100_000

// lineEndHyphen is what PDFium gives in place of a hyphen and the line break after it.
const lineEndHyphen, lineEndHyphenInText = '\x02', '\ufffe'

// page holds lines in the order in which the file draws them, which is the reading order
// in what word processors, browsers and typesetters write.
type page struct {
	box
	lines []line
	// letters counts the page's characters other than spaces, and garbled those that mean nothing.
	letters, garbled int
}

// line is a line of type, in logical order.
type line struct {
	text                  string
	left, right, baseline float64
	size                  float64
	rightToLeft           bool
	skip                  schema.SkipReason
}

func (l *line) width() float64 { return l.right - l.left }

// textPage is PDFium's list of a page's characters.
type textPage struct {
	*session
	page  requests.Page
	ref   references.FPDF_TEXTPAGE
	chars []rune
	// turn makes the page's text horizontal.
	turn matrix
}

func (s *session) readPage(index int) page {
	t := &textPage{session: s, page: requests.Page{ByIndex: &requests.PageByIndex{Document: s.document, Index: index}}}
	t.load()
	defer t.close()
	middle := t.letterNear(0, len(t.chars))
	if middle < 0 {
		return page{}
	}
	t.turn = t.matrix(middle).upright()
	p := page{box: t.turn.box(newBox(call(s, s.FPDF_GetPageBoundingBox, requests.FPDF_GetPageBoundingBox{Page: t.page}).Rect))}
	if slices.ContainsFunc(t.chars, isRightToLeft) || t.isFragmented() {
		p.lines = t.linesOfGlyphs()
	} else {
		p.lines = t.lines()
	}
	for i := range p.lines {
		p.lines[i].text = p.clean(p.lines[i].text)
	}
	p.lines = slices.DeleteFunc(p.lines, func(l line) bool { return l.text == "" })
	p.garbled = max(p.garbled, int(t.unmappedShare()*float64(p.letters)))
	return p
}

func (t *textPage) load() {
	s := t.session
	t.ref = call(s, s.FPDFText_LoadPage, requests.FPDFText_LoadPage{Page: t.page}).TextPage
	count := call(s, s.FPDFText_CountChars, requests.FPDFText_CountChars{TextPage: t.ref}).Count
	if count > maxPageItems {
		s.fail(tooFullPage())
	}
	if t.chars = nil; count <= 0 || s.err != nil {
		return
	}
	t.chars = []rune(call(s, s.FPDFText_GetText, requests.FPDFText_GetText{TextPage: t.ref, Count: count}).Text)
	if len(t.chars) != count { // The text leaves some characters out, so its indexes are not theirs.
		t.chars = make([]rune, count)
		for i := range t.chars {
			t.chars[i] = rune(call(s, s.FPDFText_GetUnicode, requests.FPDFText_GetUnicode{TextPage: t.ref, Index: i}).Unicode)
		}
	}
}

func (t *textPage) close() {
	call(t.session, t.FPDFText_ClosePage, requests.FPDFText_ClosePage{TextPage: t.ref})
}

// isFragmented reports whether many of PDFium's lines have only a character or two.
func (t *textPage) isFragmented() bool {
	short, all := 0, 0
	for line := range strings.Lines(string(t.chars)) {
		if all++; utf8.RuneCountInString(strings.TrimSpace(line)) <= 2 {
			short++
		}
	}
	return short > 2 && 5*short > all
}

func tooFullPage() error {
	return schema.Errorf(schema.TooLarge, "a page of the PDF has more than %d characters or objects; export it again, or as DOCX or text", maxPageItems)
}

// letterNear returns the index of a visible character near the middle of a range, or -1.
func (t *textPage) letterNear(from, to int) int {
	for _, start := range []int{(from + to) / 2, from} {
		if at := slices.IndexFunc(t.chars[start:to], func(r rune) bool { return !unicode.IsSpace(r) }); at >= 0 {
			return start + at
		}
	}
	return -1
}

func (t *textPage) matrix(char int) matrix {
	return newMatrix(call(t.session, t.FPDFText_GetMatrix, requests.FPDFText_GetMatrix{TextPage: t.ref, Index: char}).Matrix)
}

// box reaches from a character's origin to the next one's, and as far as its ink.
func (t *textPage) box(char int) box {
	return t.turn.box(newBox(call(t.session, t.FPDFText_GetLooseCharBox, requests.FPDFText_GetLooseCharBox{TextPage: t.ref, Index: char}).Rect))
}

func (t *textPage) inkBox(char int) box {
	ink := call(t.session, t.FPDFText_GetCharBox, requests.FPDFText_GetCharBox{TextPage: t.ref, Index: char})
	return t.turn.box(box{ink.Left, ink.Right, ink.Bottom, ink.Top})
}

func (t *textPage) origin(char int) (x, y float64) {
	origin := call(t.session, t.FPDFText_GetCharOrigin, requests.FPDFText_GetCharOrigin{TextPage: t.ref, Index: char})
	return t.turn.point(origin.X, origin.Y)
}

// lines takes PDFium's own lines, which are right for text that runs from left to right.
func (t *textPage) lines() (lines []line) {
	for from, to := 0, 0; from < len(t.chars); from = to + 1 {
		for to = from; to < len(t.chars) && t.chars[to] != '\n' && !isLineEndHyphen(t.chars[to]); {
			to++
		}
		first, last := from, min(to, len(t.chars)-1)
		for first <= last && unicode.IsSpace(t.chars[first]) {
			first++
		}
		for first <= last && unicode.IsSpace(t.chars[last]) {
			last--
		}
		if first > last {
			continue
		}
		middle := t.letterNear(first, last+1)
		l := line{text: string(t.chars[first : last+1]), left: t.box(first).left, right: t.box(last).right}
		_, l.baseline = t.origin(middle)
		l.size = t.matrix(middle).fontSize(call(t.session, t.FPDFText_GetFontSize, requests.FPDFText_GetFontSize{TextPage: t.ref, Index: middle}).FontSize)
		lines = appendLine(lines, l)
	}
	return lines
}

// appendLine adds a line, or the rest of the last one, which PDFium cuts at a raised or lowered character.
func appendLine(lines []line, next line) []line {
	if len(lines) == 0 {
		return append(lines, next)
	}
	last := &lines[len(lines)-1]
	size := max(last.size, next.size)
	gap := next.left - last.right
	if math.Abs(next.baseline-last.baseline) > 0.7*min(last.size, next.size)+0.1*size || math.Abs(gap) > size || len(last.text) > maxLineBytes {
		return append(lines, next)
	}
	if gap > wordGap*size {
		last.text += " "
	}
	if next.width() > last.width() {
		last.baseline, last.size = next.baseline, next.size
	}
	last.text, last.right = last.text+next.text, next.right
	return lines
}

// maxLineBytes keeps the joining of a line's pieces from taking long.
const maxLineBytes = 4 << 10

func isLineEndHyphen(r rune) bool { return r == lineEndHyphen || r == lineEndHyphenInText }

// clean returns a line with plain letters and single spaces, and counts its characters.
func (p *page) clean(text string) string {
	var cleaned strings.Builder
	text = strings.Join(strings.Fields(text), " ")
	for i, r := range text {
		switch {
		case r == ' ':
			cleaned.WriteRune(r)
			continue
		case r == softHyphen && i+utf8.RuneLen(r) < len(text):
		case isLineEndHyphen(r):
			cleaned.WriteRune('-')
		case i == 0 && unicode.Is(unicode.Co, r): // A bullet of a symbol font.
			cleaned.WriteRune('•')
		case unicode.IsControl(r), unicode.Is(unicode.Co, r), r == unicode.ReplacementChar:
			p.garbled++
		case r >= '\ufb00' && r <= '\ufdff', r >= '\ufe70' && r <= '\ufefc': // Ligatures and Arabic's positional forms.
			cleaned.WriteString(strings.TrimLeft(norm.NFKC.String(string(r)), " "))
		default:
			cleaned.WriteRune(r)
		}
		p.letters++
	}
	return strings.TrimSpace(cleaned.String())
}

// unmappedShare estimates how many characters are in fonts that do not say which letters
// they draw. PDFium gives the numbers of their glyphs, which may look like letters.
func (t *textPage) unmappedShare() float64 {
	const samples = 24
	unmapped, sampled := 0, 0
	for at := 0; at < len(t.chars); at += len(t.chars)/samples + 1 {
		if unicode.IsSpace(t.chars[at]) {
			continue
		}
		if sampled++; t.isUnmapped(at) {
			unmapped++
		}
	}
	return float64(unmapped) / float64(max(sampled, 1))
}

func (t *textPage) isUnmapped(char int) bool {
	return call(t.session, t.FPDFText_HasUnicodeMapError, requests.FPDFText_HasUnicodeMapError{TextPage: t.ref, Index: char}).HasUnicodeMapError
}
