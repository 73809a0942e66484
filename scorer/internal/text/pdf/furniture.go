package pdf

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/readlevel/readlevel/schema"
)

// Running heads and page numbers lie within these shares of a page's height from its edge.
const marginShare, edgeShare = 0.15, 0.06

// largestStamp is the size in points of the largest type that a scanner stamps its pages with.
const largestStamp = 12.5

var (
	pageNumber = regexp.MustCompile(`^[-–—\[(|• ]*(?i:(?:page|p\.|trang|(?:ال)?صفحة|ص) ?)?(?:\p{Nd}{1,4}|x{0,3}(?:ix|iv|v?i{1,3}|v|x))(?: ?(?:/|of|trên|من) ?\p{Nd}{1,4})?[-–—\])|• ]*$`)
	// contentsEntry matches the dots that lead to a page's number.
	contentsEntry = regexp.MustCompile(`(\. ?){5}(\p{Nd}{1,4}|[ivx]{1,5})$`)
	noteStart     = regexp.MustCompile(`^[(\[]?(\p{Nd}{1,3}|[*†‡¹²³])`)
	// chapterLabel matches the start of a numbered heading, and captures its number.
	chapterLabel = regexp.MustCompile(`^(?i:chapter|part|book|section|unit|lesson|story|day|act|scene|chương|phần|bài|hồi|(?:ال)?(?:فصل|باب|جزء|درس|وحدة)) ?(\p{Nd}+)`)
)

// bodySize returns the size of type that most of the text is in. A file with text only at its
// pages' edges may be a scan with a stamp or a browser's header, so small type there is not its body.
func bodySize(pages []page) (body float64) {
	const ordinary = 12
	bytes, onlyAtEdges := map[float64]int{}, true
	for _, p := range pages {
		for _, l := range p.lines {
			onlyAtEdges = onlyAtEdges && p.depth(l.baseline) < edgeShare
			size := math.Round(2*l.size) / 2
			if bytes[size] += len(l.text); bytes[size] > bytes[body] {
				body = size
			}
		}
	}
	if onlyAtEdges {
		return max(body, ordinary)
	}
	return body
}

// depth returns the distance to the nearer of the page's top and bottom, as a share of its height.
func (p *page) depth(baseline float64) float64 {
	return min(p.top-baseline, baseline-p.bottom) / (p.top - p.bottom)
}

// marginal is a line at the head or foot of a page.
type marginal struct {
	*line
	// depth is its distance from the edge, as a share of the page's height.
	depth float64
	// apart is set if more than a line's space parts it from the page's other text, and
	// alone if there is none.
	apart, alone bool
}

// key is the same for a running head on each page, whatever the page's number. In the
// body's type a chapter's number counts, so "Chapter 2" does not repeat "Chapter 1".
func (m marginal) key(body float64) string {
	key := only(m.text, unicode.Letter)
	if label := chapterLabel.FindStringSubmatch(m.text); label != nil && !m.isSmall(body) {
		key += label[1]
	}
	return key
}

func (m marginal) isSmall(body float64) bool { return m.size < 0.9*body }

// only returns the characters of a text that are of some kinds.
func only(text string, kinds ...*unicode.RangeTable) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, kinds...) {
			return r
		}
		return -1
	}, text)
}

// markFurniture marks page numbers, running heads, footnotes and contents as skipped. A picture
// book repeats lines of its story too, so a line that ends as a sentence does must also be small,
// or be all that each page says.
func markFurniture(pages []page, body float64) {
	var all []marginal
	repeats, aloneOn := map[string]int{}, map[string]int{}
	for i := range pages {
		pages[i].markOverflow()
		onPage := map[string]bool{}
		for _, m := range pages[i].marginals() {
			key := m.key(body)
			if all = append(all, m); !onPage[key] {
				if repeats[key]++; m.alone {
					aloneOn[key]++
				}
			}
			onPage[key] = true
		}
	}
	for _, m := range all {
		small, repeated := m.isSmall(body), repeats[m.key(body)]
		onEveryPage := repeated == len(pages) && repeated > 1
		switch {
		case pageNumber.MatchString(m.text):
			m.skip = schema.SkippedIndex
		case small && m.apart && (repeated > 1 || m.depth < edgeShare),
			!endsSentence(m.text) && m.apart && !m.alone && m.size < 1.1*body && repeated > 1,
			!endsSentence(m.text) && m.alone && (onEveryPage || m.depth < edgeShare/2),
			onEveryPage && aloneOn[m.key(body)] == len(pages) && m.size <= largestStamp:
			m.skip = schema.SkippedBoilerplate
		}
	}
	for i := range pages {
		pages[i].markFootnotes(body)
		for j, l := range pages[i].lines {
			if contentsEntry.MatchString(l.text[max(len(l.text)-32, 0):]) {
				pages[i].lines[j].skip = schema.SkippedIndex
			}
		}
	}
}

// marginals returns the page's two highest rows of type and its two lowest, if they lie in a margin.
func (p *page) marginals() (found []marginal) {
	lines := p.fromTheTop()
	for _, edge := range []float64{p.top, p.bottom} {
		for rows, from := 0, 0; rows < 2 && from < len(lines); rows++ {
			first, to := lines[from], from+1
			for to < len(lines) && math.Abs(lines[to].baseline-first.baseline) < first.size/2 {
				to++
			}
			depth := math.Abs(edge-first.baseline) / (p.top - p.bottom)
			if depth > marginShare {
				break
			}
			apart := to == len(lines) || math.Abs(lines[to].baseline-first.baseline) > 1.9*first.size
			for _, l := range lines[from:to] {
				found = append(found, marginal{l, depth, apart, to-from == len(lines)})
			}
			if apart && rows == 1 && from == 1 { // Two rows of a head stand apart together.
				found[len(found)-1-(to-from)].apart = true
			}
			from = to
		}
		slices.Reverse(lines)
	}
	return found
}

// markOverflow marks what a browser draws of a line that belongs to the page before or after:
// the single letters whose vowel marks reach across the edge.
func (p *page) markOverflow() {
	for i := range p.lines {
		l := &p.lines[i]
		near := p.depth(l.baseline) < marginShare
		words := strings.Count(l.text, " ") + 1
		if letters := countLetters(l.text); near && l.rightToLeft && 2*letters < 3*words && len(only(l.text, unicode.Mark)) >= len(only(l.text, unicode.Letter)) && letters > 0 {
			l.skip = schema.SkippedBoilerplate
		}
	}
}

// fromTheTop returns the lines that are not skipped, the highest first.
func (p *page) fromTheTop() (lines []*line) {
	for i := range p.lines {
		if p.lines[i].skip == "" {
			lines = append(lines, &p.lines[i])
		}
	}
	slices.SortStableFunc(lines, func(a, b *line) int { return cmp.Compare(b.baseline, a.baseline) })
	return lines
}

// markFootnotes marks the small type under the page's body, from its first line that begins with a note's mark.
func (p *page) markFootnotes(body float64) {
	lines := p.fromTheTop()
	from := len(lines)
	for from > 0 && lines[from-1].size < 0.88*body {
		from--
	}
	if first := slices.IndexFunc(lines[from:], func(l *line) bool { return noteStart.MatchString(l.text) }); from > 0 && first >= 0 {
		for _, l := range lines[from+first:] {
			l.skip = schema.SkippedNote
		}
	}
}
