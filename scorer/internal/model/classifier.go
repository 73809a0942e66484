package model

import (
	"maps"
	"slices"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/features"
	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
	"github.com/readlevel/readlevel/scorer/internal/model/decode"
)

// Classifier is a [decode.DocumentModel] that reads a graph's outputs for windows of
// the text, as a [bundle.Classifier] says.
type Classifier struct {
	*bundle.Classifier
	graph *infer.Graph
	// Each of these is nil if the graph does not read it.
	bag       *features.Bag
	values    *features.Selection
	embedding *member
}

// loadClassifier loads the classifier's parts, and checks that they fit together.
func (m *Model) loadClassifier() (c *Classifier, err error) {
	c = &Classifier{Classifier: m.Levels.Classifier}
	if c.graph, err = m.Graph(c.Graph); err != nil {
		return nil, err
	}
	trial := infer.Row{Values: make([]float32, len(c.Features))}
	if c.Bag != nil {
		variant, err := m.Language.Variant(c.Bag.Variant)
		if err != nil {
			return nil, m.ManifestError(err)
		}
		if c.bag, err = features.NewBag(m.Bundle, variant, c.Bag.Terms); err != nil {
			return nil, err
		}
		trial.IDs = c.bag.Highest()
	}
	if c.values, err = m.selectFeatures(c.Features); err != nil {
		return nil, err
	}
	if c.Embedding != nil {
		if c.embedding, err = m.loadMember(c.Embedding.Graph, c.Embedding.Input); err != nil {
			return nil, err
		}
		trial.Values = make([]float32, len(c.Features)+c.embedding.graph.Outputs)
	}
	if err := c.graph.Try(trial); err != nil {
		return nil, m.ShapeError(c.Graph, err)
	}
	return c, nil
}

// Needed reports whether a document's level or bands depend on the graph, given its aggregate.
func (c *Classifier) Needed(method schema.Aggregate) bool {
	return method == "" || method == schema.AggregateCalibrated || len(c.Coarse) > 0
}

// Featurize returns the graph's row for a window.
func (c *Classifier) Featurize(job *infer.Job, window []lang.Sentence) (infer.Row, error) {
	row := infer.Row{Values: c.values.Extract(window)}
	if c.bag != nil {
		row.IDs = c.bag.Count(window)
	}
	if c.embedding == nil {
		return row, nil
	}
	vectors, err := c.embedding.graph.Run(job, c.embedding.rows(window))
	if err != nil {
		return row, err
	}
	mean := newMean(c.embedding.graph.Outputs)
	for i := range window {
		mean.add(vectors[i], window[i].Words())
	}
	row.Values = mean.appendTo(row.Values)
	return row, nil
}

// Predict returns the graph's outputs, averaged over the windows by their words.
func (c *Classifier) Predict(job *infer.Job, rows []infer.Row, words []int) ([]float32, error) {
	outputs, err := c.graph.Run(job, rows)
	if err != nil {
		return nil, err
	}
	mean := newMean(c.graph.Outputs)
	for i := range outputs {
		mean.add(outputs[i], words[i])
	}
	return mean.appendTo(nil), nil
}

// Level keeps the graph's level between those of the easiest and the hardest sentence.
// A band raises the level to its floor. If that would put the level above the hardest
// sentence's, the band is lowered instead.
func (c *Classifier) Level(d *decode.Document, method schema.Aggregate) (int, map[string]int) {
	lowest, highest := d.Easiest(), d.Hardest()
	if level, plain := d.Plain(method); plain {
		lowest, highest = level, level
	}
	if !c.Needed(method) {
		return lowest, d.Scale.Coarsen(lowest)
	}
	outputs, coarse := d.Outputs, map[string]int{}
	for _, each := range slices.Backward(c.Coarse) {
		own := outputs[len(outputs)-len(each.Floors):]
		band := slices.Index(own, slices.Max(own))
		for each.Floors[band] > highest {
			band--
		}
		coarse[each.Name], lowest = band+1, max(lowest, each.Floors[band])
		outputs = outputs[:len(outputs)-len(own)]
	}
	decoding := decode.Decoding{Cuts: c.Cuts}
	level := min(max(decoding.Sentence([][]float32{outputs}, []float64{1}, d.Scale.Levels()).Level, lowest), highest)
	maps.Copy(coarse, d.Scale.Coarsen(level))
	if len(coarse) == 0 {
		return level, nil
	}
	return level, coarse
}

// mean is a weighted mean of a graph's outputs.
type mean struct {
	sums   []float64
	weight float64
}

func newMean(width int) *mean { return &mean{sums: make([]float64, width)} }

// add takes a row's outputs. Those of a row that was run in parts share the weight.
func (m *mean) add(outputs []float32, weight int) {
	share := float64(weight) * float64(len(m.sums)) / float64(len(outputs))
	for part := range slices.Chunk(outputs, len(m.sums)) {
		for i, output := range part {
			m.sums[i] += share * float64(output)
		}
	}
	m.weight += float64(weight)
}

func (m *mean) appendTo(values []float32) []float32 {
	for _, sum := range m.sums {
		values = append(values, float32(sum/m.weight))
	}
	return values
}
