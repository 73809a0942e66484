package report

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/readlevel/readlevel/schema"
)

func story() *schema.Result {
	return &schema.Result{
		ID: "fox", Metadata: []byte(`{"title":"The Fox"}`), Language: "en", Model: "m@1", Scale: "onestop3",
		Level: 2, TypicalLevel: 1, Label: "intermediate", Grades: "5-7", Words: 6, Distribution: []int{2, 0, 1},
		Target:   &schema.Target{Level: 1, SentencesAbove: 1, ShareAbove: 0.5},
		Formulas: &schema.Formulas{ARI: new(-1.5)},
		Sentences: []schema.Sentence{
			{Start: 2, End: 7, Level: 1, Text: "Fox 🦊", NewLine: true},
			{Start: 9, End: 25, Level: 3, Above: true, Text: "A cunning fox.", NewLine: true,
				Words: []schema.Word{{Start: 12, End: 19, Level: 3, Above: true, Text: "cunning", TextStart: new(2)}}},
			{Start: 26, End: 33, Level: 1, Text: "It ran."},
		},
	}
}

// write returns a report of a document and of a failure.
func write(t *testing.T, open func(io.Writer) Writer, name string, result *schema.Result) string {
	t.Helper()
	var out strings.Builder
	w := open(&out)
	failed := &schema.Result{Error: schema.Errorf(schema.EmptyText, "%s is empty", name)}
	if err := errors.Join(w.Write(name, "", result), w.Write(name, "", failed), w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func sentenceTable(out io.Writer) Writer { return NewTable(out, true) }
func sentenceCSV(out io.Writer) Writer   { return NewCSV(out, true) }
func documentCSV(out io.Writer) Writer   { return NewCSV(out, false) }

func TestTableShowsLevelsAndProse(t *testing.T) {
	result := story()
	want := `GRADE   GRADES  LEVEL  TYPICAL  LABEL         LANG   WORDS  SENTENCES  DOCUMENT
-       5-7     2/3    1        intermediate  en         6          3  fox The Fox
        above target 1; 1 sentence above it, with 50% of the words
        ari -1.50
    1   Fox 🦊
    3!  A cunning fox.
        hard words: cunning
    1   It ran.

error   a.md is empty
`
	if diff := cmp.Diff(want, write(t, sentenceTable, "a.md", result)); diff != "" {
		t.Error(diff)
	}
}

func TestEachReportShowsWarningsAndWhatWasSkipped(t *testing.T) {
	result := story()
	result.Warnings = []schema.Warning{{Code: schema.WarningVerse, Message: "it rhymes"}}
	result.Skipped = []schema.Skipped{{Reason: "credits", Text: "By\nAda"}, {Reason: "note", Text: strings.Repeat("é", 300)}, {Reason: "credits"}}
	for _, c := range []struct {
		open func(io.Writer) Writer
		want []string
	}{
		{func(out io.Writer) Writer { return NewTable(out, false) }, []string{"warning: it rhymes\n", "skipped: credits (2), note\n"}},
		{sentenceTable, []string{"skipped (credits): By Ada\n", "skipped (note): " + strings.Repeat("é", 200) + "…\n"}},
		{documentCSV, []string{"warnings,skipped", `verse,"credits (2), note"`}},
		{NewHTML, []string{"Warning: it rhymes.", "3 parts not levelled", ">By Ada<"}},
	} {
		for _, want := range c.want {
			if got := write(t, c.open, "a.md", result); !strings.Contains(got, want) {
				t.Errorf("%q is not in %s", want, got)
			}
		}
	}
}

func TestEachReportGivesTheGradeItsVerdictReasonsAndEasierWords(t *testing.T) {
	result := story()
	result.Grade, result.Target.Grade = new(5.0), new(0)
	result.Sentences[1].Reasons = []schema.Reason{{Message: "“cunning” is hard.", Text: "cunning"}}
	result.Sentences[1].Words[0].Suggestions = []schema.Suggestion{{Text: "<sly>"}, {Text: "artful", Also: &schema.Edit{Text: "An"}}}
	result.Sentences[2].Reasons = []schema.Reason{{Message: "Within the target."}}
	const verdict = "above target grade 0; 1 sentence above level 1, with 50% of the words"
	for _, c := range []struct {
		open func(io.Writer) Writer
		want []string
	}{
		{sentenceTable, []string{"\n5.0     5-7 ", verdict, "why: “cunning” is hard.\n        easier than cunning: <sly>, (An) artful\n    1   It ran.\n\n"}},
		{documentCSV, []string{"skipped,grade,target_grade\r\n", ",5.0,0\r\n"}},
		{sentenceCSV, []string{"reasons,suggestions\r\n", `,5.0,0,“cunning” is hard.,"cunning: <sly>, (An) artful"`}},
		{NewHTML, []string{"School grade</dt><dd><b>5.0<", verdict, `<li>“<bdi lang="en">cunning</bdi>” is hard.</li>`, "<b>&lt;sly&gt;</b>", ">above grade 0<"}},
	} {
		for _, want := range c.want {
			if got := write(t, c.open, "a.md", result); !strings.Contains(got, want) {
				t.Errorf("%q is not in %s", want, got)
			}
		}
	}
}

func TestHTMLTakesItsDirectionFromTheLanguage(t *testing.T) {
	for code, want := range map[string]string{"ar": `lang="ar" dir="rtl"`, "vi": `lang="vi" dir="ltr"`} {
		result := story()
		if result.Language = code; !strings.Contains(write(t, NewHTML, "a.md", result), want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestJSONWritesOneResultALine(t *testing.T) {
	result := story()
	first, second, _ := strings.Cut(write(t, NewJSON, "a.md", result), "\n")
	got, err := schema.DecodeResult([]byte(first))
	if err != nil || !cmp.Equal(got, result) || !strings.Contains(second, `"empty_text"`) {
		t.Errorf("got %s and %s, error %v", first, second, err)
	}
}

func TestAWordIsFoundInEachUnitOfOffsets(t *testing.T) {
	for unit, start := range map[schema.Offsets]int{"": 10, "utf16": 11, "utf8": 18} {
		word := schema.Word{Text: "Ngủ", TextStart: &start, Above: true}
		got := passages(&schema.Result{Sentences: []schema.Sentence{{Text: "Ngủ نام 🦊 Ngủ!", Words: []schema.Word{word}}}}, unit)[0].Parts
		if want := []part{{Text: "Ngủ نام 🦊 "}, {"Ngủ", &word}, {Text: "!"}}; !cmp.Equal(got, want) {
			t.Errorf("%s: got %+v", unit, got)
		}
	}
}

func readCSV(t *testing.T, report string) []map[string]string {
	t.Helper()
	body, marked := strings.CutPrefix(report, "\ufeff")
	records, err := csv.NewReader(strings.NewReader(body)).ReadAll()
	if err != nil || !marked {
		t.Fatalf("%q: byte-order mark %t, error %v", report, marked, err)
	}
	var rows []map[string]string
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, cell := range record {
			row[records[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

func TestCSVPutsEachValueInItsColumn(t *testing.T) {
	result := story()
	documents, sentences := readCSV(t, write(t, documentCSV, "a.md", result)), readCSV(t, write(t, sentenceCSV, "a.md", result))
	for _, c := range []struct{ got, want map[string]string }{
		{documents[0], map[string]string{"id": "fox", "level": "2", "typical_level": "1", "grades": "5 to 7", "share_above": "0.500", "ari": "-1.50", "error": ""}},
		{documents[1], map[string]string{"file": "a.md", "level": "", "error_code": "empty_text"}},
		{sentences[1], map[string]string{"sentence": "2", "level": "3", "above_target": "true", "text": "A cunning fox.", "hard_words": "cunning"}},
	} {
		for column, want := range c.want {
			if c.got[column] != want {
				t.Errorf("%s is %q, want %q", column, c.got[column], want)
			}
		}
	}
}

// saying returns a result that has the same text in each place a user can fill.
func saying(text string) *schema.Result {
	return &schema.Result{
		ID: text, Level: 1, Distribution: []int{1, 0}, Skipped: []schema.Skipped{{Text: text}},
		Sentences: []schema.Sentence{{End: 999, Level: 1, Text: text, Diacritized: text, Words: []schema.Word{{Above: true, Text: text, TextStart: new(0)}}}},
	}
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	const text = "a\x1b[2J\r\n\x07\u009b\u202e\x9bb"
	result := saying(text)
	report := write(t, sentenceTable, text, result)
	obeyed := func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	if strings.ContainsFunc(report, obeyed) || strings.Count(report, "\n") != 7 {
		t.Errorf("got %q", report)
	}
}

func TestSpreadsheetsSeeNoFormula(t *testing.T) {
	for text, want := range map[string]string{"=1+1": "'=1+1", "\t@A1": "' @A1", "-a": "'-a", "\u200f+1": "'+1", "a;=1": "a;'=1", `a, "b"`: `a, "b"`} {
		result := saying(text)
		row := readCSV(t, write(t, sentenceCSV, text, result))[0]
		for _, column := range []string{"id", "file", "text", "hard_words", "diacritized"} {
			if row[column] != want {
				t.Errorf("%s is %q, want %q", column, row[column], want)
			}
		}
	}
}

func TestHTMLKeepsTextAsTextAndNeedsNothingElse(t *testing.T) {
	const text = `"><script>alert(1)</script><img src=x>`
	result := saying(text)
	root, err := html.Parse(strings.NewReader(write(t, NewHTML, text, result)))
	if err != nil {
		t.Fatal(err)
	}
	shown := 0
	for node := range root.Descendants() {
		if node.Type == html.TextNode && strings.HasPrefix(node.Data, text) {
			shown++
		}
		if node.Type == html.ElementNode && (node.Data == "script" || node.Data == "img" || node.Data == "link") {
			t.Errorf("the page has a <%s>", node.Data)
		}
	}
	if shown != 5 {
		t.Errorf("the text is shown %d times, want as heading, sentence, skipped part, entry and failure", shown)
	}
}

func TestHTMLMarksWhatIsAboveTheTarget(t *testing.T) {
	result := story()
	page := write(t, NewHTML, "a.md", result)
	const want = `<p><span class="s5 above" data-level="3">A <b title="Level 3">cunning</b> fox.</span> <span class="s1" data-level="1">It ran.</span> </p>`
	if !strings.Contains(page, want) {
		t.Errorf("%s\nlacks %s", page, want)
	}
}

func TestEachReportShowsABookAndItsChapters(t *testing.T) {
	book := &schema.Result{
		ID: "b.epub", Language: "en", Level: 2, TypicalLevel: 1, Words: 9, Distribution: []int{2, 1},
		Sentences: []schema.Sentence{{Level: 1, Text: "A cat."}, {Level: 1, Text: "A hat."}, {Level: 2, Text: "The owl flew far off."}},
		Parts: []schema.Part{
			{Title: "=Cat", Level: 1, Words: 4, Sentences: schema.Range{End: 2}},
			{Title: "<Owl>\x1b", Grade: new(1.5), Level: 2, Words: 5, Sentences: schema.Range{Start: 2, End: 3}},
		},
	}
	for want, writer := range map[string]func(io.Writer) Writer{
		`2/2 .* 9 +3  b.epub\n.*1/2 .* 4 +2    1. =Cat\n.*A cat.\n.*A hat.\n.*2/2 .* 5 +1    2. <Owl>\x{fffd}\n.*The owl`: func(w io.Writer) Writer { return NewTable(w, true) },
		`\nb.epub,b.epub,,.*,9,3,.*,\r\nb.epub#1,b.epub,'=Cat,.*,4,2,.*,1,,,,\r\nb.epub#2,.*,5,1,.*,2,,,1.5,\r\n$`:        func(w io.Writer) Writer { return NewCSV(w, false) },
		`chapter,.*\r\nb.epub#1,.*A cat.*,1,,,,,,\r\n.*\nb.epub#2,.*,3,0,0,2,.*The owl.*,2,,,1.5,,,\r\n$`:                 func(w io.Writer) Writer { return NewCSV(w, true) },
		`(?s)href="#d1-2"><bdi>2. &lt;Owl&gt;.*<td>1.5</td>.*A hat.*id="d1-2".*The owl`:                                   NewHTML,
	} {
		var out strings.Builder
		w := writer(&out)
		if err := errors.Join(w.Write("b.epub", "", book), w.Close()); err != nil || !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("got %v and\n%s\nwant %s", err, &out, want)
		}
	}
}
