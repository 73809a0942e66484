package explain

import (
	"fmt"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// longestQuote bounds the characters of a text that a message quotes.
const longestQuote = 60

// messages words each reason. One with a place takes its text, and any other its count.
var messages = map[schema.ReasonCode]string{
	schema.ReasonHardWord:          "“%s” is a hard word. Use an easier one, or explain it.",
	schema.ReasonAcademicWord:      "“%s” is a formal or academic word. Use an everyday one.",
	schema.ReasonSinoVietnamese:    "“%s” is a hard Sino-Vietnamese word. Use an everyday one.",
	schema.ReasonHardestWord:       "Nothing stands out, but “%s” is the hardest word. Try a plainer wording.",
	schema.ReasonNumber:            "“%s” is a date or a long number. Leave it out if the reader can do without it.",
	schema.ReasonLongSentence:      "The sentence has %d words. Shorten it, or split it in two.",
	schema.ReasonManyClauses:       "The sentence has %d clauses. Give each idea its own sentence.",
	schema.ReasonPassive:           "“%s” is passive. Say who does it.",
	schema.ReasonRelativeClause:    "“%s” opens a relative clause. Make that a sentence of its own.",
	schema.ReasonSubordinateClause: "“%s” opens a subordinate clause. Make that a sentence of its own.",
	schema.ReasonConditional:       "“%s” sets a condition. Say what happens in two plain sentences.",
	schema.ReasonDual:              "“%s” is a dual form, which children learn after the singular.",
	schema.ReasonKana:              "“%s” is a form of kāna or one of its sisters. Try the sentence without it.",
	schema.ReasonInna:              "“%s” is inna or one of its sisters. Try the sentence without it.",
	schema.ReasonAttachedPronoun:   "“%s” has an attached pronoun. Name the person or thing instead.",
}

func message(r schema.Reason) string {
	switch {
	case r.Start != nil:
		return fmt.Sprintf(messages[r.Code], strings.Join(strings.Fields(fmt.Sprintf("%.*s", longestQuote, r.Text)), " "))
	case r.Count == 1:
		return "The sentence is one word. Try a plainer one."
	}
	return fmt.Sprintf(messages[r.Code], r.Count)
}
