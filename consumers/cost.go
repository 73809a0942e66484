package consumers

import (
	"unicode"
	"unsafe"

	"github.com/readlevel/readlevel/schema"
)

// workload is the amount of text in a document, counted generously.
type workload struct{ bytes, sentences, words int64 }

// largestWorkload is the most that a text of that many bytes can hold.
func largestWorkload(bytes int64) workload {
	return workload{bytes: bytes, sentences: min(bytes/2+1, schema.MaxSentences), words: bytes/2 + 1}
}

// countWorkload measures a document without splitting it properly. A word is a run
// of letters, marks and digits. A sentence begins at the first word after anything
// but spaces and commas.
func countWorkload(doc *schema.Document) workload {
	w := workload{bytes: int64(doc.Size())}
	w.count(doc.Text)
	for _, sentence := range doc.Sentences {
		w.count(sentence)
	}
	if len(doc.Sentences) > 0 {
		w.sentences = int64(len(doc.Sentences))
	}
	w.sentences = min(w.sentences, schema.MaxSentences)
	return w
}

func (w *workload) count(text string) {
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
		}
	}
}

// The live heap that a document takes from its loading until its result is stored.
// BenchmarkDocumentMemory holds these figures against the scorer.
const (
	bytesPerDocument = 16 << 10
	// bytesPerByte is for the body as read, the text, and the prose found in it.
	bytesPerByte     = 4
	bytesPerSentence = 200 + int64(unsafe.Sizeof(schema.Sentence{}))
	bytesPerWord     = 24 + int64(unsafe.Sizeof(schema.Word{}))
)

// memory estimates the bytes that the workload takes with a document's options.
func (w workload) memory(doc *schema.Document) int64 {
	perByte, perSentence, perWord := int64(bytesPerByte), bytesPerSentence, int64(0)
	if doc.Target != nil || doc.TargetGrade != nil {
		perWord = bytesPerWord // Every word may be above the target.
	}
	for _, part := range doc.Include {
		switch part {
		case schema.IncludeWords:
			perWord = max(perWord, bytesPerWord)
		case "suggestions":
			perWord = 2 * bytesPerWord
		case schema.IncludeProbabilities:
			perSentence += 100
		case "reasons":
			perSentence += 400
		case schema.IncludeDiacritics, schema.IncludeFormulas:
			perByte += 2
		default:
			perByte++
		}
	}
	return bytesPerDocument + w.bytes*perByte + w.sentences*perSentence + w.words*perWord
}
