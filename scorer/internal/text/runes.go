package text

import (
	"strings"
	"unicode"
)

const tatweel = 'ـ'

// isLetter reports whether r can make a word. Tatweel only stretches one.
func isLetter(r rune) bool { return isArabicLetter(r) || r != tatweel && unicode.IsLetter(r) }

// isArabicLetter spares the plain Arabic letters a search of Unicode's tables.
func isArabicLetter(r rune) bool { return 'ء' <= r && r <= 'ي' && r != tatweel }

// HasLetter reports whether text holds anything that can make a word.
func HasLetter(text string) bool { return strings.ContainsFunc(text, isLetter) }

// isFormat reports whether r is an invisible instruction, such as a bidi mark.
func isFormat(r rune) bool {
	return r == '\u00ad' || r == '\u061c' || r >= '\u180e' && unicode.Is(unicode.Cf, r)
}

// isBlank reports whether r shows nothing.
func isBlank(r rune) bool { return r <= ' ' || unicode.IsSpace(r) || isFormat(r) }

// isSilent reports whether r is typed within a word without being a letter of it.
func isSilent(r rune) bool {
	return r >= '\u00ad' && (tatweel == r || '\u064b' <= r && r <= '\u065f' || isFormat(r) || unicode.Is(unicode.Mn, r))
}

// isStop reports whether r can end a sentence.
func isStop(r rune) bool {
	switch r {
	case '.', '!', '?', '؟', '۔', '…', '‼', '⁇', '⁈', '⁉', '。', '．', '！', '？':
		return true
	}
	return false
}

// isPause reports whether r is a mark after which a sentence goes on.
func isPause(r rune) bool { return strings.ContainsRune(",;:،؛", r) }

// isCloser reports whether r can close a quotation or a bracket.
func isCloser(r rune) bool { return r == '"' || r == '\'' || unicode.In(r, unicode.Pe, unicode.Pf) }

// isLineEnd reports whether r ends a line.
func isLineEnd(r rune) bool {
	return '\n' <= r && r <= '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// firstRune returns the first rune of text that skip does not take, or 0.
func firstRune(text string, skip func(rune) bool) rune {
	for _, r := range text {
		if !skip(r) {
			return r
		}
	}
	return 0
}
