package schema

// Skip says what of a text is left out of its level.
type Skip string

// The choices. The first is the default.
const (
	// SkipAuto leaves out what is not the text's prose, unless it was sent as sentences.
	SkipAuto Skip = "auto"
	SkipNone Skip = "none"
)

// Skipped is a part of the text that was not levelled. Its offsets are counted as
// a [Sentence]'s are.
type Skipped struct {
	Start  int        `json:"start"`
	End    int        `json:"end"`
	Reason SkipReason `json:"reason"`
	// Text is the part without markup. It comes with [IncludeText].
	Text string `json:"text,omitzero"`
}

// SkipReason says why a part of a text is not its prose. Later releases may add reasons.
type SkipReason string

// The reasons.
const (
	// SkippedCredits names who made the text, or where it comes from.
	SkippedCredits SkipReason = "credits"
	// SkippedImprint is a rights notice, a licence, an ISBN or a publisher's details.
	SkippedImprint SkipReason = "imprint"
	// SkippedAddress is a web, e-mail or postal address, or a telephone number.
	SkippedAddress SkipReason = "address"
	// SkippedNote is a footnote, an endnote or a list of references.
	SkippedNote SkipReason = "note"
	// SkippedIndex is an index, a table of contents or a page number.
	SkippedIndex SkipReason = "index"
	// SkippedBoilerplate is a site's header, footer or side matter, or the wrapper of an e-book.
	SkippedBoilerplate SkipReason = "boilerplate"
	// SkippedSyntax speaks to a publishing tool, as a shortcode or "[Illustration]" does.
	SkippedSyntax SkipReason = "syntax"
	// SkippedDeleted is marked as deleted.
	SkippedDeleted SkipReason = "deleted"
	// SkippedHidden is a Word file's hidden text.
	SkippedHidden SkipReason = "hidden"
	// SkippedCode is a Word file's program code or equation.
	SkippedCode SkipReason = "code"
	// SkippedOtherLanguage is in another language than the text.
	SkippedOtherLanguage SkipReason = "other_language"
)

// Warning gives a reason to doubt a level. Its message never quotes the text.
type Warning struct {
	Code    WarningCode `json:"code"`
	Message string      `json:"message"`
}

// WarningCode names a kind of warning. Codes are stable, and later releases may add some.
type WarningCode string

// The warnings.
const (
	WarningShortText     WarningCode = "short_text"
	WarningVerse         WarningCode = "verse"
	WarningOtherLanguage WarningCode = "other_language"
	WarningMuchSkipped   WarningCode = "much_skipped"
	// WarningTextMissing says that some of a PDF is scanned or garbled.
	WarningTextMissing WarningCode = "text_missing"
	WarningNoProse     WarningCode = "no_prose"
)
