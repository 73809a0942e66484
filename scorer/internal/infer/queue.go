package infer

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// sortedBatches is how many batches' worth of the oldest rows are sorted by
	// length together. More saves padding; fewer keeps the order of arrival.
	sortedBatches = 8
	// batchesPerTurn is how much of that one request may take before the next has its turn.
	batchesPerTurn = 2
	// interactiveStreak is how many interactive batches may overtake a bulk one.
	interactiveStreak = 8
	// paddingShare is the part of the budget that a batch may waste on padding.
	// Beyond it, a second run is cheaper.
	paddingShare = 16
)

// request is the windows that a job has given a graph to run. The scheduler's lock
// guards it until it is finished.
type request struct {
	job     *Job
	windows []window
	outputs [][]float32
	err     error
	// taken counts the windows that are in batches, and pending those without an output.
	taken, pending         int
	queued, started, ended time.Time
	finished               atomic.Bool
}

// live reports whether anyone still waits for the request's outputs.
func (r *request) live() bool { return !r.finished.Load() && r.job.ctx.Err() == nil }

// item is one window of a request.
type item struct {
	request       *request
	index, length int
}

// queue forms a graph's batches. It is a passive value: no clock, no lock.
type queue struct {
	// budget bounds a batch's padded tokens.
	budget int
	// freePadding says that padding costs less than a second run, however much there is.
	freePadding bool
	lanes       [lanes]laneQueue
	// streak counts the interactive batches since the last bulk one.
	streak int
}

type laneQueue struct {
	requests []*request
	batches  [][]item
}

func (q *queue) add(r *request) {
	l := &q.lanes[r.job.lane]
	l.requests = append(l.requests, r)
}

// waiting reports whether a lane may have work. Cancelled work counts until it is reached.
func (q *queue) waiting(lane Lane) bool {
	return len(q.lanes[lane].requests)+len(q.lanes[lane].batches) > 0
}

// hasFormed reports whether a bulk batch is ready to run.
func (q *queue) hasFormed() bool { return len(q.lanes[Bulk].batches) > 0 }

// next removes and returns a batch, or nil if no work waits.
func (q *queue) next(interactiveOnly bool) []item {
	if interactiveOnly {
		return q.lanes[Interactive].next(q.budget, q.mostPadding())
	}
	order := [...]Lane{Interactive, Bulk}
	if q.streak >= interactiveStreak {
		order = [...]Lane{Bulk, Interactive}
	}
	for _, lane := range order {
		if items := q.lanes[lane].next(q.budget, q.mostPadding()); items != nil {
			q.streak++
			if lane == Bulk {
				q.streak = 0
			}
			return items
		}
	}
	q.streak = 0
	return nil
}

// mostPadding returns the tokens that a batch may waste on padding.
func (q *queue) mostPadding() int {
	if q.freePadding {
		return q.budget
	}
	return q.budget / paddingShare
}

func (l *laneQueue) next(budget, mostPadding int) []item {
	if len(l.batches) == 0 {
		l.batches = formBatches(l.takeOldest(budget), budget, mostPadding)
	}
	if len(l.batches) == 0 {
		return nil
	}
	items := l.batches[0]
	l.batches[0], l.batches = nil, l.batches[1:]
	return items
}

// takeOldest takes the oldest work, from the requests in turn.
func (l *laneQueue) takeOldest(budget int) []item {
	var items []item
	for left := sortedBatches * budget; left > 0 && len(l.requests) > 0; {
		r := l.requests[0]
		l.requests[0], l.requests = nil, l.requests[1:]
		if !r.live() {
			continue
		}
		for turn := batchesPerTurn * budget; turn > 0 && r.taken < len(r.windows); r.taken++ {
			length := r.windows[r.taken].length
			items = append(items, item{r, r.taken, length})
			turn, left = turn-length, left-length
		}
		if r.taken < len(r.windows) {
			l.requests = append(l.requests, r)
		}
	}
	return items
}

// formBatches sorts items by length and divides them into batches within the budget
// of padded tokens. An item longer than the budget runs alone.
func formBatches(items []item, budget, mostPadding int) [][]item {
	slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.length, b.length) })
	var batches [][]item
	for len(items) > 0 {
		size, tokens := 1, items[0].length
		for ; size < len(items); size++ {
			tokens += items[size].length
			padded := (size + 1) * items[size].length
			if padded > budget || padded-tokens > mostPadding {
				break
			}
		}
		batches, items = append(batches, items[:size:size]), items[size:]
	}
	return batches
}
