package pdf

import (
	"fmt"
	"slices"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// checkTextLayer refuses a scan and garbled text, and warns where only some of a file is either.
func checkTextLayer(pages []page) (warnings []schema.Warning, err error) {
	withText, letters, garbled := 0, 0, 0
	for _, p := range pages {
		if slices.ContainsFunc(p.lines, func(l line) bool { return l.skip == "" && text.HasLetter(l.text) }) {
			withText++
		}
		letters, garbled = letters+p.letters, garbled+p.garbled
	}
	switch {
	case garbled*5 > letters:
		return nil, schema.Errorf(schema.UnreadableFile,
			"the PDF's text is garbled, since its fonts do not say which letters they draw; export it again, or run text recognition (OCR) on it")
	case withText == 0:
		return nil, schema.Errorf(schema.EmptyText, "the PDF has no text; if it is a scan or its words are pictures, run text recognition (OCR) on it first")
	case withText*10 <= len(pages):
		return nil, schema.Errorf(schema.EmptyText, "only %d of the PDF's %d pages have text; if the rest are scans, run text recognition (OCR) on it first", withText, len(pages))
	case withText*3 < len(pages):
		warnings = append(warnings, schema.Warning{Code: schema.WarningTextMissing, Message: fmt.Sprintf(
			"only %d of the PDF's %d pages have text; if the rest are scans, run text recognition (OCR) on it", withText, len(pages))})
	}
	if garbled*20 > letters {
		warnings = append(warnings, schema.Warning{Code: schema.WarningTextMissing, Message: fmt.Sprintf(
			"about %d%% of the PDF's characters cannot be read; export it again, or run text recognition (OCR) on it", 100*garbled/letters)})
	}
	return warnings, nil
}
