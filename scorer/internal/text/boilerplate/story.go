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

var (
	// speech matches a speaker's line in a script with capitals, and reply one that needs no stop.
	speech = text.LazyRegexp(`^\p{Lu}\pL*(?: \pL+){0,2}: \p{Lu}.*[.!?…]$`)
	reply  = text.LazyRegexp(`^\p{Lu}\pL*(?: \pL+){0,2}: \p{Lu}\pL* \p{Ll}`)
	// titleCase matches three or more words that each have a capital.
	titleCase = text.LazyRegexp(`^(?:\p{Lu}\p{Ll}*[:,]? ){2,}\p{Lu}\p{Ll}*[.!?]?$`)
)

// keepStoryLines takes back the verdicts on lines that have the shape of a credit, where
// the lines around them show otherwise.
func (s *search) keepStoryLines() {
	for i := range s.units {
		u := &s.units[i]
		if u.marked || u.places == 0 || u.reason != schema.SkippedCredits || u.End-u.Start > maxLine {
			continue
		}
		switch s.line.read(u.Of(s.text), s.phrases); {
		case s.isTurn(i), s.isStageDirection(i), s.beginsSentence(i), s.endsSentence(i), s.isInTitleCaseStory(i):
			u.verdict = verdict{}
		case !u.skipped() && (s.namesCharacter(i) || s.tellsOfCharacter(i)), s.labelsPlainWords(i):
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
// or the like: it is beside a reply, or someone around it speaks again after another.
func (s *search) isTurn(i int) bool {
	size, kinds := s.line.label()
	w := s.line.wording(size, len(s.line.tokens))
	if !kinds.is(Person) || w.digits || w.caseless == 0 && w.isNames() {
		return false
	}
	replies := func(i int) bool { return s.isProse(i) && reply().MatchString(s.lineAt(i)) }
	if w.small > w.capitals && (replies(i-1) || replies(i+1)) {
		return true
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
	return s.countNearby(i, func(line string) bool { return strings.Contains(line, l.tokens[1].Of(l.text)) }) > 0
}

// countNearby counts the lines around a unit that pass a test, and are no credits or the like.
func (s *search) countNearby(i int, passes func(line string) bool) (n int) {
	for j := i - nearby; j <= i+nearby; j++ {
		if line := s.lineAt(j); line != "" && !s.units[j].suspect() && passes(line) {
			n++
		}
	}
	return n
}

// usesNearby counts the lines of the story around a unit that have a word.
func (s *search) usesNearby(i int, word string) int {
	return s.countNearby(i, func(line string) bool {
		for span := range text.Words(line) {
			if span.Of(line) == word {
				return true
			}
		}
		return false
	})
}

// endsSentence reports whether the line that was read has the stop of a sentence that the
// line above breaks off, at a word such as "was".
func (s *search) endsSentence(i int) bool {
	above := s.lineAt(i - 1)
	if !s.isProse(i-1) || len(above) < wrappedWidth || !s.line.stopped() || strings.ContainsAny(s.line.text, ":([") ||
		strings.Count(s.text[s.units[i-1].End:s.units[i].Start], "\n") != 1 {
		return false
	}
	return s.phrases[above[strings.LastIndexByte(above, ' ')+1:]+" "].is(Grammar | Conjunction)
}

// isInTitleCaseStory reports whether the line that was read stands among lines that give every
// word a capital, and has nothing else of a credit: "Pulled By Horses" has no full name.
func (s *search) isInTitleCaseStory(i int) bool {
	l := &s.line
	size, kinds := l.label()
	for size > 0 && l.tokens[size-1].kind.is(Joiner) {
		size--
	}
	if size == 0 || size == len(l.tokens) || !titleCase().MatchString(l.text) || s.countNearby(i, titleCase().MatchString) < 2 {
		return false
	}
	first := l.tokens[size]
	if l.endsLabel(size - 1) {
		return !kinds.is(Role) && s.usesNearby(i, first.Of(l.text)) > 1
	}
	return kinds.is(Byline) && (size+1 == len(l.tokens) || size+2 == len(l.tokens) && first.kind.is(Joiner))
}

// labelsPlainWords reports whether the line that was read has a label that may head prose, and
// no name: one word that the story has in lower case, or words with "And" between.
func (s *search) labelsPlainWords(i int) bool {
	l := &s.line
	size, kinds := l.label()
	if !kinds.is(Work) || kinds.is(Role) || !l.endsLabel(size-1) {
		return false
	}
	value := l.tokens[size:]
	return len(value) == 1 && unicode.IsUpper(value[0].first) && s.usesNearby(i, strings.ToLower(value[0].Of(l.text))) > 0 ||
		len(value) == 3 && value[1].kind.is(Conjunction) && unicode.IsUpper(value[1].first)
}

// tellsOfCharacter reports whether the line that was read begins as a source does, but runs on
// with a word of the story inside it: "من كتاب الطبخ تعلمت ليلى وصفة".
func (s *search) tellsOfCharacter(i int) bool {
	l := &s.line
	if w := l.wording(0, len(l.tokens)); !l.tokens[0].kind.is(Source) || l.tokens[0].Start > 0 || l.kinds.is(Citation) || w.digits || w.longestRun < 4 {
		return false
	}
	return slices.ContainsFunc(l.tokens[2:len(l.tokens)-1], func(t token) bool { return t.kind == 0 && s.usesNearby(i, t.Of(l.text)) > 0 })
}
