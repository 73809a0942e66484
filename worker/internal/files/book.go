package files

import (
	"archive/zip"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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

// chapter is the prose of one chapter with a paragraph on each line, or the
// reason that it cannot be had.
type chapter struct {
	text, title string
	err         error
}

// readBook yields each chapter that has words.
func (f file) readBook(kind kind, yield func(Input) bool) error {
	chapters, err := f.chapters(kind)
	if err != nil {
		return err
	}
	chapters = slices.DeleteFunc(chapters, func(c chapter) bool { return c.err == nil && !strings.ContainsFunc(c.text, unicode.IsLetter) })
	if len(chapters) == 0 {
		return schema.Errorf(schema.EmptyText, "%s has no text; if its pages are pictures, run text recognition on them first", f.name())
	}
	chapters = joinShort(chapters)
	left := f.size
	for i, chapter := range chapters {
		doc := &schema.Document{ID: f.name(), Text: chapter.text, Format: schema.FormatText, LineBreaks: schema.BreaksSentence}
		if len(chapters) > 1 {
			doc.ID, doc.Metadata = fmt.Sprintf("%s#%d", f.name(), i+1), chapter.metadata(i+1)
		}
		input := validated(doc.ID, doc)
		if chapter.err != nil {
			input.Err = at(doc.ID, chapter.err)
		}
		input.Bytes = left / int64(len(chapters)-i)
		left -= input.Bytes
		if !yield(input) {
			break
		}
	}
	return nil
}

func (f file) chapters(kind kind) ([]chapter, error) {
	opened, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	var chapters []chapter
	book, err := openArchive(opened, max(0, f.size))
	if err == nil && kind == docx {
		chapters, err = book.docxChapters()
	} else if err == nil {
		chapters, err = book.epubChapters()
	}
	if _, explained := errors.AsType[*schema.Error](err); err != nil && !explained {
		err = schema.Errorf(schema.UnreadableFile, "the file is damaged, has a password or is not what its name says (%.120v); save it again", err)
	}
	return chapters, at(f.name(), err)
}

// joinShort joins each part that is too short to be levelled alone to the next
// chapter, or at the end to the last. A chapter keeps its own title.
func joinShort(parts []chapter) []chapter {
	var chapters []chapter
	var short []string
	last := -1
	for _, part := range parts {
		if part.err == nil {
			short = append(short, part.text)
			if !hasWords(part.text, minChapterWords) || !hasWords(part.text, minUnstoppedWords) && !stoppedLine.MatchString(part.text) {
				continue
			}
			part = chapter{text: strings.Join(short, "\n"), title: titleOf(part.text)}
			short, last = nil, len(chapters)
		}
		chapters = append(chapters, part)
	}
	switch rest := strings.Join(short, "\n"); {
	case rest == "":
	case last < 0:
		chapters = append(chapters, chapter{text: rest, title: titleOf(rest)})
	default:
		chapters[last].text += "\n" + rest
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

func (c chapter) metadata(number int) json.RawMessage {
	encoded, _ := json.Marshal(struct { // A number and a string always encode.
		Chapter int    `json:"chapter"`
		Title   string `json:"title,omitzero"`
	}{number, c.title})
	return encoded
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
	decoded, err := decode(packed, "")
	if err != nil {
		return err
	}
	return read(decoded)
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
