package pipeline

import (
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model"
)

// annotate keeps the details that the document asked for, so that the chunk's tokens
// can be dropped.
func annotate(c *chunk) error {
	diacritized, err := c.diacritize()
	if err != nil {
		return err
	}
	var lexicon *model.Lexicon
	if c.wants.wordsAbove != noneAbove {
		if lexicon, err = c.model.LoadLexicon(); err != nil {
			return err
		}
	}
	above := c.wordsAbove()
	for i, at := range c.indexes {
		s, analysis := &c.sentences[at], &c.analyses[i]
		if words := listWords(analysis, lexicon, above); words != nil {
			s.detailed().listed = words
		}
		if c.wants.counts {
			s.detailed().counts = new(c.model.Language.Count(analysis, diacritized[at].Text))
		}
		if c.wants.analysis {
			s.detailed().analysis = new(*analysis)
		}
	}
	if c.wants.diacritics {
		for i := range c.sentences {
			c.sentences[i].detailed().diacritized = diacritized[i]
		}
	}
	return nil
}

// wordsAbove returns the level above which the chunk's words may be needed. The document's
// hardest sentence is at least as hard as the chunk's, so its ceiling falls no further than that.
func (c *chunk) wordsAbove() int {
	if !c.wants.mayFall {
		return c.wants.wordsAbove
	}
	hardest := 2 // Another chunk may have such a sentence, even if this one is all level 1.
	for i := range c.sentences {
		hardest = max(hardest, c.sentences[i].Level)
	}
	return lowered(c.wants.wordsAbove, hardest)
}

func (s *sentence) detailed() *details {
	if s.details == nil {
		s.details = &details{}
	}
	return s.details
}

// diacritize returns the texts with their vowel marks if anything needs them. They
// are empty in a language that has none to restore.
func (c *chunk) diacritize() ([]lang.Diacritized, error) {
	if !c.wants.diacritics && !c.wants.counts {
		return nil, nil
	}
	if c.model.Language.Diacritizer == nil {
		return make([]lang.Diacritized, len(c.texts)), nil
	}
	diacritizer, err := c.model.Language.LoadDiacritizer()
	if err != nil {
		return nil, err
	}
	return diacritizer.Diacritize(c.job, c.texts)
}

// listWords returns a sentence's words above a level.
func listWords(analysis *lang.Sentence, lexicon *model.Lexicon, above int) (words []schema.Word) {
	switch above {
	case noneAbove:
		return nil
	case allWords:
		words = make([]schema.Word, 0, analysis.Words())
	}
	for _, token := range analysis.Tokens {
		if level := lexicon.Level(token.Analysis); token.Word && level > above {
			shown := analysis.AsWritten(token)
			words = append(words, schema.Word{
				Start: analysis.Offset + token.Start, End: analysis.Offset + token.End,
				Lemma: shown.Lemma, POS: shown.POS, Level: level, Segments: shown.Segments,
			})
		}
	}
	return words
}
