package main

import "testing"

func TestTheHeapMayGrowToItsBudgetAndAlwaysByAFifth(t *testing.T) {
	for live, want := range map[int64]int{0: 3900, 32 << 20: 400, 80 << 20: 100, 128 << 20: 25, 2 << 30: 20} {
		if got := gcPercent(live, 160<<20, workerGrowth); got != want {
			t.Errorf("%d live bytes give %d%%, want %d%%", live, got, want)
		}
	}
}

func TestTheHeapBudgetGrowsWithTheCoresWithinTheMemoryLimit(t *testing.T) {
	for _, c := range []struct {
		cores             int
		limitMiB, wantMiB int64
	}{{1, 0, 120}, {2, 0, 160}, {2, 2048, 160}, {2, 256, 120}, {16, 2048, 512}, {16, 512, 128}, {64, 0, 1024}} {
		if got := heapBudget(c.cores, c.limitMiB<<20) >> 20; got != c.wantMiB {
			t.Errorf("%d cores and a limit of %d MiB give %d MiB, want %d", c.cores, c.limitMiB, got, c.wantMiB)
		}
	}
}
