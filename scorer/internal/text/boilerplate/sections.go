package boilerplate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

var (
	// indexEntry matches the end of a line that points to pages, and pointer one that can do nothing else.
	indexEntry = text.LazyRegexp(`[\s,،.…_-]\p{Nd}{1,4}\.?$|[,،] [ivxl]+$`)
	pointer    = text.LazyRegexp(`(?:(?:\. ?){4,}|…{2,}|_{4,}|\t)\s*\p{Nd}{1,4}$|\pL[,،:]? \p{Nd}{1,4}(?:(?:[,،] |[-–])\p{Nd}{1,4})+$`)
	// noteEntry matches a note's number, or a reference's year or address.
	noteEntry = text.LazyRegexp(`^[\[(]?\p{Nd}{1,3}[.)\]:\s-]|^[\p{No}*†‡↑^]|[(,،] ?\p{Nd}{4}|://`)
	// gloss matches a word with its gloss, and the capital that may begin that.
	gloss = text.LazyRegexp(`^[-–•]? ?[^:.]{1,40}: ["“]?(\p{Lu})?`)
	// numberList matches the numbers, with commas between, that end a line.
	numberList = text.LazyRegexp(`\p{Nd}{1,4}(?:[,،] \p{Nd}{1,4})+$`)
	// noteMark matches the mark that begins a footnote.
	noteMark = text.LazyRegexp(`^(?:\[\p{Nd}{1,3}\]|\p{No}{1,3}|[†‡]|(\(\p{Nd}{1,3}\)|\(\*\)|\*))`)
)

// findSections skips notes and indexes under their headings, and indexes that have none.
func (s *search) findSections() {
	for i := 0; i < len(s.units); i++ {
		u, end, reason := s.units[i], i, schema.SkippedIndex
		switch {
		case u.marked:
		case u.heading.is(NotesHeading|SourcesHeading) && i > 0:
			end, reason = s.runEnd(i+1, func(line string) bool { return isNoteEntry(line, u.heading) }), schema.SkippedNote
			if u.heading.is(SourcesHeading) && !slices.ContainsFunc(s.units[i+1:end], s.cites) {
				continue
			}
		case u.heading.is(IndexHeading):
			end = max(s.runEnd(i+1, isIndexEntry), s.contentsEnd(i+1))
		case isIndexEntry(u.Of(s.text)):
			if end = s.runEnd(i, isIndexEntry); !s.pointToPages(s.units[i:end]) {
				i = max(i, end-1)
				continue
			}
		}
		for ; end > i+1 && i < end-1; i++ {
			s.units[i].verdict, s.units[i+1].verdict = verdict{reason, anywhere}, verdict{reason, anywhere}
		}
	}
}

// runEnd returns the first unit from an index on that is no entry. A lone letter may part entries.
func (s *search) runEnd(from int, isEntry func(string) bool) int {
	end := from
	for i := from; i < len(s.units) && !s.units[i].marked; i++ {
		if line := s.units[i].Of(s.text); isEntry(line[:min(len(line), maxLine)]) {
			end = i + 1
		} else if len(line) > 3 {
			break
		}
	}
	return end
}

// isNoteEntry reports whether a line can be a note. Under a heading that prose has too, a
// label before a capital is a diary's or a speaker's.
func isNoteEntry(line string, heading Kind) bool {
	glossed := gloss().FindStringSubmatch(line)
	return noteEntry().MatchString(line) || glossed != nil && (glossed[1] == "" || !heading.is(Everyday))
}

// cites reports whether a unit names a work: by a year, an address, a publisher or names.
func (s *search) cites(u unit) bool {
	s.line.read(strings.ToValidUTF8(s.text[u.Start:min(u.End, u.Start+maxLine)], ""), s.phrases)
	w := s.line.wording(0, len(s.line.tokens))
	return s.line.hasAddress || s.line.kinds.is(Citation|Imprint) || digits(s.line.text) >= 4 ||
		w.capitals > 1 && w.capitals > w.small || w.isNames() && w.longestRun <= 3 && strings.Contains(s.line.text, "،")
}

func isIndexEntry(line string) bool {
	tail := line[max(len(line)-12, 0):]
	return len(line) < maxLine/4 && (hasDigit(tail) || strings.Contains(tail, ", ")) && indexEntry().MatchString(tail)
}

// pointToPages reports whether lines that end in numbers are an index, and not sums or a counting book.
func (s *search) pointToPages(run []unit) bool {
	pointers := 0
	for _, u := range run {
		if line := u.Of(s.text); len(run) >= 3 && pointer().MatchString(line) && !counts(line) {
			pointers++
		}
	}
	return pointers >= 2 && 3*pointers >= len(run)
}

