package pipeline

import (
	"slices"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// skips reports whether anything may be left out of the document.
func (d *doc) skips() bool { return d.Skip != schema.SkipNone && !d.sentSplit() }

// isPlain reports whether the document was sent as plain text.
func (d *doc) isPlain() bool { return d.Format == "" || d.Format == schema.FormatText }

// skip finds the parts of the text that are not its prose. A text that has nothing
// else is levelled whole.
func (p *Pipeline) skip(d *doc) error {
	if !d.skips() {
		return nil
	}
	s := &d.sources[0]
	blanked, skipped, err := p.models.Boilerplate().Find(s.Text, s.Skipped, d.isPlain() && d.LineBreaks != schema.BreaksSentence)
	if err != nil {
		return err
	}
	for kept := range text.Between(skipped, len(blanked)) {
		if text.HasLetter(kept.Of(blanked)) {
			d.skipped, d.unblanked, s.Text = skipped, s.Text, blanked
			return nil
		}
	}
	d.skipped, d.unblanked = unseen(s.Skipped), s.Text
	d.warn(schema.WarningNoProse, "the text seems to be all credits, notes or addresses, and was levelled as it is")
	return nil
}

// unseen returns the skips of what no reader sees, which is never levelled.
func unseen(skips []text.Skip) []text.Skip {
	return slices.DeleteFunc(slices.Clone(skips), func(skip text.Skip) bool {
		return skip.Reason != schema.SkippedDeleted && skip.Reason != schema.SkippedHidden
	})
}

// kept returns the parts of the text that are not skipped.
func (d *doc) kept() []string {
	var texts []string
	for _, s := range d.sources {
		for kept := range text.Between(d.skipped, len(s.Text)) {
			texts = append(texts, kept.Of(s.Text))
		}
	}
	return texts
}

// skipForeign takes out the sentences that are in another language, unless that is all of them.
func (p *Pipeline) skipForeign(d *doc) error {
	if !d.skips() || len(d.texts) < 2 {
		return nil
	}
	identifier, err := p.models.LoadIdentifier()
	if err != nil {
		return err
	}
	foreign, err := identifier.Foreign(d.texts, &d.language.Language)
	if err != nil || len(foreign) == 0 || len(foreign) == len(d.texts) {
		return err
	}
	skips, kept := make([]text.Skip, 0, len(foreign)), 0
	for i, sentence := range d.texts {
		if len(skips) < len(foreign) && foreign[len(skips)] == i {
			skips = append(skips, text.Skip{Span: text.Span{Start: d.starts[i], End: d.starts[i] + len(sentence)}, Reason: schema.SkippedOtherLanguage})
			continue
		}
		d.texts[kept], d.starts[kept] = sentence, d.starts[i]
		kept++
	}
	d.texts, d.starts, d.skipped = d.texts[:kept], d.starts[:kept], text.MergeSkips(d.unblanked, d.skipped, skips)
	return nil
}

// renderSkipped adds the skipped parts to the result.
func renderSkipped(d *doc) error {
	if !d.skips() {
		return nil
	}
	s := &d.sources[0]
	all := make([]schema.Skipped, 0, len(d.skipped)+len(s.Omitted))
	add := func(span text.Span, reason schema.SkipReason, shown string) {
		if !d.Includes(schema.IncludeText) {
			shown = ""
		}
		all = append(all, schema.Skipped{Start: span.Start, End: span.End, Reason: reason, Text: shown})
	}
	for _, skip := range d.skipped {
		start, end := s.Source(skip.Start, skip.End)
		add(text.Span{Start: start, End: end}, skip.Reason, skip.Of(d.unblanked))
	}
	for _, skip := range s.Omitted {
		add(skip.Span, skip.Reason, text.WithoutTags(skip.Of(d.Text)))
	}
	slices.SortStableFunc(all, func(a, b schema.Skipped) int { return a.Start - b.Start })
	end := 0
	for _, skip := range all {
		if skip.Start >= end {
			end, skip.Start, skip.End = skip.End, s.ruler.At(skip.Start), s.ruler.At(skip.End)
			d.result.Skipped = append(d.result.Skipped, skip)
		}
	}
	return nil
}
