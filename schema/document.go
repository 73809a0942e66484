package schema

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits on one document. Past them it is refused with [TooLarge].
const (
	MaxTextBytes     = 32 << 20
	MaxFileBytes     = 128 << 20
	MaxSentences     = 500_000
	MaxSentenceBytes = 256 << 10
	// MaxDetailedBytes is the most text whose words, their suggestions or features a result gives.
	MaxDetailedBytes = 8 << 20
	MaxIDBytes       = 1 << 10
	MaxMetadataBytes = 64 << 10
	// MaxKnownWordsBytes bounds the known words, all together.
	MaxKnownWordsBytes = 256 << 10
)

// Document asks for the level of a text. ID and exactly one of Text, Sentences,
// File and Object are required; the zero value of any other field is its default.
type Document struct {
	ID string `json:"id"`
	// Revision orders the drafts of one ID: higher is newer.
	Revision *int64 `json:"revision,omitzero"`
	// Metadata is a JSON object that the result returns as sent.
	Metadata json.RawMessage `json:"metadata,omitzero"`

	Text string `json:"text,omitzero"`
	// Sentences are already split: each gets one level, in order.
	Sentences []string `json:"sentences,omitzero"`
	// File holds a DOCX, EPUB or PDF file, as Format says. No JSON message carries
	// one: it travels as an Object Store entry or an HTTP body.
	File []byte `json:"-"`
	// CheckText, if set, is given the text of File once that has been read. An error
	// from it ends the scoring, so a caller can refuse a small file that holds much.
	CheckText func(text string) error `json:"-"`
	// Object names the entry of the tenant's Object Store that holds the text or file.
	Object string `json:"object,omitzero"`

	// Language is a tag such as "ar" or "ar-EG". When empty it is detected.
	Language   string     `json:"language,omitzero"`
	Format     Format     `json:"format,omitzero"`
	LineBreaks LineBreaks `json:"line_breaks,omitzero"`
	Skip       Skip       `json:"skip,omitzero"`

	// Model names a bundle. When empty it is the language's default.
	Model string `json:"model,omitzero"`
	// Target is the level that the text is meant for.
	Target *int `json:"target,omitzero"`
	// TargetGrade is the school grade that it is meant for, in place of Target.
	TargetGrade *int `json:"target_grade,omitzero"`
	// KnownWords are words that the reader knows. Any form of one counts as an easy word.
	KnownWords []string  `json:"known_words,omitzero"`
	Aggregate  Aggregate `json:"aggregate,omitzero"`
	Include    []Include `json:"include,omitzero"`
	Offsets    Offsets   `json:"offsets,omitzero"`
}

// Format is the markup of a document's text, or the kind of its file.
type Format string

// The formats. The first is the default.
const (
	FormatText     Format = "text"
	FormatHTML     Format = "html"
	FormatMarkdown Format = "markdown"
	FormatDOCX     Format = "docx"
	FormatEPUB     Format = "epub"
	FormatPDF      Format = "pdf"
)

// LineBreaks says which line breaks of a plain text end a sentence.
type LineBreaks string

// The readings of a line break. The first is the default.
const (
	// BreaksAuto ends a sentence at each break, except in a wrapped paragraph.
	BreaksAuto LineBreaks = "auto"
	// BreaksSentence ends a sentence at each break.
	BreaksSentence LineBreaks = "sentence"
	// BreaksSpace ends a sentence at blank lines only.
	BreaksSpace LineBreaks = "space"
)

// Aggregate is a way from sentence levels to a document's level.
type Aggregate string

// The aggregates. The first is the default.
const (
	AggregateCalibrated Aggregate = "calibrated"
	AggregateMax        Aggregate = "max"
	AggregateP90        Aggregate = "p90"
	AggregateMean       Aggregate = "mean"
)

// Include is an optional part of a result.
type Include string

// The optional parts.
const (
	IncludeWords         Include = "words"
	IncludeFormulas      Include = "formulas"
	IncludeDiacritics    Include = "diacritics"
	IncludeFeatures      Include = "features"
	IncludeProbabilities Include = "probabilities"
	IncludeText          Include = "text"
	IncludeReasons       Include = "reasons"
	IncludeSuggestions   Include = "suggestions"
)

// Offsets is the unit that a result counts positions in.
type Offsets string

// The units. The first is the default.
const (
	OffsetsCodepoint Offsets = "codepoint"
	OffsetsUTF16     Offsets = "utf16"
	OffsetsUTF8      Offsets = "utf8"
)

// Includes reports whether the document asks for an optional part.
func (d *Document) Includes(part Include) bool { return slices.Contains(d.Include, part) }

