package consumers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/singleflight"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

const (
	// openTimeout is how long a starting worker waits for a cluster to form.
	openTimeout = time.Minute
	// codeNoPeers is the server's answer while too few of a cluster's nodes are up.
	codeNoPeers jetstream.ErrorCode = 10005
)

// streams keeps the streams and the consumer in existence. It creates what is
// missing and never changes what an operator made.
type streams struct {
	js      jetstream.JetStream
	config  Config
	log     *slog.Logger
	binding singleflight.Group
	bound   atomic.Pointer[binding]
}

// binding is what a worker found on the server.
type binding struct {
	consumer jetstream.Consumer
	ackWait  time.Duration
	attempts jetstream.KeyValue
	// maxMessage holds the streams' own limits on a message, where they have one.
	maxMessage map[schema.Channel]int
}

// open binds for the first time.
func (s *streams) open(ctx context.Context) error {
	return backoff.RetryNotify(func() error {
		err := s.bind(ctx)
		refusal, refused := errors.AsType[*jetstream.APIError](err)
		switch {
		case errors.Is(err, nats.ErrNoResponders), errors.Is(err, jetstream.ErrJetStreamNotEnabled), errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount):
			return backoff.Permanent(fmt.Errorf("%w; start nats-server with -js and give the account JetStream", err))
		case refused && refusal.Code != http.StatusServiceUnavailable && refusal.ErrorCode != codeNoPeers:
			return backoff.Permanent(err)
		}
		return err
	}, wire.Backoff(ctx, openTimeout), func(err error, _ time.Duration) {
		s.log.Warn("waiting for JetStream", "error", err)
	})
}

// bind finds or creates everything. Concurrent calls share one pass.
func (s *streams) bind(ctx context.Context) error {
	_, err, _ := s.binding.Do("", func() (any, error) {
		found := &binding{maxMessage: map[schema.Channel]int{}}
		// Documents come last, so that none is accepted before it can be answered.
		for _, channel := range []schema.Channel{schema.Results, schema.Dead, schema.Metrics, schema.Documents} {
			config, err := s.stream(ctx, s.config.stream(channel))
			if err != nil {
				return nil, fmt.Errorf("set up the stream %s: %w", s.config.Prefix.Stream(channel), err)
			}
			found.maxMessage[channel] = int(config.MaxMsgSize)
		}
		var err error
		if found.consumer, err = s.consumer(ctx); err != nil {
			return nil, fmt.Errorf("set up the consumer %s: %w", s.config.Prefix.Consumer(), err)
		}
		if found.attempts, err = s.attempts(ctx); err != nil {
			return nil, fmt.Errorf("set up the count of attempts: %w", err)
		}
		found.ackWait = found.consumer.CachedInfo().Config.AckWait
		s.bound.Store(found)
		return nil, nil
	})
	return err
}

// stream returns the settings of a stream that it found or created.
func (s *streams) stream(ctx context.Context, want jetstream.StreamConfig) (jetstream.StreamConfig, error) {
	stream, err := s.js.Stream(ctx, want.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = wire.Replicated(s.config.Replicas, func(replicas int) (jetstream.Stream, error) {
			want.Replicas = replicas
			return s.js.CreateStream(ctx, want)
		})
	}
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		stream, err = s.js.Stream(ctx, want.Name)
	}
	if err != nil {
		return want, err
	}
	have := stream.CachedInfo().Config
	s.compare(want.Name, []setting{
		{"retention", have.Retention, want.Retention},
		{"storage", have.Storage, want.Storage},
		{"discard", have.Discard, want.Discard},
		{"discard_new_per_subject", have.DiscardNewPerSubject, want.DiscardNewPerSubject},
		{"max_age", have.MaxAge, want.MaxAge},
		{"max_bytes", max(have.MaxBytes, 0), want.MaxBytes},
		{"max_msgs_per_subject", max(have.MaxMsgsPerSubject, 0), want.MaxMsgsPerSubject},
		{"duplicate_window", have.Duplicates, want.Duplicates},
	})
	return have, nil
}

