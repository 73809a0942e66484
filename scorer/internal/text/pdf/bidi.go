package pdf

import (
	"slices"
	"strings"
	"unicode"
)

func isRightToLeft(r rune) bool {
	return r >= 0x590 && unicode.IsLetter(r) && unicode.In(r, unicode.Arabic, unicode.Hebrew) || r == 'ـ'
}

func isLeftToRight(r rune) bool { return unicode.IsLetter(r) && !isRightToLeft(r) }

func (g glyph) isRightToLeft() bool { return strings.ContainsFunc(g.text, isRightToLeft) }

func (g glyph) isLeftToRight() bool {
	return strings.ContainsFunc(g.text, isLeftToRight) && !g.isRightToLeft()
}

func (g glyph) isDigit() bool {
	return strings.ContainsFunc(g.text, unicode.IsDigit) && !g.isRightToLeft()
}

func isMarks(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsMark(r) })
}

func countLetters(text string) (count int) {
	for _, r := range text {
		if unicode.IsLetter(r) {
			count++
		}
	}
	return count
}

// direction returns how many more glyphs run from right to left than from left to right.
func direction(glyphs []glyph) (balance int) {
	for _, g := range glyphs {
		if g.isRightToLeft() {
			balance++
		} else if g.isLeftToRight() {
			balance--
		}
	}
	return balance
}

// ligature returns the letters of one glyph in logical order. PDFium reverses those of an
// Arabic ligature along with the word, unless it has itself decomposed a presentation form.
// The usual ligatures are known whichever way round they come.
func ligature(letters []rune) string {
	text := string(letters)
	if !slices.ContainsFunc(letters, isRightToLeft) || slices.Contains([]string{"لا", "لأ", "لإ", "لآ", "لله", "الله"}, text) {
		return text
	}
	reversed := slices.Clone(letters)
	slices.Reverse(reversed)
	return string(reversed)
}

func isLamAlef(first, second string) bool {
	return only(first, unicode.Letter) == "ل" && slices.Contains([]string{"ا", "أ", "إ", "آ"}, only(second, unicode.Letter))
}

// logicalOrder returns the text of a line whose glyphs are given from left to right. It
// undoes the Unicode bidirectional algorithm for one level of embedding, and numbers.
func logicalOrder(glyphs []glyph, rightToLeft bool) string {
	if rightToLeft {
		slices.Reverse(glyphs)
		reverseNumbers(glyphs, reverseRuns(glyphs, glyph.isLeftToRight, glyph.isRightToLeft))
	} else {
		embedded := reverseRuns(glyphs, glyph.isRightToLeft, glyph.isLeftToRight)
		for i := range embedded {
			embedded[i] = !embedded[i]
		}
		reverseNumbers(glyphs, embedded)
	}
	var text strings.Builder
	for _, g := range glyphs {
		text.WriteString(g.text + g.marks)
	}
	if rightToLeft {
		return faceBrackets(text.String())
	}
	return text.String()
}

// reverseRuns reverses each run from one inner glyph to another that holds no outer one, with
// the digits that touch it. It returns which places lie in such runs.
func reverseRuns(glyphs []glyph, inner, outer func(glyph) bool) []bool {
	inRun := make([]bool, len(glyphs))
	for start := 0; start < len(glyphs); start++ {
		if !inner(glyphs[start]) {
			continue
		}
		end := start
		for i := start; i < len(glyphs) && !outer(glyphs[i]); i++ {
			if inner(glyphs[i]) || i == end && glyphs[i].isDigit() {
				end = i + 1
			}
		}
		for start > 0 && glyphs[start-1].isDigit() && !inRun[start-1] {
			start--
		}
		slices.Reverse(glyphs[start:end])
		for ; start < end; start++ {
			inRun[start] = true
		}
		start--
	}
	return inRun
}

// reverseNumbers reverses each number, such as 12.5, except in the places that are in order.
func reverseNumbers(glyphs []glyph, inOrder []bool) {
	isDigit := func(i int) bool { return i < len(glyphs) && !inOrder[i] && glyphs[i].isDigit() }
	for start := 0; start < len(glyphs); start++ {
		end := start
		for isDigit(end) || end > start && isDigit(end+1) && strings.ContainsAny(glyphs[end].text, ".,:/٫٬") {
			end++
		}
		slices.Reverse(glyphs[start:end])
		start = end
	}
}

// faceBrackets turns each bracket and guillemet towards the words that it encloses. Programs
// and PDFium each mirror some of them in right-to-left text, so their direction says nothing.
func faceBrackets(text string) string {
	pairs, runes := []rune("()[]{}«»“”"), []rune(text)
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && unicode.In(runes[i], unicode.Letter, unicode.Mark, unicode.Digit)
	}
	open := map[int]bool{}
	for i, r := range runes {
		pair := slices.Index(pairs, r)
		if pair < 0 {
			continue
		}
		pair -= pair % 2
		spaceBefore, spaceAfter := i == 0 || runes[i-1] == ' ', i+1 == len(runes) || runes[i+1] == ' '
		switch {
		case inWord(i-1) != inWord(i+1):
			open[pair] = inWord(i + 1)
		case spaceBefore != spaceAfter:
			open[pair] = spaceBefore
		default:
			open[pair] = !open[pair] && (spaceBefore || inWord(i+1))
		}
		if runes[i] = pairs[pair+1]; open[pair] {
			runes[i] = pairs[pair]
		}
	}
	return string(runes)
}
