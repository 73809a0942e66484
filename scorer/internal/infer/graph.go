package infer

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/readlevel/readlevel/scorer/internal/infer/onnx"
)

// Graph is a loaded graph. It is safe for concurrent use.
type Graph struct {
	Shape
	// Device is where the graph runs.
	Device onnx.Device
	// GPUError says why the graph is on the CPU, if it failed on a GPU under "auto".
	GPUError error

	name    string
	session *onnx.Session
	// infer runs a batch of windows in rising length.
	infer     func([]window) ([][]float32, error)
	scheduler *scheduler

	// The scheduler's lock guards the rest. The first pool keeps drafts going while
	// the second is busy with bulk work.
	queue  queue
	pools  [2]*pool
	inLine [2]bool
}

// Run returns the outputs of each row. A per-token graph gives Outputs numbers
// for each of the row's tokens. Any other gives Outputs numbers for each window
// of the row, and so just Outputs for a row that fits.
func (g *Graph) Run(job *Job, rows []Row) ([][]float32, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	windows := make([]window, 0, len(rows))
	for i, row := range rows {
		if err := g.check(row); err != nil {
			return nil, fmt.Errorf("%s: %w", g.name, err)
		}
		windows = g.appendWindows(windows, row, i)
	}
	outputs, err := g.scheduler.run(job, g, windows)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", g.name, err)
	}
	if len(windows) == len(rows) {
		return outputs, nil
	}
	joined := make([][]float32, len(rows))
	for i, w := range windows {
		joined[w.row] = append(joined[w.row], outputs[i]...)
	}
	return joined, nil
}

// Warm runs the largest batch that the graph will see, so that the device sets
// its memory aside now and not under load.
func (g *Graph) Warm() error { return g.Try(g.fullBatch(g.Window)...) }

// Budget returns the most padded tokens in a batch.
func (g *Graph) Budget() int { return g.queue.budget }

// fullBatch returns as many rows of so many tokens as the budget holds.
func (g *Graph) fullBatch(tokens int) []Row {
	row := g.Filler(tokens)
	return slices.Repeat([]Row{row}, max(g.queue.budget/g.length(row), 1))
}

// Filler returns a row of so many tokens that means nothing but fits the graph.
func (g *Graph) Filler(tokens int) Row {
	return Row{IDs: slices.Repeat([]int32{1}, tokens*g.Columns), Values: make([]float32, g.Values)}
}

// Try runs rows of one length on the caller's goroutine, bypassing the scheduler
// and its observer, and reports whether the graph took them.
func (g *Graph) Try(rows ...Row) error {
	windows := make([]window, len(rows))
	for i, row := range rows {
		if err := g.check(row); err != nil {
			return err
		}
		windows[i] = window{Row: row, length: g.length(row)}
	}
	_, err := g.infer(windows)
	return err
}

// runSession pads a batch in rising length into tensors and runs it.
func (g *Graph) runSession(windows []window) ([][]float32, error) {
	rows, tokens := len(windows), windows[len(windows)-1].length
	var ids onnx.Tensor[int32]
	var values onnx.Tensor[float32]
	if g.Columns > 0 {
		ids = newTensor[int32](rows, tokens, g.Columns)
	}
	if g.Values > 0 {
		values = newTensor[float32](rows, g.Values)
	}
	for i, w := range windows {
		copy(ids.Data[i*tokens*g.Columns:], w.IDs)
		copy(values.Data[i*g.Values:], w.Values)
	}
	sizes := []int{rows, g.Outputs}
	if g.PerToken {
		sizes = []int{rows, tokens, g.Outputs}
	}
	output := newTensor[float32](sizes...)
	if err := g.session.Run(ids, values, output); err != nil {
		return nil, err
	}
	outputs := slices.Collect(slices.Chunk(output.Data, len(output.Data)/rows))
	for i, w := range windows {
		if g.PerToken {
			outputs[i] = slices.Clip(outputs[i][w.from*g.Outputs : w.to*g.Outputs])
		} else if slices.ContainsFunc(outputs[i], notFinite) {
			return nil, errors.New("the graph wrote a number that is not finite")
		}
	}
	return outputs, nil
}

func newTensor[T int32 | float32](sizes ...int) onnx.Tensor[T] {
	shape, elements := make([]int64, len(sizes)), 1
	for i, size := range sizes {
		shape[i], elements = int64(size), elements*size
	}
	return onnx.Tensor[T]{Shape: shape, Data: make([]T, elements)}
}

func notFinite(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }
