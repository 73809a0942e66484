package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxQuotation is how many bytes away the other end of a quotation or a bracket is looked for.
const maxQuotation = 2048

// quotationIsOpen reports whether the last straight quotation mark before the stop opens.
func (s stop) quotationIsOpen() bool {
	text := s.recent
	at := strings.LastIndexByte(text, '"')
	if at < 0 {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	spacedBefore, spacedAfter := at == 0 || isBlank(before) || before == ':', strings.IndexFunc(text[at+1:], isBlank) == 0
	if spacedBefore != spacedAfter {
		return spacedBefore
	}
	return strings.Count(s.before[max(len(s.before)-maxQuotation, 0):], `"`)%2 == 1
}

// lead is what stands before a quotation in the sentence where it opens.
type lead int

const (
	unopened lead = iota
	// nothing: the quotation starts a sentence, so its speaker may follow it.
	nothing
	// speaker: a colon introduces it.
	speaker
	// otherWords: it may be a title or an aside.
	otherWords
)

// lead looks back to the start of the quotation that the stop closes.
func (s stop) lead() lead {
	at := strings.LastIndexAny(s.recent, `"“”«»„`)
	if s.closer == '\'' || s.closer == '’' {
		at = max(strings.LastIndex(s.recent, "‘"), strings.LastIndex(" "+s.recent, " '"))
	}
	if at < 0 {
		return unopened
	}
	before := s.recent[:at]
	before = before[strings.LastIndexFunc(before, isStop)+1:]
	switch {
	case strings.Contains(before, ":"):
		return speaker
	case !HasLetter(before) || letterLabel.FindString(before) == before:
		return nothing
	}
	return otherWords
}

// endsQuotation reports whether a stop inside a closing quotation mark ends its sentence.
func (r Rules) endsQuotation(s stop) bool {
	lead := s.lead()
	switch {
	case unicode.IsLower(s.opening), lead == nothing && r.namesSpeaker(s.after):
		return false
	case unicode.IsUpper(s.opening), s.dots > 0:
		return s.spaced || !unicode.IsDigit(s.next)
	}
	// No capital can tell here whether a question or a cry ends the sentence.
	return lead == speaker || lead == unopened || strings.ContainsRune(`«“"`, s.next) || lead == nothing && introduces(s.after)
}

// namesSpeaker reports whether a text begins by saying who spoke the words before it.
func (r Rules) namesSpeaker(text string) bool {
	text = text[:min(len(text), maxSample)]
	var word, pair []byte
	at, starter := 0, false
	for i, most := 0, r.SpeakerWords; i <= most; i++ {
		span := NextWord(text, at)
		if gap := text[at:span.Start]; i > 0 && (gap == "'" || gap == "’" || gap == "-") {
			at, span = span.End, NextWord(text, span.End) // The rest of the last word.
		}
		gap := text[at:span.Start]
		if slices.Contains(r.Titles, string(word)) {
			gap = strings.TrimPrefix(gap, ".")
		}
		if span.Start == span.End || strings.ContainsFunc(gap, func(r rune) bool { return !isBlank(r) && !unicode.Is(unicode.Pd, r) }) {
			return false
		}
		most += count(i > 0 && most < 2*r.SpeakerWords && IsCapitalized(span.Of(text))) // A name counts as one word.
		word, at = Fold(word[:0], span.Of(text)), span.End
		starter = starter || i == 0 && len(word) > 1 && !r.CapitalAfterSpeech && slices.Contains(r.Starters, string(word))
		pair = Fold(append(append(pair[:0], word...), ' '), NextWord(text, at).Of(text))
		if slices.Contains(r.Speech, string(word)) || slices.Contains(r.Speech, string(pair)) {
			// "The man said no." is a sentence of its own, and "He said." is not.
			return !introduces(text[at:]) && (!starter || isStop(firstRune(text[at:], isBlank)))
		}
	}
	return false
}

// introduces reports whether the first sentence of a text leads up to a colon.
func introduces(text string) bool {
	at := strings.IndexFunc(text[:min(len(text), maxSample)], func(r rune) bool { return r == ':' || isStop(r) })
	return at >= 0 && text[at] == ':'
}

// inBrackets reports whether the stop stands in brackets that opened after its
// sentence's first word, and that close.
func (s stop) inBrackets() bool {
	sentence := s.before[max(len(s.before)-maxQuotation, 0):]
	at := strings.LastIndexAny(sentence, brackets)
	if at < 0 || sentence[at] != '(' && sentence[at] != '[' || !HasLetter(sentence[:at]) {
		return false
	}
	rest := s.after[:min(len(s.after), maxQuotation/8)]
	next := strings.IndexAny(rest, brackets)
	return s.closesBracket || next >= 0 && (rest[next] == ')' || rest[next] == ']')
}

const brackets = "()[]"
