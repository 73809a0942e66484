package boilerplate

import (
	"strings"
	"unicode"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// maxMark is the most bytes of a mark in brackets, such as a long footnote of Project Gutenberg's.
const maxMark = 4 << 10

var (
	// shortcode matches a closing tag, a tag with attributes, and a name that no stage direction has.
	shortcode = text.LazyRegexp(`^\[(?:/[a-zA-Z][\w-]*|[a-zA-Z][\w-]*(?:(?: [^\[\]=]{0,40})?(?:[^\[\]= ]=|= ?["'])[^\[\]]*|=[^\[\]]*| ?/)|[a-z][a-z0-9]*_[\w-]+|gallery|contact-form|sitemap|playlist|audio|video|toc|TOC|more|hr)\]$`)
	tagName   = text.LazyRegexp(`^\[([a-zA-Z][\w-]*)[^\[\]]*\]$`)
	subject   = text.LazyRegexp(`^\[\p{Lu}\p{Ll}+\] \p{Ll}`)
	// template matches a tag of a site generator, or a variable.
	template = text.LazyRegexp(`^(?:\{\{[^{}\n]*\}\}|\{%[^{}\n]*%\})`)

	gutenbergStart = text.LazyRegexp(`(?i)\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,400}\*{3}(?:\s*(?:Produced|E-?text prepared|Transcribed) (?:by|from) .*(?:\r?\n\S.*\bhttps?://.*|\r?\n.*Proofread.*)*)?`)
	gutenbergEnd   = text.LazyRegexp(`(?im)\*{3} ?END OF (?:THE|THIS) PROJECT GUTENBERG|^End of (?:the |this )?Project Gutenberg`)
)

// gutenbergWrapper returns what stands before and after the books of Project Gutenberg in a text.
func gutenbergWrapper(source string) (skips []text.Skip) {
	if !strings.Contains(source, "PROJECT GUTENBERG") && !strings.Contains(source, "Project Gutenberg") {
		return nil
	}
	at, inBook := 0, false
	for _, start := range append(gutenbergStart().FindAllStringIndex(source, schema.MaxSentences), []int{len(source), len(source)}) {
		from := at
		if last := start[0] == len(source); inBook || last {
			from = start[0]
			if end := gutenbergEnd().FindStringIndex(source[at:start[0]]); end != nil {
				from = at + end[0]
			}
		}
		if from < start[1] {
			skips = append(skips, text.Skip{Span: text.Span{Start: from, End: start[1]}, Reason: schema.SkippedBoilerplate})
		}
		at, inBook = start[1], true
	}
	return skips
}

// marks returns the shortcodes, the editors' marks and the admonitions' labels of the text.
func (s *search) marks() []text.Skip {
	var skips []text.Skip
	for span := range text.Admonitions(s.text) {
		skips = append(skips, text.Skip{Span: span, Reason: schema.SkippedSyntax})
	}
	var inline []text.Skip
	for at := 0; len(inline) <= schema.MaxSentences; at++ {
		distance := strings.IndexAny(s.text[at:], "[{")
		if distance < 0 {
			break
		}
		at += distance
		if size, reason := s.markAt(s.text[at:min(len(s.text), at+maxMark)]); size > 0 && !s.isSubject(at, at+size) {
			inline = append(inline, text.Skip{Span: text.Span{Start: at, End: at + size}, Reason: reason, Inline: true})
			at += size - 1
		}
	}
	return text.MergeSkips(s.text, skips, inline)
}

// isSubject reports whether a mark is one word that begins a sentence, which goes on in
// lower case: "[Music] filled the house."
func (s *search) isSubject(start, end int) bool {
	if !subject().MatchString(s.text[start:min(len(s.text), end+8)]) || isClosedLater(s.text[start:end], s.text[start:min(len(s.text), start+maxMark)]) {
		return false
	}
	before := strings.TrimRight(s.text[max(0, start-16):start], " ")
	return before == "" || strings.HasSuffix(before, "\n") || text.EndsSentence(before)
}

// markAt returns the size of the mark that begins a text, or 0.
func (s *search) markAt(rest string) (int, schema.SkipReason) {
	if rest[0] == '{' {
		return len(template().FindString(rest[:min(len(rest), maxLine)])), schema.SkippedSyntax
	}
	end := 1 + strings.IndexAny(rest[1:], "[]")
	if end > 0 && rest[end] == '[' { // A footnote may hold a bracket of its own.
		inner := strings.IndexAny(rest[end+1:], "[]")
		if inner < 0 || rest[end+1+inner] != ']' {
			return 0, ""
		}
		end += inner + 2
		end += strings.IndexAny(rest[end:], "[]")
	}
	mark := rest[:end+1]
	if rest[end] != ']' || !text.HasLetter(mark) {
		return 0, ""
	}
	s.line.read(strings.ToValidUTF8(mark[:min(len(mark), 80)], ""), s.phrases)
	if l := &s.line; len(l.tokens) > 0 && l.tokens[0].kind.is(Placeholder|Page) && l.tokens[0].Start == 1 {
		if len(l.tokens) == 1 || strings.ContainsAny(l.before(1), ":|") || hasDigit(l.before(1)) || l.tokens[1].End-l.tokens[1].Start <= 4 && strings.HasPrefix(l.after(1), ":") {
			if l.tokens[0].kind.is(NotesHeading) {
				return len(mark), schema.SkippedNote
			}
			return len(mark), schema.SkippedSyntax
		}
	}
	if mark[1] < unicode.MaxASCII && (shortcode().MatchString(mark) || isClosedLater(mark, rest)) {
		return len(mark), schema.SkippedSyntax
	}
	return 0, ""
}

func isClosedLater(mark, rest string) bool {
	if !strings.Contains(rest, "[/") {
		return false
	}
	name := tagName().FindStringSubmatch(mark)
	return name != nil && strings.Contains(rest, "[/"+name[1]+"]")
}
