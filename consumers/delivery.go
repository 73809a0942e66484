package consumers

import (
	"context"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/consumers/internal/objects"
	"github.com/readlevel/readlevel/schema"
)

// maxTenantBytes cuts an absurd tenant name short. The server disconnects a
// client that publishes to a subject of about 4 KiB.
const maxTenantBytes = 1 << 10

// delivery is one arrival of a stored message.
type delivery struct {
	*nats.Msg
	tenant string
	seq    uint64
	// count is 1 at the first delivery.
	count uint64
	// key names the message in all its deliveries, and no other message. Sequences
	// restart when a stream is created again, so the stored time is part of it.
	key      string
	size     int
	received time.Time
	// claim is set if the message was taken out of order, and not from the consumer.
	claim *claim
	// started belongs to inFlight.
	started bool

	// entry holds the text of a document that has "object".
	entry  *objects.Entry
	memory reservation
}

// isDirect reports whether the document comes from a caller who waits, and not from the stream.
func (d *delivery) isDirect() bool { return d.Msg == nil }

func newDelivery(msg *nats.Msg, seq uint64, stored time.Time, count uint64) *delivery {
	return &delivery{
		Msg:      msg,
		tenant:   tenantOf(msg.Subject),
		seq:      seq,
		count:    count,
		key:      messageKey(seq, stored),
		size:     len(msg.Data),
		received: time.Now(),
	}
}

func messageKey(seq uint64, stored time.Time) string {
	return strconv.FormatUint(seq, 10) + "-" + strconv.FormatInt(stored.UnixNano(), 10)
}

func tenantOf(subject string) string {
	tenant := schema.Tenant(subject)
	return tenant[:min(len(tenant), maxTenantBytes)]
}

// keepAlive keeps other workers from taking the message. If it fails, the document
// is at worst scored twice.
func (d *delivery) keepAlive(ctx context.Context) {
	if d.claim != nil {
		go d.claim.renew(ctx)
	} else {
		_ = d.InProgress()
	}
}

// settle tells the server the outcome, and waits for its answer.
func (d *delivery) settle(ctx context.Context, outcome outcome, delay time.Duration) error {
	if d.claim != nil {
		return d.claim.settle(ctx, outcome)
	}
	wait := nats.AckWait(settleTimeout)
	switch outcome {
	case answered:
		return d.Ack(wait)
	case rejected:
		return d.Term(wait)
	case retried:
		return d.NakWithDelay(delay, wait)
	}
	return d.Nak(wait)
}
