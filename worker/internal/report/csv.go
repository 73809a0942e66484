package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// NewCSV returns a writer of a row a document and chapter, or with sentences a row a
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
	last := []string{"error_code", "error", "chapter", "warnings", "skipped", "grade", "target_grade"}
	if sentences {
		last = append(last, "reasons", "suggestions")
	}
	w.width = w.columns + len(last)
	w.row(header, last...)
	return w
}

type csvWriter struct {
	rows      *csv.Writer
	sentences bool
	// columns counts those before the error's code, and width all of them.
	columns, width int
}

func (w *csvWriter) Write(name string, unit schema.Offsets, result *schema.Result) error {
	whole, parts := chapter{Result: result, Title: title(result)}, chapters(result)
	if !w.sentences || parts == nil {
		parts = slices.Insert(parts, 0, whole)
	}
	warnings, skipped := inert(warningCodes(result)), inert(skippedReasons(result))
	for _, part := range parts {
		identity := []string{inert(part.ID), inert(name), inert(part.Title), inert(part.Language), inert(part.Model), inert(part.Scale)}
		last := []string{"", "", known(part.Number), warnings, skipped, grade(part.Grade), targetGrade(result.Target)}
		switch {
		case part.Error != nil:
			w.row(identity, inert(string(part.Error.Code)), inert(part.Error.Message))
		case w.sentences:
			for i, passage := range passages(part.Result, unit) {
				reasons, suggestions := strings.Join(passage.reasonLines(), " "), strings.Join(passage.suggestionLines(), " | ")
				w.row(append(identity, sentenceCells(part.First+i+1, passage, result.Target != nil)...), append(last, inert(reasons), inert(suggestions))...)
			}
		default:
			w.row(append(identity, documentCells(part.Result)...), last...)
		}
	}
	return w.Close()
}

func (w *csvWriter) Close() error {
	w.rows.Flush()
	return w.rows.Error()
}

func (w *csvWriter) row(cells []string, last ...string) {
	row := make([]string, w.width)
	copy(row, cells)
	copy(row[w.columns:], last)
	_ = w.rows.Write(row) // Close returns the error.
}

func targetGrade(target *schema.Target) string {
	if target == nil || target.Grade == nil {
		return ""
	}
	return strconv.Itoa(*target.Grade)
}

func documentCells(result *schema.Result) []string {
	// A spreadsheet takes "5-7" for a date.
	grades := strings.ReplaceAll(result.Grades, "-", " to ")
	cells := []string{
		strconv.Itoa(result.Level), known(result.TypicalLevel), inert(result.Label), inert(grades),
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
