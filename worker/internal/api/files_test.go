package api_test

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/consumers/client"
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
)

// scoreFile returns a file's result over HTTP, and fails the test unless JetStream gives the same.
func (s *server) scoreFile(t *testing.T, stream *client.Client, name string, file []byte) *schema.Result {
	t.Helper()
	want, err := stream.Score(t.Context(), &schema.Document{ID: name, File: file, Format: schema.Format(filepath.Ext(name)[1:])})
	check(t, err)
	got := s.post(t, "/v1/score?id="+name, string(file)).result(t)
	sameLevels(t, got, want)
	return got
}

func sentences(result *schema.Result) (texts []string) {
	for _, sentence := range result.Sentences {
		texts = append(texts, sentence.Text)
	}
	return texts
}

func TestFiles(t *testing.T) {
	t.Parallel()
	s := startWorker(t)
	stream, _ := s.client(t, "default")
	const duck, hen = "The duck swam on the pond.", "The hen, who was astonished, observed her companion."

	t.Run("a book has one result, with its chapters", func(t *testing.T) {
		para := schematest.Paragraph
		for name, file := range map[string][]byte{
			"a.docx": schematest.DOCX(para("Heading1", "The duck") + para("", duck) + para("Heading1", "The hen") + para("", hen)).Zip(t),
			"a.epub": schematest.EPUB(schematest.Entry("p0.xhtml", "The duck")+schematest.Entry("p0.xhtml#b", "The hen"), "<h1>The duck</h1>"+duck+`<h1 id="b">The hen</h1>`+hen).Zip(t),
			"a.pdf": schematest.PDF{Pages: []string{
				schematest.Lines(72, 700, 18, "The duck") + schematest.Lines(72, 650, 12, duck), schematest.Lines(72, 700, 18, "The hen") + schematest.Lines(72, 650, 12, hen),
			}}.Bytes(),
		} {
			result := s.scoreFile(t, stream, name, file)
			if !slices.Equal(sentences(result), []string{"The duck", duck, "The hen", hen}) || len(result.Parts) != 2 {
				t.Fatalf("%s: %+v", name, result)
			}
			for i, chapter := range [][2]string{{"The duck", duck}, {"The hen", hen}} {
				alone := s.post(t, "/v1/score?language=en", chapter[0]+"\n\n"+chapter[1]).result(t)
				part := result.Parts[i]
				if part.Title != chapter[0] || part.Words != alone.Words || part.Sentences != (schema.Range{Start: 2 * i, End: 2*i + 2}) ||
					(part.Grade == nil) != (alone.Grade == nil) || part.Grade != nil && (*part.Grade != *alone.Grade || part.Level != alone.Level) {
					t.Errorf("%s: the part %+v is alone %+v", name, part, alone)
				}
			}
		}
	})

	t.Run("a file gives its prose and no more", func(t *testing.T) {
		const svg = `<svg xmlns="http://www.w3.org/2000/svg"><title>Picture 1</title><text x="1" y="9">` + duck + "</text></svg>"
		drawn := schematest.EPUB("", svg)
		for name, parts := range map[string]schematest.Parts{
			"drop-cap.docx":   schematest.DOCX(`<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr><w:r><w:t>T</w:t></w:r></w:p>` + schematest.Paragraph("", duck[1:])),
			"chunk.docx":      schematest.DOCX(`<w:altChunk r:id="c"/>`).With("word/_rels/body.xml.rels", `<Relationships><Relationship Id="c" Target="c.html"/></Relationships>`, "word/c.html", "<p>"+duck),
			"page-break.epub": schematest.EPUB("", `<p>The duck <span epub:type="pagebreak" title="4">swam on the pond.</span></p>`),
			"inline-svg.epub": schematest.EPUB("", "<div>"+svg+"</div>"),
			"svg-page.epub":   drawn.With("OPS/book.opf", strings.Replace(drawn["OPS/book.opf"], "application/xhtml+xml", "image/svg+xml", 1)),
			"svg-image.epub":  schematest.EPUB("", `<img src="art/1.svg"/>`).With("OPS/art/1.svg", svg),
			"imprint.epub": schematest.EPUB("", `<body><section epub:type="imprint"><p>Friends of the library prepared this printing.</p></section>`, duck,
				`<body><section epub:type="colophon"><p>The type was cut in Leiden.</p></section>`),
		} {
			result := s.scoreFile(t, stream, name, parts.Zip(t))
			if !slices.Equal(sentences(result), []string{duck}) || name == "imprint.epub" && len(result.Skipped) != 2 {
				t.Errorf("%s gives %q, skips %v: %v", name, sentences(result), result.Skipped, result.Error)
			}
		}
	})

	t.Run("skipping nothing levels a contents entry, but no deleted words", func(t *testing.T) {
		file := schematest.DOCX(schematest.Paragraph("TOC1", "Ducks") + "<w:del>" + schematest.Paragraph("", hen) + "</w:del>" + schematest.Paragraph("", duck))
		if got := sentences(s.post(t, "/v1/score?skip=none", string(file.Zip(t))).result(t)); !slices.Equal(got, []string{"Ducks", duck}) {
			t.Errorf("got %q", got)
		}
	})

	t.Run("a bad file gets its error", func(t *testing.T) {
		for name, file := range map[string]string{"a.pdf": "%PDF-1.7 and no more", "a.docx": "PK\x03\x04 and no more"} {
			if failure := s.scoreFile(t, stream, name, []byte(file)).Error; failure == nil || failure.Code != schema.UnreadableFile {
				t.Errorf("%s gives %v", name, failure)
			}
		}
	})

	t.Run("a story is the same in every format", func(t *testing.T) {
		folder := t.TempDir()
		stories := writeStories(t, folder)
		for _, maker := range []string{"soffice", "chromium"} {
			t.Run(maker, func(t *testing.T) {
				for _, path := range export(t, maker, folder) {
					file, err := os.ReadFile(path)
					check(t, err)
					name := filepath.Base(path)
					got := s.scoreFile(t, stream, name, file)
					want := s.post(t, "/v1/score?include=text", stories[strings.TrimSuffix(name, filepath.Ext(name))]).result(t)
					if got.Words != want.Words || len(got.Sentences) != len(want.Sentences) || math.Abs(gradeOf(got)-gradeOf(want)) > 0.3 {
						t.Errorf("%s has grade %v for %v (%v):\n got %q\nwant %q", name, gradeOf(got), gradeOf(want), got.Error, sentences(got), sentences(want))
					}
				}
			})
		}
	})
}

