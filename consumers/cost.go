package consumers

import (
	"slices"
	"strings"
	"unicode"
	"unsafe"

	"github.com/readlevel/readlevel/schema"
)

// workload is the amount of text in a document, counted generously.
type workload struct {
	bytes, sentences, words int64
	// markup counts the characters that may open an element of HTML or Markdown.
	markup int64
}

// largestWorkload is the most that a text of that many bytes can hold.
func largestWorkload(bytes int64) workload {
	return workload{bytes: bytes, sentences: min(bytes/2+1, schema.MaxSentences), words: bytes/2 + 1, markup: bytes}
}

// countWorkload measures a document without splitting it properly. A word is a run
// of letters, marks and digits. A sentence begins at the first word after anything
// but spaces and commas.
func countWorkload(doc *schema.Document) workload {
	w := workload{bytes: int64(doc.Size())}
	w.count(doc.Text, doc.Format)
	for _, sentence := range doc.Sentences {
		w.count(sentence, doc.Format)
	}
	if len(doc.Sentences) > 0 {
		w.sentences = int64(len(doc.Sentences))
	}
	w.sentences = min(w.sentences, schema.MaxSentences)
	return w
}

func (w *workload) count(text string, format schema.Format) {
	inWord, inSentence := false, false
	for _, r := range text {
		switch {
		case r == ' ' || r == ',' || r == '،':
			inWord = false
		case r >= 'ء' && r <= 'ْ' || unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsDigit(r):
			if !inWord {
				w.words++
			}
			if !inSentence {
				w.sentences++
			}
			inWord, inSentence = true, true
		default:
			inWord, inSentence = false, false
			if r == '<' || r == '&' || format == schema.FormatMarkdown && strings.ContainsRune("\n*_`[]>#|~!+-\\", r) {
				w.markup++
			}
		}
	}
}

// The live heap that a document takes from its loading until its result is stored.
// BenchmarkDocumentMemory holds these figures against the scorer.
const (
	bytesPerDocument = 16 << 10
	// bytesPerByte is for the body as read, the text, and the prose found in it.
	bytesPerByte     = 4
	bytesPerSentence = 250 + int64(unsafe.Sizeof(schema.Sentence{}))
	bytesPerWord     = 24 + int64(unsafe.Sizeof(schema.Word{}))
	bytesPerElement  = 250
)

// memory estimates the bytes that the workload takes with a document's options.
func (w workload) memory(doc *schema.Document) int64 {
	perByte, perSentence, perWord, perElement := int64(bytesPerByte), bytesPerSentence, int64(0), int64(0)
	if doc.Format == schema.FormatHTML || doc.Format == schema.FormatMarkdown {
		perElement = bytesPerElement
	}
	// Every word may be above a target, but those of a very long text are not listed.
	if doc.Includes(schema.IncludeWords) || (doc.Target != nil || doc.TargetGrade != nil || doc.Includes(schema.IncludeSuggestions)) && w.bytes <= schema.MaxDetailedBytes {
		perWord = bytesPerWord
	}
	for _, part := range slices.Compact(slices.Sorted(slices.Values(doc.Include))) {
		switch part {
		case schema.IncludeFeatures:
			perWord += 220
		case schema.IncludeSuggestions:
			perWord += 60
		case schema.IncludeProbabilities:
			perSentence += 120
		case schema.IncludeReasons:
			perSentence += 900
		case schema.IncludeFormulas:
			perSentence += 280
		case schema.IncludeDiacritics:
			perByte, perSentence = perByte+2, perSentence+100
		}
	}
	return bytesPerDocument + w.bytes*perByte + w.sentences*perSentence + w.words*perWord + w.markup*perElement
}
