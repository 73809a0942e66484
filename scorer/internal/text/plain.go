package text

import (
	"regexp"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// Plain text is taken for markup if its start has two marks, and one for every so many words.
const wordsPerMark = 25

// markupSigns recognize a kind of markup, by how it starts or by its marks.
type markupSigns struct {
	name, remedy string
	// trigger lists strings, with spaces between, of which every mark holds one.
	trigger       string
	opening, mark func() *regexp.Regexp
}

var markups = []markupSigns{
	{
		"HTML", `set "format" to "html"`, "< &",
		LazyRegexp(`(?is)\A<(?:!doctype|\?xml|html|(?:body|p|div|h[1-6]|article|section|main|span|ul|ol|table)(?: [^<>]*)?>\S.*</)`),
		// A text about HTML names tags between spaces, and markup has them against its words.
		LazyRegexp(`(?im)\S</[a-z][\w:]*>|^[ \t]*</?[a-z][\w:]*>[ \t\r]*$|\S ?<br ?/?>\s*$|\S<br ?/?>|<[a-z][\w:]* [a-z-]+=["'][^<>]*>|<(?:[abipu]|em|strong|li|span|h[1-6])>[\pL\pN]|\S&(?:[a-z]{2,8}|#x?[0-9a-f]{2,6});|&(?:[a-z]{2,8}|#x?[0-9a-f]{2,6});\S`),
	},
	{
		"Markdown", `set "format" to "markdown"`, "# ** ]( ``` __", nil,
		LazyRegexp("(?m)^#{1,6} +\\pL|\\*\\*\\pL[^*\\n]*\\*\\*|\\b__\\pL[^_\\n]*__|\\[[^\\[\\]\\n]*\\]\\([\\w#/.][\\x21-\\x28\\x2a-\\x7e]*[./][\\x21-\\x28\\x2a-\\x7e]+\\)|^```"),
	},
	{"RTF or LaTeX", "send it as text or HTML", `\`, LazyRegexp(`\A(?:\{\\rtf|\\documentclass)`), LazyRegexp(`\\(?:begin|end|section|textbf|textit|emph)\{`)},
	{"wiki markup", "send it as text or HTML", "[[ '''", nil, LazyRegexp(`\[\[\pL[^\[\]\n]*\]\]|'''\pL[^'\n]*'''`)},
}

// CheckPlain returns a [*schema.Error] if a text that was sent as plain is markup.
func CheckPlain(text string) error {
	start := strings.TrimLeftFunc(text[:min(len(text), 4*maxSample)], isBlank)
	for _, markup := range markups {
		if markup.mayBeIn(start) && markup.isIn(start) {
			return schema.Errorf(schema.InvalidValue, `the text is %s but was sent as plain text; %s, or set "skip" to "none" to level it as it is`, markup.name, markup.remedy)
		}
	}
	return nil
}

func (m markupSigns) mayBeIn(text string) bool {
	for trigger := range strings.FieldsSeq(m.trigger) {
		if strings.Contains(text, trigger) {
			return true
		}
	}
	return false
}

func (m markupSigns) isIn(text string) bool {
	if m.opening != nil && m.opening().MatchString(text) {
		return true
	}
	marks := len(m.mark().FindAllStringIndex(text, -1))
	return marks >= 2 && marks*wordsPerMark >= len(strings.Fields(text))
}
