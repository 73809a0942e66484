package infer

import (
	"errors"
	"fmt"
)

// Row is one input of a graph, such as a sentence.
type Row struct {
	// IDs holds the graph's columns for each token, token by token. The id 0 is
	// padding, so a token's first column is never 0.
	IDs []int32 `json:"ids"`
	// Values describe the row as a whole.
	Values []float32 `json:"values"`
}

// Shape says what a graph reads and writes.
type Shape struct {
	// Columns is the ids of each token; 0 for a graph with no "ids" input.
	Columns int `json:"columns,omitzero"`
	// Values is the values of each row; 0 for a graph with no "values" input.
	Values int `json:"values,omitzero"`
	// Outputs is the numbers written for each row, or with PerToken each token.
	Outputs  int  `json:"outputs"`
	PerToken bool `json:"per_token,omitzero"`
	// Window is the most tokens that the graph reads at once.
	Window int `json:"window,omitzero"`
	// Framed says that a row's first and last tokens, such as [CLS] and [SEP],
	// must stand in each of its windows.
	Framed bool `json:"framed,omitzero"`
	// Packed says that on a GPU the graph takes the padding out, and so spends no time on it.
	Packed bool `json:"packed,omitzero"`
}

const smallestWindow = 8

// Validate reports a shape that no graph can have.
func (s Shape) Validate() error {
	switch {
	case s.Columns < 0 || s.Values < 0 || s.Columns+s.Values == 0 || s.Outputs < 1:
		return errors.New(`it needs "outputs", and "columns" or "values"`)
	case s.Columns > 0 && s.Window < smallestWindow:
		return fmt.Errorf(`it needs a "window" of at least %d tokens`, smallestWindow)
	case s.PerToken && (s.Columns == 0 || s.Framed):
		return errors.New(`"per_token" needs "columns" and excludes "framed"`)
	}
	return nil
}

func (s Shape) inputs() []string {
	var names []string
	if s.Columns > 0 {
		names = append(names, "ids")
	}
	if s.Values > 0 {
		names = append(names, "values")
	}
	return names
}

func (s Shape) tokens(row Row) int { return len(row.IDs) / max(s.Columns, 1) }

// length is the tokens that a row takes in a batch.
func (s Shape) length(row Row) int { return max(s.tokens(row), 1) }

func (s Shape) check(row Row) error {
	if len(row.IDs) != s.tokens(row)*s.Columns || len(row.Values) != s.Values {
		return fmt.Errorf("a row of %d ids and %d values does not fit a graph of %d columns and %d values",
			len(row.IDs), len(row.Values), s.Columns, s.Values)
	}
	return nil
}
