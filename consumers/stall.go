package consumers

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"
)

// stallChecks is how many checks in a row must find the same stall.
const stallChecks = 3

// watchForStall makes an idle worker not ready while the consumer has documents that
// it does not deliver. Pulls then succeed and bring nothing, so no error would tell.
func (l *documentLane) watchForStall(ctx context.Context) {
	var delivered uint64
	for checks := 0; sleep(ctx, l.config.AckWait/5); {
		var stall error
		if l.inFlight.count() == 0 {
			if consumer, err := l.streams.consumerInfo(ctx); err == nil {
				if consumer.Delivered.Consumer == delivered {
					stall = l.findStall(ctx, consumer)
				}
				delivered = consumer.Delivered.Consumer
			}
		}
		if checks++; stall == nil {
			checks = 0
			l.stall.Store(nil)
		} else if checks >= stallChecks && l.stall.Swap(&stall) == nil {
			l.instruments.log.Warn("documents wait but the consumer delivers none", "error", stall)
		}
	}
}

func (l *documentLane) findStall(ctx context.Context, consumer *jetstream.ConsumerInfo) error {
	config := consumer.Config
	switch {
	case consumer.NumPending > 0 && consumer.Paused:
		return errors.New("the workers' consumer is paused; resume it with `nats consumer resume`")
	case consumer.NumPending > 0 && config.MaxAckPending > 0 && consumer.NumAckPending >= config.MaxAckPending:
		return fmt.Errorf("the workers' consumer is at its max_ack_pending of %d; raise that, or stop whatever else pulls from it", config.MaxAckPending)
	case consumer.NumPending > 0:
		return fmt.Errorf("the workers' consumer has %d documents and delivers none; check the server's log", consumer.NumPending)
	case config.MaxDeliver <= 0 && config.FilterSubject == "" && len(config.FilterSubjects) == 0:
		return nil
	}
	stream, err := l.streams.documents(ctx)
	if err == nil && stream.CachedInfo().State.Msgs > uint64(consumer.NumAckPending) {
		return errors.New("the max_deliver or the filter of the workers' consumer hides documents; delete the consumer, and a worker creates it again")
	}
	return nil
}
