package ar

import (
	"slices"

	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// formsOnly finds the analyzer's tokens and their forms, and looks nothing up.
type formsOnly struct{}

func (formsOnly) Analyze(job *infer.Job, texts []string) ([]lang.Sentence, error) {
	sentences := make([]lang.Sentence, len(texts))
	var tokens []lang.Token
	var found []lang.Analysis
	for i, text := range texts {
		tokens, found = tokens[:0], found[:0]
		for token := range tokenize(text) {
			tokens = append(tokens, lang.Token{Start: token.start, End: token.end})
			found = append(found, lang.Analysis{Form: string(token.form), Word: token.class.isWord()})
		}
		analyses := slices.Clone(found)
		for t := range tokens {
			tokens[t].Analysis = &analyses[t]
		}
		sentences[i] = lang.Sentence{Text: text, Tokens: slices.Clone(tokens)}
	}
	return sentences, job.Err()
}

// isWord reports whether a token of this class counts as a word.
func (c class) isWord() bool { return c == letter || c == otherLetter }
