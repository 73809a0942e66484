package text

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// letterLabel matches a list's label that is a letter or a Roman numeral: "b)", "IV." or "أ -".
var letterLabel = regexp.MustCompile(`^(?:\pL\pM*ـ?|[IVX]{2,5}|[ivx]{2,5})\p{Cf}*(?:[.:/]\s|\s?[)\]]|\s?[-–—]\s)`)

// Trim returns the part of a sentence that a model reads: from its first word to its
// last word or number. A list's label or bullet, enclosing quotation marks and closing
// punctuation stay out, so they cannot change a level.
func Trim(sentence string) Span {
	start := firstWord(sentence, 0)
	if mayBeLabel(sentence[start:]) {
		if label := letterLabel.FindString(sentence[start:]); label != "" && HasLetter(sentence[start+len(label):]) {
			start = firstWord(sentence, start+len(label))
		}
	}
	if start == len(sentence) {
		return Span{}
	}
	last := strings.LastIndexFunc(sentence, func(r rune) bool { return isLetter(r) || unicode.IsDigit(r) })
	_, size := utf8.DecodeRuneInString(sentence[last:])
	rest := strings.TrimLeftFunc(sentence[last+size:], func(r rune) bool { return r == tatweel || unicode.IsMark(r) })
	return Span{Start: start, End: len(sentence) - len(rest)}
}

// mayBeLabel spares most sentences the regular expression.
func mayBeLabel(sentence string) bool {
	return strings.ContainsAny(strings.ToValidUTF8(sentence[:min(len(sentence), 12)], ""), ".:/)]-–—")
}

// firstWord returns the offset of the first word from an offset on, or the length of the
// text. Digits belong to a word that they touch, as in "3D".
func firstWord(text string, from int) int {
	at := strings.IndexFunc(text[from:], isLetter)
	if at < 0 {
		return len(text)
	}
	if text[from+at] >= utf8.RuneSelf {
		return from + at
	}
	return from + len(strings.TrimRight(text[from:from+at], "0123456789"))
}
