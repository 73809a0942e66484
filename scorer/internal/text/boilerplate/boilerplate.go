// Package boilerplate finds what stands around a text's prose: credits, rights notices,
// addresses, notes, indexes and publishing syntax. Skipping prose is the worse fault, so
// each rule asks for a line's whole shape, and a doubtful line must stand in a telling place.
//
// It may import schema and text, and knows a language only by its [Vocabulary].
package boilerplate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

const (
	// maxLine is the most bytes of a line or a sentence that is judged whole.
	maxLine = 800
	// wrappedWidth is the fewest characters of a line whose sentence may go on in the next.
	wrappedWidth = 35
)

// Finder finds boilerplate in any of some languages, since a text's credits are often in
// another than its own. It is safe for concurrent use.
type Finder struct {
	phrases   phrases
	splitting text.Rules
}

// NewFinder returns a finder that knows some vocabularies.
func NewFinder(vocabularies ...Vocabulary) *Finder {
	f := &Finder{phrases: make(phrases, 4096), splitting: text.Rules{Abbreviations: []string{"inc", "ltd", "co"}}}
	for _, v := range vocabularies {
		f.phrases.add(v)
	}
	return f
}

// unit is a line that has letters, the lines of a wrapped paragraph, or a sentence of either.
type unit struct {
	text.Span
	verdict
	// heading has the kinds of its token, if it has only one.
	heading Kind
	// mixed is set if some of its sentences may be boilerplate and others prose.
	mixed bool
	// marked is set if the markup has skipped it already.
	marked bool
}

// search is the state of one call of [Finder.Find].
type search struct {
	*Finder
	text    string
	wrapped bool
	units   []unit
	line    line
	// lastTitle has the last unit with each short text. It is made when it is first needed.
	lastTitle map[string]int
}

// Find returns a text with its inline boilerplate overwritten by spaces, and all that is
// skipped of it, in order. That includes marked, which its markup has set apart. With
// wrapped, a line break may fall inside a sentence.
func (f *Finder) Find(source string, marked []text.Skip, wrapped bool) (string, []text.Skip, error) {
	s := &search{Finder: f, text: source, wrapped: wrapped}
	marked = text.MergeSkips(source, marked, gutenbergWrapper(source), s.marks())
	s.text = text.Blank(source, marked)
	if err := s.readUnits(marked); err != nil {
		return "", nil, err
	}
	s.findSections()
	s.findFootnotes()
	if err := s.splitMixed(); err != nil {
		return "", nil, err
	}
	s.keepStoryLines()
	s.resolve()
	var found []text.Skip
	for _, u := range s.units {
		if u.skipped() && !u.marked {
			found = append(found, text.Skip{Span: u.Span, Reason: u.reason})
		}
	}
	return s.text, text.MergeSkips(source, marked, found), nil
}

func (s *search) readUnits(marked []text.Skip) error {
	if len(marked) > schema.MaxSentences {
		return schema.TooManySentences()
	}
	at := 0
	for _, skip := range append(slices.Clip(marked), text.Skip{Span: text.Span{Start: len(s.text), End: len(s.text)}}) {
		if skip.Inline {
			continue
		}
		for span := range text.Lines(s.text, text.Span{Start: at, End: skip.Start}) {
			if s.addLine(span); len(s.units) > 2*schema.MaxSentences {
				return schema.TooManySentences()
			}
		}
		if at = skip.End; skip.Start < skip.End {
			s.units = append(s.units, unit{Span: skip.Span, verdict: verdict{skip.Reason, anywhere}, marked: true})
		}
	}
	return nil
}

func (s *search) addLine(span text.Span) {
	source := span.Of(s.text)
	if !text.HasLetter(source) {
		return
	}
	u := unit{Span: span}
	if len(source) > maxLine { // Boilerplate in a long paragraph stands at either end.
		s.line.read(strings.ToValidUTF8(source[len(source)-maxLine/4:], ""), s.phrases)
		u.mixed = s.line.mayHoldBoilerplate()
		s.line.read(strings.ToValidUTF8(source[:maxLine/8], ""), s.phrases)
	} else {
		s.line.read(source, s.phrases)
		if u.verdict = s.line.judge(); len(s.line.tokens) == 1 {
			u.heading = s.line.kinds
		}
	}
	u.mixed = !u.skipped() && (u.mixed || s.line.mayHoldBoilerplate())
	if s.continues(u) {
		last := &s.units[len(s.units)-1]
		last.End, last.verdict, last.heading, last.mixed = u.End, verdict{}, 0, last.mixed || u.mixed
	} else {
		s.units = append(s.units, u)
	}
}

