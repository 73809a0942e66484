package text

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/readlevel/readlevel/schema"
)

// Span is a half-open range of bytes.
type Span struct{ Start, End int }

// Of returns the span's part of text.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

func (s Span) trimmed(text string) Span {
	s.Start = s.End - len(strings.TrimLeftFunc(s.Of(text), isBlank))
	s.End = s.Start + len(strings.TrimRightFunc(s.Of(text), isBlank))
	return s
}

// Sentences yields the sentences of text in order. Each holds a letter and has no
// blank at either end. Titles, list items and lines of verse are sentences.
func Sentences(text string, rules Rules, breaks schema.LineBreaks) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for stretch := range stretches(text, breaks) {
			upToEnd := text[:stretch.End]
			for start := stretch.Start; HasLetter(upToEnd[start:]); {
				end := rules.sentenceEnd(upToEnd, start)
				if !yield(Span{start, end}.trimmed(text)) {
					return
				}
				start = end
			}
		}
	}
}

// sentenceEnd returns where the sentence that begins at start ends. Numbers and
// marks before its first letter belong to it, as do any that end the text.
func (r Rules) sentenceEnd(text string, start int) int {
	for at := start + strings.IndexFunc(text[start:], isLetter); ; {
		distance := strings.IndexFunc(text[at:], isStop)
		if distance < 0 {
			return len(text)
		}
		s := readStop(text, start, at+distance)
		if at = len(text) - len(s.after); !r.ends(s) {
			continue
		}
		if HasLetter(s.after) {
			return at
		}
		return len(text)
	}
}

// stop is a run of marks that may end a sentence.
type stop struct {
	before, after string
	// dots counts full stops, an ellipsis as three. It is 0 if the run asks or exclaims.
	dots int
	// closed is set if a quotation mark or a bracket closes after the marks.
	closed bool
}

// readStop reads the marks at an offset, with the closers and emoji that follow.
func readStop(text string, start, at int) stop {
	s, end, exclaims := stop{before: text[start:at]}, at, false
	spaced := false
scan:
	for offset, r := range text[at:] {
		switch {
		case unicode.IsSpace(r):
			spaced = true
			continue
		case isFormat(r):
			continue
		case r == '.':
			s.dots++
		case r == '…':
			s.dots += 3
		case isStop(r):
			exclaims = true
		case isCloser(r) && (!spaced || r != '"' && r != '\'' || r == '"' && !s.closed && strings.Count(s.recent(), `"`)%2 == 1):
			s.closed = true
		case !unicode.In(r, unicode.So, unicode.Sk, unicode.Mn):
			break scan
		}
		end, spaced = at+offset+utf8.RuneLen(r), false
	}
	if exclaims {
		s.dots = 0
	}
	s.after = text[end+s.noteMarks(text[end:]):]
	return s
}

// recent returns the end of the sentence so far, enough of it to hold a quotation.
func (s stop) recent() string { return s.before[max(len(s.before)-2048, 0):] }

var (
	noteMarks = regexp.MustCompile(`^(\[\p{Nd}{1,3}\]|\(\p{Nd}{1,3}\)|\p{No})+`)
	// A bare number is a note's mark only in a script without "Fig.3" and "v.2".
	bareNote = regexp.MustCompile(`^(\p{Nd}{1,2})\p{Cf}*(\s|$)`)
)

// noteMarks returns the length of the marks of footnotes that begin after.
func (s stop) noteMarks(after string) int {
	first, _ := utf8.DecodeRuneInString(after)
	if first != '[' && first != '(' && !unicode.IsNumber(first) {
		return 0
	}
	if !unicode.IsDigit(first) {
		return len(noteMarks.FindString(after))
	}
	w, _ := lastWord(s.before)
	if match := bareNote.FindStringSubmatch(after); match != nil && w.letters > 2 && strings.ToUpper(w.folded) == w.folded {
		return len(match[1])
	}
	return 0
}

