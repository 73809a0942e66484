package files

import (
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// kind is what a file holds, going by its extension.
type kind int

const (
	unknown kind = iota
	plain
	html
	markdown
	messages
	docx
	epub
	pdf
)

func kindOf(path string) kind {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".txt", ".text":
		return plain
	case ".html", ".htm", ".xhtml":
		return html
	case ".md", ".markdown":
		return markdown
	case ".jsonl", ".ndjson":
		return messages
	case ".docx":
		return docx
	case ".epub":
		return epub
	case ".pdf":
		return pdf
	}
	return unknown
}

// format is empty for a kind that says nothing of its markup.
func (k kind) format() schema.Format {
	return map[kind]schema.Format{
		html: schema.FormatHTML, markdown: schema.FormatMarkdown, docx: schema.FormatDOCX, epub: schema.FormatEPUB, pdf: schema.FormatPDF,
	}[k]
}

// file is a path to read, or one that could not be listed.
type file struct {
	path string
	// size is -1 for a stream.
	size int64
	err  error
}

func (f file) name() string {
	if f.path == stdinPath {
		return stdinName
	}
	return strings.ToValidUTF8(f.path, "\ufffd")
}

// walk yields the files that paths stand for.
func walk(paths []string) iter.Seq[file] {
	if len(paths) == 0 {
		paths = []string{stdinPath}
	}
	return func(yield func(file) bool) {
		for _, path := range paths {
			for _, file := range list(path) {
				if !yield(file) {
					return
				}
			}
		}
	}
}

// list returns the files that one path stands for, and at least one.
func list(path string) []file {
	if path == stdinPath {
		return []file{{path: path, size: -1}}
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return []file{{path: path, err: err}}
	case info.Mode().IsRegular():
		return []file{{path: path, size: info.Size()}}
	case !info.IsDir():
		return []file{{path: path, size: -1}}
	}
	if found := listFolder(path); len(found) > 0 {
		return found
	}
	return []file{{path: path, err: schema.Errorf(schema.UnreadableFile,
		"%s holds no .txt, .md, .html, .docx, .epub, .pdf or .jsonl file; name files of other kinds one by one", path)}}
}

// listFolder returns the files of known kinds under a folder, by name. It leaves
// out hidden entries, Word's lock files and links to folders.
func listFolder(folder string) []file {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return []file{{path: folder, err: err}}
	}
	var found []file
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."), strings.HasPrefix(entry.Name(), "~$"):
		case entry.IsDir():
			found = append(found, listFolder(path)...)
		case kindOf(path) != unknown:
			if info, err := os.Stat(path); err != nil {
				found = append(found, file{path: path, err: err})
			} else if info.Mode().IsRegular() {
				found = append(found, file{path: path, size: info.Size()})
			}
		}
	}
	return found
}
