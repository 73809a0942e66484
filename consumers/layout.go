package consumers

import (
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

// attemptsChannel stands for the key-value bucket of failure counts and claims.
const attemptsChannel schema.Channel = "attempts"

// storedChannels are those with a stream, in the order of creation. Documents come last,
// so that none is accepted before it can be answered.
var storedChannels = []schema.Channel{schema.Results, schema.Dead, schema.Metrics, attemptsChannel, schema.Documents}

func (c Config) attemptsBucket() string { return string(c.Prefix) + "-attempts" }

// stream returns the settings and the size of a channel's stream. Documents, results
// and dead letters refuse new messages when full, so that nothing accepted is dropped.
func (c Config) stream(channel schema.Channel) (jetstream.StreamConfig, wire.Size) {
	stream := jetstream.StreamConfig{
		Name:       c.Prefix.Stream(channel),
		Subjects:   []string{c.Prefix.Subject(channel, "*")},
		Storage:    jetstream.FileStorage,
		Discard:    jetstream.DiscardNew,
		Duplicates: c.DuplicateWindow,
	}
	// A size that is left at its default shrinks to a share of a small server's storage.
	sized := func(bytes, byDefault int64, share float64) wire.Size {
		size := wire.Size{Bytes: bytes, Setting: "READLEVEL_" + strings.ToUpper(string(channel)) + "_MAX_BYTES"}
		if bytes == byDefault || bytes == 0 {
			size.Share = share
		}
		return size
	}
	var size wire.Size
	switch defaults := DefaultConfig(); channel {
	case schema.Documents:
		stream.Retention, stream.MaxMsgsPerSubject, stream.DiscardNewPerSubject = jetstream.WorkQueuePolicy, c.TenantBacklog, true
		size = sized(c.DocumentsMaxBytes, defaults.DocumentsMaxBytes, 1.0/6)
		size.Min = 2 << 20
		return stream, size
	case schema.Results:
		stream.MaxAge, size = c.ResultsMaxAge, sized(c.ResultsMaxBytes, defaults.ResultsMaxBytes, 1.0/3)
	case schema.Dead:
		stream.MaxAge, size = c.DeadMaxAge, sized(c.DeadMaxBytes, defaults.DeadMaxBytes, 1.0/12)
		size.Min = 2 << 20
	case schema.Metrics:
		stream.MaxAge, stream.Discard = c.MetricsMaxAge, jetstream.DiscardOld
		size = sized(c.MetricsMaxBytes, defaults.MetricsMaxBytes, 1.0/32)
	case attemptsChannel:
		// A key-value bucket, but one that drops its oldest keys when it is full. The
		// usual kind would refuse new keys, and so stop the workers.
		return jetstream.StreamConfig{
			Name:              "KV_" + c.attemptsBucket(),
			Description:       "How often each redelivered document has failed, and which documents are claimed",
			Subjects:          []string{"$KV." + c.attemptsBucket() + ".>"},
			MaxMsgsPerSubject: 1,
			MaxAge:            day,
			Discard:           jetstream.DiscardOld,
			AllowDirect:       true,
			AllowRollup:       true,
		}, wire.Size{Bytes: 32 << 20, Share: 1.0 / 128, Setting: "the other streams' sizes"}
	}
	stream.Duplicates = min(stream.Duplicates, stream.MaxAge)
	return stream, size
}
