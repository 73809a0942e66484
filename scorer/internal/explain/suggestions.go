package explain

import (
	"slices"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
)

const mostSuggestions = 3

// Suggestions returns the replacements for a token that the lexicon puts at a lower
// level. Their offsets are in bytes, into the sentence as it was written.
func (e *Explainer) Suggestions(sentence *lang.Sentence, token, level int) (suggestions []schema.Suggestion) {
	if level <= 1 {
		return nil
	}
	for _, r := range e.Thesaurus.Replacements(sentence, token) {
		easier := e.Lexicon.PhraseLevel(r.Lemmas)
		if easier >= level || slices.ContainsFunc(suggestions, func(s schema.Suggestion) bool { return s.Text == r.Text }) {
			continue
		}
		if r.Also != nil {
			r.Also.Start, r.Also.End = sentence.Offset+r.Also.Start, sentence.Offset+r.Also.End
		}
		if suggestions = append(suggestions, schema.Suggestion{Text: r.Text, Level: easier, Also: r.Also}); len(suggestions) == mostSuggestions {
			break
		}
	}
	return suggestions
}
