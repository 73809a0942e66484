package pipeline

import (
	"context"
	"slices"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// extractFile is extract for a DOCX, EPUB or PDF file. From here on the document is the
// file's text. The sender has no copy of that, so the result quotes it.
func extractFile(d *doc) error {
	err := d.job.WithoutCore(func(ctx context.Context) (err error) {
		d.book, err = d.files.Read(ctx, d.File, d.Format)
		return err
	})
	if err != nil {
		return err
	}
	read := *d.Document
	read.Text, read.File, read.Format = d.book.Text, nil, ""
	if err := read.Validate(); err != nil {
		return err
	}
	if d.CheckText != nil {
		if err := d.CheckText(read.Text); err != nil {
			return err
		}
	}
	read.Format, read.Include = d.Format, append(slices.Clip(d.Include), schema.IncludeText)
	d.Document = &read
	d.sources = []source{{&text.Prose{Text: read.Text, Skipped: d.book.Skipped}, text.NewRuler(read.Text, d.Offsets)}}
	if !d.skips() { // Even all of a text is only what its reader sees.
		d.skipped = unseen(d.book.Skipped)
	}
	return nil
}

// renderBook adds a file's chapters, and the doubts about its text, to the result.
func renderBook(d *doc) error {
	if d.book == nil {
		return nil
	}
	d.result.Warnings = append(d.result.Warnings, d.book.Warnings...)
	var parts []schema.Part
	from := 0
	for i, chapter := range d.book.Chapters {
		to := len(d.starts)
		if i+1 < len(d.book.Chapters) {
			to, _ = slices.BinarySearch(d.starts, d.book.Chapters[i+1].Start)
		}
		part := schema.Part{Title: chapter.Title, Sentences: schema.Range{Start: from, End: to}}
		if part.Level, part.Grade = d.levelOf(from, to); part.Level == 0 {
			continue // All its words were skipped.
		}
		for i := from; i < to; i++ {
			part.Words += d.sentences[i].words
		}
		parts, from = append(parts, part), to
	}
	if len(parts) > 1 {
		parts[len(parts)-1].Sentences.End = len(d.starts)
		d.result.Parts = parts
	}
	return nil
}
