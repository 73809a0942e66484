package consumers

import (
	"strconv"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/consumers/internal/objects"
	"github.com/readlevel/readlevel/schema"
)

// maxTenantBytes cuts an absurd tenant name short. The server hangs up on a
// client that publishes to a subject of about 4 KiB.
const maxTenantBytes = 1 << 10

// delivery is one arrival of a stored message.
type delivery struct {
	*nats.Msg
	tenant string
	seq    uint64
	// count is 1 at the first delivery.
	count uint64
	// key names the message in all its deliveries, and no other: sequences
	// restart when a stream is made anew, so the stored time is part of it.
	key      string
	size     int
	received time.Time
	// entry holds the text of a document that has "object".
	entry   *objects.Entry
	release func()
}

func (d *delivery) releaseMemory() {
	if d.release != nil {
		d.release()
	}
}

func newDelivery(msg *nats.Msg) (*delivery, error) {
	meta, err := msg.Metadata()
	if err != nil {
		return nil, err
	}
	tenant := schema.Tenant(msg.Subject)
	return &delivery{
		Msg:      msg,
		tenant:   tenant[:min(len(tenant), maxTenantBytes)],
		seq:      meta.Sequence.Stream,
		count:    meta.NumDelivered,
		key:      strconv.FormatUint(meta.Sequence.Stream, 10) + "-" + strconv.FormatInt(meta.Timestamp.UnixNano(), 10),
		size:     len(msg.Data),
		received: time.Now(),
	}, nil
}
