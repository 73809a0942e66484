package pipeline

import (
	"cmp"
	"slices"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// source is prose, with the way back to offsets in the text as sent.
type source struct {
	*text.Prose
	ruler text.Ruler
}

// extract validates the document and finds the prose in its markup.
func extract(d *doc) error {
	if err := d.Validate(); err != nil {
		return err
	}
	if d.Object != "" {
		return schema.Errorf(schema.UnsupportedOption, `"object" works only in documents sent through JetStream; put the text in "text"`)
	}
	if d.Format.IsFile() {
		return extractFile(d)
	}
	sent := d.Sentences
	if !d.sentSplit() {
		sent = []string{d.Text}
	}
	d.sources = make([]source, len(sent))
	for i, each := range sent {
		prose, err := text.Extract(each, d.Format)
		if err != nil {
			return err
		}
		d.sources[i] = source{prose, text.NewRuler(each, d.Offsets)}
	}
	if !slices.ContainsFunc(d.sources, func(s source) bool { return text.HasLetter(s.Text) }) {
		return cmp.Or(text.CheckEncoding(text.Sample(sent)), noWords())
	}
	return nil
}

func noWords() error {
	return schema.Errorf(schema.EmptyText, "the text has no words, so it has no level; send some prose")
}

// sentSplit reports whether the sender has split the document into sentences.
func (d *doc) sentSplit() bool { return d.Text == "" }

// offsets returns a sentence's offsets as the result gives them.
func (d *doc) offsets(sentence int) (start, end int) {
	if d.sentSplit() {
		return 0, d.sources[sentence].ruler.At(len(d.Sentences[sentence]))
	}
	return d.offsetsWithin(sentence, 0, len(d.texts[sentence]))
}

// offsetsWithin returns the offsets of a range of a sentence's bytes.
func (d *doc) offsetsWithin(sentence, from, to int) (start, end int) {
	s, origin := &d.sources[0], 0
	if d.sentSplit() {
		s = &d.sources[sentence]
	} else {
		origin = d.starts[sentence]
	}
	start, end = s.Source(origin+from, origin+to)
	return s.ruler.At(start), s.ruler.At(end)
}