// Validate returns an [*Error] for the first thing that is wrong with the
// document whatever bundles a worker has.
func (d *Document) Validate() error {
	for _, err := range []*Error{
		d.checkIdentity(),
		d.checkBody(),
		oneOf("format", d.Format, FormatText, FormatHTML, FormatMarkdown, FormatDOCX, FormatEPUB, FormatPDF),
		d.checkFile(),
		oneOf("line_breaks", d.LineBreaks, BreaksAuto, BreaksSentence, BreaksSpace),
		oneOf("skip", d.Skip, SkipAuto, SkipNone),
		oneOf("aggregate", d.Aggregate, AggregateCalibrated, AggregateMax, AggregateP90, AggregateMean),
		oneOf("offsets", d.Offsets, OffsetsCodepoint, OffsetsUTF16, OffsetsUTF8),
		d.checkInclude(),
		d.checkReader(),
	} {
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *Document) checkIdentity() *Error {
	switch {
	case strings.TrimSpace(d.ID) == "":
		return Errorf(MissingID, `the document has no "id"; give it a name of your choice`)
	case len(d.ID) > MaxIDBytes:
		return Errorf(TooLarge, `"id" has %d bytes; the limit is %d`, len(d.ID), MaxIDBytes)
	case len(d.Metadata) > MaxMetadataBytes:
		return Errorf(TooLarge, `"metadata" has %d bytes; the limit is %d`, len(d.Metadata), MaxMetadataBytes)
	case len(d.Metadata) > 0 && !isObject(d.Metadata):
		return Errorf(InvalidValue, `"metadata" must be an object`)
	}
	return nil
}

func (d *Document) checkBody() *Error {
	bodies := 0
	for _, given := range []bool{d.Text != "", len(d.Sentences) > 0, len(d.File) > 0, d.Object != ""} {
		if given {
			bodies++
		}
	}
	switch {
	case bodies == 0:
		return Errorf(EmptyText, `the text is empty; put it in "text", "sentences" or "object"`)
	case bodies > 1:
		return Errorf(InvalidValue, `give only one of "text", "sentences" and "object"`)
	case len(d.Sentences) > MaxSentences:
		return TooManySentences()
	case d.Size() > MaxTextBytes:
		return Errorf(TooLarge, "the text has %d bytes and the limit is %d MiB; send it in parts", d.Size(), MaxTextBytes>>20)
	case d.Size() > MaxDetailedBytes && (d.Includes(IncludeWords) || d.Includes(IncludeFeatures)):
		return Errorf(TooLarge, `the text has %d bytes, and "words" and "features" are given for up to %d MiB; leave them out, or send it in parts`,
			d.Size(), MaxDetailedBytes>>20)
	}
	return d.checkEncoding()
}

func (d *Document) checkInclude() *Error {
	for _, part := range d.Include {
		if part == "" {
			return Errorf(InvalidValue, `"include" holds an empty name; remove it`)
		}
		err := oneOf("include", part, IncludeWords, IncludeFormulas, IncludeDiacritics, IncludeFeatures, IncludeProbabilities, IncludeText,
			IncludeReasons, IncludeSuggestions)
		if err != nil {
			return err
		}
	}
	return nil
}

// checkReader checks what the document says of its reader.
func (d *Document) checkReader() *Error {
	size := 0
	for _, word := range d.KnownWords {
		if size += len(word) + 1; !utf8.ValidString(word) {
			return notUTF8(`"known_words"`, word)
		}
	}
	switch {
	case size > MaxKnownWordsBytes:
		return Errorf(TooLarge, `"known_words" has %d bytes; the limit is %d KiB`, size, MaxKnownWordsBytes>>10)
	case d.TargetGrade != nil && d.Target != nil:
		return Errorf(InvalidValue, `give only one of "target" and "target_grade"`)
	case d.TargetGrade != nil && (*d.TargetGrade < 0 || *d.TargetGrade > MaxGrade):
		return Errorf(InvalidValue, `"target_grade" cannot be %d; grades run from 0 (kindergarten) to %d (university)`, *d.TargetGrade, MaxGrade)
	}
	return nil
}

// Size returns the bytes of text that the document carries, which leaves out a File.
func (d *Document) Size() int {
	size := len(d.Text)
	for _, sentence := range d.Sentences {
		size += len(sentence)
	}
	return size
}

// TooManySentences returns the error for a document past [MaxSentences].
func TooManySentences() *Error {
	return Errorf(TooLarge, "the text has more than %d sentences; send it in parts", MaxSentences)
}

func oneOf[T ~string](field string, value T, allowed ...T) *Error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return Errorf(InvalidValue, "%q cannot be %.40q; use one of %q", field, value, slices.Clone(allowed)) // The copy keeps allowed on the stack.
}
