package text

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// Skip is a span of a text that is not its prose.
type Skip struct {
	Span
	Reason schema.SkipReason
	// Inline is set if a sentence may go on across it. No sentence reaches into another skip.
	Inline bool
}

// Between yields the spans of a text of so many bytes that lie between the skips that are
// not inline. Those are in order and do not overlap.
func Between(skips []Skip, size int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		at := 0
		for _, skip := range skips {
			if skip.Inline {
				continue
			}
			if at < skip.Start && !yield(Span{at, skip.Start}) {
				return
			}
			at = skip.End
		}
		if at < size {
			yield(Span{at, size})
		}
	}
}

// MergeSkips puts a text's skips in order, without blanks at their ends. It drops those
// that lie in another, and joins neighbours that have the same reason.
func MergeSkips(text string, lists ...[]Skip) []Skip {
	all := slices.Concat(lists...)
	slices.SortStableFunc(all, func(a, b Skip) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	merged := all[:0]
	for _, skip := range all {
		last := &Skip{}
		if len(merged) > 0 {
			last = &merged[len(merged)-1]
		}
		skip.Start = min(max(skip.Start, last.End), skip.End)
		switch skip.Span = skip.trimmed(text); {
		case skip.Start == skip.End:
		case skip.Reason == last.Reason && !skip.Inline && !last.Inline && !HasLetter(text[last.End:skip.Start]):
			last.End = skip.End
		default:
			merged = append(merged, skip)
		}
	}
	return merged
}

// Blank returns a text with spaces over its inline skips, so that every offset holds.
func Blank(text string, skips []Skip) string {
	if !slices.ContainsFunc(skips, func(skip Skip) bool { return skip.Inline }) {
		return text
	}
	var blanked strings.Builder
	blanked.Grow(len(text))
	for _, skip := range skips {
		if skip.Inline {
			blanked.WriteString(text[blanked.Len():skip.Start])
			blanked.WriteString(strings.Repeat(" ", skip.End-skip.Start))
		}
	}
	blanked.WriteString(text[blanked.Len():])
	return blanked.String()
}
