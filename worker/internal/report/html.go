package report

import (
	"bufio"
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"

	"golang.org/x/text/language"

	"github.com/readlevel/readlevel/schema"
)

//go:embed report.html
var pageTemplate string

// shades is how many colours the levels of a scale are spread over.
const shades = 5

// NewHTML returns a writer of one page that needs no other file and runs no
// script. It holds the text of each document, coloured by level.
func NewHTML(out io.Writer) Writer {
	functions := template.FuncMap{
		"verdict": verdict, "plural": plural, "excerpt": excerpt, "formulas": formulas,
		"grade": grade, "targetName": targetName, "messageParts": messageParts,
	}
	return &htmlWriter{out: bufio.NewWriter(out), page: template.Must(template.New("").Funcs(functions).Parse(pageTemplate))}
}

type htmlWriter struct {
	out  *bufio.Writer
	page *template.Template
	// contents keeps the little that the table of contents needs of each document.
	contents []entry
}

// entry is a document's row in the table of contents.
type entry struct {
	Number                                 int
	Heading, Failure, Label, Grade, Grades string
	Level, Typical, Levels, Words          int
	Target                                 *schema.Target
}

// Shade returns the colour of a level, from 1 for the easiest.
func (e entry) Shade(level int) int {
	steps := max(1, e.Levels-1)
	return 1 + ((level-1)*(shades-1)+steps/2)/steps
}

// section is all that the page says of a document.
type section struct {
	entry
	Result   *schema.Result
	Passages []passage
	Chapters []chapter
}

// rightToLeft lists the scripts, among those that a language may have, that run that way.
var rightToLeft = []string{"Arab", "Hebr", "Syrc", "Thaa", "Nkoo"}

// Direction returns that of the document's language, whatever a paragraph begins with.
func (s section) Direction() string {
	if script, _ := language.Make(s.Result.Language).Script(); slices.Contains(rightToLeft, script.String()) {
		return "rtl"
	}
	return "ltr"
}

// Explained returns the sentences whose reasons the page gives.
func (s section) Explained() []passage {
	return slices.DeleteFunc(slices.Clone(s.Passages), func(p passage) bool { return !p.Explained || p.Reasons == nil && p.Suggestions() == nil })
}

// bar is a level's column in the chart. Height is a percentage of the tallest.
type bar struct{ Level, Count, Height int }

// Bars returns the chart of the sentences at each level.
func (s section) Bars() []bar {
	var bars []bar
	for i, count := range s.Result.Distribution {
		bars = append(bars, bar{i + 1, count, 100 * count / cmp.Or(slices.Max(s.Result.Distribution), 1)})
	}
	return bars
}

// paragraph is a run of sentences. Opens is set for the first of a chapter.
type paragraph struct {
	Passages []passage
	Opens    *chapter
}

// Paragraphs groups the sentences as the text has them.
func (s section) Paragraphs() (paragraphs []paragraph) {
	ahead := s.Chapters
	for i, passage := range s.Passages {
		if len(ahead) > 0 && ahead[0].First == i {
			paragraphs, ahead = append(paragraphs, paragraph{Opens: &ahead[0]}), ahead[1:]
		} else if i == 0 || passage.NewLine {
			paragraphs = append(paragraphs, paragraph{})
		}
		last := &paragraphs[len(paragraphs)-1]
		last.Passages = append(last.Passages, passage)
	}
	return paragraphs
}

func (w *htmlWriter) Write(name string, unit schema.Offsets, result *schema.Result) error {
	if err := w.start(); err != nil {
		return err
	}
	row := entry{
		Number: len(w.contents) + 1, Heading: Printable(heading(name, result)), Label: result.Label, Grade: grade(result.Grade), Grades: result.Grades,
		Level: result.Level, Typical: result.TypicalLevel, Levels: len(result.Distribution), Words: result.Words, Target: result.Target,
	}
	if result.Error != nil {
		row.Failure = Printable(failure(name, result.Error))
	}
	w.contents = append(w.contents, row)
	if result.Error != nil {
		return nil
	}
	return w.page.ExecuteTemplate(w.out, "document", section{row, result, passages(result, unit), chapters(result)})
}

// start writes the page's head before its first document.
func (w *htmlWriter) start() error {
	if len(w.contents) > 0 {
		return nil
	}
	return w.page.ExecuteTemplate(w.out, "head", nil)
}

// Close writes the table of contents, which the page's style moves to the top.
func (w *htmlWriter) Close() error {
	if err := w.start(); err != nil {
		return err
	}
	if err := w.page.ExecuteTemplate(w.out, "contents", w.contents); err != nil {
		return err
	}
	return w.out.Flush()
}
