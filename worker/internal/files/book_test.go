package files

import (
	"bytes"
	"crypto/rand"
	"slices"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
)

func TestABookIsOneDocumentWhateverItIsCalled(t *testing.T) {
	epub, docx := schematest.EPUB("", "<p>a", "<p>b").Zip(t), schematest.DOCX("").Zip(t)
	save(t, map[string]string{"a.EPUB": string(epub), "upload": string(docx), "c.pdf": "\n%PDF-1.7"})
	inputs := slices.Collect(Read([]string{"a.EPUB", "upload", "c.pdf", "-"}, Options{Stdin: bytes.NewReader(epub)}))
	for i, want := range []schema.Document{
		{ID: "a.EPUB", Format: schema.FormatEPUB, File: epub}, {ID: "upload", Format: schema.FormatDOCX, File: docx},
		{ID: "c.pdf", Format: schema.FormatPDF, File: []byte("\n%PDF-1.7")}, {ID: "stdin", Format: schema.FormatEPUB, File: epub},
	} {
		if got := inputs[i].Document; inputs[i].Err != nil || got.ID != want.ID || got.Format != want.Format || !bytes.Equal(got.File, want.File) {
			t.Errorf("%s is read as %s, of %d bytes: %v", want.ID, got.Format, len(got.File), inputs[i].Err)
		}
	}
}

func TestABooksPicturesAreLeftBehind(t *testing.T) {
	picture := make([]byte, 2<<20)
	_, _ = rand.Read(picture)
	pages := schematest.EPUB("", "<p>a")
	save(t, map[string]string{"a.epub": string(pages.With("OPS/cover.JPG", "x"+string(picture)).Zip(t))})
	if input := slices.Collect(Read([]string{"a.epub"}, Options{}))[0]; !bytes.Equal(input.Document.File, pages.Zip(t)) || input.Bytes != Size([]string{"a.epub"}) {
		t.Errorf("%d of %d bytes are kept: %v", len(input.Document.File), input.Bytes, input.Err)
	}
}