func (s *streams) consumer(ctx context.Context) (jetstream.Consumer, error) {
	stream := s.config.Prefix.Stream(schema.Documents)
	want := jetstream.ConsumerConfig{
		Durable:       s.config.Prefix.Consumer(),
		AckPolicy:     jetstream.AckExplicitPolicy,
		AckWait:       s.config.AckWait,
		MaxAckPending: s.config.MaxAckPending,
		// Past a MaxDeliver a message would stay in the stream unseen, and a BackOff
		// would override AckWait. Workers count attempts and delay retries themselves.
		MaxDeliver: -1,
	}
	consumer, err := s.js.Consumer(ctx, stream, want.Durable)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		consumer, err = s.js.CreateConsumer(ctx, stream, want)
	}
	if errors.Is(err, jetstream.ErrConsumerExists) {
		consumer, err = s.js.Consumer(ctx, stream, want.Durable)
	}
	if err != nil {
		return nil, err
	}
	have := consumer.CachedInfo().Config
	s.compare(want.Durable, []setting{
		{"ack_wait", have.AckWait, want.AckWait},
		{"max_ack_pending", have.MaxAckPending, want.MaxAckPending},
		{"max_deliver", have.MaxDeliver, want.MaxDeliver},
		{"backoff steps", len(have.BackOff), 0},
	})
	return consumer, nil
}

func (s *streams) attempts(ctx context.Context) (jetstream.KeyValue, error) {
	name := string(s.config.Prefix) + "-attempts"
	bucket, err := s.js.KeyValue(ctx, name)
	if !errors.Is(err, jetstream.ErrBucketNotFound) {
		return bucket, err
	}
	return wire.Replicated(s.config.Replicas, func(replicas int) (jetstream.KeyValue, error) {
		return s.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{
			Bucket:      name,
			Description: "How often each redelivered document has failed",
			TTL:         day,
			Replicas:    replicas,
		})
	})
}

type setting struct {
	name       string
	have, want any
}

// compare tells the operator where the server's settings are not the worker's.
func (s *streams) compare(owner string, settings []setting) {
	for _, setting := range settings {
		if setting.have != setting.want {
			s.log.Warn("keeping the server's setting; change it there if it is not meant",
				"of", owner, "setting", setting.name, "server", setting.have, "worker", setting.want)
		}
	}
}

// maxMessageBytes returns the size of the largest message that a channel can store.
func (s *streams) maxMessageBytes(channel schema.Channel) int {
	room := int(s.js.Conn().MaxPayload())
	if limit := s.bound.Load().maxMessage[channel]; limit > 0 {
		return min(room, limit)
	}
	return room
}

// backlog returns how many documents have no answer yet.
func (s *streams) backlog(ctx context.Context) (int64, error) {
	if !s.js.Conn().IsConnected() {
		return 0, errDisconnected
	}
	info, err := s.bound.Load().consumer.Info(ctx)
	if err != nil {
		return 0, err
	}
	return int64(info.NumPending) + int64(info.NumAckPending), nil
}

// stream returns the settings of a channel's stream. All but the metrics refuse
// new messages when they are full, so that nothing accepted is dropped.
func (c Config) stream(channel schema.Channel) jetstream.StreamConfig {
	stream := jetstream.StreamConfig{
		Name:       c.Prefix.Stream(channel),
		Subjects:   []string{c.Prefix.Subject(channel, "*")},
		Storage:    jetstream.FileStorage,
		Discard:    jetstream.DiscardNew,
		Duplicates: c.DuplicateWindow,
	}
	switch channel {
	case schema.Documents:
		stream.Retention, stream.MaxBytes = jetstream.WorkQueuePolicy, c.DocumentsMaxBytes
		stream.MaxMsgsPerSubject, stream.DiscardNewPerSubject = c.TenantBacklog, true
		return stream
	case schema.Results:
		stream.MaxAge, stream.MaxBytes = c.ResultsMaxAge, c.ResultsMaxBytes
	case schema.Dead:
		stream.MaxAge, stream.MaxBytes = c.DeadMaxAge, c.DeadMaxBytes
	default:
		stream.MaxAge, stream.MaxBytes, stream.Discard = c.MetricsMaxAge, c.MetricsMaxBytes, jetstream.DiscardOld
	}
	stream.Duplicates = min(stream.Duplicates, stream.MaxAge)
	return stream
}
