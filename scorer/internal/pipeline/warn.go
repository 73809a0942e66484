package pipeline

import (
	"fmt"
	"strings"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

const (
	// shortWords is the number of words below which a text is very short.
	shortWords = 20
	// The shares of a text's bytes in another language, and skipped for other reasons, that deserve a warning.
	muchForeign, muchSkipped = 0.2, 0.5
	// Verse has verseLines lines or more, and verseShare of its sentences are lines with no stop.
	verseLines, verseShare = 4, 0.6
	// verseBytes is the most that a line of verse has.
	verseBytes = 160
)

func (d *doc) warn(code schema.WarningCode, format string, args ...any) {
	d.warnings = append(d.warnings, schema.Warning{Code: code, Message: fmt.Sprintf(format, args...)})
}

// addWarnings gives the result the reasons to doubt its level.
func addWarnings(d *doc) error {
	if d.result.Words < shortWords {
		d.warn(schema.WarningShortText, "the text has fewer than %d words, so one word can change its level", shortWords)
	}
	if d.isVerse() {
		d.warn(schema.WarningVerse, "most lines are short and have no full stop, as in verse or a list; each was levelled as a sentence, which may understate the level")
	}
	var foreign, other, levelled float64
	for _, skip := range d.skipped {
		if size := float64(skip.End - skip.Start); skip.Reason == schema.SkippedOtherLanguage {
			foreign += size
		} else {
			other += size
		}
	}
	for _, sentence := range d.texts {
		levelled += float64(len(sentence))
	}
	if foreign >= muchForeign*(foreign+levelled) {
		d.warn(schema.WarningOtherLanguage, `much of the text is in another language, and only its %s was levelled; name the other in "language" to level that`, d.language.Name)
	}
	if d.skips() && other > muchSkipped*(other+foreign+levelled) {
		d.warn(schema.WarningMuchSkipped, `over half of the text was left out as not prose; see "skipped", or set "skip" to "none"`)
	}
	d.result.Warnings = append(d.result.Warnings, d.warnings...)
	return nil
}

func (d *doc) isVerse() bool {
	if d.sentSplit() {
		return false
	}
	lines := 0
	for i, sentence := range d.texts {
		if len(sentence) <= verseBytes && !text.EndsSentence(sentence) && strings.Contains(sentence, " ") && d.startsLine(i) {
			lines++
		}
	}
	return lines >= verseLines && float64(lines) >= verseShare*float64(len(d.texts))
}
