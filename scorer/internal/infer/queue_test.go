package infer

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/infer/onnx"
)

func newRequest(ctx context.Context, lane Lane, lengths ...int) *request {
	r := &request{job: &Job{ctx: ctx, lane: lane}}
	for _, length := range lengths {
		r.windows = append(r.windows, window{length: length})
	}
	return r
}

func drain(q *queue) [][]item {
	var batches [][]item
	for batch := q.next(false); batch != nil; batch = q.next(false) {
		batches = append(batches, batch)
	}
	return batches
}

func TestEveryItemRunsOnceWithinTheBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		q, items := &queue{budget: 16 + random.IntN(500)}, 0
		for range 1 + random.IntN(30) {
			lengths := make([]int, 1+random.IntN(80))
			for i := range lengths {
				lengths[i] = 1 + random.IntN(60)
			}
			items += len(lengths)
			q.add(newRequest(t.Context(), Lane(random.IntN(2)), lengths...))
		}
		seen, runs := map[item]bool{}, 0
		for _, batch := range drain(q) {
			padded, tokens := len(batch)*batch[len(batch)-1].length, 0
			for i, s := range batch {
				seen[s], runs, tokens = true, runs+1, tokens+s.length
				if s.length < batch[max(i-1, 0)].length || s.request.job.lane != batch[0].request.job.lane {
					t.Fatalf("a batch is out of order or mixes lanes: %v", batch)
				}
			}
			if len(batch) > 1 && padded > q.budget || padded-tokens > q.budget/paddingShare {
				t.Fatalf("%d tokens padded to %d under a budget of %d", tokens, padded, q.budget)
			}
		}
		if len(seen) != items || runs != items {
			t.Fatalf("%d runs of %d different items, want %d", runs, len(seen), items)
		}
	}
}

func TestBatchesSuitTheGraphAndItsDevice(t *testing.T) {
	lengths := append(slices.Repeat([]int{10}, 99), 50, 300)
	for _, c := range []struct {
		name          string
		device        onnx.Device
		large, packed bool
		want          []int
	}{
		{"packed on a GPU", onnx.CUDA, true, true, []int{101}},
		{"padded on a GPU", onnx.CUDA, true, false, []int{99, 2}},
		{"small on a GPU", onnx.CUDA, false, false, []int{100, 1}},
		{"on the CPU", onnx.CPU, true, true, []int{51, 48, 1, 1}},
	} {
		g := NewEngine(Options{}).newGraph(c.name, Shape{Packed: c.packed}, c.device, c.large)
		g.queue.add(newRequest(t.Context(), Bulk, lengths...))
		var sizes []int
		for _, batch := range drain(&g.queue) {
			sizes = append(sizes, len(batch))
		}
		if !slices.Equal(sizes, c.want) {
			t.Errorf("%s: batches of %v rows, want %v", c.name, sizes, c.want)
		}
	}
}

func TestInteractiveWorkGoesFirstButBulkDoesNotStarve(t *testing.T) {
	q := &queue{budget: 10}
	q.add(newRequest(t.Context(), Bulk, 10))
	q.add(newRequest(t.Context(), Interactive, slices.Repeat([]int{10}, 100)...))
	place := slices.IndexFunc(drain(q), func(batch []item) bool { return batch[0].request.job.lane == Bulk })
	if place != interactiveStreak {
		t.Errorf("the bulk batch ran at place %d, want %d", place, interactiveStreak)
	}
}

func TestABookDoesNotHoldUpAShortDocument(t *testing.T) {
	q, short := &queue{budget: 100}, newRequest(t.Context(), Bulk, 10)
	q.add(newRequest(t.Context(), Bulk, slices.Repeat([]int{10}, 100_000)...))
	q.add(short)
	place := slices.IndexFunc(drain(q), func(batch []item) bool {
		return slices.ContainsFunc(batch, func(s item) bool { return s.request == short })
	})
	if place < 0 || place > sortedBatches+batchesPerTurn {
		t.Errorf("the short document ran in batch %d, past the first window", place)
	}
}
