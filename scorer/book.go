package scorer

import (
	"io"

	"github.com/readlevel/readlevel/scorer/internal/text/book"
)

// Chapter is the prose of one chapter with a paragraph on each line, or the
// reason that it cannot be had.
type Chapter struct {
	Text, Title string
	Err         error
}

// ReadBook returns the chapters of a DOCX or an EPUB file that have words.
func ReadBook(file io.ReaderAt, size int64, epub bool) ([]Chapter, error) {
	read, err := book.Read(file, size, epub)
	chapters := make([]Chapter, len(read))
	for i, chapter := range read {
		chapters[i] = Chapter(chapter)
	}
	return chapters, err
}
