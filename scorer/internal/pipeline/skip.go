package pipeline

import (
	"github.com/readlevel/readlevel/schema"
)

// skips reports whether anything may be left out of the document.
func (d *doc) skips() bool { return d.Skip != schema.SkipNone && !d.sentSplit() }

// skip finds the parts of the text that are not its prose.
func skip(d *doc) error {
	if d.skips() {
		d.skipped = d.sources[0].Skipped
	}
	return nil
}

// renderSkipped adds the skipped parts to the result.
func renderSkipped(d *doc) error {
	s := &d.sources[0]
	for _, skip := range d.skipped {
		start, end := s.Source(skip.Start, skip.End)
		out := schema.Skipped{Start: s.ruler.At(start), End: s.ruler.At(end), Reason: skip.Reason}
		if d.Includes(schema.IncludeText) {
			out.Text = skip.Of(s.Text)
		}
		d.result.Skipped = append(d.result.Skipped, out)
	}
	return nil
}
