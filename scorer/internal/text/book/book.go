// Package book reads the chapters of DOCX and EPUB files.
//
// It may import schema and text.
package book

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/readlevel/readlevel/schema"
)

const (
	// maxUnpackedBytes bounds the parts of a book that are read, all together.
	// Pictures and fonts are never unpacked.
	maxUnpackedBytes = 128 << 20
	// maxIndexBytes bounds a part that lists others, or lists styles.
	maxIndexBytes = 8 << 20
	// maxTitleLength is the most characters of a first line that is a title.
	maxTitleLength = 80
	// A chapter has so many words, or if no line of it ends as a sentence does,
	// the larger number. Less is a dedication, an imprint or a part's title.
	minChapterWords, minUnstoppedWords = 8, 30
)

var stoppedLine = regexp.MustCompile(`(?m)[.!?؟…]["'”’»)\p{Cf} ]*$`)

// Chapter is the prose of one chapter with a paragraph on each line, or the
// reason that it cannot be had.
type Chapter struct {
	Text, Title string
	Err         error
}

// Read returns the chapters of a DOCX or an EPUB file that have words.
func Read(file io.ReaderAt, size int64, epub bool) ([]Chapter, error) {
	var chapters []Chapter
	book, err := openArchive(file, size)
	if err == nil && epub {
		chapters, err = book.epubChapters()
	} else if err == nil {
		chapters, err = book.docxChapters()
	}
	if _, explained := errors.AsType[*schema.Error](err); err != nil && !explained {
		err = schema.Errorf(schema.UnreadableFile, "the file is damaged, has a password or is not what its name says (%.120v); save it again", err)
	}
	chapters = slices.DeleteFunc(chapters, func(c Chapter) bool { return c.Err == nil && !strings.ContainsFunc(c.Text, unicode.IsLetter) })
	return joinShort(chapters), err
}

// joinShort joins each part that is too short to be levelled alone to the next
// chapter, or at the end to the last. A chapter keeps its own title.
func joinShort(parts []Chapter) []Chapter {
	var chapters []Chapter
	var short []string
	last := -1
	for _, part := range parts {
		if part.Err == nil {
			short = append(short, part.Text)
			if !hasWords(part.Text, minChapterWords) || !hasWords(part.Text, minUnstoppedWords) && !stoppedLine.MatchString(part.Text) {
				continue
			}
			part = Chapter{Text: strings.Join(short, "\n"), Title: titleOf(part.Text)}
			short, last = nil, len(chapters)
		}
		chapters = append(chapters, part)
	}
	switch rest := strings.Join(short, "\n"); {
	case rest == "":
	case last < 0:
		chapters = append(chapters, Chapter{Text: rest, Title: titleOf(rest)})
	default:
		chapters[last].Text += "\n" + rest
	}
	return chapters
}

// hasWords reports whether prose has at least so many words.
func hasWords(prose string, least int) bool {
	for word := range strings.FieldsSeq(prose) {
		if !strings.ContainsFunc(word, unicode.IsLetter) {
			continue
		}
		if least--; least == 0 {
			return true
		}
	}
	return false
}

func titleOf(prose string) string {
	title, _, more := strings.Cut(prose, "\n")
	if !more || utf8.RuneCountInString(title) > maxTitleLength {
		return ""
	}
	return title
}

// archive reads the parts of a book, within the limits on their size.
type archive struct {
	// parts has the entries by their names in lower case, since the tools that
	// write books are careless of case.
	parts    map[string]*zip.File
	unpacked uint64
}

func openArchive(file io.ReaderAt, size int64) (*archive, error) {
	entries, err := zip.NewReader(file, size)
	if err != nil {
		return nil, err
	}
	book := &archive{parts: map[string]*zip.File{}}
	for _, entry := range entries.File {
		book.parts[strings.ToLower(entry.Name)] = entry
	}
	return book, nil
}

// claim finds a part and counts its size against the limits. The zip package
// fails a part that unpacks to more than it declares.
func (a *archive) claim(name string, limit uint64) (*zip.File, error) {
	part := a.parts[strings.ToLower(strings.TrimPrefix(name, "/"))]
	if part == nil {
		return nil, fmt.Errorf("%.80s: %w", name, fs.ErrNotExist)
	}
	if part.UncompressedSize64 > limit {
		return nil, schema.Errorf(schema.TooLarge, "its part %.80q unpacks to more than %d MiB; split the book", name, limit>>20)
	}
	if a.unpacked += part.UncompressedSize64; a.unpacked > maxUnpackedBytes {
		return nil, schema.Errorf(schema.TooLarge, "its text unpacks to more than %d MiB; split the book", maxUnpackedBytes>>20)
	}
	return part, nil
}

// unpack passes a part's text to read.
func unpack(part *zip.File, read func(io.Reader) error) error {
	packed, err := part.Open()
	if err != nil {
		return err
	}
	defer packed.Close()
	return read(transform.NewReader(packed, utf.BOMOverride(transform.Nop)))
}

// readXML passes a part's tokens to read.
func (a *archive) readXML(name string, limit uint64, read func(*xml.Decoder) error) error {
	part, err := a.claim(name, limit)
	if err != nil {
		return err
	}
	return unpack(part, func(content io.Reader) error {
		decoder := xml.NewDecoder(content)
		decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
		return read(decoder)
	})
}

// readIndex unmarshals a small part.
func (a *archive) readIndex(name string, into any) error {
	return a.readXML(name, maxIndexBytes, func(decoder *xml.Decoder) error { return decoder.Decode(into) })
}
