package text

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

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
		for stretch := range stretches(text, breaks, rules) {
			paragraph := stretch.Of(text)
			for start := 0; HasLetter(paragraph[start:]); {
				end := rules.sentenceEnd(paragraph, start)
				if !yield(Span{stretch.Start + start, stretch.Start + end}.trimmed(text)) {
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
	first := start + strings.IndexFunc(text[start:], isLetter)
	nextItem := nextLabel(text[start:first])
	for at := first; ; {
		distance := strings.IndexFunc(text[at:], func(r rune) bool { return isStop(r) || r == ' ' && nextItem != "" })
		if distance < 0 {
			return len(text)
		}
		if at += distance; text[at] == ' ' {
			if at++; !strings.HasPrefix(text[at:], nextItem) || unicode.IsLower(firstRune(text[at+len(nextItem):], isBlank)) {
				continue
			}
		} else {
			s := readStop(text, max(start, first-16), at) // A long run of numbers before it has no bearing.
			if at = len(text) - len(s.after); !r.ends(s) {
				continue
			}
		}
		if HasLetter(text[at:]) {
			return at
		}
		return len(text)
	}
}

// nextLabel returns what begins the next item of a list that is run into one line, if
// the label cannot be taken for anything else. "2." can: it may end "Turn to page 2."
func nextLabel(label string) string {
	label = strings.TrimSpace(label)
	if bullet, size := utf8.DecodeRuneInString(label); strings.ContainsRune(bullets, bullet) {
		return label[:size]
	}
	if digits := strings.TrimRight(label, ".)"); strings.HasSuffix(label, ")") {
		if number, err := strconv.Atoi(digits); err == nil {
			return strconv.Itoa(number+1) + label[len(digits):] + " "
		}
	}
	return ""
}

// ends reports whether a stop ends its sentence.
func (r Rules) ends(s stop) bool {
	capital := unicode.IsUpper(s.opening)
	switch {
	case isPause(s.next), !s.spaced && IsAddress(s.field()):
		return false
	case s.inBrackets():
		return s.closesBracket && (s.dots == 1 && capital || strings.HasSuffix(s.marks, ").") || r.startsSentence(s.after))
	case s.spaced && (s.dots != 1 || s.closer != 0) && strings.HasPrefix(s.after, " http"):
		return true
	case s.dots >= 3:
		hesitates := !capital || s.dots == 3 && strings.HasSuffix(s.before, " ") && strings.HasPrefix(s.after, " I ")
		return !hesitates && (s.closer == 0 || r.endsQuotation(s))
	case s.closer != 0:
		return r.endsQuotation(s)
	case unicode.Is(unicode.Pd, s.next) && r.namesSpeaker(s.after):
		return false // Speech that is set off by dashes.
	case s.dots == 0 && (unicode.IsLower(s.next) || !s.spaced && unicode.IsLower(s.opening)):
		return s.spaced && !s.isInnerCry() && !slices.Contains(r.Speech, NextWord(s.after, 0).Of(s.after))
	case s.dots == 2 && unicode.IsLower(s.opening):
		return false // A short ellipsis.
	case s.dots != 1 || s.closesBracket:
		return s.spaced || !unicode.IsLower(s.next) && (s.dots != 1 || !unicode.IsDigit(s.next))
	}
	return r.endsWithFullStop(s)
}

// endsWithFullStop tells a sentence's full stop from that of an abbreviation, an
// initial or a list's label.
func (r Rules) endsWithFullStop(s stop) bool {
	word, earlier := lastWord(s.before)
	capital := unicode.IsUpper(s.opening)
	switch {
	case s.isLabel(word, earlier):
		return false
	case word.isTitle(earlier, r.Titles):
		return followsName(earlier) && slices.Contains(r.Abbreviations, word.folded) && r.startsSentence(s.after) // "Main St. She"
	case unicode.IsDigit(s.next) && (slices.Contains(r.Numbered, word.folded) || strings.HasSuffix(s.before, "N°")):
		return false
	case !s.spaced:
		return word.letters != 1 && startsWord(s.after, word.capitals || word.letters == 2)
	case slices.Contains(r.Abbreviations, word.folded):
		return capital
	case word.letters == 1:
		return word.endsAsLetter(earlier, capital, r.startsSentence(s.after)) || capital && r.namesLetter(earlier, s.after)
	}
	return true
}

// namesLetter reports whether the lone letter between two texts is a grade or the like, as
// in "got an A. Tom" and not in "an A. A. Milne story".
func (r Rules) namesLetter(before, after string) bool {
	previous, _ := lastWord(strings.TrimSuffix(before, " "))
	after = after[:min(len(after), 32)]
	next := NextWord(after, 0)
	isInitial := utf8.RuneCountInString(next.Of(after)) == 1 && strings.HasPrefix(after[next.End:], ".")
	return !previous.capitals && !isInitial && slices.Contains(r.BeforeLetter, previous.folded)
}

// startsSentence reports whether a text begins with a word whose capital cannot be a name's.
func (r Rules) startsSentence(text string) bool {
	text = strings.TrimLeftFunc(text, opensSentence)
	word := NextWord(text[:min(len(text), 32)], 0)
	return word.Start == 0 && IsCapitalized(text) && (word.End > 1 || !strings.HasPrefix(text[1:], ".")) &&
		slices.Contains(r.Starters, string(Fold(nil, word.Of(text))))
}

// opensSentence reports whether r may stand before a sentence's first letter.
func opensSentence(r rune) bool {
	return isBlank(r) || r == '"' || r == '\'' || unicode.In(r, unicode.Ps, unicode.Pi, unicode.Pd)
}

// startsWord reports whether a sentence begins right after a full stop with no
// space, as it does not in a decimal, an address, "ASP.NET" or "Ph.D.".
func startsWord(after string, abbreviated bool) bool {
	after = strings.TrimLeftFunc(after, opensSentence)
	first, size := utf8.DecodeRuneInString(after)
	second := firstRune(after[size:], isSilent)
	return isLetter(first) && !unicode.IsLower(first) && !unicode.IsUpper(second) && (second != '.' || !abbreviated)
}