// endsQuotation reports whether a quoted question or cry ends its sentence where
// no capital can say so. It does if its speaker was named before it, or another
// quotation follows. Else the speaker comes next, or it was a title or an aside.
func (s stop) endsQuotation(next rune) bool {
	recent := s.recent()
	if strings.Count(recent, "(") > strings.Count(recent, ")") {
		return false
	}
	const openers = `«“"`
	return strings.Contains(recent, ":") || !strings.ContainsAny(recent, openers) || strings.ContainsRune(openers, next)
}

// ends reports whether a stop ends its sentence.
func (r Rules) ends(s stop) bool {
	next := firstRune(s.after, isBlank)
	spaced := unicode.IsSpace(firstRune(s.after, isFormat))
	opening := firstRune(s.after, opensSentence)
	capital := unicode.IsUpper(opening)
	switch {
	case isPause(next):
		return false
	case s.dots >= 3:
		return capital // Else the speaker hesitates.
	case s.dots == 0 && s.closed:
		return capital || !unicode.IsLower(opening) && s.endsQuotation(next)
	case s.dots != 1:
		return spaced || !unicode.IsLower(next)
	case s.closed:
		return spaced || !unicode.IsLower(next) && !unicode.IsDigit(next)
	}
	word, earlier := lastWord(s.before)
	switch {
	case slices.Contains(r.Titles, word.folded) && !word.afterNumber(earlier):
		return false
	case slices.Contains(r.Numbered, word.folded) && unicode.IsDigit(next):
		return false
	case !spaced:
		return word.letters != 1 && startsWord(s.after, word.capitals)
	case slices.Contains(r.Abbreviations, word.folded):
		return capital
	case word.letters == 1:
		return word.endsAsLetter(earlier, capital)
	}
	return true
}

// opensSentence reports whether r may stand before a sentence's first letter.
func opensSentence(r rune) bool {
	return isBlank(r) || r == '"' || r == '\'' || unicode.In(r, unicode.Ps, unicode.Pi, unicode.Pd)
}

// startsWord reports whether a sentence begins right after a full stop with no
// space, as it does not in a decimal, an address or "ASP.NET".
func startsWord(after string, capitals bool) bool {
	after = strings.TrimLeftFunc(after, opensSentence)
	first, size := utf8.DecodeRuneInString(after)
	second := firstRune(after[size:], isSilent)
	return isLetter(first) && !unicode.IsLower(first) && !unicode.IsUpper(second) && (second != '.' || !capitals)
}

// word is the word before a full stop.
type word struct {
	// folded is in lower case, without diacritics that compose with no letter.
	folded   string
	letters  int
	capitals bool
}

// lastWord returns the letters that end text, and the text before them.
func lastWord(text string) (word, string) {
	earlier := strings.TrimRightFunc(text, func(r rune) bool { return isLetter(r) || isSilent(r) })
	typed := strings.Map(func(r rune) rune {
		if isSilent(r) {
			return -1
		}
		return r
	}, norm.NFKC.String(text[len(earlier):]))
	folded := strings.ToLower(typed)
	return word{folded, utf8.RuneCountInString(typed), folded != typed && strings.ToUpper(typed) == typed}, earlier
}

// afterNumber reports whether a one-letter word is a unit or an era, as in "1950 م.".
func (w word) afterNumber(earlier string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(earlier, isBlank))
	return w.letters == 1 && unicode.IsDigit(last)
}

// endsAsLetter reports whether the stop after a lone letter ends a sentence, as
// it does not after an initial.
func (w word) endsAsLetter(earlier string, beforeCapital bool) bool {
	letter, _ := utf8.DecodeRuneInString(w.folded)
	switch {
	case strings.HasSuffix(earlier, "."): // The last letter of "U.S.", "p.m." or "ق.م.".
		return beforeCapital && !w.capitals
	case w.afterNumber(earlier), strings.HasSuffix(earlier, "'"), strings.HasSuffix(earlier, "’"):
		return true
	case w.capitals:
		return letter == 'i' || letter > 'z' && letter != 'đ' // "I" and "Ừ" are words.
	}
	return unicode.IsLower(letter)
}
