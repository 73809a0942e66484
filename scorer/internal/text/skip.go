package text

import (
	"iter"

	"github.com/readlevel/readlevel/schema"
)

// Skip is a span of a text that is not its prose. No sentence reaches into it.
type Skip struct {
	Span
	Reason schema.SkipReason
}

// Between yields the spans of a text of so many bytes that lie between skips, which
// are in order and do not overlap.
func Between(skips []Skip, size int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		at := 0
		for _, skip := range skips {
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