// continues reports whether the line that was just read carries on a sentence of the one above.
func (s *search) continues(u unit) bool {
	if !s.wrapped || len(s.units) == 0 || len(s.line.tokens) == 0 {
		return false
	}
	last, first := s.units[len(s.units)-1], s.line.tokens[0]
	above := last.Of(s.text)
	if last.suspect() || first.Start > 0 || strings.Count(s.text[last.End:u.Start], "\n") != 1 || text.EndsSentence(above) ||
		len(above) < 8*wrappedWidth && utf8.RuneCountInString(above) < wrappedWidth {
		return false
	}
	if first.address {
		next := text.NextWord(s.text[u.End:min(len(s.text), u.End+8)], 0)
		return len(s.line.tokens) > 1 && u.places == 0 || next.Start <= 2 && next.Start < next.End && unicode.IsLower(rune(s.text[u.End+next.Start]))
	}
	if size, _ := s.line.label(); unicode.IsLower(first.first) {
		return size == 0 || !s.line.endsLabel(size-1)
	}
	return last.mixed && !u.suspect() && !unicode.IsUpper(first.first) && s.line.kinds.is(Restriction|Legal|Self|Notice)
}

// judge applies the rules that need a whole line or sentence.
func (l *line) judge() verdict {
	if len(l.tokens) == 0 || l.exclaims() && !l.hasAddress {
		return verdict{}
	}
	if l.tokens[0].Start == 0 && l.kinds&^(Joiner|Narrative|Grammar|Invitation|Preposition|Conjunction) == 0 && !l.hasAddress {
		return l.filler()
	}
	var best verdict
	for _, rule := range []func(*line) verdict{(*line).labelled, (*line).imprint, (*line).byline, (*line).bracketed, (*line).address, (*line).signature, (*line).pageNumber, (*line).filler} {
		if best = best.or(rule(l)); best.skipped() {
			break
		}
	}
	return best
}

// mayHoldBoilerplate reports whether the line's sentences are worth judging one by one.
func (l *line) mayHoldBoilerplate() bool {
	if l.hasAddress || l.kinds.is(Notice|Imprint) || l.count(Restriction|Legal|Self) >= 2 || strings.Contains(l.text, "©") || strings.Contains(l.text, ") 20") || strings.Contains(l.text, "ⓒ") || strings.Contains(l.text, "Ⓒ") {
		return true
	}
	for i, t := range l.tokens {
		if i > 0 && t.kind.is(Role|Source|Byline|Citation) && strings.ContainsAny(l.before(i), ".!?؟…") {
			return true
		}
	}
	return false
}

// splitMixed puts its sentences in the place of each unit that needs it.
func (s *search) splitMixed() error {
	if !slices.ContainsFunc(s.units, func(u unit) bool { return u.mixed }) {
		return nil
	}
	whole := s.units
	s.units = make([]unit, 0, len(whole))
	for _, u := range whole {
		if !u.mixed || u.skipped() {
			s.units = append(s.units, u)
			continue
		}
		from, found := len(s.units), false
		for span := range text.Sentences(u.Of(s.text), s.splitting, schema.BreaksSpace) {
			sentence := unit{Span: text.Span{Start: u.Start + span.Start, End: u.Start + span.End}}
			if span.End-span.Start <= maxLine {
				s.line.read(sentence.Of(s.text), s.phrases)
				if sentence.verdict = s.line.judge(); len(s.line.tokens) > 0 && !s.line.exclaims() {
					sentence.verdict = s.line.notice().or(sentence.verdict)
				}
			}
			if s.units, found = append(s.units, sentence), found || sentence.suspect(); len(s.units) > 2*schema.MaxSentences {
				return schema.TooManySentences()
			}
		}
		if !found || u.suspect() && !slices.ContainsFunc(s.units[from:], func(u unit) bool { return u.skipped() }) {
			s.units = append(s.units[:from], u)
		}
	}
	return nil
}
