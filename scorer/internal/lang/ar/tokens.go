package ar

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// span is a token as the tokenizer finds it. Its form is normalised, and is valid
// only until the next token.
type span struct {
	start, end int
	class      class
	form       []byte
}

// tokenizer splits a text into tokens: runs of Arabic letters, of other letters and
// of digits, and single signs. The tokens of one character that stands for
// several, such as … or ﷺ, share its offsets.
type tokenizer struct {
	span
	yield   func(*span) bool
	stopped bool
}

// tokenize returns the tokens of text.
func tokenize(text string) iter.Seq[*span] {
	return func(yield func(*span) bool) {
		s := tokenizer{span: span{form: make([]byte, 0, 64)}, yield: yield}
		s.read(text)
	}
}

func (s *tokenizer) read(text string) {
	for start := 0; start < len(text) && !s.stopped; {
		r, size := utf8.DecodeRuneInString(text[start:])
		end := start + size
		switch {
		case s.class == letter && isPlainLetter(r):
			s.form, s.end = append(s.form, text[start:end]...), end
		case r == ' ':
			s.flush()
		case r < utf8.RuneSelf, r == '،', 'ء' <= r && r <= hamzaBelow:
			s.add(r, start, end)
		default:
			for _, part := range decompose(r) {
				s.add(part, start, end)
			}
		}
		start = end
	}
	s.flush()
}

// decompose takes a presentation form or a composed letter apart.
func decompose(r rune) string {
	if unicode.IsSymbol(r) && r != '﷼' {
		return norm.NFD.String(string(r)) // ™ is no word
	}
	parts := norm.NFKD.String(string(r))
	if len(parts) > 1 && parts[0] == ' ' {
		return parts[1:] // a diacritic's isolated form, which is drawn on a space
	}
	return parts
}

func (s *tokenizer) add(r rune, start, end int) {
	r, class := fold(r)
	if class == invisible {
		return
	}
	if class == mark {
		s.addMark(r, end)
		return
	}
	if class != s.class || class == sign {
		s.flush()
		s.start, s.class = start, class
	}
	if class != space {
		s.form, s.end = utf8.AppendRune(s.form, r), end
	}
}

func (s *tokenizer) addMark(r rune, end int) {
	s.end = end
	switch {
	case s.class == letter && maddaAbove <= r && r <= hamzaBelow:
		base, size := utf8.DecodeLastRune(s.form)
		s.form = utf8.AppendRune(s.form[:len(s.form)-size], seat(base, r))
	case s.class == otherLetter && (r < '\u0600' || r > '\u06ff'):
		s.form = utf8.AppendRune(s.form, r)
	}
}

func (s *tokenizer) flush() {
	if s.class == otherLetter {
		s.form = norm.NFC.Bytes(s.form)
	}
	if s.class != space && !s.stopped {
		s.stopped = !s.yield(&s.span)
	}
	s.form, s.class = s.form[:0], space
}
