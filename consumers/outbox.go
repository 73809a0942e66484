package consumers

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// outboxWait is the longest that a message waits for others to leave with it.
	outboxWait = 4 * time.Millisecond
	// outboxShare sends the messages at once when they number one for so many documents
	// in flight. So a worker with little to do never waits, and a busy one is not left idle.
	outboxShare = 8
)

// outbox sends a busy worker's answers and acknowledgements in groups. One by one, each
// would cost the worker, the server and the reader of results a system call and a wake-up.
type outbox struct {
	js       jetstream.JetStream
	inFlight *inFlight
	timer    *time.Timer

	mu           sync.Mutex
	publications []*publication
	acks         []*nats.Msg
}

// publication is a message on its way into a stream. Its seq and err are set once done is closed.
type publication struct {
	msg    *nats.Msg
	future jetstream.PubAckFuture
	seq    uint64
	err    error
	done   chan struct{}
}

func newOutbox(streams *streams, inFlight *inFlight) (*outbox, error) {
	js, err := jetstream.New(streams.js.Conn(), jetstream.WithPublishAsyncTimeout(streams.js.Options().DefaultTimeout),
		jetstream.WithPublishAsyncMaxPending(math.MaxInt)) // The documents in flight bound them.
	if err != nil {
		return nil, err
	}
	o := &outbox{js: js, inFlight: inFlight}
	o.timer = time.AfterFunc(math.MaxInt64, func() { awaitPubAcks(o.send()) })
	return o, nil
}

// publish returns a message's sequence number once its stream has stored it. If ctx
// ends first, the message may still be stored.
func (o *outbox) publish(ctx context.Context, msg *nats.Msg) (seq uint64, err error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	p := &publication{msg: msg, done: make(chan struct{})}
	o.mu.Lock()
	o.publications = append(o.publications, p)
	o.schedule()
	o.mu.Unlock()
	select {
	case <-p.done:
		return p.seq, p.err
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// ack acknowledges a message with the next group, and does not wait for that.
func (o *outbox) ack(msg *nats.Msg) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.acks = append(o.acks, msg)
	o.schedule()
}

func (o *outbox) schedule() {
	if waiting := len(o.publications) + len(o.acks); waiting*outboxShare >= o.inFlight.count() {
		o.timer.Reset(0)
	} else if waiting == 1 {
		o.timer.Reset(outboxWait)
	}
}

// send hands all that waits to the connection, and returns the publications among it.
func (o *outbox) send() (sent []*publication) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, p := range o.publications {
		p.future, p.err = o.js.PublishMsgAsync(p.msg)
	}
	for _, msg := range o.acks {
		_ = msg.Ack() // If it is lost, the document is delivered again and its second result dropped.
	}
	sent, o.publications, o.acks = o.publications, nil, nil
	return sent
}

func awaitPubAcks(sent []*publication) {
	for _, p := range sent {
		if p.err == nil {
			select {
			case ack := <-p.future.Ok():
				p.seq = ack.Sequence
			case p.err = <-p.future.Err():
			}
		}
		close(p.done)
	}
}

// close sends what still waits. No call of publish or ack may be under way or follow.
func (o *outbox) close() {
	o.timer.Stop()
	o.send()
	o.js.CleanupPublisher()
}
