package files

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
)

// maxLineBytes leaves room for the largest text with its letters escaped.
const maxLineBytes = 4 * schema.MaxTextBytes

// startsMessage reports whether content opens as JSON messages do and prose
// does not. It waits for no more of a stream than it needs.
func startsMessage(content *bufio.Reader) bool {
	for n := 1; ; n++ {
		head, err := content.Peek(n)
		opening := string(bytes.Join(bytes.Fields(head), nil))
		if err != nil || n > 64 || !slices.Contains([]string{"", "{", "[", "[{"}, opening) {
			return opening == `{"` || opening == `[{"`
		}
	}
}

// readJSON yields the message, or the array of messages, that a file holds in
// any layout. What is not one JSON value it reads as JSON Lines.
func readJSON(name string, content io.Reader, yield func(Input) bool) error {
	text, err := readText(name, content)
	if err != nil {
		return err
	}
	var array []json.RawMessage
	switch whole := []byte(text); {
	case !json.Valid(whole):
		return readMessages(name, bufio.NewReader(strings.NewReader(text)), yield)
	case json.Unmarshal(whole, &array) != nil || len(array) == 0:
		yield(message(name, whole))
	}
	for i, item := range array {
		if !yield(message(fmt.Sprintf("%s#%d", name, i+1), item)) {
			break
		}
	}
	return nil
}

// readMessages yields the message on each line that is not blank.
func readMessages(name string, content *bufio.Reader, yield func(Input) bool) error {
	number, found := 0, false
	for {
		lines, err := readLine(content)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if number == 0 {
			if err := checkKind(name, string(lines)); err != nil {
				return err
			}
		}
		for line := range splitLines(lines) {
			number++
			if len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			found = true
			if !yield(message(fmt.Sprintf("%s:%d", name, number), line)) {
				return nil
			}
		}
		if err != nil && !found {
			return empty(name)
		}
		if err != nil {
			return nil
		}
	}
}

// readLine reads up to a line feed, keeping little more than maxLineBytes.
func readLine(content *bufio.Reader) ([]byte, error) {
	var line []byte
	for {
		part, err := content.ReadSlice('\n')
		if len(line) <= maxLineBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// splitLines cuts what readLine returns at lone carriage returns, the line ends
// of old Macs. A line past the limit stays whole, to be refused.
func splitLines(line []byte) iter.Seq[[]byte] {
	if len(line) > maxLineBytes {
		return func(yield func([]byte) bool) { yield(line) }
	}
	return bytes.SplitSeq(bytes.TrimRight(line, "\r\n"), []byte("\r"))
}

// message returns the input for one line.
func message(place string, line []byte) Input {
	if len(line) > maxLineBytes {
		err := schema.Errorf(schema.TooLarge, "%s has more than %d MiB; send its text in parts", place, maxLineBytes>>20)
		return Input{Name: place, Document: &schema.Document{}, Err: err}
	}
	doc, err := schema.DecodeDocument(line)
	input := Input{Name: place, Document: doc, Err: at(place, err)}
	switch {
	case err == nil:
	case !utf8.Valid(line):
		input.Err = notUTF8(place, schema.FirstInvalidByte(string(line)))
	case schema.AsError(err).Code == schema.InvalidJSON:
		input.Err = schema.Errorf(schema.InvalidJSON, "%v, each whole on a line of its own", input.Err)
	}
	return input
}
