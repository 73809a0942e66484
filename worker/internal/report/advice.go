package report

import (
	"slices"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// Include returns a document's optional parts, with those added that a report of its
// sentences shows: their text, their reasons and, for a target, easier words.
func Include(doc *schema.Document) []schema.Include {
	include := append(slices.Clip(doc.Include), schema.IncludeText, schema.IncludeReasons)
	if doc.Target != nil || doc.TargetGrade != nil {
		include = append(include, schema.IncludeSuggestions)
	}
	return include
}

// easierWords is a word with what could replace it.
type easierWords struct {
	Word   string
	Easier []string
}

// Suggestions returns those of the sentence's words that have any.
func (p passage) Suggestions() (all []easierWords) {
	for _, word := range p.Words {
		if len(word.Suggestions) == 0 {
			continue
		}
		entry := easierWords{Word: word.Text}
		for _, suggestion := range word.Suggestions {
			if suggestion.Also != nil {
				suggestion.Text = "(" + suggestion.Also.Text + ") " + suggestion.Text
			}
			entry.Easier = append(entry.Easier, suggestion.Text)
		}
		all = append(all, entry)
	}
	return all
}

func (p passage) suggestionLines() (lines []string) {
	for _, entry := range p.Suggestions() {
		lines = append(lines, entry.Word+": "+strings.Join(entry.Easier, ", "))
	}
	return lines
}

func (p passage) reasonLines() (lines []string) {
	for _, reason := range p.Reasons {
		lines = append(lines, reason.Message)
	}
	return lines
}

// messageParts cuts a reason's message around the text that it quotes, so that a page can
// isolate that text's direction. The quotation is the second of three parts, if there is one.
func messageParts(reason schema.Reason) [3]string {
	before, after, quotes := strings.Cut(reason.Message, "“"+reason.Text+"”")
	if !quotes {
		return [3]string{reason.Message}
	}
	return [3]string{before + "“", reason.Text, "”" + after}
}
