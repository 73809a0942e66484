package consumers

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

// turnInterval is how often a busy worker looks for tenants behind a backlog.
const turnInterval = 200 * time.Millisecond

// turns serves the tenants whose documents lie behind another tenant's backlog.
//
// The consumer delivers documents in the order of their arrival, and a work queue
// allows no second consumer on the same subjects. So a busy worker reads such a
// tenant's next document straight from the stream, claims it, and deletes it once it
// is answered. The consumer's lag stays true. If the consumer delivers the document
// meanwhile, it is scored twice and the second result is dropped as a duplicate.
type turns struct {
	*documentLane
	receive func(*delivery)
	// delivered is how far the consumer had come at the last look.
	delivered uint64
	// next is, by subject, the sequence number from which to look for a document.
	next map[string]uint64
	// passed is, by subject, the next document if there was no room for it.
	passed  map[string]passedOver
	rewound time.Time
}

// passedOver saves reading a long document in every round only to learn its size. It
// holds while its tenant's queue keeps its length and the consumer has not reached it.
type passedOver struct {
	seq, queueLength uint64
	size             int
}

// takeTurns runs until ctx ends.
func (l *documentLane) takeTurns(ctx context.Context, receive func(*delivery)) {
	t := &turns{documentLane: l, receive: receive, next: map[string]uint64{}, passed: map[string]passedOver{}}
	for sleep(ctx, turnInterval) {
		if l.inFlight.count() == 0 || l.inFlight.paused() != nil {
			t.delivered = 0
			continue
		}
		err := t.round(ctx)
		if mayBeDeleted(err) && ctx.Err() == nil {
			_ = l.rebind(ctx) // The next round shows whether this helped.
		}
		if errors.Is(err, errNoDelete) || err != nil && errors.Is(l.conn.LastError(), nats.ErrPermissionViolation) {
			l.instruments.log.Warn("tenants cannot take turns; allow the worker to get and delete messages of the documents stream", "error", err)
			sleep(ctx, time.Minute)
		}
	}
}

var errNoDelete = errors.New("the stream or the permissions forbid deleting a message")

// round takes documents from each tenant that deserves a turn, one at a time and the
// shortest queue first, until it is time to look at the queues again.
func (t *turns) round(ctx context.Context) error {
	consumer, err := t.streams.consumerInfo(ctx)
	if err != nil {
		return err
	}
	// Documents that the consumer is about to deliver are left to it.
	previous, delivered := t.delivered, consumer.Delivered.Stream
	from := delivered + 1 + 2*(delivered-min(previous, delivered))
	if t.delivered = delivered; previous == 0 || consumer.NumPending == 0 {
		return nil
	}
	stream, err := t.streams.documents(ctx)
	if err != nil || stream.CachedInfo().State.NumSubjects < 2 {
		return err
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(t.config.Prefix.Subject(schema.Documents, "*")))
	if err != nil {
		return err
	}
	if info.Config.DenyDelete || wire.IsForbidden(t.conn, "STREAM.MSG.DELETE") {
		return errNoDelete
	}
	if time.Since(t.rewound) > t.config.AckWait { // To find the documents whose claims have lapsed.
		t.rewound = time.Now()
		clear(t.next)
		clear(t.passed)
	}
	lengths := info.State.Subjects
	maps.DeleteFunc(t.passed, func(subject string, p passedOver) bool { return p.queueLength != lengths[subject] || p.seq < from })
	subjects := slices.SortedFunc(maps.Keys(lengths), func(a, b string) int { return cmp.Compare(lengths[a], lengths[b]) })
	deadline := time.Now().Add(turnInterval)
	for len(subjects) > 0 && time.Now().Before(deadline) && err == nil {
		subjects = slices.DeleteFunc(subjects, func(subject string) (done bool) {
			if err == nil && t.inFlight.deservesTurn(tenantOf(subject), t.passed[subject].size, t.largestMessage()) {
				var taken bool
				taken, err = t.takeNext(ctx, stream, subject, from, lengths[subject])
				return !taken
			}
			return true
		})
	}
	return err
}

// takeNext claims a subject's next document, and reports false if there is none or no
// room for it. Past other workers' claims it skips ever further ahead. That misses no
// document, because the worker that won a claim goes on from there.
func (t *turns) takeNext(ctx context.Context, stream jetstream.Stream, subject string, from, queueLength uint64) (taken bool, err error) {
	delete(t.passed, subject)
	for skip := uint64(1); ; skip *= 2 {
		stored, err := stream.GetMsg(ctx, max(from, t.next[subject]), jetstream.WithGetMsgSubject(subject))
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		d := newDelivery(&nats.Msg{Subject: stored.Subject, Header: stored.Header, Data: stored.Data}, stored.Sequence, stored.Time, 1)
		if !t.inFlight.deservesTurn(d.tenant, d.size, t.largestMessage()) {
			t.passed[subject] = passedOver{d.seq, queueLength, d.size}
			return false, nil
		}
		if won, err := t.claim(ctx, stream, d); err != nil {
			return false, err
		} else if won {
			t.next[subject] = d.seq + 1
			t.receive(d)
			return true, nil
		}
		t.next[subject] = d.seq + skip
	}
}
