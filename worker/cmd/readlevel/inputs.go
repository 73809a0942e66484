package main

import (
	"iter"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/worker/internal/files"
)

// inputFlags are the arguments of every command that reads documents. The options
// apply to each document that does not set them itself.
type inputFlags struct {
	Files      []string          `arg:"" optional:"" name:"file" help:"Text, HTML, Markdown, DOCX, EPUB, PDF or JSON Lines files, or folders. None, or -, is standard input."`
	Encoding   string            `help:"Encoding of files with no byte-order mark, such as windows-1256 (default: UTF-8)."`
	Language   string            `short:"l" help:"ar, vi or en (default: detected)."`
	Model      string            `short:"m" help:"A bundle's name (default: the language's own)."`
	Format     schema.Format     `help:"text, html, markdown, docx, epub or pdf (default: by the file's extension)."`
	LineBreaks schema.LineBreaks `help:"Which line breaks end a sentence: auto, sentence or space."`
	Skip       schema.Skip       `help:"auto leaves out credits, notes, other languages and the like; none levels all of the text."`
	Offsets    schema.Offsets    `help:"Unit of offsets: codepoint, utf16 or utf8."`
}

func (f *inputFlags) defaults() schema.Document {
	return schema.Document{Language: f.Language, Model: f.Model, Format: f.Format, LineBreaks: f.LineBreaks, Skip: f.Skip, Offsets: f.Offsets}
}

// read returns the inputs, once the options that they will be given are valid.
func (f *inputFlags) read(s *session, defaults schema.Document) (iter.Seq[files.Input], error) {
	example := defaults
	example.ID, example.Object = "example", "example"
	if err := example.Validate(); err != nil {
		return nil, err
	}
	return files.Read(f.Files, files.Options{Encoding: f.Encoding, Stdin: s.stdin, Defaults: defaults}), nil
}
