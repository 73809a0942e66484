package files

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
)

// readBook yields each chapter that has words.
func (f file) readBook(kind kind, yield func(Input) bool) error {
	opened, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer opened.Close()
	chapters, err := scorer.ReadBook(opened, max(0, f.size), kind == epub)
	if err != nil {
		return at(f.name(), err)
	}
	if len(chapters) == 0 {
		return schema.Errorf(schema.EmptyText, "%s has no text; if its pages are pictures, run text recognition on them first", f.name())
	}
	left := f.size
	for i, chapter := range chapters {
		doc := &schema.Document{ID: f.name(), Text: chapter.Text, Format: schema.FormatText, LineBreaks: schema.BreaksSentence}
		if len(chapters) > 1 {
			doc.ID, doc.Metadata = fmt.Sprintf("%s#%d", f.name(), i+1), chapterMetadata(i+1, chapter.Title)
		}
		input := validated(doc.ID, doc)
		if chapter.Err != nil {
			input.Err = at(doc.ID, chapter.Err)
		}
		input.Bytes = left / int64(len(chapters)-i)
		left -= input.Bytes
		if !yield(input) {
			break
		}
	}
	return nil
}

func chapterMetadata(number int, title string) json.RawMessage {
	encoded, _ := json.Marshal(struct { // A number and a string always encode.
		Chapter int    `json:"chapter"`
		Title   string `json:"title,omitzero"`
	}{number, title})
	return encoded
}
