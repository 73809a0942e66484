package consumers

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go/jetstream"
)

// mayBeDeleted reports whether a call failed with no refusal from its stream. The server
// says "no responders" for a deleted stream only if nobody subscribes to its subjects.
// Otherwise the call times out, or gets the subscriber's reply.
func mayBeDeleted(err error) bool {
	_, refused := errors.AsType[*jetstream.APIError](err)
	return err != nil && !refused || errors.Is(err, jetstream.ErrStreamNotFound)
}

// watchForDeletion creates again the streams whose loss no call would show: metrics are
// published without a PubAck, and dead letters may be rare.
func (l *documentLane) watchForDeletion(ctx context.Context) {
	for sleep(ctx, l.config.AckWait) {
		if l.conn.IsConnected() && l.streams.anyDeleted(ctx) {
			_ = l.rebind(ctx) // The next look shows whether this helped.
		}
	}
}

func (s *streams) anyDeleted(ctx context.Context) bool {
	for _, channel := range storedChannels {
		want, _ := s.config.stream(channel)
		if _, err := s.js.Stream(ctx, want.Name); err != nil {
			return errors.Is(err, jetstream.ErrStreamNotFound)
		}
	}
	return false
}
