package consumers

import (
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

const (
	// pullWait is how long a pull request stays open. Cancelling one would strand the
	// messages on their way, so a drain waits this long.
	pullWait = 500 * time.Millisecond
	// pullTimeout is when a request or its answer counts as lost.
	pullTimeout = pullWait + 2*time.Second
)

// fetch makes one pull request and passes on the documents as they arrive.
//
// It speaks the protocol itself because jetstream.Consumer.Fetch stops at the first
// message that looks like the end of the batch, and drops those that follow. In a
// cluster the end-of-batch status can arrive before the messages, which wait to be
// replicated. A stored message with no body and a Status header also looks like one.
func (s *streams) fetch(count, bytes int, receive func(*delivery)) error {
	conn, prefix := s.js.Conn(), s.config.Prefix
	if !conn.IsConnected() {
		return errDisconnected
	}
	if limit := s.bound.Load().maxBatch; limit > 0 {
		count = min(count, limit) // An operator or the server may have set one.
	}
	arrivals := make(chan *nats.Msg, count+1)
	inbox, err := conn.ChanSubscribe(conn.NewInbox(), arrivals)
	if err != nil {
		return err
	}
	defer inbox.Unsubscribe() //nolint:errcheck // It fails only on a closed connection.
	subject := wire.APIPrefix(s.js) + "CONSUMER.MSG.NEXT." + prefix.Stream(schema.Documents) + "." + prefix.Consumer()
	request := fmt.Appendf(nil, `{"batch":%d,"max_bytes":%d,"expires":%d}`, count, bytes, pullWait)
	if err := conn.PublishRequest(subject, inbox.Subject, request); err != nil {
		return err
	}

	timeout := time.NewTimer(pullTimeout)
	defer timeout.Stop()
	// A request whose bytes are used to the last one ends with no notice.
	for received, due := 0, count; received < due && bytes > 0; timeout.Reset(pullTimeout) {
		select {
		case msg := <-arrivals:
			if msg.Reply == "" { // Only a stored message can be acknowledged.
				unsent, err := endOfBatch(msg.Header)
				if err != nil {
					return err
				}
				due = count - unsent
				continue
			}
			meta, err := msg.Metadata()
			if err != nil {
				return err
			}
			receive(newDelivery(msg, meta.Sequence.Stream, meta.Timestamp, meta.NumDelivered))
			received, bytes = received+1, bytes-msg.Size()
		case <-timeout.C:
			return nats.ErrTimeout
		}
	}
	return nil
}

// endOfBatch returns how many of the messages asked for will not come. The server
// says so when a request runs out of time, bytes or count, and not when it fails.
func endOfBatch(header nats.Header) (unsent int, err error) {
	if unsent, err = strconv.Atoi(header.Get("Nats-Pending-Messages")); err != nil {
		return 0, fmt.Errorf("the server answered %s %s", header.Get("Status"), header.Get("Description"))
	}
	return unsent, nil
}
