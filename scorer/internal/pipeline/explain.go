package pipeline

import (
	"slices"

	"github.com/readlevel/readlevel/schema"
)

// explain adds the reasons for each sentence's level, and easier words for the words that
// annotate listed. Neither depends on the target, so a draft can cache them.
func explain(c *chunk) error {
	if !c.wants.reasons && !c.wants.suggestions {
		return nil
	}
	explainer, err := c.model.Explainer(c.wants.reasons, c.wants.suggestions)
	if err != nil {
		return err
	}
	for i, at := range c.indexes {
		s, analysis := &c.sentences[at], &c.analyses[i]
		if c.wants.reasons {
			s.detailed().reasons = explainer.Reasons(analysis, s.Level)
		}
		if !c.wants.suggestions || s.details == nil {
			continue
		}
		token := 0
		for w := range s.listed {
			word := &s.listed[w]
			for analysis.Offset+analysis.Tokens[token].Start < word.Start {
				token++
			}
			word.Suggestions = explainer.Suggestions(analysis, token, word.Level)
		}
	}
	return nil
}

// renderReasons returns a copy of a sentence's reasons, at offsets into the text as sent.
func (d *doc) renderReasons(i int) []schema.Reason {
	reasons := slices.Clone(d.sentences[i].reasons)
	for r, reason := range reasons {
		if reason.Start != nil {
			start, end := d.offsetsWithin(i, *reason.Start, *reason.End)
			reasons[r].Start, reasons[r].End = &start, &end
		}
	}
	return reasons
}

// renderSuggestions returns a copy of the suggestions for a word of a sentence. With a
// target, only a word above it has any.
func (d *doc) renderSuggestions(i int, word schema.Word) []schema.Suggestion {
	if !word.Above && d.ceiling != noneAbove {
		return nil
	}
	suggestions := slices.Clone(word.Suggestions)
	for s, suggestion := range suggestions {
		if suggestion.Also != nil {
			also := *suggestion.Also
			also.Start, also.End = d.offsetsWithin(i, also.Start, also.End)
			suggestions[s].Also = &also
		}
	}
	return suggestions
}
