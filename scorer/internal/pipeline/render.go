package pipeline

import (
	"math"
	"strings"
	"time"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/features"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// render adds the sentences, the optional parts and the timings to the result.
func render(d *doc) error {
	r := d.result
	r.Sentences = make([]schema.Sentence, len(d.sentences))
	for i := range d.sentences {
		r.Sentences[i] = d.renderSentence(i)
	}
	if d.Includes(schema.IncludeFormulas) {
		var counts schema.Counts
		for i := range d.sentences {
			if s := &d.sentences[i]; s.words > 0 {
				counts.Add(*s.counts)
			}
		}
		r.Formulas = d.language.Formulas(counts)
	}
	if d.Includes(schema.IncludeFeatures) {
		extractor, err := d.model.LoadExtractor()
		if err != nil {
			return err
		}
		r.Features = features.ByName(extractor, d.analyses())
	}
	queue, work, inference := d.job.Timings()
	r.Timings = &schema.Timings{Queue: milliseconds(queue), Prepare: milliseconds(work), Inference: milliseconds(inference)}
	return nil
}

// analyses returns the kept analyses of the sentences that have words.
func (d *doc) analyses() (passage []lang.Sentence) {
	for i := range d.sentences {
		if s := &d.sentences[i]; s.words > 0 {
			passage = append(passage, *s.analysis)
		}
	}
	return passage
}

func (d *doc) renderSentence(i int) schema.Sentence {
	s := &d.sentences[i]
	out := schema.Sentence{Level: s.Level, Confidence: rounded(s.Confidence, 1e2), Above: s.Level > d.ceiling}
	out.Start, out.End = d.offsets(i)
	if s.Probabilities != nil {
		out.Probabilities = make([]float32, len(s.Probabilities))
		for level, probability := range s.Probabilities {
			out.Probabilities[level] = rounded(probability, 1e4)
		}
	}
	if d.Includes(schema.IncludeText) {
		out.Text, out.NewLine = d.texts[i], d.startsLine(i)
	}
	if s.details != nil {
		out.Diacritized, out.Words, out.Reasons = s.diacritized.Text, d.renderWords(i), d.renderReasons(i)
		ruler := text.NewRuler(out.Diacritized, d.Offsets)
		for _, word := range s.diacritized.Doubtful {
			out.Doubtful = append(out.Doubtful, schema.Span{Start: ruler.At(word.Start), End: ruler.At(word.End)})
		}
	}
	return out
}

// startsLine reports whether a sentence is the first of a line or a paragraph.
func (d *doc) startsLine(i int) bool {
	return i == 0 || d.sentSplit() || strings.ContainsAny(d.sources[0].Text[d.starts[i-1]+len(d.texts[i-1]):d.starts[i]], "\r\n")
}

func (d *doc) renderWords(i int) (words []schema.Word) {
	listed := d.sentences[i].listed
	if d.cache == nil {
		words = listed[:0] // Nothing else holds them, so they are rendered in place.
	}
	all, withText, ruler := d.Includes(schema.IncludeWords), d.Includes(schema.IncludeText), text.NewRuler(d.texts[i], d.Offsets)
	for _, word := range listed {
		word.Above = word.Level > d.ceiling
		if word.Suggestions = d.renderSuggestions(i, word); !word.Above && !all && word.Suggestions == nil {
			continue
		}
		if withText {
			word.Text, word.TextStart = d.texts[i][word.Start:word.End], new(ruler.At(word.Start))
		}
		word.Start, word.End = d.offsetsWithin(i, word.Start, word.End)
		words = append(words, word)
	}
	if len(words) == 0 {
		return nil
	}
	return words
}

// rounded keeps x to a precision such as 1e2, for two decimals.
func rounded(x float32, precision float64) float32 {
	return float32(math.Round(float64(x)*precision) / precision)
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1e3 }
