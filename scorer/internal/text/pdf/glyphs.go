package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// PDFium reorders right-to-left text a few glyphs at a time, cuts lines at vowel marks, and
// may take glyphs that are drawn one by one for vertical writing. So the lines of such a page
// are made anew from where its glyphs lie. Gaps are in ems.
const (
	// wordGap is the least between two words, from where one glyph's advance ends.
	wordGap = 0.15
	// inkGap is the same from where its ink ends, which may be well before.
	inkGap = 0.22
	// markOffset is the most that a vowel mark is drawn above or below its line.
	markOffset = 0.75
)

// glyph is one or more characters that are drawn in one place.
type glyph struct {
	text        string
	left, right float64
	// inkOnly is set if right is where the ink ends, and not the advance.
	inkOnly bool
	// marks are the vowel marks that are drawn by themselves over or under it.
	marks string
}

func (g glyph) centre() float64 { return (g.left + g.right) / 2 }

// row is a line whose glyphs are being gathered.
type row struct {
	line
	// widest is the width of the object that has set the row's baseline and size.
	widest float64
	glyphs []glyph
	// blanks are where something without ink is drawn, such as a space.
	blanks []float64
}

func (t *textPage) linesOfGlyphs() (lines []line) {
	rows := rowsOf(t.textObjects())
	origins := make([][2]float64, len(t.chars))
	for i := range origins {
		origins[i][0], origins[i][1] = t.origin(i)
	}
	var last *row
	for from, to := 0, 0; from < len(t.chars) && t.err == nil; from = to {
		if to = from + 1; t.chars[from] == '\r' || t.chars[from] == '\n' {
			continue
		}
		x, y := origins[from][0], origins[from][1]
		for to < len(t.chars) && unicode.IsLetter(t.chars[from]) && unicode.IsLetter(t.chars[to]) && origins[to] == origins[from] {
			to++
		}
		g := glyph{text: string(t.chars[from:to]), left: x, right: t.box(from).right}
		if to-from > 1 {
			g.text, g.right = ligature(t.chars[from:to]), max(g.right, t.box(to-1).right)
		}
		if last == nil || last.distance(x, y) > 0.1*last.size {
			last = nearestRow(rows, x, y)
			t.fail(t.ctx.Err())
		}
		if madeUp := t.chars[from] == ' ' && g.right-g.left < 0.01; last == nil || madeUp {
			continue
		}
		if t.isKashida(from, g, y, last.size) {
			g.text = ""
		}
		last.glyphs = append(last.glyphs, g)
	}
	rightToLeft := 0
	for _, r := range rows {
		rightToLeft += direction(r.glyphs)
	}
	for _, r := range rows {
		if r.arrange(rightToLeft > 0); r.text != "" {
			lines = append(lines, r.line)
		}
	}
	return lines
}

// isKashida reports whether a glyph is the stroke that stretches an Arabic word. LibreOffice
// names no letter for it, so it comes as any character, and only its shape tells.
func (t *textPage) isKashida(char int, g glyph, baseline, size float64) bool {
	if unicode.In(t.chars[char], unicode.Arabic, unicode.Mark) || !slices.ContainsFunc(t.chars[max(char-16, 0):char], isRightToLeft) {
		return false
	}
	ink := t.inkBox(char)
	height := (ink.top - ink.bottom) / size
	return ink.left <= g.left && ink.right >= g.right-0.01*size && height > 0.02 && height < 0.2 && math.Abs(ink.bottom-baseline) < 0.05*size
}

