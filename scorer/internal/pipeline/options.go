package pipeline

import "github.com/readlevel/readlevel/schema"

// chooseModel loads the model that the document names, or its language's default.
func (p *Pipeline) chooseModel(d *doc) (err error) {
	d.model, err = p.models.Model(d.Model, d.language)
	return err
}

// readOptions puts the document's options in the model's terms, and refuses those that
// the model cannot serve.
func readOptions(d *doc) (err error) {
	for _, part := range d.Include {
		if part == schema.IncludeDiacritics && d.language.Diacritizer == nil ||
			part == schema.IncludeFormulas && d.language.Formulas == nil ||
			part == schema.IncludeFeatures && d.language.FeatureExtractor == nil ||
			(part == schema.IncludeReasons || part == schema.IncludeSuggestions) && d.language.ExplainBundle == "" {
			return schema.Errorf(schema.UnsupportedOption, `%q is not available for %s; remove it from "include"`, part, d.language.Name)
		}
	}
	switch scale := &d.model.Levels.Scale; {
	case d.Target != nil && (*d.Target < 1 || *d.Target > scale.Levels()):
		return schema.Errorf(schema.InvalidValue, `"target" cannot be %d; the levels of %s run from 1 to %d`, *d.Target, scale.Name, scale.Levels())
	case d.Target != nil:
		d.ceiling = *d.Target
	case d.TargetGrade == nil:
		d.ceiling = noneAbove
	case d.model.Grader == nil:
		return schema.Errorf(schema.UnsupportedOption, `the model %s gives no school grades; use "target" with a level from 1 to %d`, d.model.Name, scale.Levels())
	default:
		d.ceiling = d.model.Grader.Grade.Ceilings[*d.TargetGrade]
	}
	d.known, err = readKnownWords(d)
	return err
}
