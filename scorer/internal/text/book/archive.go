package book

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/readlevel/readlevel/schema"
)

const (
	// maxUnpackedBytes bounds the parts of a book that are read, all together.
	// Pictures and fonts are never unpacked.
	maxUnpackedBytes = 128 << 20
	// maxIndexBytes bounds a part that lists others, or lists styles.
	maxIndexBytes = 8 << 20
	maxParts      = 100_000
)

// archive reads the parts of a book, within the limits on their size.
type archive struct {
	ctx context.Context
	// parts has the entries by their names in lower case, since the tools that
	// write books are careless of case.
	parts map[string]*zip.File
	// unpacked is shared with the archives that lie within this one.
	unpacked *uint64
}

func openArchive(ctx context.Context, file []byte, unpacked *uint64) (*archive, error) {
	const entrySignature = "PK\x01\x02"
	if bytes.Count(file, []byte(entrySignature)) > maxParts {
		return nil, schema.Errorf(schema.TooLarge, "the file has more than %d parts; split the book", maxParts)
	}
	entries, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, err
	}
	a := &archive{ctx: ctx, parts: map[string]*zip.File{}, unpacked: unpacked}
	for _, entry := range entries.File {
		a.parts[partName("", url.PathEscape(entry.Name))] = entry
	}
	return a, nil
}

// partName returns the name of the part that a link in another part points into.
func partName(from, link string) string {
	link, _, _ = strings.Cut(link, "#")
	if name, err := url.PathUnescape(link); err == nil {
		link = name
	}
	switch link = strings.ReplaceAll(link, `\`, "/"); {
	case link == "":
		return from
	case link[0] != '/':
		link = path.Dir(from) + "/" + link
	}
	return strings.ToLower(path.Clean("/" + link)[1:])
}

// open counts a part's size against the limits. The zip package fails a part that
// unpacks to more than it declares.
func (a *archive) open(name string, limit uint64) (io.ReadCloser, error) {
	part := a.parts[name]
	switch {
	case a.ctx.Err() != nil:
		return nil, a.ctx.Err()
	case part == nil:
		return nil, fmt.Errorf("%.80s: %w", name, fs.ErrNotExist)
	case part.UncompressedSize64 > limit:
		return nil, schema.Errorf(schema.TooLarge, "the file's part %.80q unpacks to more than %d MiB; split the book", name, limit>>20)
	}
	if *a.unpacked += part.UncompressedSize64; *a.unpacked > maxUnpackedBytes {
		return nil, schema.Errorf(schema.TooLarge, "the file's text unpacks to more than %d MiB; split the book", maxUnpackedBytes>>20)
	}
	return part.Open()
}

// read returns a part's bytes, as UTF-8 if it has a byte-order mark.
func (a *archive) read(name string, limit uint64) ([]byte, error) {
	packed, err := a.open(name, limit)
	if err != nil {
		return nil, err
	}
	defer packed.Close()
	content := bytes.NewBuffer(make([]byte, 0, a.parts[name].UncompressedSize64+bytes.MinRead))
	_, err = content.ReadFrom(withoutBOM(packed))
	return content.Bytes(), err
}

func withoutBOM(content io.Reader) io.Reader {
	return transform.NewReader(content, unicode.BOMOverride(transform.Nop))
}
