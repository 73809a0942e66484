package pipeline

import (
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// split divides the prose into sentences, unless the sender has done so.
func split(d *doc) error {
	if d.sentSplit() {
		for _, s := range d.sources {
			if err := d.addSentence(s.Text); err != nil {
				return err
			}
		}
		return nil
	}
	prose, breaks := d.sources[0].Text, d.LineBreaks
	if !d.isPlain() {
		breaks = schema.BreaksSentence // The prose of markup has a line break only where a sentence ends.
	}
	for kept := range text.Between(d.skipped, len(prose)) {
		for span := range text.Sentences(kept.Of(prose), d.language.Splitting, breaks) {
			if err := d.addSentence(span.Of(kept.Of(prose))); err != nil {
				return err
			}
			d.starts = append(d.starts, kept.Start+span.Start)
		}
	}
	return nil
}

func (d *doc) addSentence(sentence string) error {
	switch {
	case len(d.texts) == schema.MaxSentences:
		return schema.TooManySentences()
	case len(sentence) > schema.MaxSentenceBytes:
		return schema.Errorf(schema.TooLarge, "sentence %d has %d bytes and the limit is %d KiB; add full stops or line breaks",
			len(d.texts)+1, len(sentence), schema.MaxSentenceBytes>>10)
	}
	d.texts = append(d.texts, sentence)
	return nil
}