// counts reports whether a line ends in numbers with even steps: "1, 2" or "10, 8, 6".
func counts(line string) bool {
	var numbers []int
	for field := range strings.FieldsSeq(numberList().FindString(line)) {
		number := 0
		for _, digit := range strings.TrimRight(field, ",،") {
			number = 10*number + int(digit%16) // The zero of the Western and of both Arabic sets is at a multiple of 16.
		}
		numbers = append(numbers, number)
	}
	for i := 2; i < len(numbers); i++ {
		if numbers[i]-numbers[i-1] != numbers[1]-numbers[0] {
			return false
		}
	}
	return len(numbers) > 2 || len(numbers) == 2 && numbers[1] <= numbers[0]+1
}

// contentsEnd returns where a list of titles ends that the text repeats as its headings.
func (s *search) contentsEnd(from int) int {
	if s.lastTitle == nil {
		s.lastTitle = map[string]int{}
		for i, u := range s.units {
			if u.End-u.Start < maxLine/4 {
				s.lastTitle[titleKey(u.Of(s.text))] = i
			}
		}
	}
	end, firstRepeat := from, len(s.units)
	for ; end < firstRepeat && !s.units[end].marked; end++ {
		repeat := s.lastTitle[titleKey(s.units[end].Of(s.text))]
		if repeat <= end {
			break
		}
		firstRepeat = min(firstRepeat, repeat)
	}
	if end == from+1 { // One line that comes again is a refrain.
		return from
	}
	return end
}

func titleKey(line string) string { return strings.ToLower(text.Trim(line).Of(line)) }

// findFootnotes skips the lines that begin with a mark which an earlier word carries. A
// mark that could be a list's counts only at the end of the text.
func (s *search) findFootnotes() {
	searched := map[string]int{}
	for i, last := len(s.units)-1, true; i > 0; i-- {
		u := &s.units[i]
		if line := u.Of(s.text); !u.skipped() && (strings.IndexByte("[(*", line[0]) >= 0 || unicode.In([]rune(line[:min(len(line), 4)])[0], unicode.No, unicode.Po)) {
			match := noteMark().FindStringSubmatch(line[:min(len(line), 16)])
			if match != nil && (last || match[1] == "") && s.firstReference(match[0], searched) < u.Start {
				u.verdict = verdict{schema.SkippedNote, anywhere}
			}
		}
		last = last && (u.skipped() || u.places&atEnd != 0)
	}
}

// firstReference returns the offset at which a word first carries a mark, or the text's length.
func (s *search) firstReference(mark string, searched map[string]int) int {
	const maxMarks = 200
	at, known := searched[mark]
	if known || len(searched) >= maxMarks {
		return at // So many marks are those of notes.
	}
	for ; ; at += len(mark) {
		distance := strings.Index(s.text[at:], mark)
		if distance < 0 {
			at = len(s.text)
			break
		}
		if at += distance; s.isReference(s.text[:at], mark, s.text[at+len(mark):]) {
			break
		}
	}
	searched[mark] = at
	return at
}

func (s *search) isReference(before, mark, after string) bool {
	spaced := strings.HasSuffix(before, " ")
	word := strings.TrimSuffix(before, " ")
	word = word[strings.LastIndexAny(word[max(len(word)-64, 0):], " \n")+1+max(len(word)-64, 0):]
	switch {
	case !text.HasLetter(word), spaced && (s.takesNumber(word) || isSpacedNumber(mark)):
		return false
	case mark == "*":
		return !spaced && !strings.Contains(before[max(len(before)-200, 0):], "*") && text.NextWord(after[:min(len(after), 4)], 0).Start > 0 || after == ""
	case mark[0] == '(' && spaced:
		return !text.EndsSentence(word) && !strings.HasSuffix(word, ":") && !strings.HasPrefix(after, "..") && !strings.HasPrefix(after, "…")
	}
	return true
}

// takesNumber reports whether a number after a word is part of the sentence: "step (1) and (2)".
func (s *search) takesNumber(word string) bool {
	s.line.read(strings.ToValidUTF8(word, ""), s.phrases)
	return s.line.kinds.is(Numbered | Joiner)
}

// isSpacedNumber reports whether a mark is one, such as ① or ½, that is a word where it stands alone.
func isSpacedNumber(mark string) bool {
	return strings.ContainsFunc(mark, func(r rune) bool {
		return unicode.Is(unicode.No, r) && !strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹", r)
	})
}
