package schema

import (
	"encoding/json"
	"strings"
)

// Result answers one document. It has either a Level or an Error.
type Result struct {
	ID       string `json:"id,omitzero"`
	Revision *int64 `json:"revision,omitzero"`
	// Seq is the document's sequence number in its stream, as in its PubAck.
	Seq      uint64          `json:"seq,omitzero"`
	Metadata json.RawMessage `json:"metadata,omitzero"`

	Language string `json:"language,omitzero"`
	// Model is the bundle's name and content hash: "ar-barec@3f9c1a2e".
	Model string `json:"model,omitzero"`
	Scale string `json:"scale,omitzero"`
	Level int    `json:"level,omitzero"`
	Label string `json:"label,omitzero"`
	// TypicalLevel is the median level of the distinct sentences, weighted by words.
	TypicalLevel int `json:"typical_level,omitzero"`
	// Grade is the school grade whose books read like the text, from 0 to [MaxGrade].
	// It is nil for a bundle that has no grades, as one on a publisher's own scale.
	Grade *float64 `json:"grade,omitzero"`
	// Grades is the likely range around Grade, such as "2-3", and Ages the ages of its pupils.
	Grades string `json:"grades,omitzero"`
	Ages   string `json:"ages,omitzero"`
	// CEFR is the approximate level for learners of the language, such as "B1".
	CEFR string `json:"cefr,omitzero"`
	// Coarse gives the level on other scales, by their names.
	Coarse map[string]int `json:"coarse,omitzero"`
	// Words counts the text's words.
	Words int `json:"words,omitzero"`
	// Distribution counts the sentences at each level, from level 1.
	Distribution []int `json:"distribution,omitzero"`
	// Hardest indexes the hardest of Sentences, the very hardest first.
	Hardest []int `json:"hardest,omitzero"`

	Target   *Target            `json:"target,omitzero"`
	Formulas *Formulas          `json:"formulas,omitzero"`
	Features map[string]float32 `json:"features,omitzero"`

	// Warnings give reasons to doubt the level.
	Warnings []Warning `json:"warnings,omitzero"`

	// Parts are the chapters of a file that has several. They cover Sentences, in order.
	Parts []Part `json:"parts,omitzero"`

	Sentences []Sentence `json:"sentences,omitzero"`
	// Skipped lists what was not levelled, other than markup, in order.
	Skipped []Skipped `json:"skipped,omitzero"`
	// Wordless lists the lines that have no letter and are in no sentence, such as "* * *",
	// in order. It comes with [IncludeText].
	Wordless []Line `json:"wordless,omitzero"`
	// Object names the Object Store entry that holds the whole of a result too
	// large for a message. The message then lacks Sentences, Skipped and Wordless.
	Object string `json:"object,omitzero"`

	Timings *Timings `json:"timings_ms,omitzero"`
	Error   *Error   `json:"error,omitzero"`
}

// Part is a chapter of a book.
type Part struct {
	Title string `json:"title,omitzero"`
	// Grade is nil if the bundle gives no grades.
	Grade *float64 `json:"grade,omitzero"`
	Level int      `json:"level"`
	Words int      `json:"words"`
	// Sentences indexes the result's sentences.
	Sentences Range `json:"sentences"`
}

// Range is a half-open range of indexes.
type Range struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Sentence is one sentence's level. Start and End are half-open offsets into
// the text as sent, in the unit that the document asked for.
type Sentence struct {
	Start int `json:"start"`
	End   int `json:"end"`
	Level int `json:"level"`
	// Confidence is the probability that the true level is within one of Level.
	Confidence float32 `json:"confidence"`
	// Above is set when Level exceeds the document's target.
	Above         bool      `json:"above,omitzero"`
	Probabilities []float32 `json:"probabilities,omitzero"`
	Diacritized   string    `json:"diacritized,omitzero"`
	// Doubtful lists the words of Diacritized whose added marks may well be wrong.
	// Its offsets are into Diacritized.
	Doubtful []Span `json:"doubtful,omitzero"`
	// Text is the sentence without markup, and NewLine is set if it starts a line
	// or a paragraph. Both come with [IncludeText].
	Text    string `json:"text,omitzero"`
	NewLine bool   `json:"new_line,omitzero"`
	// Words holds all words when they were asked for, and otherwise those above
	// the document's target.
	Words []Word `json:"words,omitzero"`
	// Reasons say what makes the sentence hard, the weightiest first. They come with [IncludeReasons].
	Reasons []Reason `json:"reasons,omitzero"`
}

// Span is a half-open range of offsets, in the unit that the document asked for.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Line is a line of the text, without markup. Its offsets are counted as a [Sentence]'s are.
type Line struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// Word is one word's analysis. Its offsets have the origin of its sentence's.
type Word struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Lemma string `json:"lemma"`
	// POS is a Universal Dependencies tag.
	POS   string `json:"pos"`
	Level int    `json:"level,omitzero"`
	// Above is set when Level exceeds the document's target.
	Above bool `json:"above,omitzero"`
	// Segments lists an Arabic word's clitics and base.
	Segments []string `json:"segments,omitzero"`
	// Text is the word without markup, and TextStart its offset in the sentence's
	// Text. Both come with [IncludeText].
	Text      string `json:"text,omitzero"`
	TextStart *int   `json:"text_start,omitzero"`
	// Suggestions are easier words for it, the best first. They come with [IncludeSuggestions].
	Suggestions []Suggestion `json:"suggestions,omitzero"`
}

// Target says how much of a text lies above the level that it is meant for.
type Target struct {
	// Level is the target, or the level that books of the target Grade seldom pass.
	Level int  `json:"level"`
	Grade *int `json:"grade,omitzero"`
	// Met is set when the document's level or rounded grade does not exceed the
	// target, or when no sentence does.
	Met            bool `json:"met"`
	SentencesAbove int  `json:"sentences_above"`
	// ShareAbove is the share of the words that stand in those sentences.
	ShareAbove float32 `json:"share_above"`
}

// Timings says where a document's time went, in milliseconds.
type Timings struct {
	// Queue is the wait for a place in a batch.
	Queue     float64 `json:"queue"`
	Prepare   float64 `json:"prepare"`
	Inference float64 `json:"inference"`
}

// NewResult returns a result that names doc and says nothing else yet. It leaves
// out an ID or metadata that the document was refused for.
func NewResult(doc *Document) *Result {
	result := &Result{Revision: doc.Revision}
	if len(doc.ID) <= MaxIDBytes {
		result.ID = strings.ToValidUTF8(doc.ID, "\ufffd")
	}
	if len(doc.Metadata) <= MaxMetadataBytes && isObject(doc.Metadata) {
		result.Metadata = doc.Metadata
	}
	return result
}

// Failed returns the result that tells doc's sender of err.
func Failed(doc *Document, err error) *Result {
	result, cause := NewResult(doc), AsError(err)
	result.Error = &Error{Code: cause.Code, Message: strings.ToValidUTF8(cause.Message, "\ufffd")}
	return result
}
