package consumers

import (
	"context"
	"sync"

	"github.com/readlevel/readlevel/schema"
)

type draftKey struct{ tenant, id string }

// revisions scores the revisions of one draft one at a time, and drops a waiting one
// when a newer one arrives. The one being scored is left to finish, so that a writer
// who never pauses still gets answers, and the sentence cache is filled.
type revisions struct {
	mu     sync.Mutex
	drafts map[draftKey]*draftQueue
}

// draftQueue exists while some revision of a draft is in the worker.
type draftQueue struct {
	turn     chan struct{}
	inWorker int
	newest   int64
	// replaced is closed, and replaced, when a newer revision arrives.
	replaced chan struct{}
}

// awaitTurn waits until the revision may be scored. The caller then calls done.
func (r *revisions) awaitTurn(ctx context.Context, key draftKey, revision int64) (done func(), err error) {
	queue, replaced := r.join(key, revision)
	if queue == nil {
		return nil, superseded(revision)
	}
	select {
	case queue.turn <- struct{}{}:
		return func() { <-queue.turn; r.leave(key) }, nil
	case <-replaced:
		err = superseded(revision)
	case <-ctx.Done():
		err = ctx.Err()
	}
	r.leave(key)
	return nil, err
}

// join returns no queue if a newer revision is already there.
func (r *revisions) join(key draftKey, revision int64) (queue *draftQueue, replaced <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	queue = r.drafts[key]
	switch {
	case queue == nil:
		queue = &draftQueue{turn: make(chan struct{}, 1), newest: revision, replaced: make(chan struct{})}
		r.drafts[key] = queue
	case revision < queue.newest:
		return nil, nil
	case revision > queue.newest:
		close(queue.replaced)
		queue.newest, queue.replaced = revision, make(chan struct{})
	}
	queue.inWorker++
	return queue, queue.replaced
}

func (r *revisions) leave(key draftKey) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.drafts[key].inWorker--; r.drafts[key].inWorker == 0 {
		delete(r.drafts, key)
	}
}

func superseded(revision int64) error {
	return schema.Errorf(schema.Superseded, "revision %d was not scored because a newer one arrived; use the answer to that", revision)
}
