package pipeline

import (
	"cmp"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/identify"
)

// identify finds the document's language. One that the sender states, or that of the
// model that it names, stands unless it is plainly wrong.
func (p *Pipeline) identify(d *doc) error {
	named, err := p.models.Named(d.Model)
	if err != nil {
		return err
	}
	tag := d.Language
	if named != nil {
		tag = cmp.Or(tag, named.Language)
	}
	var stated *lang.Language
	if tag != "" {
		l, err := p.models.Language(tag)
		if err != nil {
			return err
		}
		stated = &l.Language
	}
	candidates := make([]identify.Candidate, len(p.models.Languages))
	for i, l := range p.models.Languages {
		candidates[i] = identify.Candidate{Language: &l.Language, Load: l.LoadRecognizer}
	}
	texts := make([]string, len(d.sources))
	for i, source := range d.sources {
		texts[i] = source.Text
	}
	found, err := identify.Language(texts, candidates, stated)
	if err == nil {
		d.language, err = p.models.Language(found.Code)
	}
	return err
}
