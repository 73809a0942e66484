package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/readlevel/readlevel/scorer"
)

func (b *bench) withScorer(device scorer.Device, modelDir string, use func(*scorer.Scorer) error) error {
	s, err := scorer.New(scorer.Options{Device: device, ModelDir: modelDir})
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.Warm(b.ctx); err != nil {
		return err
	}
	return use(s)
}

// timed runs work on so many goroutines for about the time of one timing. Work is
// given each index below count at most once, and returns the text that it did.
func (b *bench) timed(goroutines, count int, work func(int) (rate, error)) (rate, error) {
	var mu sync.Mutex
	var total rate
	group, ctx := errgroup.WithContext(b.ctx)
	group.SetLimit(goroutines)
	start := time.Now()
	for i := 0; i < count && time.Since(start) < b.Each && ctx.Err() == nil; i++ {
		group.Go(func() error {
			done, err := work(i)
			mu.Lock()
			defer mu.Unlock()
			total.add(done)
			return err
		})
	}
	err := group.Wait()
	total.took = time.Since(start)
	return total, err
}

// library times documents through the Go library.
func (b *bench) library(docs []document) (r rate, err error) {
	err = b.withScorer(b.Device, "", func(s *scorer.Scorer) error {
		r, err = b.timed(16*runtime.GOMAXPROCS(0), len(docs), func(i int) (rate, error) {
			_, err := s.Score(b.ctx, &docs[i].Document)
			return docs[i].size, err
		})
		return err
	})
	return r, err
}

// inside runs the program that times the scorer's inner parts, on some sentences.
func (b *bench) inside(sentences []string, args ...string) (string, error) {
	command := exec.CommandContext(b.ctx, b.scorerBench, args...)
	command.Stdin, command.Stderr = strings.NewReader(strings.Join(sentences, "\n")), os.Stderr
	printed, err := command.Output()
	return string(printed), err
}

// bare times an Arabic bundle's graph alone in ONNX Runtime, on ready batches.
func (b *bench) bare(modelDir, model string) (r rate, err error) {
	c, err := b.corpus("ar")
	if err != nil {
		return r, err
	}
	sample := 8000
	if b.Device.IsGPU() {
		sample = 200_000
	}
	sentences := c.sentences[:min(sample, len(c.sentences))]
	printed, err := b.inside(sentences, "graph", model, "--model-dir="+modelDir, "--device="+string(b.Device), "--for="+b.Each.String())
	if err != nil {
		return r, err
	}
	numbers := strings.NewReader(printed)
	_, err = fmt.Fscan(numbers, &r.took)
	for i := 0; i < len(sentences) && err == nil; i++ {
		var runs int
		_, err = fmt.Fscan(numbers, &runs)
		r.add(rate{sentences: runs, words: runs * words(sentences[i])})
	}
	return r, err
}
