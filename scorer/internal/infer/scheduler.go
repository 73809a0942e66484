package infer

import (
	"errors"
	"slices"
	"sync"
	"time"
)

// ErrClosed is returned for work that reaches a closed engine.
var ErrClosed = errors.New("the scorer is closed")

// graphTurn is how long a graph may go on starting batches on one core while others wait.
const graphTurn = 5 * time.Millisecond

// scheduler decides what runs next: a job on a core, or a batch of a graph.
//
// Jobs and batches on the CPU share the cores, first come first served. A graph
// waits behind the jobs that are preparing its rows, so load makes batches grow and
// no timer is needed. Go has no priorities and polls the network only every 10 ms
// while all its processors are busy, so with fewer cores here than GOMAXPROCS, a
// processor is always free for a draft.
type scheduler struct {
	observer Observer
	// requests counts the calls of run that have not returned.
	requests sync.WaitGroup

	mu      sync.Mutex
	cores   pool
	closed  bool
	running map[*batch]struct{}
}

// pool is a number of places to run in, and the line for them.
type pool struct {
	free    int
	waiting []waiter
	// draftsOnly is set for a pool that runs no bulk batches.
	draftsOnly bool
}

// waiter is either a job or a graph that has rows to run.
type waiter struct {
	job   *Job
	graph *Graph
}

func newScheduler(cores int, observer Observer) *scheduler {
	return &scheduler{observer: observer, cores: pool{free: cores}, running: map[*batch]struct{}{}}
}

// enqueue wakes a job once it has a core.
func (s *scheduler) enqueue(j *Job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.enqueueLocked(j)
	s.dispatch(&s.cores)
}

func (s *scheduler) enqueueLocked(j *Job) {
	switch {
	case j.cancelled:
	case j.lane == Interactive:
		j.wake <- struct{}{}
	default:
		s.cores.waiting = append(s.cores.waiting, waiter{job: j})
	}
}

// release takes back a job's core, if it has one.
func (s *scheduler) release(j *Job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.releaseLocked(j)
}

func (s *scheduler) releaseLocked(j *Job) {
	if j.hasCore {
		j.hasCore = false
		s.cores.free++
		s.dispatch(&s.cores)
	}
}

// cancel takes a job out of line for good.
func (s *scheduler) cancel(j *Job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j.cancelled = true
	s.releaseLocked(j)
}

// run queues a job's windows for a graph and returns their outputs. The job gives
// up its core meanwhile. If its caller leaves, windows that have not run are dropped.
func (s *scheduler) run(j *Job, g *Graph, windows []window) ([][]float32, error) {
	r := &request{job: j, windows: windows, outputs: make([][]float32, len(windows)), pending: len(windows), queued: time.Now()}
	if err := s.submit(g, r); err != nil {
		return nil, err
	}
	defer s.requests.Done()
	if err := j.wait(); err != nil {
		return nil, err
	}
	if r.err != nil {
		return nil, r.err
	}
	inference := r.ended.Sub(r.started)
	j.queue, j.inference = j.queue+time.Since(r.queued)-inference, j.inference+inference
	return r.outputs, nil
}

func (s *scheduler) submit(g *Graph, r *request) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return ErrClosed
	}
	s.requests.Add(1)
	g.queue.add(r)
	for i, p := range g.pools {
		g.joinLine(i)
		s.dispatch(p)
	}
	s.releaseLocked(r.job)
	return nil
}

// joinLine puts the graph in the line of one of its pools, if it has work for it.
func (g *Graph) joinLine(i int) {
	p := g.pools[i]
	if !g.inLine[i] && (g.queue.waiting(Interactive) || !p.draftsOnly && g.queue.waiting(Bulk)) {
		g.inLine[i], p.waiting = true, append(p.waiting, waiter{graph: g})
	}
}

// dispatch gives a pool's free places to the first in line.
func (s *scheduler) dispatch(p *pool) {
	for p.free > 0 && len(p.waiting) > 0 {
		next := p.waiting[0]
		p.waiting[0], p.waiting = waiter{}, p.waiting[1:]
		switch {
		case next.graph != nil:
			s.startBatch(p, next.graph)
		case !next.job.cancelled:
			p.free--
			next.job.hasCore = true
			next.job.wake <- struct{}{}
		}
	}
}

func (s *scheduler) startBatch(p *pool, g *Graph) {
	items := g.queue.next(p.draftsOnly)
	i := slices.Index(g.pools[:], p)
	g.inLine[i] = false
	g.joinLine(i)
	if items == nil {
		return
	}
	b := &batch{graph: g, items: items, start: time.Now()}
	p.free--
	s.running[b] = struct{}{}
	go func() {
		for turn, more := b.start, true; more; more = s.nextBatch(p, b, turn) {
			s.runBatch(g, b.items)
		}
	}()
}

// nextBatch refills a batch that has run with the next of those that were formed with
// it, while the graph's weights are still in the core's cache. If there is none, or the
// graph's turn has lasted long enough, it frees the place instead.
func (s *scheduler) nextBatch(p *pool, b *batch, turn time.Time) (more bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if more = !p.draftsOnly && b.graph.queue.hasFormed() && now.Sub(turn) < graphTurn; more {
		b.items, b.start = b.graph.queue.next(false), now
	} else {
		delete(s.running, b)
		p.free++
		s.dispatch(p)
	}
	s.dispatch(&s.cores)
	return more
}

// hungGraph returns the name of a graph whose batch has been running for longer than limit.
func (s *scheduler) hungGraph(limit time.Duration) (name string, took time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for b := range s.running {
		if took := time.Since(b.start); took > limit {
			return b.graph.name, took
		}
	}
	return "", 0
}

// close refuses new rows and waits for those that are queued.
func (s *scheduler) close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.requests.Wait()
}
