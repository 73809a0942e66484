package infer

import (
	"context"
	"fmt"
	"time"
)

// Lane is the priority of a job.
type Lane int

const (
	// Bulk work waits for interactive work, but never starves.
	Bulk Lane = iota
	// Interactive work goes first.
	Interactive
	lanes
)

func (l Lane) String() string { return [...]string{"bulk", "interactive"}[l] }

// Job is one goroutine's work on a document. A bulk job holds a core from
// [Engine.Start] to [Job.End], except while it waits for a graph or a limiter. An
// interactive job needs no core, so that drafts never wait for bulk work.
type Job struct {
	// Unobserved hides a batch that holds only this job's rows from the observer,
	// so that health checks do not count as traffic.
	Unobserved bool

	ctx       context.Context
	lane      Lane
	scheduler *scheduler
	// root is the job of the whole document, which is this one unless it works on a chunk.
	root *Job
	// wake is signalled when the job may go on.
	wake chan struct{}
	// The scheduler's lock guards these two.
	hasCore, cancelled bool

	start            time.Time
	queue, inference time.Duration
}

func (s *scheduler) newJob(ctx context.Context, lane Lane) *Job {
	j := &Job{ctx: ctx, lane: lane, scheduler: s, wake: make(chan struct{}, 1), start: time.Now()}
	j.root = j
	return j
}

// Err returns why the job should stop, or nil while its caller still waits.
func (j *Job) Err() error {
	if j.ctx.Err() == nil {
		return nil
	}
	return context.Cause(j.ctx)
}

// End frees the job's core.
func (j *Job) End() { j.scheduler.release(j) }

// WithoutCore runs work that may wait or take long, such as reading a file, so that it
// holds up no other job. The work must bound its own use of cores.
func (j *Job) WithoutCore(work func(context.Context) error) error {
	j.End()
	if err := work(j.ctx); err != nil {
		return err
	}
	return j.acquire()
}

// Timings divides the time since the job started into waiting, its own work, and
// inference. The three never add up to more than the time that has passed.
func (j *Job) Timings() (queue, work, inference time.Duration) {
	return j.queue, max(time.Since(j.start)-j.queue-j.inference, 0), j.inference
}

// acquire waits for a core.
func (j *Job) acquire() error {
	start := time.Now()
	j.scheduler.enqueue(j)
	err := j.wait()
	j.queue += time.Since(start)
	return err
}

// wait blocks until the scheduler wakes the job or its caller leaves.
func (j *Job) wait() error {
	select {
	case <-j.wake: // This spares the lock of a Done channel, which all jobs may share.
	default:
		select {
		case <-j.wake:
		case <-j.ctx.Done():
		}
	}
	err := j.Err()
	if err != nil {
		j.scheduler.cancel(j)
	}
	return err
}

// recoverInto turns a panic into an error. It is deferred in goroutines that work
// for a caller, who could not recover the panic.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the scorer panicked: %v", cause)
	}
}
