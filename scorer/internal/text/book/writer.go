package book

import (
	"strings"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// writer gathers a book's text, within the limits of a document.
type writer struct {
	text     strings.Builder
	skipped  []text.Skip
	warnings []schema.Warning
	// Where chapters may start, from the best evidence to the worst: the entries of the
	// table of contents, the headings, and the starts of long files.
	contents, headings, files []mark
	lines                     int
	// err is set once a limit is passed, and nothing more is then written.
	err error
}

// next returns where the next line will start.
func (w *writer) next() int { return w.text.Len() }

// add writes lines of prose, or with a reason lines that are skipped.
func (w *writer) add(lines string, reason schema.SkipReason) {
	if lines = strings.TrimSpace(lines); reason == "" {
		w.addWith(lines, nil)
	} else {
		w.addWith(lines, []text.Skip{{Span: text.Span{End: len(lines)}, Reason: reason}})
	}
}

// addWith writes lines, of which some spans are skipped.
func (w *writer) addWith(lines string, skipped []text.Skip) {
	start := w.next()
	if lines == "" || !w.fits(len(lines)) {
		return
	}
	w.lines += 1 + strings.Count(lines, "\n")
	w.text.WriteString(lines)
	w.text.WriteByte('\n')
	for _, skip := range skipped {
		skip.Start, skip.End = start+skip.Start, start+skip.End
		if n := len(w.skipped); n > 0 && w.skipped[n-1].Reason == skip.Reason && !skip.Inline && !w.skipped[n-1].Inline && w.skipped[n-1].End+1 == skip.Start {
			w.skipped[n-1].End = skip.End
		} else {
			w.skipped = append(w.skipped, skip)
		}
	}
}

// addOmitted writes, as skipped lines, what was left out from within the lines of an HTML source.
func (w *writer) addOmitted(source string, omitted []text.Skip) {
	for _, skip := range omitted {
		if words := text.WithoutTags(skip.Of(source)); text.HasLetter(words) {
			w.add(words, skip.Reason)
		}
	}
}

// fits reports whether so many more bytes may be written, and sets err if not.
func (w *writer) fits(bytes int) bool {
	switch {
	case w.err != nil:
	case w.text.Len()+bytes >= schema.MaxTextBytes:
		w.err = schema.Errorf(schema.TooLarge, "the file has more than %d MiB of text; send it in parts", schema.MaxTextBytes>>20)
	case w.lines > 2*schema.MaxSentences, len(w.skipped) > schema.MaxSentences:
		w.err = schema.TooManySentences()
	}
	return w.err == nil
}
