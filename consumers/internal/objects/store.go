// Package objects keeps the bodies that are too large for a message in the
// tenants' Object Store buckets, for as long as something points to them.
//
// Of this module it imports only schema and wire.
package objects

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nuid"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

// Channel is where a tenant asks a worker to create or enlarge its bucket.
const Channel schema.Channel = "buckets"

// Overflow stands in the place of a tenant for the workers' own bucket. No subject
// has an empty token, so no tenant can name it.
const Overflow = ""

// ErrRefused says that a bucket will not take an entry, because it is full or
// sealed or the server's limits do not allow it to be created.
var ErrRefused = errors.New("refuses an entry")

const (
	// managed begins the names of the entries that workers may remove.
	managed = "readlevel/"
	// holderKey is the entry's metadata that names the channel which points to it.
	holderKey = "readlevel-holder"
	// holderSeqKey is the entry's metadata with the sequence number of that message.
	holderSeqKey = "readlevel-holder-seq"
	// prefixKey is the bucket's metadata that names the pool of workers that it serves.
	prefixKey = "readlevel-prefix"
	// streamPrefix begins the name of a bucket's stream.
	streamPrefix    = "OBJ_"
	transferTimeout = 2 * time.Minute
	chunkBytes      = 128 << 10
)

// Options shape the buckets that a [Store] creates. Zero values suit the server.
type Options struct {
	Replicas int
	MaxBytes int64
}

// Store reaches the buckets of one prefix.
type Store struct {
	js      jetstream.JetStream
	prefix  schema.Prefix
	options Options
}

// NewStore returns a Store. It does not contact the server.
func NewStore(js jetstream.JetStream, prefix schema.Prefix, options Options) *Store {
	return &Store{js: js, prefix: prefix, options: options}
}

// NewName returns an unused name for an entry that a channel will point to.
func NewName(channel schema.Channel) string { return managed + string(channel) + "/" + nuid.Next() }

// bucket returns the name of a tenant's bucket. Subjects allow characters that
// buckets do not; such a tenant's bucket is named by a hash.
func (s *Store) bucket(tenant string) string {
	if tenant == Overflow {
		return string(s.prefix) + "_overflow"
	}
	if wire.IsName(tenant) {
		return s.prefix.Bucket(tenant)
	}
	return fmt.Sprintf("%s_%x", s.prefix, sha256.Sum256([]byte(tenant)))
}

// Open returns a tenant's bucket, or [jetstream.ErrBucketNotFound].
func (s *Store) Open(ctx context.Context, tenant string) (jetstream.ObjectStore, error) {
	return s.js.ObjectStore(ctx, s.bucket(tenant))
}

// Create returns a tenant's bucket, which it creates if there is none. The bucket
// has no age limit, because a waiting document has none.
func (s *Store) Create(ctx context.Context, tenant string) (jetstream.ObjectStore, error) {
	bucket, err := s.Open(ctx, tenant)
	if !errors.Is(err, jetstream.ErrBucketNotFound) {
		return bucket, err
	}
	replicas := s.options.Replicas
	if documents, err := s.js.Stream(ctx, s.prefix.Stream(schema.Documents)); err == nil && replicas == 0 {
		replicas = documents.CachedInfo().Config.Replicas
	}
	size := s.initialSize()
	err = wire.CreateSized(ctx, s.js, replicas, size, func(replicas int, maxBytes int64) (err error) {
		metadata := map[string]string{prefixKey: string(s.prefix)}
		if size.Share > 0 {
			metadata[sizeKey] = strconv.FormatInt(maxBytes, 10)
		}
		bucket, err = s.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: s.bucket(tenant), Replicas: replicas, MaxBytes: maxBytes, Metadata: metadata})
		return err
	})
	if err != nil {
		if made, openErr := s.Open(ctx, tenant); openErr == nil {
			return made, nil // Another worker was quicker.
		}
	}
	return bucket, err
}

// Content is an entry to be written.
type Content struct {
	Name string
	// Holder is the channel of the message that will point to the entry.
	Holder schema.Channel
	Header nats.Header
	// Write writes the bytes, the same each time that it is called.
	Write func(io.Writer) error
}

// Bytes returns a [Content.Write] for bytes that are in memory.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Size returns the number of bytes that the entry will have.
func (c Content) Size() int64 {
	var size counter
	_ = c.Write(&size) // Put reports the same error.
	return int64(size)
}

type counter int64

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}

// Put writes an entry to a tenant's bucket. It never holds more than a few chunks
// in memory, and after a failure it leaves nothing behind.
func (s *Store) Put(ctx context.Context, tenant string, content Content) error {
	bucket, err := s.Create(ctx, tenant)
	if err != nil {
		return s.writeError(tenant, err)
	}
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() {
		chunks := bufio.NewWriterSize(writer, chunkBytes)
		writer.CloseWithError(cmp.Or(content.Write(chunks), chunks.Flush()))
	}()
	_, err = bucket.Put(ctx, jetstream.ObjectMeta{
		Name:     content.Name,
		Headers:  content.Header,
		Metadata: map[string]string{holderKey: string(content.Holder)},
		Opts:     &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(chunkBytes, s.js.Conn().MaxPayload()))},
	}, reader)
	if err != nil {
		// nats.go removes the chunks, but a bucket that refused them may have taken the record.
		_ = s.purge(ctx, s.bucket(tenant), recordSubject(s.bucket(tenant), content.Name))
		return s.writeError(tenant, err)
	}
	return nil
}

// writeError tells a refusal by one bucket from trouble of the whole server.
func (s *Store) writeError(tenant string, err error) error {
	answer, answered := errors.AsType[*jetstream.APIError](err)
	if errors.Is(err, nats.ErrMaxPayload) || errors.Is(err, wire.ErrLimit) || wire.IsStreamFull(err) ||
		answered && answer.Code == http.StatusBadRequest && !wire.IsTransient(answer) {
		return fmt.Errorf("the bucket %s %w (%w)", s.bucket(tenant), ErrRefused, err)
	}
	return fmt.Errorf("write to the bucket %s: %w", s.bucket(tenant), err)
}

// Hold notes on an entry that a channel's message points to it, so that the entry
// lasts as long as that message. seq is zero if the message is not stored yet. Hold
// skips an entry that is missing, that is its sender's to remove, or whose bucket
// has no room for the note.
func (s *Store) Hold(ctx context.Context, tenant, name string, holder schema.Channel, seq uint64) error {
	if !strings.HasPrefix(name, managed) {
		return nil
	}
	entry, err := s.Find(ctx, tenant, name)
	if _, missing := errors.AsType[*schema.Error](err); missing {
		return nil
	} else if err != nil {
		return err
	}
	meta := entry.info.ObjectMeta
	if meta.Metadata[holderKey] == string(schema.Dead) {
		holder = schema.Dead // Another dead letter may still point to it.
	}
	meta.Name, meta.Metadata = name, map[string]string{holderKey: string(holder), holderSeqKey: strconv.FormatUint(seq, 10)}
	if err := entry.bucket.UpdateMeta(ctx, name, meta); err != nil {
		if err = s.writeError(tenant, err); !errors.Is(err, ErrRefused) {
			return err
		}
	}
	return nil
}
