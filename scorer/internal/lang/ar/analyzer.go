package ar

import (
	"hash/maphash"
	"slices"
	"sync"

	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

const morphologyBundle = "ar-morphology"

// analyzer lists each word's possible analyses from a lexicon, and lets a ranker
// choose among them by the word and its neighbours.
type analyzer struct {
	lexicon     *lexicon
	frequencies *frequencies
	ranker      *ranker
	// boundary is the neighbour of a sentence's first and last tokens.
	boundary step
	cache    cache
	scratch  sync.Pool
}

func newAnalyzer(library *bundle.Library) (lang.Analyzer, error) {
	b, err := library.Open(morphologyBundle)
	if err != nil {
		return nil, err
	}
	a := &analyzer{}
	a.scratch.New = func() any { return new(scratch) }
	a.cache.seed = maphash.MakeSeed()
	if a.lexicon, err = loadLexicon(b); err != nil {
		return nil, err
	}
	if a.frequencies, err = loadFrequencies(b); err != nil {
		return nil, err
	}
	if a.ranker, err = loadRanker(b); err != nil {
		return nil, err
	}
	for i := range a.lexicon.entries {
		a.frequencies.describe(&a.lexicon.entries[i])
	}
	a.boundary.choices = a.shortlist("", sign).choices
	return a, nil
}

func (a *analyzer) Analyze(job *infer.Job, texts []string) ([]lang.Sentence, error) {
	sentences := make([]lang.Sentence, len(texts))
	tokens, steps := make([]lang.Token, 0, 32), make([]step, 0, 32)
	for i, text := range texts {
		tokens, steps = tokens[:0], append(steps[:0], a.boundary)
		for token := range tokenize(text) {
			if len(tokens)%1024 == 0 && job.Err() != nil {
				return nil, job.Err()
			}
			tokens = append(tokens, lang.Token{Start: token.start, End: token.end})
			steps = append(steps, step{choices: a.cache.word(token, a.shortlist).choices})
		}
		steps = append(steps, a.boundary)
		a.ranker.choose(tokens, steps)
		sentences[i] = lang.Sentence{Text: text, Tokens: slices.Clone(tokens)}
	}
	return sentences, nil
}
