package pipeline

import (
	"cmp"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// identify finds the document's language. One that the sender states, or that of the
// model that it names, stands unless it is plainly wrong or the text is garbled.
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
	identifier, err := p.models.LoadIdentifier()
	if err != nil {
		return err
	}
	sample := text.Sample(d.kept())
	if err := text.CheckEncoding(sample); err != nil {
		return err
	}
	found, err := identifier.Language(sample, stated)
	if err == nil {
		d.language, err = p.models.Language(found.Code)
	}
	return err
}

// checkFormat refuses markup that was sent as plain text.
func checkFormat(d *doc) error {
	if !d.skips() || !d.isPlain() {
		return nil
	}
	return text.CheckPlain(d.Text)
}
