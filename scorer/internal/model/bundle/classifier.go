package bundle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/readlevel/readlevel/scorer/internal/model/decode"
)

// Classifier says how a graph gives a document's level. The graph reads windows
// of the document's distinct sentences, and its outputs are averaged over them.
//
// It writes one score or a probability for each level, and after that a
// probability for each level of each of Coarse.
type Classifier struct {
	Graph string `json:"graph"`
	// Window is the words in a window.
	Window int `json:"window"`
	// Bag fills the graph's ids.
	Bag *Bag `json:"bag,omitzero"`
	// Features names the language's features that begin the graph's values.
	Features []string `json:"features,omitzero"`
	// Embedding ends the values.
	Embedding *Embedding `json:"embedding,omitzero"`
	// Cuts are the scores at which each level above the first begins. Without
	// them a score is rounded, and probabilities give the likeliest level.
	Cuts   []float64 `json:"cuts,omitzero"`
	Coarse []Coarse  `json:"coarse,omitzero"`
}

// Bag counts a window's terms. A graph reads two columns for each term that
// occurs: its id and its count. Ids start at 1 and run on from file to file.
type Bag struct {
	Variant string  `json:"variant"`
	Terms   []Terms `json:"terms"`
}

// Terms names a file of the terms to count in a column, one a line.
type Terms struct {
	Column string `json:"column"`
	Unit   Unit   `json:"unit"`
	File   string `json:"file"`
}

// Unit is what makes a term.
type Unit string

// The units.
const (
	Whole Unit = "cell"
	// Part is what lies between a value's spaces, such as a Vietnamese syllable.
	Part Unit = "part"
	// Pair is the value before, which is empty at a sentence's start, a tab and a value.
	Pair Unit = "pair"
)

// Embedding is a graph that writes a vector for each sentence. A window's vector
// is their mean, weighted by words.
type Embedding struct {
	Graph string `json:"graph"`
	Input Input  `json:"input"`
}

// Coarse is a scale that is predicted on its own, not grouped from the level.
type Coarse struct {
	Name string `json:"name"`
	// Floors gives, for each of its levels, the lowest level that goes with it.
	Floors []int `json:"floors"`
}

// check reports a classifier that does not fit its graphs and its scale. Nil is valid.
func (c *Classifier) check(graphs map[string]GraphFiles, levels int) error {
	if c == nil {
		return nil
	}
	files, ok := graphs[c.Graph]
	if !ok {
		return fmt.Errorf("there is no graph named %q", c.Graph)
	}
	if c.Window < 1 {
		return errors.New(`the classifier needs a "window" of at least one word`)
	}
	outputs := files.Outputs
	for _, coarse := range c.Coarse {
		floors := coarse.Floors
		if coarse.Name == "" || len(floors) < 2 || floors[0] != 1 || !slices.IsSorted(floors) || slices.Max(floors) > levels {
			return fmt.Errorf(`a coarse scale needs a "name", and "floors" that rise from 1 to at most %d`, levels)
		}
		outputs -= len(floors)
	}
	if files.PerToken || outputs != 1 && outputs != levels {
		return fmt.Errorf("graph %q must write one score or %d probabilities, and then those of its coarse scales", c.Graph, levels)
	}
	if c.Embedding != nil && graphs[c.Embedding.Graph].PerToken {
		return fmt.Errorf("graph %q must write one vector for a sentence", c.Embedding.Graph)
	}
	return (&decode.Decoding{Cuts: c.Cuts}).Validate(levels, []float64{1})
}
