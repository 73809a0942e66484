package files

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"io"
	"path"
	"path/filepath"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// bookFormat returns "" unless a file is a DOCX, an EPUB or a PDF. With no extension,
// as on standard input, the flag or the first bytes tell.
func bookFormat(file string, content *bufio.Reader, flag schema.Format) schema.Format {
	switch kind := kindOf(file); {
	case kind.format().IsFile():
		return kind.format()
	case kind != unknown:
		return ""
	case flag.IsFile():
		return flag
	case filepath.Ext(file) != "":
		return ""
	}
	// A stream of messages must not be held up, so only what may be such a file is waited for.
	if first, _ := content.Peek(1); string(first) != "P" && string(first) != "%" {
		return ""
	}
	head, _ := content.Peek(128) // A shorter file has fewer.
	return schema.FileFormat(head)
}

// readBook returns the document of a DOCX, EPUB or PDF file, whose size is -1 if unknown.
func readBook(name string, format schema.Format, content io.Reader, size int64) (Input, error) {
	doc := &schema.Document{ID: name, Format: format}
	if opened, isFile := content.(io.ReaderAt); isFile && format != schema.FormatPDF && size > 1<<20 {
		doc.File = withoutMedia(opened, size)
	}
	if doc.File == nil {
		if size > schema.MaxFileBytes {
			return Input{}, at(name, schema.FileTooLarge())
		}
		whole := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
		if _, err := whole.ReadFrom(io.LimitReader(content, schema.MaxFileBytes+1)); err != nil {
			return Input{}, err
		}
		if doc.File = whole.Bytes(); len(doc.File) == 0 {
			return Input{}, empty(name)
		}
	}
	return validated(name, doc), nil
}

// withoutMedia returns a ZIP archive less its pictures, sounds and fonts, which are most
// of a book and are never read. If that fails it returns nil, and the scorer says why.
func withoutMedia(file io.ReaderAt, size int64) []byte {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil
	}
	var packed bytes.Buffer
	kept, room := zip.NewWriter(&packed), uint64(schema.MaxFileBytes)
	for _, part := range archive.File {
		if isMedia(part.Name) {
			continue
		}
		if part.CompressedSize64 > room {
			return nil
		}
		room, err = room-part.CompressedSize64, errors.Join(err, kept.Copy(part))
	}
	if errors.Join(err, kept.Close()) != nil {
		return nil
	}
	return packed.Bytes()
}

func isMedia(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".jpg", ".jpeg", ".png", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".emf", ".wmf", ".wdp",
		".mp3", ".m4a", ".ogg", ".wav", ".mp4", ".m4v", ".mov", ".webm", ".ttf", ".otf", ".odttf", ".woff", ".woff2":
		return true
	}
	return false
}
