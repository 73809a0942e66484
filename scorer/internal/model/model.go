// Package model joins a level bundle to its language, so that it can turn analysed
// sentences into levels.
//
// It may import schema, infer, features, explain, the languages and its own sub-packages.
package model

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
	"github.com/readlevel/readlevel/scorer/internal/model/decode"
)

// Model is a loaded level bundle. It is safe for concurrent use.
type Model struct {
	*bundle.Bundle
	Language *Language
	Analyzer lang.Analyzer
	// Limiter admits chunks of text to the model.
	Limiter *infer.Limiter
	// Document gives a document's calibrated level.
	Document decode.DocumentModel
	// Grader gives the school grade. It is nil for a bundle that has none.
	Grader *decode.Head
	// Classifier is nil unless Document needs a graph's outputs for the whole text.
	Classifier *Classifier

	LoadLexicon func() (*Lexicon, error)
	// LoadExtractor gives the language's features, with the bundle's own word lists.
	LoadExtractor func() (lang.FeatureExtractor, error)

	members []*member
	weights []float64
}

func (r *Registry) load(b *bundle.Bundle) (*Model, error) {
	l, err := r.Language(b.Language)
	if err != nil || l.Code != b.Language {
		return nil, b.ManifestError(fmt.Errorf("this release does not know the language %q", b.Language))
	}
	m := &Model{
		Bundle: b, Language: l, LoadExtractor: l.LoadExtractor,
		LoadLexicon: sync.OnceValues(func() (*Lexicon, error) {
			from := r.fallback(b, func(l *bundle.Levels) bool { return l.Lexicon != nil })
			return readLexicon(from, from.Levels.Lexicon, from.Levels.Scale.Levels())
		}),
	}
	r.chooseDocumentModel(m)
	if l.FeatureExtractor != nil {
		m.LoadExtractor = sync.OnceValues(func() (lang.FeatureExtractor, error) { return l.FeatureExtractor(r.Library, b) })
	}
	go l.LoadAnalyzer() //nolint:errcheck // It loads beside the graphs, and is asked again below.
	graphErr := m.loadGraphs()
	m.Analyzer, err = l.LoadAnalyzer()
	if err := cmp.Or(graphErr, err); err != nil {
		return nil, err
	}
	m.Limiter = r.engine.NewLimiter(m.members[0].graph.Device)
	return m, nil
}

// chooseDocumentModel prefers the bundle's own. A built-in head serves another bundle
// only if it reads nothing but sentence scores.
func (r *Registry) chooseDocumentModel(m *Model) {
	fallback := func(has func(*decode.Head) bool) *decode.Head {
		return r.fallback(m.Bundle, func(l *bundle.Levels) bool {
			return l.Head != nil && has(l.Head) && (l == m.Levels || l.Members[0].Embedding == 0)
		}).Levels.Head
	}
	m.Document = m.Levels.Aggregation
	if head := fallback(func(*decode.Head) bool { return true }); head != nil && m.Levels.Aggregation == nil {
		m.Document = head
	}
	if head := fallback(func(h *decode.Head) bool { return h.Grade != nil }); head != nil && head.Grade != nil {
		m.Grader = head
	}
}

func (m *Model) loadGraphs() (err error) {
	for _, spec := range m.Levels.Members {
		loaded, err := m.loadMember(spec.Graph, spec.Input)
		if err != nil {
			return err
		}
		m.members, m.weights = append(m.members, loaded), append(m.weights, spec.Weight)
	}
	if m.Levels.Classifier != nil {
		m.Classifier, err = m.loadClassifier()
		m.Document = m.Classifier
	}
	return err
}

// warm loads the parts that only some documents need.
func (m *Model) warm() error {
	_, err := m.LoadLexicon()
	if err == nil && m.Language.Diacritizer != nil {
		_, err = m.Language.LoadDiacritizer()
	}
	if err == nil && m.Language.FeatureExtractor != nil {
		_, err = m.LoadExtractor()
	}
	if err == nil && m.Language.ExplainBundle != "" {
		_, err = m.Explainer(true, false)
		err = cmp.Or(err, m.Language.checkThesaurus())
	}
	return err
}

// LevelsAnalyzer returns the fastest analyzer whose sentences [Model.Featurize] can read.
// A model of raw text, such as most imported BERTs, needs no lemmas or tags.
func (m *Model) LevelsAnalyzer() lang.Analyzer {
	if m.Language.Tokenizer == nil || slices.ContainsFunc(m.members, func(each *member) bool { return !each.raw }) {
		return m.Analyzer
	}
	return m.Language.Tokenizer
}

// Featurize returns, for each member of the ensemble, a row for each sentence.
func (m *Model) Featurize(sentences []lang.Sentence) [][]infer.Row {
	rows := make([][]infer.Row, len(m.members))
	for i, member := range m.members {
		rows[i] = member.rows(sentences)
	}
	return rows
}

// Predict runs the rows of [Model.Featurize] and decodes each sentence's level.
func (m *Model) Predict(job *infer.Job, rows [][]infer.Row) ([]decode.Prediction, error) {
	outputs := make([][][]float32, len(m.members))
	for i, member := range m.members {
		var err error
		if outputs[i], err = member.graph.Run(job, rows[i]); err != nil {
			return nil, err
		}
	}
	predictions, byMember := make([]decode.Prediction, len(rows[0])), make([][]float32, len(m.members))
	for row := range predictions {
		for i, member := range m.members {
			output := hardestWindow(outputs[i][row], member.graph.Outputs, m.Levels.Members[i].Embedding)
			byMember[i] = output[:len(output)-m.Levels.Members[i].Embedding]
		}
		predictions[row] = m.Levels.Decoding.Sentence(byMember, m.weights, m.Levels.Scale.Levels())
		predictions[row].Embedding = byMember[0][len(byMember[0]):m.members[0].graph.Outputs]
	}
	return predictions, nil
}

// hardestWindow returns the outputs for the hardest part of a sentence that was
// run in windows.
func hardestWindow(outputs []float32, width, embedding int) []float32 {
	hardest := outputs[:width]
	for window := range slices.Chunk(outputs[width:], width) {
		if decode.Expected(window[:width-embedding]) > decode.Expected(hardest[:width-embedding]) {
			hardest = window
		}
	}
	return hardest
}
