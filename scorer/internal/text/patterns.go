package text

import (
	"iter"
	"regexp"
	"strings"
	"sync"
)

// LazyRegexp compiles a pattern when it is first needed, which most texts never make it.
func LazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// admonition matches the line that opens or closes a box in MkDocs, Docusaurus, MyST or Pandoc.
var admonition = LazyRegexp(`^(?:(?:!!!|\?\?\?\+?) ?[A-Za-z][a-z-]*(?: [a-z-]+){0,2}(?: "[^"]*")?|:{3,}(?: ?[a-z{][^.!?]*| ?\{[^{}]*\})?)$`)

// Admonitions yields the lines that open or close an admonition.
func Admonitions(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		if !strings.Contains(text, "!!!") && !strings.Contains(text, ":::") && !strings.Contains(text, "???") {
			return
		}
		for span := range Lines(text, Span{0, len(text)}) {
			line := span.Of(text)
			if len(line) >= 3 && len(line) < maxSample && line[0] == line[2] && admonition().MatchString(line) && !yield(span) {
				return
			}
		}
	}
}
