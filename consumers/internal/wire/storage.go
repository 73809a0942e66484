package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sort"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// unlimited stands for a limit that the server does not have or does not tell.
	unlimited = 1 << 48
	// smallestStream is the size below which a stream is of no use.
	smallestStream = 64 << 10
)

// ErrLimit says that a limit of the server or the account forbids a stream or a
// consumer. Waiting does not help.
var ErrLimit = errors.New("the server's limits do not allow it")

// Size says how to choose the max_bytes of a stream, which the server reserves.
type Size struct {
	// Bytes is the size on a server with ample storage. Zero is no limit, where the
	// account allows that.
	Bytes int64
	// Share makes the size at most this fraction of the unreserved storage. With
	// zero, the size is Bytes exactly.
	Share float64
	// Min is what a small server should give, if that is at most half of its storage.
	Min int64
	// Setting is the variable that an operator would change.
	Setting string
}

// Storage is what a server has left for a stream.
type Storage struct {
	// Free is the storage that no stream has reserved or used, for one replica.
	Free int64
	// MaxStream is the largest max_bytes that the account allows.
	MaxStream        int64
	maxBytesRequired bool
}

// MeasureStorage asks what is left for a stream with that many replicas. A limit
// that the server does not tell counts as none.
func MeasureStorage(ctx context.Context, js jetstream.JetStream, replicas int) Storage {
	storage := Storage{Free: unlimited, MaxStream: unlimited}
	account, err := js.AccountInfo(ctx)
	if err != nil {
		return storage
	}
	// Only the limits of a tier count a stream's replicas as one.
	tier, tiered := account.Tiers[fmt.Sprint("R", replicas)]
	copies, used := int64(1), int64(tier.Store)/int64(replicas)
	if !tiered {
		tier, copies, used = account.Tier, int64(replicas), int64(account.Store)
	}
	reserved := int64(tier.ReservedStore)
	storage.Free = reservable(ctx, js) - max(used-reserved, 0)
	if limit := tier.Limits.MaxStore; limit > 0 {
		storage.Free = min(storage.Free, (limit-max(used, reserved))/copies)
	}
	storage.MaxStream = cmp.Or(max(tier.Limits.StoreMaxStreamBytes, 0), unlimited)
	storage.maxBytesRequired = tier.Limits.MaxBytesRequired
	return storage
}

// reservable finds how much of max_file_store is unreserved, which no API tells an
// ordinary account. A lone server checks a new stream's size before the rest of its
// settings, so a request with an invalid subject creates nothing, and its error
// tells whether the size would fit. A cluster checks in the other order, and so
// seems unlimited.
func reservable(ctx context.Context, js jetstream.JetStream) int64 {
	const stepsToDouble = 8
	size := func(step int) int64 { return int64(math.Exp2(float64(step) / stepsToDouble)) }
	tooLarge := sort.Search(48*stepsToDouble+1, func(step int) bool {
		_, err := js.CreateStream(ctx, jetstream.StreamConfig{Name: "READLEVEL_SIZE_CHECK", Subjects: []string{"not..valid"}, MaxBytes: size(step)})
		return hasCode(err, codeNoStorage)
	})
	return size(tooLarge - 1)
}

// fit returns a size's max_bytes on this storage.
func (s Storage) fit(size Size) int64 {
	const whereRequired = 16 << 30
	if size.Bytes == 0 && !s.maxBytesRequired || size.Share == 0 && size.Bytes > 0 {
		return size.Bytes
	}
	share := max(int64(float64(s.Free)*cmp.Or(size.Share, 0.25)), min(size.Min, s.Free/2), smallestStream)
	if s.Free < unlimited/2 && size.Bytes == 0 {
		return min(share, s.MaxStream)
	}
	return min(share, s.MaxStream, cmp.Or(size.Bytes, whereRequired))
}

// CreateSized calls create with the replicas and the max_bytes that suit the server.
// Zero replicas means three in a cluster and one on a lone server.
func CreateSized(ctx context.Context, js jetstream.JetStream, replicas int, size Size, create func(replicas int, maxBytes int64) error) error {
	try := func(replicas int) error {
		maxBytes := MeasureStorage(ctx, js, replicas).fit(size)
		err := create(replicas, maxBytes)
		// A cluster tells its limit only by refusing.
		for size.Share > 0 && CannotReserve(err) && maxBytes/8 >= smallestStream {
			maxBytes /= 8
			err = create(replicas, maxBytes)
		}
		if CannotReserve(err) {
			return fmt.Errorf("%w: it needs %d bytes of storage (%w); raise max_file_store or the account's max_file or disk_max_stream_bytes, or lower %s",
				ErrLimit, max(maxBytes, 1), err, size.Setting)
		}
		return ExplainLimit(err)
	}
	err := try(cmp.Or(replicas, 3))
	if replicas == 0 && hasCode(err, codeNotClustered, codeNoTier) {
		err = try(1)
	}
	if hasCode(err, codeNotClustered, codeNoTier) {
		return fmt.Errorf("%w (%w); change READLEVEL_REPLICAS", ErrLimit, err)
	}
	return err
}

// ExplainLimit names the limit on the number of streams or consumers, if err is about one.
func ExplainLimit(err error) error {
	switch {
	case hasCode(err, codeMaxStreams):
		return fmt.Errorf("%w (%w); raise the account's max_streams: workers need five, and one for each tenant with large bodies", ErrLimit, err)
	case hasCode(err, codeMaxConsumers):
		return fmt.Errorf("%w (%w); raise the account's max_consumers", ErrLimit, err)
	}
	return err
}
