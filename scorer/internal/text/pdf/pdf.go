// Package pdf finds the paragraphs of a PDF file. PDFium, run as WebAssembly, gives the
// characters and their places; this package puts them in reading order, joins wrapped
// lines, and sets running heads and page numbers apart.
//
// It may import schema and text.
package pdf

import (
	"context"
	"errors"
	"time"

	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"golang.org/x/sync/semaphore"

	"github.com/readlevel/readlevel/schema"
)

const (
	maxPages = 10_000
	maxLines = 2 * schema.MaxSentences
)

// timeLimit returns how long a file of a size may take, which is many times what a real one needs.
func timeLimit(bytes int) time.Duration {
	const bytesPerSecond = 4 << 10
	return min(20*time.Second+time.Duration(bytes/bytesPerSecond)*time.Second, 10*time.Minute)
}

// Document is the text of a PDF file.
type Document struct {
	Paragraphs []Paragraph
	// Outline holds the file's bookmarks.
	Outline  []Bookmark
	Warnings []schema.Warning
}

// Paragraph is prose, or with Skip something else that a page shows.
type Paragraph struct {
	Text string
	Skip schema.SkipReason
	// Heading is 1 for the largest type that is larger than the body's, and 0 for body text.
	Heading int

	page int
	size float64
}

// Bookmark points to one of a document's paragraphs. Depth is 0 at the top of the outline.
type Bookmark struct {
	Title            string
	Paragraph, Depth int

	page int
}

// Reader reads PDF files, a few at a time. It takes no time or memory until the first
// arrives. It is safe for concurrent use.
type Reader struct {
	engine    *engine
	turns     *semaphore.Weighted
	timeLimit func(bytes int) time.Duration
}

// NewReader returns a reader of so many files at once.
func NewReader(files int) *Reader {
	return &Reader{engine: &engine{instances: files}, turns: semaphore.NewWeighted(int64(files)), timeLimit: timeLimit}
}

// Close frees PDFium's code. No file may be being read.
func (r *Reader) Close() error { return r.engine.close() }

// Read fails with a [*schema.Error] if the file is at fault.
func (r *Reader) Read(ctx context.Context, file []byte) (*Document, error) {
	pool, err := r.engine.load(ctx)
	if err == nil {
		err = r.turns.Acquire(ctx, 1)
	}
	if err != nil {
		return nil, err
	}
	defer r.turns.Release(1)

	limit := r.timeLimit(len(file))
	ctx, cancel := context.WithTimeoutCause(ctx, limit,
		schema.Errorf(schema.TooLarge, "the PDF was not read in %v, which is the limit for its size; export it again, or as DOCX or text", limit))
	defer cancel()
	var c contents
	for done := false; !done && err == nil; {
		err = withSession(ctx, pool, file, func(s *session) { done = c.readSome(s) })
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, explain(err)
	}
	return c.document()
}

// explain turns a failure of PDFium on a file into the sender's error.
func explain(err error) error {
	if _, explained := errors.AsType[*schema.Error](err); explained || errors.Is(err, errNoInstance) {
		return err
	}
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return schema.Errorf(schema.UnreadableFile, "the PDF has a password or DRM; use a copy without it")
	case errors.Is(err, pdfiumerrors.ErrFormat), errors.Is(err, pdfiumerrors.ErrFile), errors.Is(err, pdfiumerrors.ErrPage):
		return schema.Errorf(schema.UnreadableFile, "the file is damaged or is no PDF; export it again")
	}
	return schema.Errorf(schema.UnreadableFile, "the PDF is damaged, or a page of it needs more than %d MiB; export it again, with smaller pictures", memoryBytes>>20)
}

// contents is what has been read of a file.
type contents struct {
	pages        []page
	outline      []Bookmark
	bytes, lines int
}

// readSome reads pages until the session is used up, and reports whether the file has ended.
func (c *contents) readSome(s *session) (done bool) {
	count := s.pageCount()
	if count > maxPages {
		s.fail(schema.Errorf(schema.TooLarge, "the PDF has %d pages and the limit is %d; send it in parts", count, maxPages))
	}
	if c.pages == nil {
		c.outline = s.outline()
	}
	for first := true; len(c.pages) < count && s.err == nil && (first || !s.isUsedUp()); first = false {
		p := s.readPage(len(c.pages))
		for _, l := range p.lines {
			c.bytes += len(l.text) + 1
		}
		if c.pages, c.lines = append(c.pages, p), c.lines+len(p.lines); c.bytes > schema.MaxTextBytes || c.lines > maxLines {
			s.fail(schema.Errorf(schema.TooLarge, "the PDF has more than %d MiB or %d lines of text; send it in parts", schema.MaxTextBytes>>20, maxLines))
		}
	}
	return len(c.pages) >= count
}

func (c *contents) document() (*Document, error) {
	body := bodySize(c.pages)
	markFurniture(c.pages, body)
	warnings, err := checkTextLayer(c.pages)
	if err != nil {
		return nil, err
	}
	paragraphs := joinLines(c.pages)
	rankHeadings(paragraphs, body)
	return &Document{Paragraphs: paragraphs, Outline: locate(c.outline, paragraphs), Warnings: warnings}, nil
}
