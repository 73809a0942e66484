package main

import (
	"cmp"
	"context"
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// A worker on two cores stays under 350 MiB in all with a budget of 160 MiB. More
	// cores make garbage faster, and get room in proportion.
	heapPerCore            = 80 << 20
	leastHeap, largestHeap = 120 << 20, 1 << 30
	// runtimeLeastHeap is the heap that Go takes the percentage of while less is live.
	runtimeLeastHeap = 4 << 20

	// Past its budget, the heap of a worker grows by a fifth between collections, since
	// it must fit a container. That of a command doubles, as Go's does by default.
	workerGrowth, commandGrowth = 20, 100
)

// heapBudget is how large the heap may grow before it is worth collecting. A memory
// limit of zero is none.
func heapBudget(cores int, memoryLimit int64) int64 {
	return max(min(int64(cores)*heapPerCore, cmp.Or(memoryLimit, math.MaxInt64)/4, largestHeap), leastHeap)
}

// gcPercent lets the heap grow to its budget, and at least by a percentage that keeps
// the collector cheap. GOMEMLIMIT would not do: a book or a user's model may need
// more than the budget, and the collector would then run without pause.
func gcPercent(live, budget int64, leastGrowth int) int {
	return max(int(100*budget/max(live, runtimeLeastHeap))-100, leastGrowth)
}

// paceCollector keeps the collector at gcPercent until ctx ends, unless GOGC is set.
func paceCollector(ctx context.Context, budget int64, leastGrowth int) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live, percent := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, 0
	for tick := time.Tick(50 * time.Millisecond); ; {
		metrics.Read(live)
		if wanted := gcPercent(int64(live[0].Value.Uint64()), budget, leastGrowth); wanted != percent {
			percent = wanted
			debug.SetGCPercent(percent)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}
