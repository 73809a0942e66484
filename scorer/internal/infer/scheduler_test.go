package infer

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/readlevel/readlevel/scorer/internal/infer/onnx"
)

var errPoison = errors.New("poison")

// shouter is a graph that upper-cases words, one batch at a time, once it is opened.
type shouter struct {
	engine  *Engine
	graph   *Graph
	opened  chan struct{}
	reports []Report
	ran     []string
}

// newShouter's graph fails on a batch of more than most rows.
func newShouter(t *testing.T, most int) *shouter {
	s := &shouter{opened: make(chan struct{})}
	s.engine = NewEngine(Options{Cores: 1, BatchTokens: 100, Observer: func(r Report) { s.reports = append(s.reports, r) }})
	s.graph = s.engine.newGraph("shout", Shape{Columns: 1, Outputs: 1, PerToken: true, Window: 100}, onnx.CUDA, true)
	s.graph.pools[1].free = 1
	s.graph.infer = func(windows []window) (outputs [][]float32, err error) {
		var words []string
		for _, w := range windows {
			words = append(words, string(w.IDs))
			var upper []float32
			for _, r := range strings.ToUpper(string(w.IDs)) {
				upper = append(upper, float32(r))
			}
			outputs = append(outputs, upper)
		}
		<-s.opened
		if slices.Contains(words, "boom") {
			panic("boom")
		}
		if len(words) > most || slices.Contains(words, "bad") {
			return nil, errPoison
		}
		s.ran = append(s.ran, words...)
		return outputs, nil
	}
	t.Cleanup(s.engine.scheduler.close)
	return s
}

func (s *shouter) shout(job *Job, words string) (string, error) {
	var rows []Row
	for word := range strings.FieldsSeq(words) {
		rows = append(rows, Row{IDs: []rune(word)})
	}
	outputs, err := s.graph.Run(job, rows)
	var shouted []rune
	for _, output := range outputs {
		for _, r := range output {
			shouted = append(shouted, rune(r))
		}
		shouted = append(shouted, ' ')
	}
	return strings.TrimSpace(string(shouted)), err
}

func (s *shouter) call(ctx context.Context, lane Lane, words string) (string, error) {
	job, err := s.engine.Start(ctx, lane)
	if err != nil {
		return "", err
	}
	defer job.End()
	return s.shout(job, words)
}

// queue makes one call after another while the graph is blocked, and then opens it.
func (s *shouter) queue(contexts map[int]context.Context, between func(), calls ...string) ([]string, []error) {
	outputs, errs := make([]string, len(calls)), make([]error, len(calls))
	var callers sync.WaitGroup
	for i, call := range calls {
		ctx := contexts[i]
		if ctx == nil {
			ctx = context.Background()
		}
		callers.Go(func() { outputs[i], errs[i] = s.call(ctx, Bulk, call) })
		synctest.Wait()
	}
	between()
	close(s.opened)
	callers.Wait()
	return outputs, errs
}

func TestCallsThatWaitShareABatchAndKeepTheirOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShouter(t, 100)
		got, errs := s.queue(nil, func() {}, "first", "ccc a", "bb dddd")
		if want := []string{"FIRST", "CCC A", "BB DDDD"}; !slices.Equal(got, want) || errors.Join(errs...) != nil {
			t.Fatalf("got %q, %v", got, errs)
		}
		if r := s.reports[1]; len(s.reports) != 2 || len(r.Documents) != 2 || r.Rows != 4 || r.Tokens != 10 || r.Padded != 16 {
			t.Errorf("reports: %+v", s.reports)
		}
	})
}

func TestCancelledWorkIsDroppedBeforeItRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShouter(t, 100)
		ctx, cancel := context.WithCancel(t.Context())
		_, errs := s.queue(map[int]context.Context{1: ctx}, cancel, "first", "gone", "kept")
		if !errors.Is(errs[1], context.Canceled) || !slices.Equal(s.ran, []string{"first", "kept"}) {
			t.Errorf("ran %q, with errors %v", s.ran, errs)
		}
	})
}

func TestAFailedBatchIsSplitSoOnlyTheBadCallFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got, errs := newShouter(t, 2).queue(nil, func() {}, "first", "one two six", "ten bad", "red")
		if want := []string{"FIRST", "ONE TWO SIX", "", "RED"}; !slices.Equal(got, want) || !errors.Is(errs[2], errPoison) {
			t.Errorf("got %q, %v", got, errs)
		}
	})
}

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got, errs := newShouter(t, 100).queue(nil, func() {}, "first", "boom", "calm")
		if got[2] != "CALM" || errs[1] == nil || !strings.Contains(errs[1].Error(), "panicked: boom") {
			t.Errorf("got %q, %v", got, errs)
		}
	})
}

