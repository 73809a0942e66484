package objects

import (
	"context"
	"maps"
	"strconv"

	"github.com/readlevel/readlevel/consumers/internal/wire"
)

// sizeKey is the bucket's metadata with the max_bytes that was chosen for it. If
// the bucket has another, an operator has set that, and it is kept.
const sizeKey = "readlevel-max-bytes"

// initialSize is small, since the server reserves it and tenants may be many.
func (s *Store) initialSize() wire.Size {
	size := wire.Size{Bytes: s.options.MaxBytes, Setting: "READLEVEL_BUCKET_MAX_BYTES"}
	if size.Bytes == 0 {
		size.Bytes, size.Share, size.Min = 1<<30, 1.0/32, 8<<20
	}
	return size
}

// Grow enlarges a bucket that would be over half full with that many more bytes. It
// leaves a sixth of the free storage to results and to other tenants, and never
// changes a size that an operator chose. It reports whether the bucket grew.
func (s *Store) Grow(ctx context.Context, tenant string, more int64) bool {
	stream, err := s.js.Stream(ctx, streamPrefix+s.bucket(tenant))
	if err != nil {
		return false
	}
	config, wanted := stream.CachedInfo().Config, 2*(int64(stream.CachedInfo().State.Bytes)+more)
	old := config.MaxBytes
	if config.Metadata[sizeKey] != strconv.FormatInt(old, 10) || wanted <= old {
		return false
	}
	storage := wire.MeasureStorage(ctx, s.js, config.Replicas)
	wanted = min(max(wanted, 2*old), (old+storage.Free)/6*5, storage.MaxStream)
	// A cluster tells its limit only by refusing.
	for growth := wanted - old; growth > old/8; growth /= 2 {
		config.MaxBytes, config.Metadata = old+growth, maps.Clone(config.Metadata)
		config.Metadata[sizeKey] = strconv.FormatInt(config.MaxBytes, 10)
		if _, err := s.js.UpdateStream(ctx, config); !wire.CannotReserve(err) {
			return err == nil
		}
	}
	return false
}
