// Package features turns analysed sentences into what graphs read: vocabulary ids,
// term counts and named features, for a sentence or a window of a document.
//
// It may import lang and bundle, and no language's own package.
package features

import (
	"fmt"
	"slices"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// Selection is some of a language's named features. Nil selects none.
type Selection struct {
	extractor lang.FeatureExtractor
	indexes   []int
}

// Select returns the named features of an extractor, in the order of names.
func Select(extractor lang.FeatureExtractor, names []string) (*Selection, error) {
	s := &Selection{extractor: extractor, indexes: make([]int, len(names))}
	for i, name := range names {
		if s.indexes[i] = slices.Index(extractor.Names(), name); s.indexes[i] < 0 {
			return nil, fmt.Errorf("the language has no feature %q", name)
		}
	}
	return s, nil
}

// Extract returns the selected features of a passage.
func (s *Selection) Extract(passage []lang.Sentence) []float32 {
	if s == nil {
		return nil
	}
	all, values := s.extractor.Extract(passage), make([]float32, len(s.indexes))
	for i, index := range s.indexes {
		values[i] = all[index]
	}
	return values
}

// ByName returns all the features of a passage.
func ByName(extractor lang.FeatureExtractor, passage []lang.Sentence) map[string]float32 {
	values, named := extractor.Extract(passage), map[string]float32{}
	for i, name := range extractor.Names() {
		named[name] = values[i]
	}
	return named
}