func gradeOf(result *schema.Result) float64 { return *cmp.Or(result.Grade, new(float64(result.Level))) }

// writeStories writes a web page for each story, in type so large that it runs over pages. It returns the texts by name.
func writeStories(t *testing.T, folder string) map[string]string {
	stories := map[string]string{"ar-vowelled": "خَرَجَتْ لَيْلَى إِلَى الحَدِيقَةِ فِي الصَّبَاحِ، وَرَأَتْ عُصْفُورًا صَغِيرًا لَا يَسْتَطِيعُ أَنْ يَطِيرَ.\n\n" +
		"حَمَلَتْهُ بِيَدَيْهَا إِلَى البَيْتِ (وَكَانَ عُمْرُهَا 10 سَنَوَاتٍ)، ثُمَّ أَطْعَمَتْهُ حَتَّى صَارَ قَوِيًّا."}
	for _, name := range []string{"ar-2-kite", "vi-rain", "en-bees"} {
		text, err := os.ReadFile("../../../docs/samples/" + name + ".txt")
		check(t, err)
		stories[name] = string(text)
	}
	for name, text := range stories {
		direction := map[bool]string{true: "rtl", false: "ltr"}[name[:2] == "ar"]
		page := `<!doctype html><meta charset="utf-8"><title>A story</title>`
		for paragraph := range strings.Lines(text) {
			page += fmt.Sprintf(`<p dir="%s" style="font-size: 34pt; text-align: justify">%s</p>`, direction, html.EscapeString(paragraph))
		}
		check(t, os.WriteFile(filepath.Join(folder, name+".html"), []byte(page), 0o600))
	}
	return stories
}

// export has LibreOffice or Chromium save the web pages in a folder, and returns the files that it made.
func export(t *testing.T, maker, folder string) []string {
	if _, err := exec.LookPath(maker); err != nil {
		t.Skipf("%s is not on PATH", maker)
	}
	pages, err := filepath.Glob(filepath.Join(folder, "*.html"))
	check(t, err)
	out, profile := t.TempDir(), filepath.Join(folder, maker)
	var commands [][]string
	if maker == "soffice" {
		for _, format := range []string{"docx", "epub", "pdf"} {
			commands = append(commands, append([]string{"-env:UserInstallation=file://" + profile, "--infilter=HTML (StarWriter)", "--convert-to", format, "--outdir", out}, pages...))
		}
	} else {
		for _, page := range pages {
			commands = append(commands, []string{
				"--no-sandbox", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--user-data-dir=" + profile,
				"--print-to-pdf=" + filepath.Join(out, strings.TrimSuffix(filepath.Base(page), "html")+"pdf"), page,
			})
		}
	}
	for _, args := range commands {
		if output, err := exec.CommandContext(t.Context(), maker, append([]string{"--headless"}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", maker, err, output)
		}
	}
	made, err := filepath.Glob(filepath.Join(out, "*.*"))
	if err != nil || len(made) < len(pages) {
		t.Fatalf("%s made %q: %v", maker, made, err)
	}
	return made
}
