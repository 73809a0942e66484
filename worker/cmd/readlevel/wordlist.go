package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/worker/internal/files"
)

// wordList is a flag that names a file with a word or a name on each line.
type wordList struct{ words []string }

// Decode implements [kong.MapperValue].
func (l *wordList) Decode(ctx *kong.DecodeContext) error {
	var path string
	if err := ctx.Scan.PopValueInto("file", &path); err != nil {
		return err
	}
	file, err := files.Open(path, "")
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, schema.MaxKnownWordsBytes+1))
	if err != nil {
		return err
	}
	if len(content) > schema.MaxKnownWordsBytes {
		return fmt.Errorf("%s has more than %d KiB; list only the words that are hard", path, schema.MaxKnownWordsBytes>>10)
	}
	for line := range strings.FieldsFuncSeq(string(content), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if word := strings.TrimSpace(line); word != "" {
			l.words = append(l.words, word)
		}
	}
	return nil
}
