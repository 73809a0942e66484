package infer

import (
	"context"
	"slices"
	"time"
)

// batch is the items that a graph runs together, in rising length.
type batch struct {
	graph *Graph
	items []item
	start time.Time
}

// Report describes a batch that has run.
type Report struct {
	// Graph is the bundle's name and the graph's.
	Graph string
	Lane  string
	// Documents holds the context of each document that had a row in the batch.
	Documents []context.Context
	// Rows had Tokens in all, and Padded tokens once filled up to the longest.
	Rows, Tokens, Padded int
	// Waited is how long the oldest row had waited at Start.
	Waited   time.Duration
	Start    time.Time
	Duration time.Duration
	Err      error
}

// Observer is told of each batch, before the jobs in it go on.
type Observer func(Report)

// runBatch runs the items that are still wanted. A batch that fails is halved, so
// neither a lack of device memory nor one bad row fails the others.
func (s *scheduler) runBatch(g *Graph, items []item) {
	items = slices.DeleteFunc(items, func(it item) bool { return !it.request.live() })
	if len(items) == 0 {
		return
	}
	start := time.Now()
	outputs, err := runItems(g, items)
	if s.observer != nil && slices.ContainsFunc(items, func(it item) bool { return !it.request.job.root.Unobserved }) {
		s.observer(report(g.name, items, start, err))
	}
	if err != nil && len(items) > 1 {
		s.runBatch(g, items[:len(items)/2])
		s.runBatch(g, items[len(items)/2:])
		return
	}
	s.deliver(items, outputs, start, err)
}

func runItems(g *Graph, items []item) (outputs [][]float32, err error) {
	defer recoverInto(&err)
	windows := make([]window, len(items))
	for i, it := range items {
		windows[i] = it.request.windows[it.index]
	}
	return g.infer(windows)
}

// deliver hands the outputs to their requests, and puts the job of each finished
// request in line for a core.
func (s *scheduler) deliver(items []item, outputs [][]float32, start time.Time, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, it := range items {
		r := it.request
		if r.finished.Load() {
			continue
		}
		if r.started.IsZero() || start.Before(r.started) {
			r.started = start
		}
		if r.err = err; err == nil {
			r.outputs[it.index] = outputs[i]
			r.pending--
		}
		if err != nil || r.pending == 0 {
			r.ended = time.Now()
			r.finished.Store(true)
			s.enqueueLocked(r.job)
		}
	}
}

func report(graph string, items []item, start time.Time, err error) Report {
	r := Report{
		Graph: graph, Lane: items[0].request.job.lane.String(), Start: start, Duration: time.Since(start), Err: err,
		Rows: len(items), Padded: len(items) * items[len(items)-1].length,
	}
	seen := map[*Job]bool{}
	for _, it := range items {
		r.Tokens += it.length
		r.Waited = max(r.Waited, start.Sub(it.request.queued))
		if root := it.request.job.root; !seen[root] {
			seen[root] = true
			r.Documents = append(r.Documents, root.ctx)
		}
	}
	return r
}
