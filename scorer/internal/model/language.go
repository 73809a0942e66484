package model

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/explain"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/ar"
	"github.com/readlevel/readlevel/scorer/internal/lang/en"
	"github.com/readlevel/readlevel/scorer/internal/lang/vi"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// Language is a language with its models, each loaded when it is first needed.
type Language struct {
	lang.Language
	LoadAnalyzer    func() (lang.Analyzer, error)
	LoadDiacritizer func() (lang.Diacritizer, error)
	// LoadExtractor gives the features that rest on the language's own word lists.
	LoadExtractor func() (lang.FeatureExtractor, error)

	loadOnsets     func() (*explain.Onsets, error)
	loadThesaurus  func() (lang.Thesaurus, error)
	checkThesaurus func() error
}

// languages lists the languages that the scorer knows. Nothing else names them.
func languages(library *bundle.Library) []*Language {
	var all []*Language
	for _, l := range []lang.Language{ar.Language(), vi.Language(), en.Language()} {
		loadAnalyzer := sync.OnceValues(func() (lang.Analyzer, error) { return l.Analyzer(library) })
		all = append(all, &Language{
			Language:     l,
			LoadAnalyzer: loadAnalyzer,
			LoadDiacritizer: sync.OnceValues(func() (lang.Diacritizer, error) {
				analyzer, err := loadAnalyzer()
				if err != nil {
					return nil, err
				}
				return l.Diacritizer(library, analyzer)
			}),
			LoadExtractor: sync.OnceValues(func() (lang.FeatureExtractor, error) {
				if l.FeatureExtractor == nil {
					return nil, schema.Errorf(schema.UnsupportedOption, "%s has no named features", l.Name)
				}
				return l.FeatureExtractor(library, nil)
			}),
		})
		all[len(all)-1].prepareExplanations(library)
	}
	return all
}

// Variant returns a view of the language's sentences. Every language has "text":
// the sentence as it was typed, for a model that was trained on raw text. Every
// language also has "traits".
func (l *Language) Variant(name string) (lang.Variant, error) {
	if name == "text" {
		return lang.Variant{Columns: []string{"text"}, Raw: true, Append: func(values []string, s *lang.Sentence) []string {
			return append(values, s.Text)
		}}, nil
	}
	if name == "traits" {
		return l.TraitsVariant(), nil
	}
	if variant, ok := l.Variants[name]; ok {
		return variant, nil
	}
	return lang.Variant{}, fmt.Errorf("%s has no variant %.40q; it has %q", l.Name, name, append(slices.Sorted(maps.Keys(l.Variants)), "text", "traits"))
}
