package boilerplate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// nearby is how many lines on either side can show that a line belongs to the story.
const nearby = 4

// speech matches a speaker's line in a script with capitals.
var speech = text.LazyRegexp(`^\p{Lu}\pL*(?: \pL+){0,2}: \p{Lu}.*[.!?…]$`)

// keepStoryLines takes back the verdicts on lines that have the shape of a credit, where
// the lines around them show otherwise.
func (s *search) keepStoryLines() {
	for i := range s.units {
		u := &s.units[i]
		if u.marked || u.places == 0 || u.reason != schema.SkippedCredits || u.End-u.Start > maxLine {
			continue
		}
		switch s.line.read(u.Of(s.text), s.phrases); {
		case s.isTurn(i), s.isStageDirection(i), s.beginsSentence(i):
			u.verdict = verdict{}
		case !u.skipped() && s.namesCharacter(i):
			u.places &= beside
		}
	}
}

// lineAt returns the text of a unit, or nothing if there is none or the markup has skipped it.
func (s *search) lineAt(i int) string {
	if i < 0 || i >= len(s.units) || s.units[i].marked {
		return ""
	}
	return s.units[i].Of(s.text)
}

// isProse reports whether there is a unit at an index, and no rule doubts it.
func (s *search) isProse(i int) bool { return s.lineAt(i) != "" && s.units[i].places == 0 }

// isTurn reports whether the line that was read is one of a play whose speaker is an author
// or the like: among the labelled lines around it, someone speaks again after another.
func (s *search) isTurn(i int) bool {
	size, kinds := s.line.label()
	if w := s.line.wording(size, len(s.line.tokens)); !kinds.is(Person) || w.digits || w.caseless == 0 && w.isNames() {
		return false
	}
	from := i
	for from > i-nearby && strings.Contains(s.lineAt(from-1), ":") {
		from--
	}
	var speakers []string
	for j := from; j <= i+nearby; j++ {
		speaker, _, labelled := strings.Cut(s.lineAt(j), ":")
		if !labelled {
			break
		}
		earlier := from + slices.Index(speakers, speaker)
		if from <= earlier && earlier < j-1 && earlier <= i && i <= j && s.lineAt(earlier) != s.lineAt(j) {
			return true
		}
		speakers = append(speakers, speaker)
	}
	return false
}

// isStageDirection reports whether the line that was read is in brackets, cites nothing,
// and stands beside a speaker's line.
func (s *search) isStageDirection(i int) bool {
	speaks := func(i int) bool { return s.isProse(i) && speech().MatchString(s.lineAt(i)) }
	return strings.ContainsAny(s.line.before(0), "([") && !s.line.kinds.is(Role|Byline|Source|Citation|Imprint|NameStart) && (speaks(i-1) || speaks(i+1))
}

// beginsSentence reports whether the line that was read, such as "By Willow Creek", follows
// a sentence and goes on in lower case.
func (s *search) beginsSentence(i int) bool {
	next := s.lineAt(i + 1)
	return s.line.tokens[0].kind == Byline && s.isProse(i-1) && s.isProse(i+1) && text.EndsSentence(s.lineAt(i-1)) && strings.IndexFunc(next[:min(len(next), 4)], unicode.IsLower) == 0
}

// namesCharacter reports whether the line that was read has an everyday word and then a
// name that the story uses: "رسوم ليلى جميلة" says that Layla's drawings are pretty.
func (s *search) namesCharacter(i int) bool {
	l := &s.line
	if len(l.tokens) < 2 || !l.tokens[0].kind.is(Everyday) || l.endsLabel(0) {
		return false
	}
	for j := i - nearby; j <= i+nearby; j++ {
		if s.isProse(j) && strings.Contains(s.lineAt(j), l.tokens[1].Of(l.text)) {
			return true
		}
	}
	return false
}
