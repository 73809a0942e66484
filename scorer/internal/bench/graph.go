package main

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/model"
)

type loadCommand struct{}

// Run prints the time that it took.
func (loadCommand) Run(s *session) error {
	arabic, start := s.models.Default("ar"), time.Now()
	_, err := arabic.Graph(arabic.Levels.Members[0].Graph)
	fmt.Print(time.Since(start))
	return err
}

type graphCommand struct {
	Model string        `arg:"" help:"The bundle's name."`
	For   time.Duration `default:"3s" help:"About how long the timing lasts."`
}

// readyBatch is rows of one length, so that it has no padding.
type readyBatch struct {
	rows  []infer.Row
	lines []int
}

// Run prints the nanoseconds that it took, and then how often each line was run.
func (c *graphCommand) Run(s *session) error {
	m, err := s.models.Model(c.Model, s.arabic)
	if err != nil {
		return err
	}
	g, err := m.Graph(m.Levels.Members[0].Graph)
	if err == nil {
		err = g.Warm()
	}
	if err != nil {
		return err
	}
	batches, err := readyBatches(s, m, g)
	if err != nil {
		return err
	}
	var group errgroup.Group
	var next atomic.Int64
	start := time.Now()
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() (err error) {
			for err == nil && time.Since(start) < c.For {
				err = g.Try(batches[int(next.Add(1)-1)%len(batches)].rows...)
			}
			return err
		})
	}
	err = group.Wait()
	fmt.Println(time.Since(start).Nanoseconds())
	runs := make([]int, len(s.lines))
	for i := range int(next.Load()) {
		for _, line := range batches[i%len(batches)].lines {
			runs[line]++
		}
	}
	for _, count := range runs {
		fmt.Println(count)
	}
	return err
}

func readyBatches(s *session, m *model.Model, g *infer.Graph) ([]readyBatch, error) {
	sentences, err := m.Analyzer.Analyze(s.job, s.lines)
	if err != nil {
		return nil, err
	}
	var batches []readyBatch
	filling := map[int]int{} // the batch that has room, by the tokens of its rows
	for line, row := range m.Featurize(sentences)[0] {
		tokens := len(row.IDs) / g.Columns
		at, ok := filling[tokens]
		if !ok || (len(batches[at].rows)+1)*tokens > g.Budget() {
			at, batches = len(batches), append(batches, readyBatch{})
			filling[tokens] = at
		}
		batches[at].rows, batches[at].lines = append(batches[at].rows, row), append(batches[at].lines, line)
	}
	// A slow graph gets through only the first few, which must stand for all.
	rand.New(rand.NewPCG(5, 6)).Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
	return batches, nil
}
