package main

import (
	"context"
	"errors"
	"iter"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/worker/internal/files"
)

// So many documents, and bytes of their text, are worked on at once: enough to
// fill batches with one-sentence documents, and few enough to bound memory.
const (
	documentsAheadPerCore = 256
	bytesAhead            = 4 << 20 // A book counts for half, so that short documents pass it.
)

// weight returns how much of bytesAhead a document takes. A small file may hold a long text.
func weight(doc *schema.Document) int64 {
	if doc.File != nil {
		return int64(min(max(4*len(doc.File), bytesAhead/8), bytesAhead/2))
	}
	return int64(min(doc.Size(), bytesAhead/2))
}

// inOrder runs work on many inputs at once, and hands each outcome to take in the
// order of the inputs. A failure that lies in one input goes to take too; any
// other failure, or one of take, ends the run.
func inOrder[T any](
	ctx context.Context,
	inputs iter.Seq[files.Input],
	work func(context.Context, *schema.Document) (T, error),
	take func(files.Input, T, error) error,
) error {
	type task struct {
		input  files.Input
		weight int64
		value  T
		err    error
		done   chan struct{}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	tasks, room := make(chan *task, documentsAheadPerCore*runtime.GOMAXPROCS(0)), semaphore.NewWeighted(bytesAhead)
	go func() {
		defer close(tasks)
		for input := range inputs {
			t := &task{input: input, weight: weight(input.Document), err: input.Err, done: make(chan struct{})}
			if room.Acquire(ctx, t.weight) != nil {
				return
			}
			select {
			case tasks <- t:
			case <-ctx.Done():
				return
			}
			go func() {
				defer close(t.done)
				if t.err == nil {
					t.value, t.err = work(ctx, input.Document)
				}
			}()
		}
	}()
	for {
		t, more := receive(ctx, tasks)
		if more {
			receive(ctx, t.done)
		}
		if !more || ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if _, ownFault := errors.AsType[*schema.Error](t.err); t.err != nil && !ownFault {
			return t.err
		}
		if err := take(t.input, t.value, t.err); err != nil {
			return err
		}
		room.Release(t.weight)
	}
}

// receive is a channel's receive that gives up when ctx ends.
func receive[T any](ctx context.Context, from <-chan T) (value T, ok bool) {
	select {
	case value, ok = <-from:
	case <-ctx.Done():
	}
	return value, ok
}
