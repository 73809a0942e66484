package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// NewTable returns a writer of a row a document or chapter, and with sentences a line for
// each sentence under it. Users' text stands last on its line, so that its width
// and its direction leave the columns alone.
func NewTable(out io.Writer, sentences bool) Writer {
	return &table{out: bufio.NewWriter(out), sentences: sentences}
}

type table struct {
	out       *bufio.Writer
	sentences bool
	started   bool
}

func (t *table) Write(name string, unit schema.Offsets, result *schema.Result) error {
	if !t.started {
		t.row("GRADE", "GRADES", "LEVEL", "TYPICAL", "LABEL", "LANG", "WORDS", "SENTENCES", "DOCUMENT")
	} else if t.sentences {
		t.line("")
	}
	t.started = true
	if result.Error != nil {
		t.line("error   " + failure(name, result.Error))
		return t.out.Flush()
	}
	t.levels(result, heading(name, result))
	if result.Target != nil {
		t.note(verdict(result.Target))
	}
	var scores []string
	for _, formula := range formulas(result.Formulas) {
		if formula.Value != "" {
			scores = append(scores, formula.Name+" "+formula.Value)
		}
	}
	t.note(strings.Join(scores, ", "))
	t.doubts(result)
	all := passages(result, unit)
	if result.Parts == nil {
		t.sentencesOf(all)
	}
	for _, chapter := range chapters(result) {
		t.levels(chapter.Result, "  "+chapter.Heading())
		t.sentencesOf(all[chapter.First:][:len(chapter.Sentences)])
	}
	return t.out.Flush()
}

// levels writes the row of a document or a chapter.
func (t *table) levels(result *schema.Result, heading string) {
	t.row(cmp.Or(grade(result.Grade), "-"), cmp.Or(result.Grades, "-"), fmt.Sprintf("%d/%d", result.Level, len(result.Distribution)),
		known(result.TypicalLevel), result.Label, result.Language, strconv.Itoa(result.Words), strconv.Itoa(len(result.Sentences)), heading)
}

// doubts writes a result's warnings, and what it skipped.
func (t *table) doubts(result *schema.Result) {
	for _, warning := range result.Warnings {
		t.note("warning: " + warning.Message)
	}
	if !t.sentences && result.Skipped != nil {
		t.note("skipped: " + skippedReasons(result))
		return
	}
	for _, skipped := range result.Skipped {
		t.note(fmt.Sprintf("skipped (%s): %s", skipped.Reason, excerpt(skipped.Text)))
	}
}

func (t *table) sentencesOf(passages []passage) {
	if t.sentences {
		for _, passage := range passages {
			t.sentence(passage)
		}
	}
}

func (t *table) sentence(p passage) {
	mark := ""
	if p.Above {
		mark = "!"
	}
	t.line(fmt.Sprintf("%5d%-3s%s", p.Level, mark, strings.Join(strings.Fields(cmp.Or(p.Diacritized, p.Text)), " ")))
	if words := p.HardWords(); len(words) > 0 {
		t.note("hard words: " + strings.Join(words, ", "))
	}
	if p.Explained {
		for _, line := range p.reasonLines() {
			t.note("why: " + line)
		}
	}
	for _, line := range p.suggestionLines() {
		t.note("easier than " + line)
	}
}

func (t *table) row(cells ...any) {
	t.line(fmt.Sprintf("%-7s %-7s %-6s %-8s %-13s %-4s %7s %10s  %s", cells...))
}

// note writes a remark, if there is one, under the line that it is about.
func (t *table) note(remark string) {
	if remark != "" {
		t.line("        " + remark)
	}
}

// line is the one way to the terminal. The next Flush returns its error.
func (t *table) line(text string) { fmt.Fprintln(t.out, Printable(text)) }

func (*table) Close() error { return nil }
