package tagger

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readlevel/readlevel/scorer/internal/text"
)

// A sentence is first cut into units: runs of letters and digits, links, and
// marks. A unit is a word in English and a syllable in Vietnamese.

// tokenEnd returns the length of the unit that source starts with, or 0 if it
// starts with a space, an emoji or something unseen.
func tokenEnd(source string) int {
	first, size := utf8.DecodeRuneInString(source)
	switch {
	case isLink(source):
		return linkEnd(source)
	case isAlphanumeric(first):
		return wordEnd(source)
	case !unicode.IsPunct(first) && !unicode.IsSymbol(first), text.IsPictograph(first):
		return 0
	case !strings.ContainsRune(".!?-*_=~", plainMark(first)):
		return size
	}
	end := size
	for {
		next, after := nextVisible(source, end)
		if plainMark(next) != plainMark(first) {
			return end
		}
		end = after
	}
}

func isLink(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "www.")
}

func linkEnd(text string) int {
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		text = text[:end]
	}
	return len(strings.TrimRightFunc(text, func(r rune) bool { return r != '/' && !isAlphanumeric(r) }))
}

// wordEnd returns the length of a run of letters and digits, with the marks
// that belong inside it: H'Lan, well-known, 2/9/1945, U.S, an@example.org.
func wordEnd(text string) int {
	var (
		last    rune
		end     int
		run     int // letters and digits since the last inner mark
		address bool
	)
	for {
		r, after := nextVisible(text, end)
		switch {
		case isAlphanumeric(r):
			last, end, run = r, after, run+1
			continue
		case r >= 0x300 && unicode.IsMark(r):
			end = after
			continue
		case r == ' ':
			return end
		}
		mark := plainMark(r)
		if isHyphen(r) {
			after = pastLineBreak(text, after)
		}
		next, afterNext := nextVisible(text, after)
		if !isAlphanumeric(next) {
			return end
		}
		var inner bool
		switch {
		case unicode.IsDigit(last) && unicode.IsDigit(next):
			inner = strings.ContainsRune(".,/:-", mark)
		case isHyphen(r):
			inner = !unicode.IsLower(last) || !unicode.IsUpper(next)
		case r == '@':
			inner, address = true, true
		case r == '.':
			inner = address || run == 1 && unicode.IsLetter(last) && endsAt(text, afterNext)
		default:
			inner = isApostrophe(r)
		}
		if !inner {
			return end
		}
		end, run = after, 0
	}
}

// nextVisible returns the first character from an offset on that a reader would
// see, and the offset after it. At the end of the text it returns a space.
func nextVisible(source string, offset int) (rune, int) {
	for offset < len(source) {
		r, size := utf8.DecodeRuneInString(source[offset:])
		offset += size
		if isPlainLetter(r) || !text.IsUnseen(r) {
			return r, offset
		}
	}
	return ' ', offset
}

func endsAt(text string, offset int) bool {
	next, _ := nextVisible(text, offset)
	return !isAlphanumeric(next) && !unicode.IsMark(next)
}

// pastLineBreak skips the line break of a paragraph that was wrapped at a hyphen.
func pastLineBreak(text string, offset int) int {
	rest := strings.TrimLeft(text[offset:], " \t\r\n")
	if end := len(text) - len(rest); strings.ContainsAny(text[offset:end], "\r\n") {
		return end
	}
	return offset
}

// isPlainLetter is the quick test for the letters of English and Vietnamese
// that need no Unicode normalisation.
func isPlainLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return 0xC0 <= r && r <= 0x12F && r != '×' && r != '÷' || 0x168 <= r && r <= 0x169 ||
		0x1A0 <= r && r <= 0x1B0 || 0x1EA0 <= r && r <= 0x1EF9
}

func isAlphanumeric(r rune) bool {
	return isPlainLetter(r) || r != ' ' && (unicode.IsLetter(r) && !isApostrophe(r) || unicode.IsNumber(r))
}

func isHyphen(r rune) bool { return r == '-' || r == '\u2010' || r == '\u2011' }

func isApostrophe(r rune) bool { return strings.ContainsRune("'’‘ʼ`´", r) }

// plainMark returns the keyboard's mark for a typographer's.
func plainMark(r rune) rune {
	if '！' <= r && r <= '～' {
		r -= '！' - '!'
	}
	switch {
	case r == '…':
		return '.'
	case isApostrophe(r) || unicode.Is(unicode.Quotation_Mark, r):
		return '"'
	case unicode.Is(unicode.Dash, r):
		return '-'
	}
	return r
}
