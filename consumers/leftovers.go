package consumers

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// recentAnswers remembers the last documents whose results were stored.
type recentAnswers struct {
	mu      sync.Mutex
	answers [4096]storedAnswer
	next    int
}

type storedAnswer struct {
	seq uint64
	key string
}

func (r *recentAnswers) add(d *delivery) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answers[r.next], r.next = storedAnswer{d.seq, d.key}, (r.next+1)%len(r.answers)
}

func (r *recentAnswers) all() []storedAnswer {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.answers[:])
}

// watchForLeftovers deletes, after each reconnection, the acknowledged documents that are still
// in their stream. A lone server whose disk is full takes an acknowledgement but cannot
// delete the message, and does not try again once it has been restarted.
func (l *documentLane) watchForLeftovers(ctx context.Context) {
	reconnected := l.conn.StatusChanged(nats.CONNECTED)
	defer l.conn.RemoveStatusListener(reconnected)
	var unchecked []storedAnswer
	for {
		var again <-chan time.Time
		if len(unchecked) > 0 {
			again = time.After(l.config.AckWait)
		}
		select {
		case _, open := <-reconnected:
			if !open {
				return
			}
			unchecked = l.answered.all()
		case <-again:
		case <-ctx.Done():
			return
		}
		if later, err := l.deleteLeftovers(ctx, unchecked); err != nil {
			l.instruments.log.DebugContext(ctx, "cannot look for acknowledged documents that were not deleted", "error", err)
		} else {
			unchecked = later
		}
	}
}

// deleteLeftovers returns the answers that the consumer's acknowledgement floor has not
// reached. Their documents must stay for now: a server that has lost its last writes, as in
// a power cut, has lost their results too, and will deliver them again.
func (l *documentLane) deleteLeftovers(ctx context.Context, answers []storedAnswer) (later []storedAnswer, err error) {
	consumer, err := l.streams.consumerInfo(ctx)
	if err != nil {
		return nil, err
	}
	stream, err := l.streams.documents(ctx)
	if err != nil || stream.CachedInfo().Config.Retention != jetstream.WorkQueuePolicy {
		return nil, err
	}
	state := stream.CachedInfo().State
	for _, answer := range answers {
		if state.Msgs == 0 || answer.seq < state.FirstSeq || answer.seq > state.LastSeq {
			continue
		}
		if answer.seq > consumer.AckFloor.Stream {
			later = append(later, answer)
			continue
		}
		stored, err := stream.GetMsg(ctx, answer.seq)
		if err == nil && messageKey(stored.Sequence, stored.Time) == answer.key {
			_ = stream.DeleteMsg(ctx, answer.seq) // Its acknowledgement may have been quicker.
		} else if err != nil && !errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil, err
		}
	}
	return later, nil
}
