package pdf

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	sentenceEnd = regexp.MustCompile(`[.!?؟…][\p{Mn}"'”’»)\] ]*$`)
	listLabel   = regexp.MustCompile(`^([•◦▪●■‣∙·]|- |– \P{Ll}|\p{Nd}{1,2}[.)] \p{Lu}|[a-z]\) )`)
)

func endsSentence(line string) bool { return sentenceEnd.MatchString(line[max(len(line)-32, 0):]) }

// bodyLine is a line of prose, with what its neighbours tell of it.
type bodyLine struct {
	*line
	page *page
	// number is the index of its page.
	number int
	// block is the run of lines that it stands in.
	block *block
}

// block is a run of lines in one size of type, evenly spaced one under the other.
type block struct {
	left, right float64
	// wrapped is set if a program has broken its lines at one width.
	wrapped bool
	// capitalised is set if most lines that follow an unfinished one begin with a capital, as in verse.
	capitalised bool
	// finished is set if its last line ends a sentence.
	finished bool
}

// joinLines returns the paragraphs of the pages. What is skipped follows the paragraph that it interrupts.
func joinLines(pages []page) (paragraphs []Paragraph) {
	var lines []bodyLine
	var skipped []Paragraph
	for i := range pages {
		for j := range pages[i].lines {
			if l := &pages[i].lines[j]; l.skip == "" {
				lines = append(lines, bodyLine{line: l, page: &pages[i], number: i})
			} else {
				skipped = append(skipped, Paragraph{Text: l.text, Skip: l.skip, page: i})
			}
		}
	}
	findBlocks(lines)
	hyphens := newHyphenation(lines)
	for from, to := 0, 0; from < len(lines); from = to {
		for len(skipped) > 0 && skipped[0].page < lines[from].number {
			paragraphs, skipped = append(paragraphs, skipped[0]), skipped[1:]
		}
		joined := []byte(lines[from].text)
		for to = from + 1; to < len(lines) && lines[to-1].continuesIn(lines[to]); to++ {
			if lines[to-1].isDropCapOf(lines[to]) {
				joined = append(joined, lines[to].text...)
			} else {
				joined = hyphens.join(joined, lines[to].text)
			}
		}
		paragraphs = append(paragraphs, Paragraph{Text: string(joined), page: lines[from].number, size: lines[to-1].size})
	}
	return append(paragraphs, skipped...)
}

// leading returns the distance down to the next line in ems, or infinity if that is not under this one.
func (l bodyLine) leading(next bodyLine) float64 {
	down := (l.baseline - next.baseline) / l.size
	if l.number != next.number || !l.hasSizeOf(next) || down < 0.5 || next.left > l.right || next.right < l.left {
		return math.Inf(1)
	}
	return down
}

func (l bodyLine) hasSizeOf(next bodyLine) bool { return math.Abs(l.size-next.size) < 0.08*l.size }

// findBlocks starts a block wherever the space between lines is greater than beside it.
func findBlocks(lines []bodyLine) {
	leading := func(after int) float64 {
		if after < 0 || after+1 >= len(lines) {
			return math.Inf(1)
		}
		return lines[after].leading(lines[after+1])
	}
	const widest, tolerance = 3.5, 1.2
	from := 0
	for i := range lines {
		if leading(i) > min(widest, tolerance*leading(i-1), tolerance*leading(i+1)) {
			newBlock(lines[from : i+1])
			from = i + 1
		}
	}
	shareColumn(lines)
}

// shareColumn gives the edges of the widest wrapped block to the blocks that start where it
// does but are too short to show their own.
func shareColumn(lines []bodyLine) {
	var column block
	for _, l := range lines {
		if l.block.wrapped && l.block.right-l.block.left > column.right-column.left {
			column = *l.block
		}
	}
	for _, l := range lines {
		start, end := l.block.left-column.left, column.right-l.block.right
		if l.rightToLeft {
			start, end = end, start
		}
		if column.wrapped && !l.block.wrapped && math.Abs(start) < l.size && end >= 0 {
			l.block.left, l.block.right, l.block.wrapped = column.left, column.right, true
		}
	}
}

// newBlock takes lines for wrapped if most of those that stop within a sentence are full.
// The lines of verse are full only by chance, and often begin with capitals.
func newBlock(lines []bodyLine) {
	b := &block{left: math.Inf(1), right: math.Inf(-1)}
	for i, l := range lines {
		b.left, b.right, lines[i].block = min(b.left, l.left), max(b.right, l.right), b
	}
	unfinished, full, capitals := 0, 0, 0
	for i, l := range lines[:len(lines)-1] {
		if endsSentence(l.text) {
			continue
		}
		if unfinished++; l.isFull(b.left, b.right, lines[i+1]) {
			full++
		}
		if unicode.IsUpper(firstLetter(lines[i+1].text)) {
			capitals++
		}
	}
	const narrowest = 8 // In ems. A list of words is no column.
	b.capitalised, b.finished = 2*capitals > unfinished, endsSentence(lines[len(lines)-1].text)
	b.wrapped = 4*full > 3*unfinished && !b.capitalised && b.right-b.left > narrowest*lines[0].size
}

