package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
)

const (
	// Text is wrapped to a width between these, in visible characters. Below lie
	// verse and the lines of picture books.
	narrowestWrap, widestWrap = 24, 200
	// fullShare is how much of the width a wrapped line fills with the word that
	// no longer fitted. It leaves room for proportional type and for diacritics.
	fullShare = 0.85
	// evenShare is how much of it the last line of verse or of a list fills.
	evenShare = 0.7
	// A single full line may as well be a title. It counts as wrapped from
	// lonePairWidth in a paragraph of two lines, and from loneWidth in any.
	lonePairWidth, loneWidth = 34, 55
	// blockLines is about how many lines are held and judged together.
	blockLines = 4096
)

// stretches yields the parts of text that no sentence reaches across: lines, or
// runs of lines whose breaks stand for spaces.
func stretches(text string, breaks schema.LineBreaks) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for block := range blocks(text) {
			soft := func(int) bool { return breaks == schema.BreaksSpace }
			if len(block) > 1 && (breaks == "" || breaks == schema.BreaksAuto) {
				soft = wrapping(text, block)
			}
			start := block[0].Start
			for i, line := range block[:len(block)-1] {
				if soft(i) {
					continue
				}
				if !yield(Span{start, line.End}) {
					return
				}
				start = block[i+1].Start
			}
			if !yield(Span{start, block[len(block)-1].End}) {
				return
			}
		}
	}
}

// blocks yields the lines between blank lines, each without its outer blanks.
func blocks(text string) iter.Seq[[]Span] {
	return func(yield func([]Span) bool) {
		var block []Span
		for at := 0; at < len(text); {
			end, next := lineEnd(text, at)
			line := Span{at, end}.trimmed(text)
			blank := line.Start == line.End
			if !blank {
				block = append(block, line)
			}
			at = next
			if len(block) > 0 && (blank || at == len(text) || len(block) >= blockLines && endsSentence(line.Of(text)) || len(block) == 2*blockLines) {
				if !yield(block) {
					return
				}
				block = block[:0]
			}
		}
	}
}

// lineEnd returns where the line at start ends and where the next begins.
func lineEnd(text string, start int) (end, next int) {
	length := strings.IndexFunc(text[start:], isLineEnd)
	if length < 0 {
		return len(text), len(text)
	}
	end = start + length
	if strings.HasPrefix(text[end:], "\r\n") {
		return end, end + 2
	}
	_, size := utf8.DecodeRuneInString(text[end:])
	return end, end + size
}

// line is what the look of a line says about the break after it.
type line struct {
	// width and firstWord count characters.
	width, firstWord int
	first, last      rune
	// stopped is set if the line ends as a sentence does, and inner if a
	// sentence ends within it.
	stopped, inner bool
	item, marked   bool
}

// wrapping returns whether the break after each line of a block was made only to
// keep within a width.
func wrapping(text string, block []Span) func(int) bool {
	soft, marked := softBreaks(text, block, false)
	if marked { // A program that wraps may have counted diacritics as characters.
		if counting, _ := softBreaks(text, block, true); total(counting) > total(soft) {
			soft = counting
		}
	}
	return func(i int) bool { return soft != nil && soft[i] }
}

// softBreaks returns nil for a block that is not wrapped. It also reports whether
// the block has marks that take no room.
func softBreaks(text string, block []Span, countMarks bool) (soft []bool, marked bool) {
	lines, width := make([]line, len(block)), 0
	for i, span := range block {
		lines[i] = measure(span.Of(text), countMarks)
		marked = marked || lines[i].marked
		if lines[i].firstWord < lines[i].width { // One long word, such as an address, cannot be wrapped.
			width = max(width, lines[i].width)
		}
		if width > widestWrap {
			return nil, false
		}
	}
	full := make([]bool, len(lines)-1)
	listed := false
	for i := range full {
		listed = listed || lines[i].item || lines[i].last == ':'
		fills := float64(lines[i].width+1+lines[i+1].firstWord) >= fullShare*float64(width)
		full[i] = fills && (!listed || !lines[i+1].item)
	}
	if width < narrowestWrap || !evidentlyWrapped(lines, full, width) {
		return nil, marked
	}
	return full, marked
}

