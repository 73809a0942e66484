// Package files turns the inputs of the command line into documents: text, HTML
// and Markdown files, messages in JSON Lines, DOCX, EPUB and PDF files,
// folders of those, and standard input. Of this module it imports only schema.
package files

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// Input is one document, or the failure to read one.
type Input struct {
	// Name says where the input lies: "story.txt", "stories.jsonl:12".
	Name string
	// Document is never nil. With an error it holds what is known of its ID.
	Document *schema.Document
	// Err is a [*schema.Error] whose message starts with the file's name.
	Err error
	// Bytes is the part of [Size] that this input stands for.
	Bytes int64
}

// Options are the flags that bear on reading.
type Options struct {
	// Encoding names the encoding of files with no byte-order mark. When empty
	// it is UTF-8.
	Encoding string
	// Stdin is read for the path "-". When nil it is [os.Stdin].
	Stdin io.Reader
	// Defaults fills the options that an input leaves unset.
	Defaults schema.Document
}

const (
	stdinPath = "-"
	stdinName = "stdin"
)

// pageStart matches the start of a web page.
var pageStart = regexp.MustCompile(`(?i)\A\s*<(!doctype html|html)\b`)

// Read yields the documents of paths in order, reading each only when it is
// asked for. No path means standard input. A bad input does not end the rest.
func Read(paths []string, options Options) iter.Seq[Input] {
	return func(yield func(Input) bool) {
		for file := range walk(paths) {
			for input := range file.inputs(options) {
				fill(input.Document, &options.Defaults)
				if !yield(input) {
					return
				}
			}
		}
	}
}

// Size returns the bytes that paths hold, for a progress bar, or -1 where they
// include a stream. Files that fail early may leave the inputs' Bytes short of it.
func Size(paths []string) int64 {
	var total int64
	for file := range walk(paths) {
		if file.size < 0 {
			return -1
		}
		total += file.size
	}
	return total
}

// inputs yields the documents of one file.
func (f file) inputs(options Options) iter.Seq[Input] {
	return func(yield func(Input) bool) {
		if err := f.read(options, yield); err != nil {
			yield(Input{Name: f.name(), Document: &schema.Document{ID: f.name()}, Err: unreadable(f.name(), err)})
		}
	}
}

// read yields the file's documents. It returns no error once yield has said stop.
func (f file) read(options Options, yield func(Input) bool) error {
	if f.err != nil {
		return f.err
	}
	source := &counter{Reader: cmp.Or[io.Reader](options.Stdin, os.Stdin)}
	if f.path != stdinPath {
		opened, err := os.Open(f.path)
		if err != nil {
			return err
		}
		defer opened.Close()
		source.Reader = opened
	}
	kind, raw := kindOf(f.path), bufio.NewReader(source)
	if format := bookFormat(f.path, raw, options.Defaults.Format); format != "" {
		var whole io.Reader = raw
		if opened, isFile := source.Reader.(*os.File); isFile && f.size >= 0 {
			whole = io.NewSectionReader(opened, 0, f.size)
		}
		input, err := readBook(f.name(), format, whole, f.size)
		if input.Bytes = max(f.size, source.take()); err == nil {
			yield(input)
		}
		return err
	}
	decoded, err := decode(f.name(), raw, options.Encoding)
	if err != nil {
		return err
	}
	content := bufio.NewReaderSize(decoded, f.bufferSize())
	counted := func(input Input) bool {
		input.Bytes = source.take()
		return yield(input)
	}
	switch {
	case kind == messages:
		return readMessages(f.name(), content, counted)
	case strings.EqualFold(filepath.Ext(f.path), ".json"):
		return readJSON(f.name(), content, counted)
	case kind == unknown && startsMessage(content):
		return readMessages(f.name(), content, counted)
	}
	text, err := readText(f.name(), content)
	if err != nil {
		return err
	}
	if kind == unknown && options.Defaults.Format == "" && pageStart.MatchString(text) {
		kind = html
	}
	counted(validated(f.name(), &schema.Document{ID: f.name(), Text: text, Format: kind.format()}))
	return nil
}

// bufferSize is small for a small file, since a folder may hold thousands.
func (f file) bufferSize() int {
	const least, most = 1 << 10, 64 << 10
	if f.size < 0 {
		return most
	}
	return int(min(max(f.size, least), most))
}

// validated returns the input for a document that a file was turned into.
func validated(name string, doc *schema.Document) Input {
	return Input{Name: name, Document: doc, Err: at(name, doc.Validate())}
}

// fill gives doc the options of defaults that it has no value for.
func fill(doc, defaults *schema.Document) {
	doc.Language = cmp.Or(doc.Language, defaults.Language)
	if !defaults.Format.IsFile() || doc.Object != "" {
		doc.Format = cmp.Or(doc.Format, defaults.Format)
	}
	doc.LineBreaks = cmp.Or(doc.LineBreaks, defaults.LineBreaks)
	doc.Skip = cmp.Or(doc.Skip, defaults.Skip)
	doc.Model = cmp.Or(doc.Model, defaults.Model)
	if doc.Target == nil && doc.TargetGrade == nil {
		doc.Target, doc.TargetGrade = defaults.Target, defaults.TargetGrade
	}
	doc.KnownWords = append(doc.KnownWords, defaults.KnownWords...)
	doc.Aggregate = cmp.Or(doc.Aggregate, defaults.Aggregate)
	doc.Offsets = cmp.Or(doc.Offsets, defaults.Offsets)
	if len(doc.Include) == 0 {
		doc.Include = defaults.Include
	}
}

// at puts a place before the message of a document's error, if there is one.
func at(place string, err error) error {
	if err == nil {
		return nil
	}
	cause := schema.AsError(err)
	return schema.Errorf(cause.Code, "%s: %s", place, cause.Message)
}

// unreadable explains an error of the file system. Other errors of this package
// pass as they are.
func unreadable(name string, err error) error {
	if explained, ok := errors.AsType[*schema.Error](err); ok {
		return explained
	}
	if errors.Is(err, fs.ErrNotExist) {
		return schema.Errorf(schema.UnreadableFile, "%s does not exist; check the path", name)
	}
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	return schema.Errorf(schema.UnreadableFile, "%s cannot be read (%v); check the path and its permissions", name, err)
}

// counter counts the bytes that pass through it.
type counter struct {
	io.Reader
	count int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}

// take returns the bytes read since it was last called.
func (c *counter) take() int64 {
	count := c.count
	c.count = 0
	return count
}
