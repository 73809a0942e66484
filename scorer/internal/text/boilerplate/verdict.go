package boilerplate

import (
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// places is a set of the places where a line of some shape is boilerplate.
type places uint16

const (
	anywhere places = 1 << iota
	// atStart is the first line, afterFirst any other, and underTitle the next two.
	atStart
	afterFirst
	underTitle
	// atEnd has nothing but boilerplate after it.
	atEnd
	afterSkip
	beforeSkip
	besideImprint
	// enclosed lies in a short run between credits, or between them and the end.
	enclosed

	beside  = afterSkip | beforeSkip
	closing = atEnd | afterSkip
	atEdge  = underTitle | atEnd | beside
)

// maxEnclosed is the longest run of lines that is skipped for standing among credits.
const maxEnclosed = 4

func when(holds bool, p places) places {
	if holds {
		return p
	}
	return 0
}

// verdict says where a line would be skipped, and why. The zero verdict is prose.
type verdict struct {
	reason schema.SkipReason
	places places
}

func (v verdict) skipped() bool { return v.places&anywhere != 0 }

// suspect reports whether a line may be boilerplate for more than standing among credits.
func (v verdict) suspect() bool { return v.places&^enclosed != 0 }

// or joins two rules' verdicts. The first reason stands unless only the second is sure.
func (v verdict) or(other verdict) verdict {
	if v.places == 0 || other.skipped() && !v.skipped() {
		v.reason = other.reason
	}
	v.places |= other.places
	return v
}

// resolve skips each doubtful unit that stands in one of its places.
func (s *search) resolve() {
	units := s.units
	skipIf := func(i int, at places) {
		if units[i].places&at != 0 && !s.isDialogue(i) {
			units[i].places |= anywhere
		}
	}
	// Only credits and the like vouch for their neighbours: a site's menu says nothing of the next line.
	vouches := func(i int) bool {
		return i >= 0 && i < len(units) && units[i].skipped() &&
			(units[i].reason == schema.SkippedCredits || units[i].reason == schema.SkippedImprint || units[i].reason == schema.SkippedAddress)
	}
	isImprint := func(i int) bool { return vouches(i) && units[i].reason == schema.SkippedImprint }
	forward := func() {
		kept := 0
		for i := range units {
			skipIf(i, when(kept == 0, atStart)|when(kept > 0, afterFirst)|when(kept == 1 || kept == 2, underTitle)|when(vouches(i-1), afterSkip)|when(isImprint(i-1), besideImprint))
			if vouches(i-1) && s.awaitsName(i-1) && s.isName(i) {
				units[i].verdict = units[i-1].verdict
			}
			if !units[i].skipped() {
				kept++
			}
		}
	}
	forward()
	for i, last := len(units)-1, true; i >= 0; i-- {
		skipIf(i, when(last && i > 0, atEnd)|when(vouches(i+1), beforeSkip)|when(isImprint(i+1), besideImprint))
		last = last && (units[i].skipped() || units[i].places&enclosed != 0)
	}
	forward()
	for i := 1; i < len(units); i++ {
		end := i
		for vouches(i-1) && end < len(units) && end-i < maxEnclosed && !units[end].skipped() && units[end].places != 0 {
			end++
		}
		for ; i < end && (end == len(units) || vouches(end)); i++ {
			units[i].places |= anywhere
		}
	}
}

// isDialogue reports whether a unit reads as a speaker's line, beside another that does.
func (s *search) isDialogue(i int) bool {
	dashed := func(i int) bool { return strings.IndexAny(s.units[i].Of(s.text), "-–—―") == 0 }
	if i > 0 && dashed(i) && !s.units[i-1].skipped() && (dashed(i-1) || strings.HasSuffix(s.units[i-1].Of(s.text), ":")) && s.units[i-1].places == 0 {
		return true
	}
	speaks := func(i int) bool {
		if i < 0 || i >= len(s.units) || s.units[i].skipped() {
			return false
		}
		line := s.units[i].Of(s.text)
		return strings.Contains(line[:min(len(line), 60)], ":") && strings.ContainsAny(line[max(len(line)-3, 0):], ".!?؟")
	}
	return speaks(i) && (speaks(i-1) && s.units[i-1].places == 0 || speaks(i+1) && s.units[i+1].places == 0)
}

// awaitsName reports whether a unit is a credit's label alone.
func (s *search) awaitsName(i int) bool {
	if u := s.units[i]; u.End-u.Start > maxLine/4 || u.marked || u.reason != schema.SkippedCredits {
		return false
	}
	s.line.read(s.units[i].Of(s.text), s.phrases)
	size, kinds := s.line.label()
	return size == len(s.line.tokens) && kinds.is(Role) && !strings.ContainsAny(s.line.before(0), "([")
}

func (s *search) isName(i int) bool {
	if u := s.units[i]; u.End-u.Start > maxLine/4 || u.skipped() {
		return false
	}
	s.line.read(s.units[i].Of(s.text), s.phrases)
	w := s.line.wording(0, len(s.line.tokens))
	return w.isNames() && w.small == 0 && w.caseless <= 4 && !s.line.stopped()
}
