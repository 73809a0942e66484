package files

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
	"github.com/readlevel/readlevel/scorer"
)

// story has a title, a paragraph of two sentences with a stressed word, and a
// list of two items.
type story struct{ title, before, stressed, after, first, second string }

// files returns the story in each format.
func (s story) files(t *testing.T) map[string]string {
	t.Helper()
	const nextRun = "</w:t></w:r><w:r><w:t>"
	wrapped := strings.Replace(s.before, " ", "\r\n", 1)
	page := fmt.Sprintf(`<html><head><title>x</title><style>p {}</style></head><body><h1>%s</h1>
		<p>%s<em>%s</em>%s</p><script>y()</script><ul><li>%s</li><li>%s</li></ul></body></html>`,
		s.title, wrapped, s.stressed, strings.ReplaceAll(s.after, ".", "&#46;"), s.first, s.second)
	return map[string]string{
		"a.txt":  fmt.Sprintf("%s\n\n%s%s%s\n\n%s\n\n%s\n", s.title, s.before, s.stressed, s.after, s.first, s.second),
		"b.md":   fmt.Sprintf("# %s\n%s*%s*%s\n```\nsome code\n```\n- %s\n- %s\n", s.title, wrapped, s.stressed, s.after, s.first, s.second),
		"c.html": page,
		"d.epub": string(schematest.EPUB("", page).Zip(t)),
		"e.docx": string(schematest.DOCX(schematest.Paragraph("Heading1", s.title) + schematest.Paragraph("", s.before+nextRun+s.stressed+nextRun+s.after) +
			schematest.Paragraph("List", s.first) + schematest.Paragraph("List", s.second)).Zip(t)),
	}
}

func TestAStoryGetsTheSameSentencesAndLevelsInEveryFormat(t *testing.T) {
	levels, err := scorer.New(scorer.Options{Device: scorer.CPU})
	if err != nil {
		t.Fatal(err)
	}
	defer levels.Close()
	for _, story := range []story{
		{"الثعلب والقمر", "نام الأرنب. إن انعكاس ", "الأشعة", " ظاهرة استرعت انتباه الفلاسفة.", "قطعة جبن", "ماء النهر البارد"},
		{"Cáo con và mặt trăng", "Thỏ đã ngủ. Hiện tượng ", "phản xạ", " là đối tượng nghiên cứu của các triết gia.", "Một chiếc bánh", "Nước sông mát lạnh"},
		{"The Fox and the Moon", "The rabbit slept. Reflection has ", "preoccupied", " philosophers since antiquity.", "A round cheese", "The cold water of the river"},
	} {
		save(t, story.files(t))
		var want []string
		for input := range Read([]string{"."}, Options{}) {
			if input.Err != nil {
				t.Fatal(input.Err)
			}
			got := outline(t, levels, input.Document)
			if want == nil {
				want = got
			}
			if diff := cmp.Diff(want, got); diff != "" || len(got) != 6 {
				t.Errorf("%s gives %q: %s", input.Name, got, diff)
			}
		}
	}
}

// outline returns a document's levels, and each sentence's prose with its level.
func outline(t *testing.T, levels *scorer.Scorer, doc *schema.Document) []string {
	t.Helper()
	doc.Include = []schema.Include{schema.IncludeText}
	result, err := levels.Score(t.Context(), doc)
	if err != nil {
		t.Fatal(err)
	}
	lines := []string{fmt.Sprint(result.Level, result.TypicalLevel, result.Words)}
	for _, s := range result.Sentences {
		lines = append(lines, fmt.Sprint(s.Text, s.Level))
	}
	return lines
}
