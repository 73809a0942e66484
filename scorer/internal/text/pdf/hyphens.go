package pdf

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

const softHyphen = '\u00ad'

// hyphenation tells a word that was broken at a line's end from a compound, such as
// "well-known", by how the document writes it elsewhere.
type hyphenation struct {
	// seen has both spellings of each word at a line's end, and whether the document has them within a line.
	seen map[string]bool
	// breaksWords is set if the document evidently hyphenates.
	breaksWords bool
}

func newHyphenation(lines []bodyLine) *hyphenation {
	h := &hyphenation{seen: map[string]bool{}}
	var joined []string
	for i := 1; i < len(lines); i++ {
		if head, tail, broken := brokenWord([]byte(lines[i-1].text), lines[i].text); broken {
			h.seen[head+tail], h.seen[head+"-"+tail] = false, false
			joined = append(joined, head+tail)
		}
	}
	for i := 0; i < len(lines) && joined != nil; i++ {
		for word := range strings.FieldsFuncSeq(strings.ToLower(lines[i].text), func(r rune) bool { return !unicode.IsLetter(r) && r != '-' }) {
			if _, wanted := h.seen[word]; wanted {
				h.seen[word] = true
			}
		}
	}
	for _, word := range joined {
		h.breaksWords = h.breaksWords || h.seen[word]
	}
	// Few lines end in a compound's hyphen by chance.
	h.breaksWords = h.breaksWords || len(joined) > 2 && len(joined)*15 > len(lines)
	return h
}

// brokenWord returns, in lower case, the letters on both sides of a hyphen that ends a line.
func brokenWord(line []byte, next string) (head, tail string, broken bool) {
	line, broken = bytes.CutSuffix(line, []byte("-"))
	if !broken {
		return "", "", false
	}
	head = string(line[len(bytes.TrimRightFunc(line[max(len(line)-64, 0):], unicode.IsLetter))+max(len(line)-64, 0):])
	tail = next[:len(next)-len(strings.TrimLeftFunc(next, unicode.IsLetter))]
	return strings.ToLower(head), strings.ToLower(tail), head != "" && tail != ""
}

// join appends the next line to a paragraph.
func (h *hyphenation) join(paragraph []byte, next string) []byte {
	last, size := utf8.DecodeLastRune(paragraph)
	before, _ := utf8.DecodeLastRune(paragraph[:len(paragraph)-size])
	head, tail, broken := brokenWord(paragraph, next)
	switch {
	case last == softHyphen, last == '\u2010' && unicode.IsLetter(before), // A browser draws these where it breaks a word.
		broken && unicode.IsLower(firstLetter(next)) && !h.seen[head+"-"+tail] && h.breaksWords:
		paragraph = paragraph[:len(paragraph)-size]
	case before == ' ', !strings.ContainsRune("-–—/", last):
		paragraph = append(paragraph, ' ')
	}
	return append(paragraph, next...)
}
