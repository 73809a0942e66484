package eval

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// titleRows is how many rows may stand above a table's header.
const titleRows = 10

// column is the names that a column may go by, the best first. They are compared
// without case, spaces or punctuation.
type column []string

func (c column) find(header []string) int {
	for _, name := range c {
		if i := slices.IndexFunc(header, func(cell string) bool { return fold(cell) == fold(name) }); i >= 0 {
			return i
		}
	}
	return -1
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// table is the rows of a CSV or JSON Lines file, without the empty ones.
type table struct {
	header []string
	rows   []row
}

type row struct {
	line  int
	cells []string
}

// cell returns the row's cell in a column, or "" for the column -1.
func (r row) cell(index int) string {
	if index < 0 || index >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[index])
}

// readTable reads the UTF-8 file name, which must have the needed columns.
func readTable(name string, file io.Reader, needed ...column) (*table, error) {
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if !bytes.ContainsRune(data, '\n') { // Excel for the Mac ends lines so.
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	fits := func(header []string) bool {
		return !slices.ContainsFunc(needed, func(c column) bool { return c.find(header) < 0 })
	}
	read := readCSV
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		read = readJSONLines
	}
	t, err := read(data, fits)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case t == nil:
		var wanted []string
		for _, c := range needed {
			wanted = append(wanted, "one of "+strings.Join(c, ", "))
		}
		return nil, fmt.Errorf("%s lacks a needed column; name %s", name, strings.Join(wanted, "; and "))
	case len(t.rows) == 0:
		return nil, fmt.Errorf("%s has a header but no rows", name)
	}
	return t, nil
}

// readCSV takes the separator under which a header that fits appears.
func readCSV(data []byte, fits func([]string) bool) (*table, error) {
	for _, separator := range ",;\t|" {
		reader := csv.NewReader(bytes.NewReader(data))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
		for range titleRows + 1 {
			if header, _ := reader.Read(); fits(header) {
				reader.LazyQuotes = separator == '\t' // Else a stray quote would swallow rows unseen.
				return readRows(reader, header)
			}
		}
	}
	return nil, nil
}

func readRows(reader *csv.Reader, header []string) (*table, error) {
	t := &table{header: header}
	filled := func(cell string) bool { return strings.TrimSpace(cell) != "" }
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return t, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%w; put the cell in quotes and double those within it", err)
		}
		line, _ := reader.FieldPos(0)
		if len(cells) > len(header) && slices.ContainsFunc(cells[len(header):], filled) {
			return nil, fmt.Errorf("line %d has %d cells under %d columns; put a cell that holds %q in quotes", line, len(cells), len(header), reader.Comma)
		}
		if slices.ContainsFunc(cells, filled) {
			t.rows = append(t.rows, row{line, cells})
		}
	}
}

// readJSONLines reads an object a line, with the fields as columns.
func readJSONLines(data []byte, fits func([]string) bool) (*table, error) {
	t, number := &table{}, 0
	for line := range bytes.Lines(data) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var fields map[string]jsontext.Value
		if err := json.Unmarshal(line, &fields); err != nil {
			return nil, fmt.Errorf("line %d is not a JSON object: %w", number, err)
		}
		for name := range fields {
			if !slices.Contains(t.header, name) && len(t.header) < mostFields {
				t.header = append(t.header, name)
			}
		}
		cells := make([]string, len(t.header))
		for i, name := range t.header {
			if value := fields[name]; json.Unmarshal(value, &cells[i]) != nil {
				cells[i] = string(value)
			}
		}
		t.rows = append(t.rows, row{number, cells})
	}
	if !fits(t.header) {
		return nil, nil
	}
	return t, nil
}

// mostFields bounds the columns that JSON Lines may spread over.
const mostFields = 256
