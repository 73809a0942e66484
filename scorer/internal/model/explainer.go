package model

import (
	"sync"

	"github.com/readlevel/readlevel/scorer/internal/explain"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// prepareExplanations sets the loaders of the language's onsets and thesaurus.
func (l *Language) prepareExplanations(library *bundle.Library) {
	l.loadOnsets = sync.OnceValues(func() (*explain.Onsets, error) {
		b, err := library.Open(l.ExplainBundle)
		if err != nil {
			return nil, err
		}
		return explain.ReadOnsets(b)
	})
	l.loadThesaurus = sync.OnceValues(func() (lang.Thesaurus, error) { return l.readThesaurus(library) })
	// A thesaurus is a large part of the heap that the collector must walk, so one that nobody asks for is not kept.
	l.checkThesaurus = sync.OnceValue(func() error {
		_, err := l.readThesaurus(library)
		return err
	})
}

func (l *Language) readThesaurus(library *bundle.Library) (lang.Thesaurus, error) {
	b, err := library.Open(l.ExplainBundle)
	if err != nil {
		return nil, err
	}
	analyzer, err := l.LoadAnalyzer()
	if err != nil {
		return nil, err
	}
	return l.Thesaurus(b, analyzer)
}

// Explainer returns an explainer on the model's scale, and loads what it is wanted for.
func (m *Model) Explainer(reasons, suggestions bool) (*explain.Explainer, error) {
	lexicon, err := m.LoadLexicon()
	e := &explain.Explainer{Language: &m.Language.Language, Lexicon: lexicon, Levels: m.Levels.Scale.Levels()}
	if err == nil && reasons {
		e.Onsets, err = m.Language.loadOnsets()
	}
	if err == nil && suggestions {
		e.Thesaurus, err = m.Language.loadThesaurus()
	}
	return e, err
}
