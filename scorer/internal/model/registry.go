package model

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/identify"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
	"github.com/readlevel/readlevel/scorer/internal/text/boilerplate"
)

// Registry finds the model for a document, and loads each model once.
type Registry struct {
	*bundle.Library
	Languages []*Language
	// LoadIdentifier and Boilerplate serve all the languages, and are made when first needed.
	LoadIdentifier func() (*identify.Model, error)
	Boilerplate    func() *boilerplate.Finder

	engine *infer.Engine
	models map[*bundle.Bundle]func() (*Model, error)
}

// NewRegistry reads the manifests of the built-in bundles and of those in dir, and
// verifies the files in dir.
func NewRegistry(dir string, engine *infer.Engine) (*Registry, error) {
	library, err := bundle.NewLibrary(dir, engine)
	if err != nil {
		return nil, err
	}
	r := &Registry{Library: library, Languages: languages(library), engine: engine, models: map[*bundle.Bundle]func() (*Model, error){}}
	var known []*lang.Language
	var vocabularies []boilerplate.Vocabulary
	for _, l := range r.Languages {
		known, vocabularies = append(known, &l.Language), append(vocabularies, l.Boilerplate)
	}
	r.LoadIdentifier = sync.OnceValues(func() (*identify.Model, error) { return identify.Load(library, known) })
	r.Boilerplate = sync.OnceValue(func() *boilerplate.Finder { return boilerplate.NewFinder(vocabularies...) })
	for _, b := range library.All() {
		if !b.BuiltIn {
			err = errors.Join(err, b.Verify())
		}
		if b.Levels != nil {
			r.models[b] = sync.OnceValues(func() (*Model, error) { return r.load(b) })
		}
	}
	return r, err
}

// Language returns the language of a tag such as "ar", "ar-EG" or "VI".
func (r *Registry) Language(tag string) (*Language, error) {
	code, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(tag)), "_", "-"), "-")
	var codes []string
	for _, l := range r.Languages {
		if l.Code == code {
			return l, nil
		}
		codes = append(codes, l.Code)
	}
	return nil, schema.Errorf(schema.UnsupportedLanguage, "there is no model for the language %.40q; the languages are %s", tag, strings.Join(codes, ", "))
}

// Named returns the level bundle with a name or an ID, or nil for "".
func (r *Registry) Named(name string) (*bundle.Bundle, error) {
	if name == "" {
		return nil, nil
	}
	for b := range r.models {
		if name == b.Name || name == b.ID {
			return b, nil
		}
	}
	var known []string
	for _, b := range r.All() {
		if b.Levels != nil {
			known = append(known, b.Name)
		}
	}
	return nil, schema.Errorf(schema.UnknownModel, "there is no model %.40q; the models are %s", name, strings.Join(known, ", "))
}

// Model returns the named model of a language, or for "" its default.
func (r *Registry) Model(name string, l *Language) (*Model, error) {
	b, err := r.Named(name)
	if err != nil {
		return nil, err
	}
	switch b = cmp.Or(b, r.Default(l.Code)); {
	case b == nil:
		return nil, schema.Errorf(schema.UnsupportedLanguage, "there is no model for %s; put one in READLEVEL_MODEL_DIR", l.Name)
	case b.Language != l.Code:
		return nil, schema.Errorf(schema.InvalidValue, `the model %q is for the language %q, not %q; change "model" or "language"`, b.Name, b.Language, l.Code)
	}
	return r.models[b]()
}

// fallback returns b if it has a part, and else the built-in bundle of its language
// and scale that has it, or else b. So an imported model, which knows only
// sentences, still gives levels to words and documents.
func (r *Registry) fallback(b *bundle.Bundle, has func(*bundle.Levels) bool) *bundle.Bundle {
	if has(b.Levels) {
		return b
	}
	for _, other := range r.BuiltIn() {
		if other.Levels != nil && has(other.Levels) && other.Language == b.Language &&
			other.Levels.Scale.Name == b.Levels.Scale.Name && other.Levels.Scale.Levels() == b.Levels.Scale.Levels() {
			return other
		}
	}
	return b
}

// Warm verifies, loads and runs every bundle.
func (r *Registry) Warm(ctx context.Context) error {
	for _, b := range r.All() {
		if err := errors.Join(context.Cause(ctx), b.Warm()); err != nil {
			return err
		}
		if b.Levels == nil {
			continue
		}
		m, err := r.models[b]()
		if err == nil {
			err = m.warm()
		}
		if err != nil {
			return err
		}
	}
	identifier, err := r.LoadIdentifier()
	if err != nil {
		return err
	}
	return identifier.Warm()
}

// Check runs one short row through each language's default bundle.
func (r *Registry) Check(job *infer.Job) error {
	for _, l := range r.Languages {
		b := r.Default(l.Code)
		if b == nil {
			continue
		}
		g, err := b.Graph(b.Levels.Members[0].Graph)
		if err != nil {
			return err
		}
		if _, err := g.Run(job, []infer.Row{g.Filler(1)}); err != nil {
			return err
		}
	}
	return nil
}
