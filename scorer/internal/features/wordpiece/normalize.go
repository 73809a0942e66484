package wordpiece

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// normalizer is the reference's BertNormalizer.
type normalizer struct {
	clean, spaceChinese, stripAccents, lowercase bool
}

func (n normalizer) apply(text string, classes *classTable) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		switch class := classes.of(r); {
		case n.clean && class&control != 0:
		case n.clean && class&space != 0:
			out.WriteByte(' ')
		case n.spaceChinese && class&chinese != 0:
			out.WriteByte(' ')
			out.WriteRune(r)
			out.WriteByte(' ')
		default:
			out.WriteRune(r)
		}
	}
	text = out.String()
	if n.stripAccents {
		text = strings.Map(func(r rune) rune {
			if classes.of(r)&accent != 0 {
				return -1
			}
			return r
		}, norm.NFD.String(text))
	}
	if n.lowercase {
		// İ is the one letter whose lower case is two characters.
		text = strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307"))
	}
	return text
}

type class uint8

const (
	control class = 1 << iota
	space
	punctuation
	accent
	chinese
)

// classTable holds the classes of the characters up to the general punctuation.
type classTable [0x2070]class

func (t *classTable) fill() {
	for r := range t {
		t[r] = classify(rune(r))
	}
}

func (t *classTable) of(r rune) class {
	if int(r) < len(t) {
		return t[r]
	}
	return classify(r)
}

func classify(r rune) class {
	switch r { // These have changed category since referenceUnicode.
	case 0x166D, 0x111C9:
		return punctuation
	case 0x1734, 0x1171E:
		return accent
	case 0x1885, 0x1886, 0xA9BD:
		return 0
	}
	var c class
	if unicode.Is(unicode.White_Space, r) {
		c = space
	}
	switch {
	case r == '\t' || r == '\n' || r == '\r':
	case isChinese(r):
		c |= chinese
	case !unicode.Is(rangetable.Assigned(referenceUnicode), r):
	case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		c |= control
	case unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r):
		c |= punctuation
	case unicode.Is(unicode.Mn, r):
		c |= accent
	}
	return c
}

// referenceUnicode is the version of the reference's character categories. It
// reads a later mark or control character as a letter.
const referenceUnicode = "8.0.0"

// isChinese follows the reference, whose ranges leave out U+2B820 to U+2B91F.
func isChinese(r rune) bool {
	return 0x3400 <= r && r <= 0x4DBF || 0x4E00 <= r && r <= 0x9FFF || 0xF900 <= r && r <= 0xFAFF ||
		0x20000 <= r && r <= 0x2A6DF || 0x2A700 <= r && r <= 0x2B81F || 0x2B920 <= r && r <= 0x2CEAF ||
		0x2F800 <= r && r <= 0x2FA1F
}
