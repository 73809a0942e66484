package pipeline

import (
	"github.com/cespare/xxhash/v2"

	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/decode"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// analyze finds each sentence's tokens, and their lemmas and tags if anything reads them.
func analyze(c *chunk) error {
	analyzer := c.model.Analyzer
	if !c.wants.readsWords() && len(c.known.words) == 0 {
		analyzer = c.model.LevelsAnalyzer()
	}
	analyses, err := analyzeTexts(c.job, analyzer, c.texts, c.model.Levels.Trimmed)
	c.analyses, c.indexes = analyses[:0], make([]int, 0, len(analyses))
	for i, analysis := range analyses {
		if words := analysis.Words(); words > 0 {
			c.sentences[i].words, c.sentences[i].key = words, keyOf(&analysis)
			c.known.mark(&analysis)
			c.analyses, c.indexes = append(c.analyses, analysis), append(c.indexes, i)
		}
	}
	return err
}

// analyzeTexts analyses sentences, or with trim only what [text.Trim] leaves of them.
func analyzeTexts(job *infer.Job, analyzer lang.Analyzer, texts []string, trim bool) ([]lang.Sentence, error) {
	if !trim {
		return analyzer.Analyze(job, texts)
	}
	trimmed, starts := make([]string, len(texts)), make([]int, len(texts))
	for i, each := range texts {
		span := text.Trim(each)
		trimmed[i], starts[i] = span.Of(each), span.Start
	}
	analyses, err := analyzer.Analyze(job, trimmed)
	for i := range analyses {
		analyses[i].Offset = starts[i]
	}
	return analyses, err
}

// keyOf hashes a sentence's normalised tokens.
func keyOf(sentence *lang.Sentence) uint64 {
	var key uint64
	for _, token := range sentence.Tokens {
		key = 31*key + xxhash.Sum64String(token.Form)
	}
	return key
}

// featurize makes the rows that the model's graphs read.
func featurize(c *chunk) error {
	c.rows = c.model.Featurize(c.analyses)
	return nil
}

// predict gives each sentence its level.
func predict(c *chunk) error {
	predictions, err := c.model.Predict(c.job, c.rows)
	if err != nil {
		return err
	}
	for i, prediction := range predictions {
		c.sentences[c.indexes[i]].Prediction = prediction
	}
	lowest := decode.Lowest(c.model.Levels.Scale.Levels())
	for i := range c.sentences {
		s := &c.sentences[i]
		if s.words == 0 {
			s.Prediction = lowest
		}
		if !c.wants.probabilities {
			s.Probabilities = nil
		}
	}
	return nil
}
