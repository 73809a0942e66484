package consumers

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

// Config holds the settings of a [Service]. Start from [DefaultConfig].
type Config struct {
	Prefix schema.Prefix `envconfig:"READLEVEL_PREFIX"`
	// Domain is the JetStream domain to use. It is needed only on a leaf node that has
	// JetStream of its own or reaches several domains.
	Domain string `envconfig:"READLEVEL_NATS_DOMAIN"`
	// Bundles are the names by which documents may ask for this worker's models. Other
	// workers leave to this one the documents whose model they lack.
	Bundles []string `ignored:"true"`

	// The settings of this group shape a stream, a bucket or the consumer when it
	// is created. One that exists is never changed.

	// Replicas is the number of copies. Zero means three in a cluster, else one.
	Replicas int `envconfig:"READLEVEL_REPLICAS"`
	// TenantBacklog is how many documents one tenant may have waiting.
	TenantBacklog int64 `envconfig:"READLEVEL_TENANT_BACKLOG"`
	// A size of zero is no limit, where the account allows that. A default size shrinks
	// to fit a small server.
	DocumentsMaxBytes int64         `envconfig:"READLEVEL_DOCUMENTS_MAX_BYTES"`
	ResultsMaxBytes   int64         `envconfig:"READLEVEL_RESULTS_MAX_BYTES"`
	DeadMaxBytes      int64         `envconfig:"READLEVEL_DEAD_MAX_BYTES"`
	MetricsMaxBytes   int64         `envconfig:"READLEVEL_METRICS_MAX_BYTES"`
	ResultsMaxAge     time.Duration `envconfig:"READLEVEL_RESULTS_MAX_AGE"`
	DeadMaxAge        time.Duration `envconfig:"READLEVEL_DEAD_MAX_AGE"`
	MetricsMaxAge     time.Duration `envconfig:"READLEVEL_METRICS_MAX_AGE"`
	// BucketMaxBytes fixes the size of tenants' buckets. With zero they grow as needed.
	BucketMaxBytes int64 `envconfig:"READLEVEL_BUCKET_MAX_BYTES"`
	// DuplicateWindow is how long a second answer to a message is recognised.
	DuplicateWindow time.Duration `envconfig:"READLEVEL_DUPLICATE_WINDOW"`
	// AckWait is how long the documents of a dead worker wait for another.
	AckWait time.Duration `envconfig:"READLEVEL_ACK_WAIT"`
	// MaxAckPending bounds the documents in flight in all workers together.
	MaxAckPending int `envconfig:"READLEVEL_MAX_ACK_PENDING"`

	// MemoryLimit is the bytes that the whole process may use. Zero stands for 2 GiB.
	MemoryLimit int64 `envconfig:"READLEVEL_MEMORY_LIMIT"`
	// InFlight and InFlightBytes bound the messages that this worker holds.
	InFlight      int `envconfig:"READLEVEL_IN_FLIGHT"`
	InFlightBytes int `envconfig:"READLEVEL_IN_FLIGHT_BYTES"`
	// DraftsInFlight bounds the drafts that this worker holds.
	DraftsInFlight int `envconfig:"READLEVEL_DRAFTS_IN_FLIGHT"`
	// Attempts is how often a document is tried before it is dead-lettered.
	Attempts int `envconfig:"READLEVEL_ATTEMPTS"`
	// RetryDelay is the wait before the second attempt. It doubles each time.
	RetryDelay time.Duration `envconfig:"READLEVEL_RETRY_DELAY"`
	// DrainTimeout is how long a stopping worker may finish what it holds.
	DrainTimeout time.Duration `envconfig:"READLEVEL_DRAIN_TIMEOUT"`
}

const day = 24 * time.Hour

// DefaultConfig returns the settings that docs/delivery.md describes.
func DefaultConfig() Config {
	return Config{
		Prefix:            schema.DefaultPrefix,
		TenantBacklog:     10_000,
		DocumentsMaxBytes: 1 << 30,
		MetricsMaxBytes:   256 << 20,
		ResultsMaxAge:     7 * day,
		DeadMaxAge:        30 * day,
		MetricsMaxAge:     day,
		DuplicateWindow:   10 * time.Minute,
		AckWait:           15 * time.Second,
		MaxAckPending:     1 << 18,
		InFlight:          1024,
		InFlightBytes:     4 << 20,
		DraftsInFlight:    256,
		Attempts:          5,
		RetryDelay:        time.Second,
		DrainTimeout:      20 * time.Second,
	}
}

// Validate names every setting that is out of bounds, and its bound.
func (c Config) Validate() error {
	return errors.Join(
		wire.CheckName("READLEVEL_PREFIX", string(c.Prefix)),
		wire.CheckName("READLEVEL_NATS_DOMAIN", cmp.Or(c.Domain, "unset")),
		atLeast("BUCKET_MAX_BYTES", c.BucketMaxBytes, 0),
		atLeast("MEMORY_LIMIT", c.MemoryLimit, 0),
		within("REPLICAS", c.Replicas, 0, 5),
		atLeast("TENANT_BACKLOG", c.TenantBacklog, 1),
		atLeast("DOCUMENTS_MAX_BYTES", c.DocumentsMaxBytes, 0),
		atLeast("RESULTS_MAX_BYTES", c.ResultsMaxBytes, 0),
		atLeast("DEAD_MAX_BYTES", c.DeadMaxBytes, 0),
		atLeast("METRICS_MAX_BYTES", c.MetricsMaxBytes, 0),
		atLeast("RESULTS_MAX_AGE", c.ResultsMaxAge, time.Second),
		atLeast("DEAD_MAX_AGE", c.DeadMaxAge, time.Second),
		atLeast("METRICS_MAX_AGE", c.MetricsMaxAge, time.Second),
		atLeast("DUPLICATE_WINDOW", c.DuplicateWindow, c.retryHorizon()),
		within("ACK_WAIT", c.AckWait, 100*time.Millisecond, 30*time.Second),
		atLeast("MAX_ACK_PENDING", c.MaxAckPending, c.InFlight),
		atLeast("IN_FLIGHT", c.InFlight, 1),
		atLeast("IN_FLIGHT_BYTES", c.InFlightBytes, 1),
		atLeast("DRAFTS_IN_FLIGHT", c.DraftsInFlight, 1),
		within("ATTEMPTS", c.Attempts, sharedAttempts+1, 20),
		within("RETRY_DELAY", c.RetryDelay, time.Millisecond, maxRetryDelay),
		atLeast("DRAIN_TIMEOUT", c.DrainTimeout, 0),
	)
}

// retryHorizon is the longest that a document waits between all its attempts.
func (c Config) retryHorizon() time.Duration {
	return time.Duration(c.Attempts) * max(c.AckWait, maxRetryDelay)
}

func atLeast[T ~int | ~int64](name string, value, low T) error {
	if value < low {
		return fmt.Errorf("READLEVEL_%s is %v; it must be at least %v", name, value, low)
	}
	return nil
}

func within[T ~int | ~int64](name string, value, low, high T) error {
	if value < low || value > high {
		return fmt.Errorf("READLEVEL_%s is %v; it must be from %v to %v", name, value, low, high)
	}
	return nil
}