// isFull reports whether the next line's first word would not have fitted on this one, between two edges.
func (l bodyLine) isFull(left, right float64, next bodyLine) bool {
	before, after := l.left-left, right-l.right
	if l.rightToLeft {
		before, after = after, before
	}
	if centred := math.Abs(before-after) < l.size/2; centred || before > after+4*l.size {
		after += before
	}
	word, _, _ := strings.Cut(next.text, " ")
	// The word's width is known only roughly, from its share of its line's characters.
	width := next.width() * float64(visibleLength(word)) / float64(visibleLength(next.text))
	return after < 1.35*width+0.6*l.size
}

// fillsPage reports whether the line runs from one margin of the page to the other. The
// margin at its end is taken to be the one at its start.
func (l bodyLine) fillsPage(next bodyLine) bool {
	margin := min(l.block.left-l.page.left, l.page.right-l.block.right, 0.2*(l.page.right-l.page.left))
	return l.isFull(min(l.block.left, l.page.left+margin), max(l.block.right, l.page.right-margin), next)
}

// continuesIn reports whether the next line belongs to this one's paragraph.
func (l bodyLine) continuesIn(next bodyLine) bool {
	finished, sameBlock := endsSentence(l.text), l.block == next.block
	switch {
	case l.isDropCapOf(next):
		return true
	case !l.hasSizeOf(next), listLabel.MatchString(next.text):
		return false
	case finished && (!sameBlock && !math.IsInf(l.leading(next), 1) || next.isIndentedFrom(l)):
		return false
	case l.fillsPage(next), l.block.wrapped && l.isFull(l.block.left, l.block.right, next) && (sameBlock || math.IsInf(l.leading(next), 1)):
		return true
	}
	return !finished && l.breaksSentenceBefore(next)
}

// breaksSentenceBefore reports whether a designer has broken an unfinished line within its
// sentence, or a picture has narrowed it. Arabic has no lower case, so there only a comma shows that.
func (l bodyLine) breaksSentenceBefore(next bodyLine) bool {
	const paragraphLeading, doubleLeading = 1.8, 2.5
	first, _ := utf8.DecodeRuneInString(next.text)
	leading, lower := l.leading(next), unicode.IsLower(first)
	comma := strings.HasSuffix(l.text, ",") || strings.HasSuffix(l.text, "،")
	switch {
	case l.block != next.block:
		return math.IsInf(leading, 1) && (lower || comma && next.rightToLeft)
	case leading < paragraphLeading && lower:
		return true
	}
	// Double-spaced lines look like the items of a list, but those lead to no full stop.
	return leading < doubleLeading && l.block.finished && (lower || comma && !l.block.capitalised)
}

func (l bodyLine) isIndentedFrom(previous bodyLine) bool {
	start, end := l.left-previous.left, previous.right-l.right
	if l.rightToLeft {
		start, end = end, start
	}
	return l.block == previous.block && start > 0.8*l.size && math.Abs(start-end) > l.size/2
}

func (l bodyLine) isDropCapOf(next bodyLine) bool {
	return l.number == next.number && l.size > 1.7*next.size && countLetters(l.text) == 1 && len(l.text) <= 8 &&
		math.Abs(next.left-l.right) < l.size/2 && math.Abs(next.baseline-l.baseline) < l.size
}

func firstLetter(text string) rune {
	r, _ := utf8.DecodeRuneInString(text[max(strings.IndexFunc(text, unicode.IsLetter), 0):])
	return r
}

func visibleLength(text string) (length int) {
	for _, r := range text {
		if !unicode.IsMark(r) {
			length++
		}
	}
	return max(length, 1)
}

// rankHeadings gives a rank to the short paragraphs in type larger than the body's.
func rankHeadings(paragraphs []Paragraph, body float64) {
	const longest, ranks = 200, 4
	isHeading := func(p Paragraph) bool { return p.size > 1.15*body && len(p.Text) < longest }
	var sizes []float64
	for _, p := range paragraphs {
		if isHeading(p) {
			sizes = append(sizes, -math.Round(p.size))
		}
	}
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	for i, p := range paragraphs {
		if rank, _ := slices.BinarySearch(sizes, -math.Round(p.size)); isHeading(p) && rank < ranks {
			paragraphs[i].Heading = rank + 1
		}
	}
}
