package model

import (
	"fmt"
	"math"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/features"
	"github.com/readlevel/readlevel/scorer/internal/features/wordpiece"
	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// member is a sentence graph with what makes its rows, as a [bundle.Input] says.
type member struct {
	graph *infer.Graph
	// ids is nil for a graph that reads only values, and values for one that reads only ids.
	ids    func(*lang.Sentence) []int32
	values *features.Selection
	// raw is set if the rows come from the sentence's text alone.
	raw bool
}

// loadMember loads a graph with its inputs, and checks that they fit together.
func (m *Model) loadMember(name string, spec bundle.Input) (*member, error) {
	g, err := m.Graph(name)
	if err != nil {
		return nil, err
	}
	loaded := &member{graph: g}
	trial := infer.Row{Values: make([]float32, len(spec.Features))}
	if spec.Variant != "" {
		variant, err := m.variant(spec)
		if err != nil {
			return nil, err
		}
		if loaded.ids, trial.IDs, err = m.loadIDs(spec, variant); err != nil {
			return nil, err
		}
		loaded.raw = variant.Raw && len(spec.Features) == 0
	}
	if loaded.values, err = m.selectFeatures(spec.Features); err != nil {
		return nil, err
	}
	if err := g.Try(trial); err != nil {
		return nil, m.ShapeError(name, err)
	}
	return loaded, nil
}

// loadIDs returns what encodes a sentence, and a row of ids to try the graph on.
func (m *Model) loadIDs(spec bundle.Input, variant lang.Variant) (encode func(*lang.Sentence) []int32, trial []int32, err error) {
	switch {
	case spec.Tokenizer == "":
		encoder, err := features.NewEncoder(m.Bundle, variant, spec.Vocabularies)
		if err != nil {
			return nil, nil, err
		}
		return encoder.IDs, encoder.Highest(), nil
	case len(variant.Columns) != 1:
		return nil, nil, m.ManifestError(fmt.Errorf("a tokenizer cannot read the variant %q, which has several columns", spec.Variant))
	}
	data, err := m.ReadFile(spec.Tokenizer)
	if err != nil {
		return nil, nil, err
	}
	tokenizer, err := wordpiece.Parse(data)
	if err != nil {
		return nil, nil, m.FileError(spec.Tokenizer, err)
	}
	return func(s *lang.Sentence) []int32 {
		ids := tokenizer.Encode(strings.Join(variant.Append(nil, s), " "))
		for i := range ids {
			ids[i]++ // The id 0 is padding.
		}
		return ids
	}, []int32{1}, nil
}

// variant returns the view of a sentence that an input reads.
func (m *Model) variant(spec bundle.Input) (lang.Variant, error) {
	variant, err := m.Language.Variant(spec.Variant)
	if err != nil || spec.Lexicon == nil {
		return variant, m.ManifestError(err)
	}
	if variant.Rows == nil {
		return variant, m.ManifestError(fmt.Errorf("the variant %q cannot take a lexicon, since its rows are not the tokens", spec.Variant))
	}
	var lexicon *Lexicon
	if m.Levels.Lexicon != nil && *m.Levels.Lexicon == *spec.Lexicon {
		lexicon, err = m.LoadLexicon()
	} else {
		lexicon, err = readLexicon(m.Bundle, spec.Lexicon, math.MaxInt32)
	}
	if err != nil {
		return variant, err
	}
	return lexicon.withLevels(variant), nil
}

// Variant returns a view of the language's sentences. That which the first member reads
// has the column "level" if the member does.
func (m *Model) Variant(name string) (lang.Variant, error) {
	if input := m.Levels.Members[0].Input; input.Variant == name {
		return m.variant(input)
	}
	return m.Language.Variant(name)
}

// selectFeatures returns nil for no names.
func (m *Model) selectFeatures(names []string) (*features.Selection, error) {
	if len(names) == 0 {
		return nil, nil
	}
	if m.Language.FeatureExtractor == nil {
		return nil, m.ManifestError(fmt.Errorf("%s has no named features", m.Language.Name))
	}
	extractor, err := m.LoadExtractor()
	if err != nil {
		return nil, err
	}
	selection, err := features.Select(extractor, names)
	return selection, m.ManifestError(err)
}

func (m *member) rows(sentences []lang.Sentence) []infer.Row {
	rows := make([]infer.Row, len(sentences))
	for i := range sentences {
		if m.ids != nil {
			rows[i].IDs = m.ids(&sentences[i])
		}
		rows[i].Values = m.values.Extract(sentences[i : i+1])
	}
	return rows
}
