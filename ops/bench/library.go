package main

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
	"github.com/readlevel/readlevel/scorer/bundle"
	"github.com/readlevel/readlevel/scorer/graph"
	"github.com/readlevel/readlevel/scorer/onnx"
)

func (b *bench) withScorer(device onnx.Device, modelDir string, use func(*scorer.Scorer) error) error {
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

// readyBatch is rows of one length, so that it has no padding.
type readyBatch struct {
	rows []graph.Row
	size rate
}

// bare times an Arabic bundle's graph alone in ONNX Runtime, on ready batches.
func (b *bench) bare(modelDir, model string) (rate, error) {
	batches, err := b.readyBatches(modelDir, model)
	if err != nil {
		return rate{}, err
	}
	engine := graph.NewEngine(graph.Options{Device: b.Device})
	defer engine.Close()
	library, err := bundle.NewLibrary(modelDir, engine)
	if err != nil {
		return rate{}, err
	}
	levels, err := library.Open(model)
	if err != nil {
		return rate{}, err
	}
	g, err := levels.Graph(levels.Levels.Members[0].Graph)
	if err == nil {
		err = g.Warm()
	}
	if err != nil {
		return rate{}, err
	}
	return b.timed(runtime.GOMAXPROCS(0), math.MaxInt, func(i int) (rate, error) {
		batch := batches[i%len(batches)]
		return batch.size, g.Try(batch.rows...)
	})
}

func (b *bench) readyBatches(modelDir, model string) ([]readyBatch, error) {
	sample, budget := 8000, 512
	if b.Device.IsGPU() {
		sample, budget = 200_000, 32768
	}
	c, err := b.corpus("ar")
	if err != nil {
		return nil, err
	}
	var sentences []scorer.SentenceFeatures
	if err := b.withScorer(onnx.CPU, modelDir, func(s *scorer.Scorer) error {
		for part := range slices.Chunk(c.sentences[:min(sample, len(c.sentences))], book) {
			features, err := s.Features(b.ctx, &schema.Document{ID: "rows", Language: "ar", Model: model, Sentences: part}, scorer.Views{Inputs: true})
			if err != nil {
				return err
			}
			sentences = append(sentences, features.Sentences...)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	var batches []readyBatch
	open := map[int]int{} // the batch that is filling, by the length of its rows
	for _, s := range sentences {
		row := s.Inputs[0]
		at, ok := open[len(row.IDs)]
		if !ok || batches[at].size.words >= budget*3/4 {
			at, batches = len(batches), append(batches, readyBatch{})
			open[len(row.IDs)] = at
		}
		batches[at].rows = append(batches[at].rows, row)
		batches[at].size.add(rate{sentences: 1, words: words(s.Text)})
	}
	// A slow graph gets through only the first few, which must stand for all.
	rand.New(rand.NewPCG(5, 6)).Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
	return batches, nil
}
