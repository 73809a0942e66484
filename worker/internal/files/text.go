package files

import (
	"errors"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/readlevel/readlevel/schema"
)

// Open returns a file's text as UTF-8 with no byte-order mark. The file is in
// the encoding that its mark names, or else in the named one, or else in UTF-8.
// Its errors, and those of reading, are [*schema.Error] and name the file.
func Open(path, encodingName string) (io.ReadCloser, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	decoded, err := decode(path, opened, encodingName)
	if err != nil {
		opened.Close()
		return nil, err
	}
	return &textFile{Closer: opened, name: path, text: counter{Reader: transform.NewReader(decoded, encoding.UTF8Validator)}}, nil
}

// textFile explains the errors of a reader of validated UTF-8.
type textFile struct {
	io.Closer
	name string
	text counter
}

func (f *textFile) Read(p []byte) (int, error) {
	n, err := f.text.Read(p)
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return n, err
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return n, notUTF8(f.name, int(f.text.count))
	}
	return n, unreadable(f.name, err)
}

// decode converts source to UTF-8. What claims to be UTF-8 passes unchecked.
func decode(name string, source io.Reader, encodingName string) (io.Reader, error) {
	var fallback transform.Transformer = transform.Nop
	if encodingName != "" {
		named, err := htmlindex.Get(encodingName)
		if err != nil || named == encoding.Replacement {
			return nil, schema.Errorf(schema.InvalidValue,
				"--encoding %.40q is not known; use a name such as windows-1256, windows-1258, iso-8859-6 or utf-16le", encodingName)
		}
		if _, singleByte := named.(*charmap.Charmap); singleByte {
			fallback = transform.Chain(&notUTF8Check{name: name, encodingName: encodingName}, named.NewDecoder())
		} else if named != unicode.UTF8 { // That decoder would hide bad bytes.
			fallback = named.NewDecoder()
		}
	}
	return transform.NewReader(source, unicode.BOMOverride(fallback)), nil
}

// notUTF8Check passes bytes on, and fails at their end if they were all UTF-8 and not all
// ASCII. Text in a single-byte encoding never is, and its decoder would garble it.
type notUTF8Check struct {
	transform.NopResetter
	name, encodingName   string
	invalid, beyondASCII bool
}

func (c *notUTF8Check) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if !c.invalid {
		nDst, nSrc, err = encoding.UTF8Validator.Transform(dst, src, atEOF)
		c.invalid, c.beyondASCII = errors.Is(err, encoding.ErrInvalidUTF8), c.beyondASCII || utf8.RuneCount(src[:nSrc]) < nSrc
	}
	if c.invalid {
		return transform.Nop.Transform(dst, src, atEOF)
	}
	if err == nil && atEOF && c.beyondASCII {
		err = schema.Errorf(schema.InvalidEncoding, "%s is UTF-8, and --encoding %s would garble it; score it without --encoding", c.name, c.encodingName)
	}
	return nDst, nSrc, err
}

// readText returns all of a decoded file, provided that it is text.
func readText(name string, content io.Reader) (string, error) {
	var all strings.Builder
	if _, err := io.CopyBuffer(&all, io.LimitReader(content, schema.MaxTextBytes+1), make([]byte, 4<<10)); err != nil {
		return "", err
	}
	text := all.String()
	if err := checkKind(name, text); err != nil {
		return "", err
	}
	if len(text) > schema.MaxTextBytes {
		return "", schema.Errorf(schema.TooLarge, "%s has more than %d MiB of text; split it into parts", name, schema.MaxTextBytes>>20)
	}
	if bad := schema.FirstInvalidByte(text); bad >= 0 {
		return "", notUTF8(name, bad)
	}
	if text = strings.ReplaceAll(text, "\x00", " "); strings.TrimSpace(text) == "" {
		return "", empty(name)
	}
	return text, nil
}

// checkKind refuses content that is not text, saying what it is where it can.
func checkKind(name, content string) error {
	var cause string
	switch {
	case strings.HasPrefix(content, "%PDF-"):
		cause = "is a PDF; give it a name that ends in .pdf"
	case strings.HasPrefix(content, `{\rtf`):
		cause = "is in Rich Text Format; save it as DOCX or text"
	case strings.HasPrefix(content, "\xd0\xcf\x11\xe0"):
		cause = "is an old or password-protected Office file; save it as DOCX with no password"
	case strings.HasPrefix(content, "PK\x03\x04"):
		cause = "is an archive; unpack it, or pass it as a file named .docx or .epub if it is one of those"
	case strings.HasPrefix(content, "\x1f\x8b"):
		cause = "is compressed; unpack it first"
	case isBinary(content):
		cause = "is not text (it has zero bytes); if it is UTF-16 with no byte-order mark, pass --encoding utf-16le"
	default:
		return nil
	}
	return schema.Errorf(schema.UnreadableFile, "%s %s", name, cause)
}

// isBinary reports whether content has zero bytes that are more than strays or padding.
func isBinary(content string) bool {
	if content = strings.TrimRight(content, "\x00"); !strings.Contains(content, "\x00") {
		return false
	}
	controls := 0
	for _, b := range []byte(content) {
		if b < '\t' || '\r' < b && b < ' ' {
			controls++
		}
	}
	return 10*controls > len(content)+1 || !utf8.ValidString(content)
}

func notUTF8(name string, offset int) error {
	return schema.Errorf(schema.InvalidEncoding,
		"%s is not UTF-8 (byte %d); save it as UTF-8 or score it apart from UTF-8 files with --encoding, such as windows-1256 for Arabic, windows-1258 for Vietnamese or windows-1252 for English",
		name, offset)
}

func empty(name string) error {
	return schema.Errorf(schema.EmptyText, "%s is empty; give it some text", name)
}
