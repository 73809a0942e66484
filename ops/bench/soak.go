package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/readlevel/readlevel/schema"
)

// soak keeps a backlog of every language, size and option before one worker, and
// watches its memory.
func (b *bench) soak() error {
	var mixed []document
	for _, language := range []string{"ar", "vi", "en"} {
		for _, kind := range []struct {
			sentences, most int
			include         []schema.Include
		}{
			{article, 2000, nil}, {oneSentence, 4000, nil}, {book, 3, nil},
			{article, 100, []schema.Include{schema.IncludeWords, schema.IncludeFormulas}},
		} {
			docs, err := b.documents(language, kind.sentences, schema.Document{Include: kind.include})
			if err != nil {
				return err
			}
			mixed = append(mixed, docs[:min(kind.most, len(docs))]...)
		}
	}
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
	// Results expire soon, so that the disk does not fill.
	return b.withSite([]string{"READLEVEL_RESULTS_MAX_AGE=1m"}, func(s *site) error {
		s.backlog = 3000 * mixed[0].size.sentences
		resident, r, err := s.watch(b.ctx, mixed, b.Soak, func() float64 { return memory(s.worker.PID(), "VmRSS") })
		if err != nil {
			return err
		}
		show("mixed documents for "+r.took.Round(time.Second).String(), "%v", r)
		atMost("peak resident MiB", memory(s.worker.PID(), "VmHWM"), 350)
		showGrowth("resident memory", resident)
		return nil
	})
}

// watch sends documents round and round, and meanwhile takes 100 readings.
func (s *site) watch(ctx context.Context, docs []document, duration time.Duration, read func() float64) ([]float64, rate, error) {
	readings := make([]float64, 100)
	var reading sync.WaitGroup
	reading.Go(func() {
		for i := 0; i < len(readings) && ctx.Err() == nil; i++ {
			time.Sleep(duration / time.Duration(len(readings)))
			readings[i] = read()
		}
	})
	defer reading.Wait()
	s.repeat = true
	r, err := s.send(ctx, docs, duration)
	return readings, r, err
}

// showGrowth compares the last quarter of the readings with the second, by when
// the caches have filled.
func showGrowth(what string, readings []float64) bool {
	median := func(quarter int) float64 {
		part := slices.Sorted(slices.Values(readings[quarter*len(readings)/4 : (quarter+1)*len(readings)/4]))
		return part[len(part)/2]
	}
	show(what+", median MiB by quarter", "%.0f, %.0f, %.0f, %.0f", median(0), median(1), median(2), median(3))
	return atMost("the last quarter over the second", median(3)/median(1), 1.05)
}
