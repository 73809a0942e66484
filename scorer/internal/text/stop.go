package text

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// stop is a run of marks that may end a sentence.
type stop struct {
	// before is the sentence so far, and recent the end of the paragraph so far.
	before, recent string
	marks, after   string
	// dots counts full stops, an ellipsis as three. It is 0 if the run asks or exclaims.
	dots int
	// closer is the last quotation mark that closes after the marks, or 0.
	closer        rune
	closesBracket bool
	// spaced is set if a space follows. next is the first character that shows, and
	// opening the first that is no opening mark.
	spaced        bool
	next, opening rune
}

// readStop reads the marks at an offset, with the closers and emoji that follow.
func readStop(text string, start, at int) stop {
	s, end, exclaims := stop{before: text[start:at], recent: text[max(at-maxQuotation, 0):at]}, at, false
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
		case unicode.Is(unicode.Pe, r):
			s.closesBracket = true
		case isCloser(r) && (!spaced || r != '"' && r != '\'' || r == '"' && s.closer == 0 && s.quotationIsOpen()):
			s.closer = r
		case !unicode.In(r, unicode.So, unicode.Sk, unicode.Mn) || r == '©':
			break scan
		}
		end, spaced = at+offset+utf8.RuneLen(r), false
	}
	if exclaims {
		s.dots = 0
	}
	s.marks, s.after = text[at:end], text[end+s.noteMarks(text[end:]):]
	s.spaced, s.next, s.opening = unicode.IsSpace(firstRune(s.after, isFormat)), firstRune(s.after, isBlank), firstRune(s.after, opensSentence)
	return s
}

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

// field returns the stop with what touches it on either side.
func (s stop) field() string {
	const reach = 128
	before, after := s.before[max(len(s.before)-reach, 0):], s.after[:min(len(s.after), reach)]
	isOutside := func(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf }
	before = before[len(strings.TrimRightFunc(before, func(r rune) bool { return !isOutside(r) })):]
	if end := strings.IndexFunc(after, isOutside); end >= 0 {
		after = after[:end]
	}
	return before + s.marks + after
}

// isInnerCry reports whether a cry that goes on in lower case is part of a sentence whose
// writer uses capitals.
func (s stop) isInnerCry() bool {
	_, earlier := lastWord(s.before)
	return (s.marks == "!" || s.marks[0] == '!' && strings.HasSuffix(earlier, ", ")) && !strings.HasPrefix(s.after, " i ") && IsCapitalized(strings.TrimLeftFunc(s.before, func(r rune) bool { return !isLetter(r) }))
}

// isLabel reports whether the stop is that of a list's letter or Roman numeral.
func (s stop) isLabel(w word, earlier string) bool {
	return w.letters <= 5 && !HasLetter(earlier) && (len(w.folded) == w.letters || w.folded == "đ") && letterLabel.MatchString(s.before[len(earlier):]+". ")
}

// word is the word before a full stop.
type word struct {
	// folded is as [Fold] gives it.
	folded   string
	letters  int
	capitals bool
}

// lastWord returns the letters that end text, and the text before them.
func lastWord(text string) (word, string) {
	earlier := strings.TrimRightFunc(text, func(r rune) bool { return isLetter(r) || isSilent(r) })
	typed := text[len(earlier):]
	folded := string(Fold(make([]byte, 0, 32), typed))
	return word{folded, utf8.RuneCountInString(folded), strings.ContainsFunc(typed, unicode.IsUpper) && !strings.ContainsFunc(typed, unicode.IsLower)}, earlier
}

// isTitle reports whether the word is one of some titles, which may have a stop inside: "e.g".
func (w word) isTitle(earlier string, titles []string) bool {
	if n := len(earlier); n >= 2 && earlier[n-1] == '.' && slices.Contains(titles, strings.ToLower(earlier[n-2:])+w.folded) {
		return true
	}
	return slices.Contains(titles, w.folded) && !w.afterNumber(earlier)
}

// afterNumber reports whether a one-letter word is a unit or an era, as in "1950 م.".
func (w word) afterNumber(earlier string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(earlier, isBlank))
	return w.letters == 1 && unicode.IsDigit(last)
}

// followsName reports whether a text ends in a word with a capital.
func followsName(text string) bool {
	text = strings.TrimRightFunc(text, isBlank)
	_, earlier := lastWord(text)
	return IsCapitalized(text[len(earlier):])
}

// endsAsLetter reports whether the stop after a lone letter ends a sentence, as
// it does not after an initial.
func (w word) endsAsLetter(earlier string, beforeCapital, beforeStarter bool) bool {
	letter, _ := utf8.DecodeRuneInString(w.folded)
	switch {
	case beforeStarter, w.afterNumber(earlier), strings.HasSuffix(earlier, "'"), strings.HasSuffix(earlier, "’"):
		return true
	case strings.HasSuffix(earlier, "."): // The last letter of "U.S.", "p.m." or "ق.م.".
		return beforeCapital && !w.capitals
	case letter == 'i' && w.capitals:
		return !followsName(earlier)
	case w.capitals:
		return letter > 'z' && letter != 'đ' // "Ừ" is a word.
	}
	return unicode.IsLower(letter)
}
