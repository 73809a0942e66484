package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// NewCSV returns a writer of a row a document, or with sentences a row a
// sentence. The file opens with a byte-order mark, without which Excel misreads it.
func NewCSV(out io.Writer, sentences bool) Writer {
	w := &csvWriter{rows: csv.NewWriter(out), sentences: sentences}
	w.rows.UseCRLF = true
	header := []string{"\ufeffid", "file", "title", "language", "model", "scale"}
	if sentences {
		header = append(header, "sentence", "start", "end", "level", "confidence", "above_target", "text", "hard_words", "diacritized")
	} else {
		header = append(header, "level", "typical_level", "label", "grades", "words", "sentences", "target", "target_met", "sentences_above", "share_above")
		for _, formula := range formulas(nil) {
			header = append(header, formula.Name)
		}
	}
	w.columns = len(header)
	w.row(header, "error_code", "error")
	return w
}

type csvWriter struct {
	rows      *csv.Writer
	sentences bool
	// columns counts those before the two of an error.
	columns int
}

func (w *csvWriter) Write(name string, unit schema.Offsets, result *schema.Result) error {
	identity := []string{inert(result.ID), inert(name), inert(title(result)), inert(result.Language), inert(result.Model), inert(result.Scale)}
	switch {
	case result.Error != nil:
		w.row(identity, inert(string(result.Error.Code)), inert(result.Error.Message))
	case w.sentences:
		for i, passage := range passages(result, unit) {
			w.row(append(identity, sentenceCells(i+1, passage, result.Target != nil)...), "", "")
		}
	default:
		w.row(append(identity, documentCells(result)...), "", "")
	}
	return w.Close()
}

func (w *csvWriter) Close() error {
	w.rows.Flush()
	return w.rows.Error()
}

func (w *csvWriter) row(cells []string, code, message string) {
	row := make([]string, w.columns, w.columns+2)
	copy(row, cells)
	_ = w.rows.Write(append(row, code, message)) // Close returns the error.
}

func documentCells(result *schema.Result) []string {
	// A spreadsheet takes "5-7" for a date.
	grades := strings.ReplaceAll(result.Grades, "-", " to ")
	cells := []string{
		strconv.Itoa(result.Level), strconv.Itoa(result.TypicalLevel), inert(result.Label), inert(grades),
		strconv.Itoa(result.Words), strconv.Itoa(len(result.Sentences)),
	}
	if target := result.Target; target != nil {
		cells = append(cells, strconv.Itoa(target.Level), strconv.FormatBool(target.Met), strconv.Itoa(target.SentencesAbove), fmt.Sprintf("%.3f", target.ShareAbove))
	} else {
		cells = append(cells, "", "", "", "")
	}
	for _, formula := range formulas(result.Formulas) {
		cells = append(cells, formula.Value)
	}
	return cells
}

func sentenceCells(number int, p passage, hasTarget bool) []string {
	above := ""
	if hasTarget {
		above = strconv.FormatBool(p.Above)
	}
	return []string{
		strconv.Itoa(number), strconv.Itoa(p.Start), strconv.Itoa(p.End), strconv.Itoa(p.Level), fmt.Sprintf("%.3f", p.Confidence),
		above, inert(p.Text), inert(strings.Join(p.HardWords(), ", ")), inert(p.Diacritized),
	}
}

// formulaStart matches where a spreadsheet could see a formula: at the start of
// a cell, or after a semicolon in the locales that split cells there.
var formulaStart = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)

// inert returns text as a cell that no spreadsheet will run.
func inert(text string) string { return formulaStart.ReplaceAllString(Printable(text), "$1'$2") }
