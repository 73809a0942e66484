package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A long text is judged by this many evenly spaced excerpts of this many bytes.
const (
	excerpts    = 8
	excerptSize = 192
)

// Sample returns a short text, which may come in parts, or excerpts from all over a long one.
func Sample(texts []string) []string {
	total := 0
	for _, each := range texts {
		total += len(each)
	}
	if total <= excerpts*excerptSize {
		return texts
	}
	var sample []string
	taken, wanted, offset := 0, 0, 0
	for _, each := range texts {
		for at := 0; at < len(each); {
			if wanted <= 0 {
				if at = max(at, total*taken/excerpts-offset); at >= len(each) {
					break
				}
				taken, wanted = taken+1, excerptSize
			}
			part := excerpt(each, at, wanted)
			sample = append(sample, part.Of(each))
			wanted, at = wanted-(part.End-part.Start), part.End
		}
		offset += len(each)
	}
	return sample
}

// excerpt returns about size bytes from the first word at or after an offset. It
// cuts a word only where there is no space nearby.
func excerpt(source string, at, size int) Span {
	toSpace := func(at int) int {
		return at + max(0, strings.IndexAny(source[at:min(len(source), at+excerptSize/4)], " \n"))
	}
	if at > 0 {
		at = toSpace(at)
	}
	skipped := strings.IndexFunc(source[at:], unicode.IsLetter)
	if skipped < 0 {
		return Span{len(source), len(source)}
	}
	start := at + max(0, skipped-utf8.UTFMax) // A quotation mark may come first.
	for !utf8.RuneStart(source[start]) {
		start++
	}
	end := toSpace(min(len(source), at+skipped+size))
	for end < len(source) && !utf8.RuneStart(source[end]) {
		end++
	}
	return Span{start, end}
}
