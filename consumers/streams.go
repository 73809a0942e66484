package consumers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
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
	// thirdServerWait is how long it waits for a third server, before it concludes
	// that the cluster has only two.
	thirdServerWait = 10 * time.Second
)

// streams keeps the streams and the consumer in existence. It creates what is
// missing, within the server's limits, and never changes what is there.
type streams struct {
	js      jetstream.JetStream
	config  Config
	log     *slog.Logger
	binding singleflight.Group
	bound   atomic.Pointer[binding]
}

// binding is what a worker found on the server.
type binding struct {
	ackWait time.Duration
	// maxBatch is the most messages that one pull may ask for, or zero for any number.
	maxBatch int
	attempts jetstream.KeyValue
	// maxMessage holds the streams' own limits on a message, where they have one.
	maxMessage map[schema.Channel]int
}

// open binds for the first time.
func (s *streams) open(ctx context.Context) error {
	var shortSince time.Time
	return backoff.RetryNotify(func() error {
		err := s.bind(ctx)
		refusal, refused := errors.AsType[*jetstream.APIError](err)
		switch {
		case errors.Is(err, nats.ErrNoResponders), errors.Is(err, jetstream.ErrJetStreamNotEnabled), errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount):
			return backoff.Permanent(fmt.Errorf("%w; start nats-server with -js and give the account JetStream, or on a leaf node check READLEVEL_NATS_DOMAIN", err))
		case wire.IsShortOfServers(err):
			if shortSince = cmp.Or(shortSince, time.Now()); s.config.Replicas == 0 && time.Since(shortSince) > thirdServerWait {
				s.config.Replicas = 2
				s.log.Warn("the cluster has fewer than three servers, so streams get two replicas and stop while either is down; add a server, or set READLEVEL_REPLICAS")
			}
			return fmt.Errorf("%w; start more servers, or lower READLEVEL_REPLICAS", err)
		case errors.Is(err, wire.ErrLimit), refused && refusal.Code != http.StatusServiceUnavailable:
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
		found, replicas := &binding{maxMessage: map[schema.Channel]int{}}, s.config.Replicas
		for _, channel := range storedChannels {
			want, size := s.config.stream(channel)
			have, err := s.stream(ctx, want, size, replicas)
			if err != nil {
				return nil, fmt.Errorf("set up the stream %s: %w", want.Name, err)
			}
			if channel != attemptsChannel {
				s.compareStream(have, want, size)
			}
			found.maxMessage[channel] = int(have.MaxMsgSize)
			if have.Replicas == 2 { // As in a cluster of two.
				replicas = cmp.Or(replicas, 2)
			}
		}
		consumer, err := s.consumer(ctx)
		if err != nil {
			return nil, fmt.Errorf("set up the consumer %s: %w", s.config.Prefix.Consumer(), err)
		}
		if found.attempts, err = s.js.KeyValue(ctx, s.config.attemptsBucket()); err != nil {
			return nil, fmt.Errorf("open the bucket %s: %w", s.config.attemptsBucket(), err)
		}
		found.ackWait, found.maxBatch = consumer.CachedInfo().Config.AckWait, consumer.CachedInfo().Config.MaxRequestBatch
		s.bound.Store(found)
		return nil, nil
	})
	return err
}

// stream returns the settings of a stream that it found or created.
func (s *streams) stream(ctx context.Context, want jetstream.StreamConfig, size wire.Size, replicas int) (jetstream.StreamConfig, error) {
	stream, err := s.js.Stream(ctx, want.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		err = wire.CreateSized(ctx, s.js, replicas, size, func(replicas int, maxBytes int64) (err error) {
			want.Replicas, want.MaxBytes = replicas, maxBytes
			stream, err = s.js.CreateStream(ctx, want)
			if limit, notLimit := time.ParseDuration(wire.LimitIn(err)); notLimit == nil {
				s.log.Warn("the server's duplicate_window limit is below READLEVEL_DUPLICATE_WINDOW; after a longer outage a result may be stored twice",
					"stream", want.Name, "limit", limit)
				want.Duplicates = limit
				stream, err = s.js.CreateStream(ctx, want)
			}
			return err
		})
		if err == nil {
			s.log.Info("created a stream", "stream", want.Name, "replicas", want.Replicas, "max_bytes", want.MaxBytes)
		} else if made, findErr := s.js.Stream(ctx, want.Name); findErr == nil {
			stream, err = made, nil // Another worker was quicker.
		}
	}
	if err != nil {
		return want, err
	}
	return stream.CachedInfo().Config, nil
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
	for range 2 { // The server and the account may each have a limit.
		if limit, notLimit := strconv.Atoi(wire.LimitIn(err)); notLimit == nil {
			s.log.Warn("the server's max_ack_pending limit is below READLEVEL_MAX_ACK_PENDING; all workers together will hold no more documents than that", "limit", limit)
			want.MaxAckPending = limit
			consumer, err = s.js.CreateConsumer(ctx, stream, want)
		}
	}
	if errors.Is(err, jetstream.ErrConsumerExists) {
		consumer, err = s.js.Consumer(ctx, stream, want.Durable)
	}
	if err != nil {
		return nil, wire.ExplainLimit(err)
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

type setting struct {
	name       string
	have, want any
}

func (s *streams) compareStream(have, want jetstream.StreamConfig, size wire.Size) {
	settings := []setting{
		{"retention", have.Retention, want.Retention},
		{"storage", have.Storage, want.Storage},
		{"discard", have.Discard, want.Discard},
		{"discard_new_per_subject", have.DiscardNewPerSubject, want.DiscardNewPerSubject},
		{"max_age", have.MaxAge, want.MaxAge},
		{"max_msgs_per_subject", max(have.MaxMsgsPerSubject, 0), want.MaxMsgsPerSubject},
		{"duplicate_window", have.Duplicates, want.Duplicates},
	}
	if size.Share == 0 {
		settings = append(settings, setting{"max_bytes", max(have.MaxBytes, 0), size.Bytes})
	}
	s.compare(want.Name, settings)
}

// compare tells the operator where the server's settings are not the worker's.
func (s *streams) compare(owner string, settings []setting) {
	for _, setting := range settings {
		if setting.have != setting.want {
			s.log.Warn("the server's setting differs from the worker's and is kept; to change it, use the nats command",
				"of", owner, "setting", setting.name, "server", setting.have, "worker", setting.want)
		}
	}
}

// maxMessageBytes returns the size of the largest message that a channel can store.
func (s *streams) maxMessageBytes(channel schema.Channel) int {
	size := int(s.js.Conn().MaxPayload())
	if limit := s.bound.Load().maxMessage[channel]; limit > 0 {
		return min(size, limit)
	}
	return size
}

// consumerInfo returns the present state of the workers' consumer.
func (s *streams) consumerInfo(ctx context.Context) (*jetstream.ConsumerInfo, error) {
	if !s.js.Conn().IsConnected() {
		return nil, errDisconnected
	}
	// A new handle, because Consumer.Info is not safe for concurrent use.
	consumer, err := s.js.Consumer(ctx, s.config.Prefix.Stream(schema.Documents), s.config.Prefix.Consumer())
	if err != nil {
		return nil, err
	}
	return consumer.CachedInfo(), nil
}

// documents returns the documents stream, with its present state.
func (s *streams) documents(ctx context.Context) (jetstream.Stream, error) {
	return s.js.Stream(ctx, s.config.Prefix.Stream(schema.Documents))
}
