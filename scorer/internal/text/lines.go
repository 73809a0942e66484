package text

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
)

const (
	// Text is wrapped to a width between these, in visible characters. Below lie
	// verse and the lines of picture books.
	// Where lines go on in lower case, narrowestCased shows it too.
	narrowestWrap, narrowestCased, widestWrap = 24, 16, 200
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

var numberLabel = regexp.MustCompile(`^[(\[]?\p{Nd}{1,3}(?:\.\p{Nd}{1,2})*\p{Cf}*\s?[.)\]:/\-–—ـ]\P{Nd}*$`)

// stretches yields the parts of text that no sentence reaches across: lines, or
// runs of lines whose breaks stand for spaces.
func stretches(text string, breaks schema.LineBreaks, rules Rules) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for block := range blocks(text) {
			soft := func(int) bool { return breaks == schema.BreaksSpace }
			if len(block) > 1 && (breaks == "" || breaks == schema.BreaksAuto) {
				wrapped := wrapping(text, block)
				soft = func(i int) bool {
					if next := block[i+1].Of(text); wrapped(i) {
						return !rules.startsClause(next, block[i].Of(text))
					}
					return endsInTitle(block[i].Of(text), rules.Titles)
				}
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
		for line := range Lines(text, Span{0, len(text)}) {
			blank := line.Start == line.End
			if !blank {
				block = append(block, line)
			}
			if len(block) > 0 && (blank || len(block) >= blockLines && EndsSentence(line.Of(text)) || len(block) == 2*blockLines) {
				if !yield(block) {
					return
				}
				block = block[:0]
			}
		}
		if len(block) > 0 {
			yield(block)
		}
	}
}

// Lines yields the lines of a span of text, each without its outer blanks. A blank line is empty.
func Lines(text string, within Span) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for at := within.Start; at < within.End; {
			end, next := lineEnd(text[:within.End], at)
			if !yield(Span{at, end}.trimmed(text)) {
				return
			}
			at = next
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
	if !evidentlyWrapped(lines, full, width, countMarks) {
		return nil, marked
	}
	for i := range full { // Lines that were broken by hand are uneven.
		full[i] = full[i] || !listed && !lines[i].stopped && !lines[i+1].item && unicode.IsLower(lines[i+1].first) && unicode.IsUpper(lines[0].first)
	}
	return full, marked
}

// evidentlyWrapped tells a wrapped paragraph from titles, lists and verse, by the
// breaks that fall in the middle of a sentence.
func evidentlyWrapped(lines []line, full []bool, width int, countMarks bool) bool {
	var open, filled, exact, paused, small, capital, allCapital int
	last := lines[len(lines)-1]
	inner := last.inner
	for i, l := range lines[:len(lines)-1] {
		inner = inner || l.inner
		if l.stopped || lines[i+1].item && !full[i] {
			continue
		}
		open++
		allCapital += count(unicode.IsUpper(lines[i+1].first))
		if full[i] {
			filled++
			exact += count(l.width+1+lines[i+1].firstWord > width)
			paused += count(isPause(l.last))
			small += count(unicode.IsLower(lines[i+1].first))
			capital += count(unicode.IsUpper(lines[i+1].first))
		}
	}
	switch {
	case filled == 0 || 2*filled < open:
		return false
	case small > capital:
		return width >= narrowestWrap || width >= narrowestCased && unicode.IsUpper(lines[0].first)
	case width < narrowestWrap, open > 1 && allCapital == open, small == 0 && open-filled > count(last.stopped)+filled/4:
		return false
	case (countMarks || !inner && width < loneWidth) && (exact < open || !last.stopped && !inner && open < 2):
		return false // Only a program's exact fit tells these from a picture book's lines with no stops.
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
	l := line{stopped: EndsSentence(text), item: isItem(text)}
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

// EndsSentence reports whether a text ends in a stop, with or without closing marks.
func EndsSentence(line string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(line, func(r rune) bool { return isCloser(r) || isBlank(r) }))
	return isStop(last)
}

// startsClause reports whether a wrapped line begins a sentence although the one above has no stop.
func (r Rules) startsClause(line, above string) bool {
	last, _ := utf8.DecodeLastRuneInString(above)
	_, earlier := lastWord(above)
	return isLetter(last) && len(above)-len(earlier) > 1 && IsCapitalized(line) && !followsName(above) && NextWord(line, 0).End > 1 && r.startsSentence(line) &&
		!followsName(line[:NextWord(line, NextWord(line, 0).End).End]) // Not a title, as "The Hobbit" is.
}

// endsInTitle reports whether a line was broken between a title and its name. A title
// of one letter may as well end a line of a primer.
func endsInTitle(line string, titles []string) bool {
	line, stopped := strings.CutSuffix(line, ".")
	if !stopped {
		return false
	}
	word, earlier := lastWord(line)
	return word.isTitle(earlier, titles) && !followsName(earlier) && (word.letters > 1 || utf8.RuneCountInString(line) >= lonePairWidth)
}

const bullets = "•◦▪●‣⁃"

// isItem reports whether a line begins with a bullet, a dash or a list's label.
func isItem(line string) bool {
	label := line[:Trim(line).Start]
	mark, size := utf8.DecodeRuneInString(label)
	if strings.ContainsRune("-*+–—", mark) {
		return strings.IndexFunc(label[size:], unicode.IsSpace) == 0
	}
	return strings.ContainsRune(bullets, mark) || HasLetter(label) || label != "" && numberLabel.MatchString(label)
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
