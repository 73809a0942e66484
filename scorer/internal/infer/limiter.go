package infer

import (
	"cmp"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/readlevel/readlevel/scorer/internal/infer/onnx"
)

// ChunkBytes is about how much text is analysed and run together. A book goes
// through in such chunks, so its tokens and tensors are never all in memory.
const ChunkBytes = 32 << 10

// Limiter admits only as much text to a model as keeps its batches full. The rest
// waits in order of arrival, as text, which takes far less memory than its tokens.
// Each lane has a budget of its own.
type Limiter struct {
	bytes int64
	lanes [lanes]*semaphore.Weighted
}

// NewLimiter returns a limiter for a model that runs on device.
func (e *Engine) NewLimiter(device onnx.Device) *Limiter {
	const gpuFactor = 12
	l := &Limiter{bytes: int64(ChunkBytes * e.options.Cores * 5 / 4)} // A chunk ends with a whole sentence, so it runs a little over.
	if device.IsGPU() {
		l.bytes *= gpuFactor
	}
	for lane := range l.lanes {
		l.lanes[lane] = semaphore.NewWeighted(l.bytes)
	}
	return l
}

// Each calls work for each chunk of a document, given the chunks' sizes in bytes.
// Chunks run concurrently, each as a job of its own. A document has one chunk in
// line at a time, so short documents overtake a book.
func (l *Limiter) Each(j *Job, sizes []int, work func(job *Job, chunk int) error) error {
	budget := l.lanes[j.lane]
	weight := func(chunk int) int64 { return min(int64(sizes[chunk]), l.bytes) }
	if len(sizes) == 1 {
		return j.within(budget, weight(0), func() error { return work(j, 0) })
	}
	j.End()
	start, times := time.Now(), make([]chunkTime, len(sizes))
	group, ctx := errgroup.WithContext(j.ctx)
	for chunk := range sizes {
		child := j.scheduler.newJob(ctx, j.lane)
		if budget.Acquire(ctx, weight(chunk)) != nil {
			break
		}
		child.root, child.queue = j.root, time.Since(child.start)
		group.Go(func() (err error) {
			defer recoverInto(&err)
			defer budget.Release(weight(chunk))
			defer child.End()
			if err = child.acquire(); err == nil {
				err = work(child, chunk)
			}
			times[chunk] = chunkTime{time.Since(child.start), child.queue, child.inference}
			return err
		})
	}
	err := group.Wait()
	if err := cmp.Or(j.Err(), err); err != nil {
		return err
	}
	j.addConcurrent(time.Since(start), times)
	return j.acquire()
}

// within runs work on the job's own goroutine, once the budget has room for it.
func (j *Job) within(budget *semaphore.Weighted, weight int64, work func() error) error {
	if budget.TryAcquire(weight) {
		defer budget.Release(weight)
		return work()
	}
	j.End()
	start := time.Now()
	if budget.Acquire(j.ctx, weight) != nil {
		return j.Err()
	}
	defer budget.Release(weight)
	j.queue += time.Since(start)
	if err := j.acquire(); err != nil {
		return err
	}
	return work()
}

type chunkTime struct{ total, queue, inference time.Duration }

// addConcurrent divides the time that passed as the chunks divided theirs. Their
// sum would be too much, since they overlap.
func (j *Job) addConcurrent(passed time.Duration, times []chunkTime) {
	var sum chunkTime
	for _, t := range times {
		sum = chunkTime{sum.total + t.total, sum.queue + t.queue, sum.inference + t.inference}
	}
	scale := float64(passed) / float64(max(sum.total, 1))
	j.queue += time.Duration(scale * float64(sum.queue))
	j.inference += time.Duration(scale * float64(sum.inference))
}