// evidentlyWrapped tells a wrapped paragraph from titles, lists and verse, by the
// breaks that fall in the middle of a sentence.
func evidentlyWrapped(lines []line, full []bool, width int) bool {
	var open, filled, paused, small, capital int
	last := lines[len(lines)-1]
	inner := last.inner
	for i, l := range lines[:len(lines)-1] {
		inner = inner || l.inner
		if l.stopped || lines[i+1].item && !full[i] {
			continue
		}
		open++
		if full[i] {
			filled++
			paused += count(isPause(l.last))
			small += count(unicode.IsLower(lines[i+1].first))
			capital += count(unicode.IsUpper(lines[i+1].first))
		}
	}
	switch {
	case filled == 0 || 2*filled < open:
		return false
	case small > capital:
		return true
	case inner:
		return filled > 1 || filled == open || width >= loneWidth
	case capital > 1 || paused > 1 && paused == filled:
		return false
	case float64(last.width) >= evenShare*float64(width) && (!last.stopped || rhymes(lines) || len(lines) > 2 && lines[0].last == ':'):
		return false // Even lines are then verse or a list.
	}
	return filled > 1 || width >= loneWidth || len(lines) == 2 && width >= lonePairWidth
}

// rhymes reports whether four or more lines nearly all end alike, in one letter or
// in pairs. Where each is half a verse, only the second halves do.
func rhymes(lines []line) bool {
	asLast, inPairs, halves := 0, 0, 0
	for i, l := range lines {
		alike := l.last == lines[len(lines)-1].last
		asLast += count(alike)
		halves += 2 * count(alike && i%2 == 1 && len(lines)%2 == 0)
		inPairs += count(l.last == lines[min(i^1, len(lines)-1)].last)
	}
	return len(lines) >= 4 && 5*max(asLast, inPairs, halves) > 4*len(lines)
}

func measure(text string, countMarks bool) line {
	l := line{stopped: endsSentence(text), item: isItem(text)}
	spaced, stops := false, 0 // A run of stops is an ellipsis, as between the halves of a verse.
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			spaced = true
			continue
		case isSilent(r):
			l.width, l.marked = l.width+count(countMarks), true
			continue
		case spaced && l.firstWord == 0:
			l.firstWord = l.width
		}
		l.width += 1 + count(spaced)
		l.inner = l.inner || stops == 1 && spaced && isLetter(r)
		if l.first == 0 && isLetter(r) {
			l.first = r
		}
		if isLetter(r) || isPause(r) {
			l.last = r
		}
		switch spaced = false; {
		case isStop(r) && l.first != 0:
			stops += 1 + count(r == '…')
		case !isCloser(r):
			stops = 0
		}
		if l.width > widestWrap && l.firstWord > 0 {
			break
		}
	}
	if l.firstWord == 0 {
		l.firstWord = l.width
	}
	return l
}

func endsSentence(line string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(line, func(r rune) bool { return isCloser(r) || isBlank(r) }))
	return isStop(last)
}

// isItem reports whether a line begins with a bullet, a dash or a list's number.
func isItem(line string) bool {
	rest := strings.TrimLeftFunc(line, unicode.IsDigit)
	mark, size := utf8.DecodeRuneInString(rest)
	spaced := strings.IndexFunc(rest[size:], unicode.IsSpace) == 0
	if digits := utf8.RuneCountInString(line[:len(line)-len(rest)]); digits > 0 {
		return digits <= 2 && isLetter(firstRune(rest[size:], opensSentence)) && strings.ContainsRune(".)-", mark)
	}
	return strings.ContainsRune("•◦▪●", mark) || spaced && strings.ContainsRune("-*+–—", mark)
}

func total(flags []bool) (sum int) {
	for _, flag := range flags {
		sum += count(flag)
	}
	return sum
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}
