package text

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSample is how many bytes of a block are looked at to tell what it is.
const maxSample = 1 << 10

var (
	// codeSign matches what a word of code has and a word of prose seldom does.
	codeSign = regexp.MustCompile(`[{}=|]|^[#$%+]$|^--?[a-z]|//|/\*|&&|->|\(\)|\);|[<$\\][A-Za-z]|[A-Za-z][(\[_/]["'\w]|[a-z]{2}\.[a-z]{2}`)
	// proseSign matches what a bare command lacks: a first word with a capital,
	// a letter outside ASCII, or a stop that ends a word.
	proseSign = regexp.MustCompile(`\A\PL*\p{Lu}\P{Lu}|[^\PL\x00-\x7f]|\pL[.!?…]+["'”’»)*_]*(?:\s|\z)`)
)

// readsAsProse reports whether the start of a block that is laid out as code is
// a story or verse.
func readsAsProse(sample string) bool {
	words, signs := 0, 0
	for word := range strings.FieldsSeq(sample) {
		words++
		if !strings.Contains(word, "](") && codeSign.MatchString(word) {
			signs++
		}
	}
	if first := firstRune(sample, isBlank); EndsSentence(sample) && (opensSentence(first) || isLetter(first) && !unicode.IsLower(first)) {
		return signs*3 < words
	}
	return signs*8 < words && proseSign.MatchString(sample)
}

// IsNoteMark reports whether raised text is the mark of a note: anything in square
// brackets, or a number after punctuation. After a letter or a digit that may be a power.
func IsNoteMark(before, raised string) bool {
	if tag := strings.TrimFunc(raised, isBlank); strings.HasPrefix(tag, "[") && strings.HasSuffix(tag, "]") {
		return true
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(before[max(len(before)-16, 0):], isBlank))
	return unicode.IsPunct(last) && !strings.ContainsFunc(raised, func(r rune) bool {
		return !unicode.IsDigit(r) && !unicode.IsPunct(r) && !isBlank(r) || isStop(r)
	})
}
