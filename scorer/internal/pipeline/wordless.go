package pipeline

import (
	"slices"
	"strings"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// renderWordless adds the lines that have no letter and that no sentence or skip holds, so that
// a result with text leaves out none of what a reader sees. There are no more than a text may have sentences.
func renderWordless(d *doc) error {
	if !d.Includes(schema.IncludeText) || d.sentSplit() {
		return nil
	}
	s := &d.sources[0]
	for kept := range text.Between(d.skipped, len(s.Text)) {
		next := kept.Start
		for line := range strings.Lines(kept.Of(s.Text)) {
			shown := strings.TrimSpace(line)
			start := next + strings.Index(line, shown)
			startsLine := next == 0 || s.Text[next-1] == '\n'
			next += len(line)
			endsLine := next == len(s.Text) || s.Text[next-1] == '\n'
			if shown == "" || !startsLine || !endsLine || text.HasLetter(shown) || d.isInSentence(start) {
				continue
			}
			if len(d.result.Wordless) == schema.MaxSentences {
				return nil
			}
			start, end := s.Source(start, start+len(shown))
			d.result.Wordless = append(d.result.Wordless, schema.Line{Start: s.ruler.At(start), End: s.ruler.At(end), Text: shown})
		}
	}
	return nil
}

// isInSentence reports whether a byte of the prose lies in a sentence.
func (d *doc) isInSentence(at int) bool {
	i, found := slices.BinarySearch(d.starts, at)
	return found || i > 0 && at < d.starts[i-1]+len(d.texts[i-1])
}
