package eval_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
	"github.com/readlevel/readlevel/worker/internal/eval"
)

func dataFile(t *testing.T, name string) io.Reader {
	t.Helper()
	file, err := os.ReadFile(filepath.Join(schematest.DataFolder(t), name))
	if err != nil {
		t.Fatal(err)
	}
	return bytes.NewReader(file)
}

// The built-in bundle's cut points were fitted on BAREC dev, so these floors guard the way
// from text to level. Its model card has the cross-validated figures.
func TestVerifyArabicLevelsOnBARECDev(t *testing.T) {
	labelled, err := eval.ReadLabelled("dev-sentences.csv", dataFile(t, "ar/barec/dev-sentences.csv"))
	if err != nil {
		t.Fatal(err)
	}
	report, err := labelled.Evaluate(t.Context(), natstest.Scorer(t), schema.Document{})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("sentence QWK %.3f, within one %.3f; document QWK %.3f", report.Sentences.QWK, report.Sentences.WithinOne, report.Documents.QWK)
	if report.Sentences.QWK < 0.805 || report.Sentences.WithinOne < 0.67 || report.Documents.QWK < 0.74 {
		t.Error("want at least 0.805, 0.67 and 0.74")
	}
	for _, each := range report.Sentences.Levels[:9] {
		if math.Abs(each.SignedError) > 2.5 {
			t.Errorf("level %d has a mean signed error of %+.1f, want within 2.5", each.Level, each.SignedError)
		}
	}
}

func TestVerifyRunningArabicTextIsLevelledLikeItsSentences(t *testing.T) {
	rows, err := csv.NewReader(dataFile(t, "ar/barec/dev-documents.csv")).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	s, text, level := natstest.Scorer(t), slices.Index(rows[0], "Sentences"), slices.Index(rows[0], "Readability_Level_19")
	qwk := func(column, between string) float64 {
		var table bytes.Buffer
		for _, row := range rows[1:] {
			line, _ := json.Marshal(map[string]string{column: strings.ReplaceAll(row[text], "\n", between), "readability_level_19": row[level]})
			table.Write(append(line, '\n'))
		}
		labelled, err := eval.ReadLabelled("dev-documents.jsonl", &table)
		if err != nil {
			t.Fatal(err)
		}
		report, err := labelled.Evaluate(t.Context(), s, schema.Document{})
		if err != nil {
			t.Fatal(err)
		}
		return report.Documents.QWK
	}
	split, lines, spaces := qwk("sentences", "\n"), qwk("text", "\n"), qwk("text", " ")
	t.Logf("document QWK %.3f from sentences, %.3f joined by line breaks, %.3f joined by spaces", split, lines, spaces)
	if math.Abs(split-lines) > 0.03 {
		t.Error("want the first two within 0.03")
	}
}

func TestVerifyTheOrganisersExampleGivesItsPublishedFigures(t *testing.T) {
	read := func(name string) string {
		content, _ := io.ReadAll(dataFile(t, "ar/barec/"+name)) // It is in memory.
		return string(content)
	}
	report, err := compare(read("dev-sentences.csv"), read("dev-example-predictions.csv"))
	if err != nil {
		t.Fatal(err)
	}
	m := report.Sentences
	got := [...]float64{math.Round(1000 * m.QWK), math.Round(1000 * m.Accuracy), math.Round(1000 * m.WithinOne), math.Round(100 * m.Distance)}
	if want := [...]float64{800, 566, 699, 114}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
