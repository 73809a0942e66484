package bundle

import (
	"errors"
	"fmt"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// check reports a manifest whose parts do not fit together, and fills in a
// scale that it only names.
func (m *Manifest) check() error {
	if m.Name == "" || strings.ContainsAny(m.Name, "@/") || m.Language == "" {
		return errors.New(`a bundle needs a "name" without @ or /, and a "language"`)
	}
	for name, files := range m.Graphs {
		if err := files.Validate(); err != nil {
			return fmt.Errorf("graph %q: %w", name, err)
		}
	}
	if m.Levels == nil {
		return nil
	}
	return m.checkLevels(m.Levels)
}

func (m *Manifest) checkLevels(l *Levels) error {
	if known, ok := schema.KnownScale(l.Scale.Name); ok && len(l.Scale.Labels) == 0 {
		l.Scale = known
	}
	if err := l.Scale.Validate(); err != nil {
		return err
	}
	if len(l.Members) == 0 {
		return errors.New(`"levels" has no "members"`)
	}
	weights := make([]float64, len(l.Members))
	for i, member := range l.Members {
		files, ok := m.Graphs[member.Graph]
		switch outputs := files.Outputs - member.Embedding; {
		case !ok:
			return fmt.Errorf("there is no graph named %q", member.Graph)
		case files.PerToken || member.Embedding < 0 || outputs != 1 && outputs != l.Scale.Levels():
			return fmt.Errorf("graph %q must write one score or %d probabilities for a sentence", member.Graph, l.Scale.Levels())
		}
		weights[i] = member.Weight
	}
	if x := l.Lexicon; x != nil && (x.Unknown < 1 || x.Name < 0 || max(x.Unknown, x.Name) > l.Scale.Levels()) {
		return fmt.Errorf("the lexicon's levels for unknown words and names must lie between 1 and %d", l.Scale.Levels())
	}
	return errors.Join(l.Decoding.Validate(l.Scale.Levels(), weights), l.Aggregation.Validate(),
		l.Head.Prepare(l.Scale.Levels(), l.Members[0].Embedding), l.Classifier.check(m.Graphs, l.Scale.Levels()))
}
