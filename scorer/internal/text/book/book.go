// Package book finds the text and the chapters of DOCX, EPUB and PDF files.
//
// It may import schema, text and pdf.
package book

import (
	"context"
	"errors"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
	"github.com/readlevel/readlevel/scorer/internal/text/pdf"
)

// Book is what a file holds.
type Book struct {
	// Text has a paragraph on each line.
	Text string
	// Skipped are the spans of Text that the file sets apart from its prose, in order.
	Skipped []text.Skip
	// Chapters are in order and cover all of Text. A book with only one has none.
	Chapters []Chapter
	Warnings []schema.Warning
}

// Chapter runs from a byte of the book's text to the start of the next.
type Chapter struct {
	Title string
	Start int
}

// Reader reads files, a few at a time. It is safe for concurrent use.
type Reader struct {
	archives *semaphore.Weighted
	pdfs     *pdf.Reader
}

// NewReader returns a reader that keeps about so many cores busy.
func NewReader(cores int) *Reader {
	return &Reader{archives: semaphore.NewWeighted(int64(cores) + 1), pdfs: pdf.NewReader(cores + 1)}
}

// Close frees what reading PDF files has loaded.
func (r *Reader) Close() error { return r.pdfs.Close() }

// Read fails with a [*schema.Error] if the file is at fault.
func (r *Reader) Read(ctx context.Context, file []byte, format schema.Format) (*Book, error) {
	w := &writer{}
	var err error
	if format == schema.FormatPDF {
		err = r.readPDF(ctx, w, file)
	} else {
		err = r.readArchive(ctx, w, file, format)
	}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case w.err != nil:
		return nil, w.err
	case err != nil:
		return nil, err
	case !text.HasLetter(w.text.String()):
		return nil, schema.Errorf(schema.EmptyText, "the file has no text; if its pages are pictures, run text recognition (OCR) on them first")
	}
	book := &Book{Text: w.text.String(), Skipped: w.skipped, Warnings: w.warnings}
	for _, marks := range [][]mark{w.contents, w.headings, w.files} {
		if book.Chapters = book.divide(marks); book.Chapters != nil {
			break
		}
	}
	return book, nil
}

func (r *Reader) readArchive(ctx context.Context, w *writer, file []byte, format schema.Format) error {
	if err := r.archives.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.archives.Release(1)
	archive, err := openArchive(ctx, file, new(uint64))
	if err == nil && format == schema.FormatEPUB {
		err = readEPUB(w, archive)
	} else if err == nil {
		err = readDOCX(w, archive, 0)
	}
	if _, explained := errors.AsType[*schema.Error](err); err != nil && !explained {
		err = schema.Errorf(schema.UnreadableFile, "the file is damaged, has a password or is no %s (%.120v); save it again", strings.ToUpper(string(format)), err)
	}
	return err
}