func TestChunksOfOneDocumentCountAsOneAndKeepToTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShouter(t, 100)
		job, _ := s.engine.Start(t.Context(), Bulk)
		defer job.End()
		var admitted atomic.Int64
		go func() {
			time.Sleep(time.Second)
			if admitted.Load() != 5 {
				t.Errorf("%d chunks were admitted at once, want 5", admitted.Load())
			}
			close(s.opened)
		}()
		err := s.engine.NewLimiter(onnx.CPU).Each(job, slices.Repeat([]int{ChunkBytes / 4}, 20), func(job *Job, _ int) error {
			admitted.Add(1)
			_, err := s.shout(job, "word")
			return err
		})
		if r := s.reports[1]; err != nil || r.Rows < 4 || len(r.Documents) != 1 || len(s.ran) != 20 {
			t.Errorf("the second of %d batches is %+v; error %v", len(s.reports), r, err)
		}
		if queue, work, inference := job.Timings(); queue+work+inference != time.Second || inference == 0 {
			t.Errorf("one second went into %v, %v and %v", queue, work, inference)
		}
	})
}

func TestOneCoreServesAJobAndItsBatchAndADraftNeedsNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShouter(t, 100)
		s.graph.pools[1] = &s.engine.scheduler.cores
		close(s.opened)
		job, _ := s.engine.Start(t.Context(), Bulk)
		defer job.End()
		draft, draftErr := s.call(t.Context(), Interactive, "draft")
		bulk, err := s.shout(job, "bulk")
		if draft != "DRAFT" || bulk != "BULK" {
			t.Error(draft, bulk, draftErr, err)
		}
	})
}

func TestAHungBatchShowsAndHoldsUpNoCallerThatLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShouter(t, 100)
		s.graph.pools[1] = &s.engine.scheduler.cores
		for range 2 { // The first waits for its batch, and the second for a core.
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			if _, err := s.call(ctx, Bulk, "word"); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
		}
		if err := s.engine.CheckRuns(); err == nil || !strings.Contains(err.Error(), "shout: a batch has been running for 2h") {
			t.Errorf("got %v", err)
		}
		close(s.opened)
		if got, err := s.call(t.Context(), Bulk, "again"); got != "AGAIN" {
			t.Errorf("after the hang: %q, %v", got, err)
		}
	})
}

func TestAClosedEngineRefusesWork(t *testing.T) {
	s := newShouter(t, 1)
	s.engine.scheduler.close()
	if _, err := s.call(t.Context(), Bulk, "late"); !errors.Is(err, ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestAGraphKeepsItsCoreForQuickBatchesButNotForSlowOnes(t *testing.T) {
	// The graph is in line for its second batch before the other job comes.
	for took, want := range map[time.Duration]int{graphTurn / 10: 3, graphTurn: 2} {
		synctest.Test(t, func(t *testing.T) {
			s := newShouter(t, 100)
			s.graph.pools[1] = &s.engine.scheduler.cores
			close(s.opened)
			quick := s.graph.infer
			s.graph.infer = func(windows []window) ([][]float32, error) {
				time.Sleep(took)
				return quick(windows)
			}
			first, _ := s.engine.Start(t.Context(), Bulk)
			var caller sync.WaitGroup
			defer caller.Wait()
			caller.Go(func() {
				defer first.End()
				_, _ = s.shout(first, strings.Repeat(strings.Repeat("a", 60)+" ", 3)) // One batch each.
			})
			synctest.Wait()
			second, _ := s.engine.Start(t.Context(), Bulk)
			defer second.End()
			if len(s.ran) != want {
				t.Errorf("with batches of %v, %d ran before another job got the core, want %d", took, len(s.ran), want)
			}
		})
	}
}

func TestAShortDocumentThatWaitsForTheLimiterHoldsNoCoreAndMayLeave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShouter(t, 100)
		limiter := s.engine.NewLimiter(onnx.CPU)
		errs := make([]error, 3)
		var callers sync.WaitGroup
		for i, patience := range []time.Duration{time.Hour, time.Second, time.Hour} {
			callers.Go(func() {
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				defer cancel()
				job, _ := s.engine.Start(ctx, Bulk)
				defer job.End()
				errs[i] = limiter.Each(job, []int{ChunkBytes}, func(job *Job, _ int) error {
					_, err := s.shout(job, "word")
					return err
				})
			})
			synctest.Wait()
		}
		time.Sleep(time.Minute)
		close(s.opened)
		callers.Wait()
		if errs[0] != nil || !errors.Is(errs[1], context.DeadlineExceeded) || errs[2] != nil || len(s.ran) != 2 {
			t.Errorf("ran %q, with errors %v", s.ran, errs)
		}
	})
}
