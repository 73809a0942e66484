package schema

// Reason is one thing that makes a sentence hard.
type Reason struct {
	Code ReasonCode `json:"code"`
	// Message is in English. To word it in another language, use Code and the fields below.
	Message string `json:"message"`
	// Start and End are the reason's place, counted as a [Sentence]'s are, and Text is
	// what stands there. A reason about the whole sentence has none of the three.
	Start *int   `json:"start,omitzero"`
	End   *int   `json:"end,omitzero"`
	Text  string `json:"text,omitzero"`
	// Level is the word's level, or the level at which such a length or construction begins.
	Level int `json:"level,omitzero"`
	// Count is the number of words of a long sentence, or of its clauses.
	Count int `json:"count,omitzero"`
}

// ReasonCode names a kind of reason. Codes are stable, and later releases may add some.
type ReasonCode string

// Reasons that lie in one word.
const (
	ReasonHardWord       ReasonCode = "hard_word"
	ReasonAcademicWord   ReasonCode = "academic_word"
	ReasonSinoVietnamese ReasonCode = "sino_vietnamese"
	// ReasonHardestWord names the hardest word of a sentence in which nothing else stands out.
	ReasonHardestWord ReasonCode = "hardest_word"
	ReasonNumber      ReasonCode = "number"
)

// Reasons that lie in the whole sentence.
const (
	ReasonLongSentence ReasonCode = "long_sentence"
	ReasonManyClauses  ReasonCode = "many_clauses"
)

// Reasons that lie in a construction.
const (
	ReasonPassive           ReasonCode = "passive"
	ReasonRelativeClause    ReasonCode = "relative_clause"
	ReasonSubordinateClause ReasonCode = "subordinate_clause"
	ReasonConditional       ReasonCode = "conditional"
	ReasonDual              ReasonCode = "dual"
	// ReasonKana is كان or one of its sisters, and ReasonInna is إنّ or one of its sisters.
	ReasonKana            ReasonCode = "kana"
	ReasonInna            ReasonCode = "inna"
	ReasonAttachedPronoun ReasonCode = "attached_pronoun"
)

// Suggestion is an easier word or phrase to put in a word's place.
type Suggestion struct {
	// Text replaces the whole word. It has the word's inflection, clitics and capitals.
	Text string `json:"text"`
	// Level is that of its hardest word.
	Level int `json:"level"`
	// Also is a second change that must go with it, as of "an" to "a".
	Also *Edit `json:"also,omitzero"`
}

// Edit replaces a range of the text, counted as a [Sentence]'s offsets are.
type Edit struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}