// rowsOf groups objects that follow each other on one baseline.
func rowsOf(objects []textObject) (rows []*row) {
	for _, o := range objects {
		var r *row
		if len(rows) > 0 {
			r = rows[len(rows)-1]
		}
		if r == nil || math.Abs(o.baseline-r.baseline) > markOffset*max(o.size, r.size) {
			r = &row{line: line{left: o.x, right: o.x}, widest: -1}
			rows = append(rows, r)
		}
		width := o.right - o.left
		if width > r.widest {
			r.widest, r.baseline, r.size = width, o.baseline, o.size
		}
		r.left, r.right = min(r.left, o.x), max(r.right, o.right)
		switch {
		case strings.TrimSpace(o.actualText) != "":
			r.glyphs = append(r.glyphs, glyph{text: o.actualText, left: o.x, right: max(o.x, o.right), inkOnly: true})
		case o.actualText != "" || width < 0.01:
			r.blanks = append(r.blanks, o.x)
		}
	}
	return rows
}

func (r *row) distance(x, y float64) float64 {
	return math.Abs(y-r.baseline) + max(r.left-x, x-r.right, 0)
}

func nearestRow(rows []*row, x, y float64) (nearest *row) {
	for _, r := range rows {
		if nearest == nil || r.distance(x, y) < nearest.distance(x, y) {
			nearest = r
		}
	}
	return nearest
}

// arrange sets the row's text from its glyphs.
func (r *row) arrange(pageRightToLeft bool) {
	var marks []glyph
	letters := slices.DeleteFunc(r.glyphs, func(g glyph) bool {
		if isMarks(g.text) {
			marks = append(marks, g)
		}
		return isMarks(g.text)
	})
	if len(letters) == 0 {
		return
	}
	slices.SortStableFunc(letters, func(a, b glyph) int { return cmp.Compare(a.centre(), b.centre()) })
	for i := 1; i < len(letters); i++ {
		// Some fonts draw lam-alef as two glyphs from one origin, and the alef leans to the right.
		if lam, alef := letters[i-1], letters[i]; isLamAlef(lam.text, alef.text) && math.Abs(lam.left-alef.left) < 0.05*r.size {
			letters[i-1], letters[i] = alef, lam
		}
	}
	for _, mark := range marks {
		if base := baseOf(letters, mark); base != nil && len(base.marks) < maxLineBytes {
			base.marks += mark.text
		}
	}
	balance := direction(letters)
	r.rightToLeft = balance > 0 || pageRightToLeft && (balance == 0 || slices.ContainsFunc(letters, glyph.isRightToLeft))
	visual := r.withSpaces(letters)
	if len(visual) > 0 {
		r.left, r.right = visual[0].left, visual[len(visual)-1].right
	}
	r.text = logicalOrder(visual, r.rightToLeft)
}

// baseOf returns the letter that a mark is drawn over or under, or nil.
func baseOf(letters []glyph, mark glyph) (base *glyph) {
	at, _ := slices.BinarySearchFunc(letters, mark.centre(), func(g glyph, x float64) int { return cmp.Compare(g.centre(), x) })
	away := func(g *glyph) float64 { return max(g.left-mark.centre(), mark.centre()-g.right) }
	for i := max(at-2, 0); i < min(at+2, len(letters)); i++ {
		if g := &letters[i]; countLetters(g.text) > 0 && (base == nil || away(g) < away(base)) {
			base = g
		}
	}
	return base
}

// withSpaces returns glyphs with one space between words, and none at the ends.
func (r *row) withSpaces(glyphs []glyph) (spaced []glyph) {
	slices.Sort(r.blanks)
	blanks, pending := r.blanks, false
	for _, g := range glyphs {
		if g.text != "" && strings.TrimSpace(g.text) == "" {
			pending = true
			continue
		}
		blank := false
		for ; len(blanks) > 0 && blanks[0] < g.left+0.01*r.size; blanks = blanks[1:] {
			// One with no room after it joins letters or turns the text, and is no space.
			blank = blank || g.left-blanks[0] > wordGap/2*r.size
		}
		if n := len(spaced); n > 0 {
			least := wordGap
			if spaced[n-1].inkOnly {
				least = inkGap
			}
			if gap := (g.left - spaced[n-1].right) / r.size; pending || blank || gap > least {
				spaced = append(spaced, glyph{text: " "})
			}
		}
		spaced, pending = append(spaced, g), false
	}
	return spaced
}
