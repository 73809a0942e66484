package scorer_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
	"github.com/readlevel/readlevel/scorer"
)

// passage is a row of a JSON Lines file of texts.
type passage struct {
	Language string `json:"language"`
	Text     string `json:"text"`
	Credit   string `json:"credit"`
}

// readPassages gives the rows that name no language that of their folder.
func readPassages(t *testing.T, name string) (rows []passage) {
	for line := range bytes.Lines(schematest.Data(t, name+".jsonl.xz")) {
		row := passage{Language: name[:2]}
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		if strings.TrimSpace(row.Text) != "" {
			rows = append(rows, row)
		}
	}
	return rows
}

func pictureBookPassages(t *testing.T) []passage {
	return slices.Concat(readPassages(t, "ar/text/picture-books"), readPassages(t, "vi/text/picture-books"), readPassages(t, "picture-book-levels"))
}

func barecPassages(t *testing.T) (rows []passage) {
	stored, err := os.ReadFile(filepath.Join(schematest.DataFolder(t), "ar/barec/dev-documents.csv"))
	if err != nil {
		t.Fatal(err)
	}
	table, err := csv.NewReader(bytes.NewReader(stored)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, cells := range table[1:] {
		rows = append(rows, passage{Language: "ar", Text: cells[slices.Index(table[0], "Sentences")]})
	}
	return rows
}

// sentencesOf returns the sentences that would be levelled, with no model run.
func sentencesOf(t *testing.T, s *scorer.Scorer, doc schema.Document) (language string, sentences []string) {
	t.Helper()
	doc.ID = "test"
	var got struct {
		Language  string    `json:"language"`
		Sentences []passage `json:"sentences"`
	}
	exported, err := s.Features(t.Context(), &doc, scorer.FeatureOptions{Variants: []string{"text"}})
	if err = cmp.Or(err, json.Unmarshal(exported, &got)); err != nil {
		t.Errorf("%.60q: %v", doc.Text, err)
		return "", nil
	}
	for _, sentence := range got.Sentences {
		sentences = append(sentences, sentence.Text)
	}
	return got.Language, sentences
}

func TestVerifyThePictureBooksCreditsAreSkipped(t *testing.T) {
	s := open(t, scorer.Options{})
	for _, book := range pictureBookPassages(t) {
		_, want := sentencesOf(t, s, schema.Document{Text: book.Text, Language: book.Language, Skip: schema.SkipNone})
		credit := cmp.Or(book.Credit, "License: [CC-BY] Text: Ada Obi Illustration: Tom Reed Language: "+book.Language)
		lines := regexp.MustCompile(` (\w+:)`).ReplaceAllString(credit, "\n$1")
		for _, sent := range []string{book.Text, book.Text + "\n" + credit, book.Text + "\n" + lines, lines + "\n\n" + book.Text} {
			if language, got := sentencesOf(t, s, schema.Document{Text: sent}); language != book.Language || !slices.Equal(got, want) {
				t.Errorf("with %q, %.40q is %s and has %d sentences, want %d", credit, book.Text, language, len(got), len(want))
			}
		}
	}
}

func TestVerifyNumberingLinesOrDroppingStopsSeldomChangesABooksLevel(t *testing.T) {
	s, books := open(t, scorer.Options{}), pictureBookPassages(t)
	for name, change := range map[string]func(number int, line string) string{
		"numbered": func(number int, line string) string { return fmt.Sprintf("%d. %s", number, line) },
		"no stops": func(_ int, line string) string { return strings.TrimSuffix(line, ".") },
	} {
		var moved int
		for _, book := range books {
			lines := strings.FieldsFunc(book.Text, func(r rune) bool { return r == '\n' })
			for i, line := range lines {
				lines[i] = change(i+1, line)
			}
			before := score(t, s, schema.Document{Language: book.Language, Text: book.Text})
			if after := score(t, s, schema.Document{Language: book.Language, Text: strings.Join(lines, "\n")}); after.Level != before.Level {
				moved++
			}
		}
		if t.Logf("%s: %d of %d change", name, moved, len(books)); 60*moved > len(books) {
			t.Errorf("%s: want at most one in sixty", name)
		}
	}
}

// Many Vietnamese passages close with their author or a glossary. Any other skipped sentence
// counts as wrong here, even a magazine's credit, so the figures are upper bounds.
func TestVerifyProseIsSeldomSkipped(t *testing.T) {
	s := open(t, scorer.Options{})
	for name, passages := range map[string][]passage{
		"BAREC dev":      barecPassages(t),
		"Vietnamese":     slices.Concat(readPassages(t, "vi/grades"), readPassages(t, "vi/primary")),
		"OneStopEnglish": readPassages(t, "en/onestop"),
	} {
		var total, skipped, wrong int
		for _, p := range passages {
			_, all := sentencesOf(t, s, schema.Document{Text: p.Text, Language: p.Language, Skip: schema.SkipNone})
			language, kept := sentencesOf(t, s, schema.Document{Text: p.Text})
			if language != p.Language {
				t.Errorf("%.60q is taken for %q", p.Text, language)
			}
			total, skipped = total+len(all), skipped+len(all)-len(kept)
			for _, sentence := range all {
				if len(kept) > 0 && kept[0] == sentence {
					kept = kept[1:]
				} else if len(kept) > 0 || p.Language != "vi" || strings.HasSuffix(sentence, ".") && !strings.ContainsAny(sentence, ":()") {
					wrong++
				}
			}
		}
		t.Logf("%s: of %d sentences, %d skipped and at most %d (%.2f%%) wrongly", name, total, skipped, wrong, 100*float64(wrong)/float64(total))
		if 200*wrong >= total {
			t.Errorf("%s: want under 0.5%%", name)
		}
	}
}
