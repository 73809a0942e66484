package scorer_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
	"github.com/readlevel/readlevel/scorer"
)

type labelled struct {
	Text, Band   string
	Level, Grade int
}

// readLabelled returns one in every so many documents of a file.
func readLabelled(t *testing.T, name string, every int) (documents []labelled) {
	lines := slices.Collect(bytes.Lines(schematest.Data(t, name)))
	for i := 0; i < len(lines); i += every {
		var document labelled
		if err := json.Unmarshal(lines[i], &document); err != nil {
			t.Fatal(err)
		}
		documents = append(documents, document)
	}
	return documents
}

func TestVerifyPictureBooksHaveLowGrades(t *testing.T) {
	books, s := readLabelled(t, "vi/text/picture-books.jsonl.xz", 1), open(t, scorer.Options{})
	var grades []int
	for _, book := range books {
		grades = append(grades, score(t, s, schema.Document{Language: "vi", Text: book.Text}).Level)
	}
	slices.Sort(grades)
	if t.Log(grades); grades[len(grades)/2] > 3 {
		t.Error("want a median grade of 3 or below")
	}
}

func TestVerifyHalfALongDocumentHasTheGradeOfTheWhole(t *testing.T) {
	documents, s := readLabelled(t, "vi/bands.jsonl.xz", 7), open(t, scorer.Options{})
	var long, agree int
	for _, each := range documents {
		if strings.Count(each.Text, " ") < 600 {
			continue
		}
		middle := len(each.Text)/2 + max(strings.Index(each.Text[len(each.Text)/2:], " "), 0)
		whole := score(t, s, schema.Document{Language: "vi", Text: each.Text}).Level
		half := score(t, s, schema.Document{Language: "vi", Text: each.Text[:middle]}).Level
		if long++; max(whole-half, half-whole) <= 1 {
			agree++
		}
	}
	if t.Logf("%d of %d agree within one grade", agree, long); long == 0 || 10*agree < 9*long {
		t.Error("want 90%")
	}
}

// The bundles learnt from these texts, so this measures no accuracy. It fails if
// the analysis has changed under them, and they need rebuilding.
func TestVerifyLevelBundlesStillFitTheirTrainingTexts(t *testing.T) {
	models := map[string]string{"en": "en-onestop", "vi": "vi-grade"}
	for name, hit := range map[string]func(labelled, *schema.Result) bool{
		"en/onestop.jsonl.xz": func(l labelled, r *schema.Result) bool { return r.Level == l.Level },
		"vi/grades.jsonl.xz":  func(l labelled, r *schema.Result) bool { return (r.Level <= 6) == (l.Grade <= 6) },
		"vi/bands.jsonl.xz": func(l labelled, r *schema.Result) bool {
			return []string{"easy", "medium", "difficult"}[r.Coarse["band"]-1] == l.Band
		},
	} {
		t.Run(name, func(t *testing.T) {
			documents, s := readLabelled(t, name, 5), open(t, scorer.Options{})
			var tried, hits int
			for i := 0; i < len(documents); i += 1 + len(documents)/200 {
				if tried++; hit(documents[i], score(t, s, schema.Document{Language: name[:2], Model: models[name[:2]], Text: documents[i].Text})) {
					hits++
				}
			}
			if t.Logf("%d of %d", hits, tried); 100*hits < 85*tried {
				t.Error("want 85%")
			}
		})
	}
}
