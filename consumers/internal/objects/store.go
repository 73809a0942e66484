// Package objects keeps the bodies that are too large for a message in the
// tenants' Object Store buckets, for as long as something points to them.
//
// Of this module it imports only schema and wire.
package objects

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nuid"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

// Channel is where a tenant asks a worker to create its bucket.
const Channel schema.Channel = "buckets"

// Overflow stands in the place of a tenant for the workers' own bucket. No subject
// has an empty token, so no tenant can name it.
const Overflow = ""

// ErrRefused says that a bucket is there to answer but will not take an entry, as
// when it is full or sealed.
var ErrRefused = errors.New("refuses an entry")

const (
	// managed begins the names of the entries that [Store.Sweep] may remove.
	managed = "readlevel/"
	// holderKey is the entry's metadata that names the channel which points to it.
	holderKey = "readlevel-holder"
	// prefixKey is the bucket's metadata that names the pool of workers that it serves.
	prefixKey                           = "readlevel-prefix"
	transferTimeout                     = 2 * time.Minute
	codeNotStored   jetstream.ErrorCode = 10077
	chunkBytes                          = 128 << 10
)

// Store reaches the buckets of one prefix.
type Store struct {
	js       jetstream.JetStream
	prefix   schema.Prefix
	replicas int
}

// NewStore returns a Store that creates buckets with that many replicas; see
// [wire.Replicated].
func NewStore(js jetstream.JetStream, prefix schema.Prefix, replicas int) *Store {
	return &Store{js: js, prefix: prefix, replicas: replicas}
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
	bucket, err = wire.Replicated(s.replicas, func(replicas int) (jetstream.ObjectStore, error) {
		return s.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{
			Bucket:   s.bucket(tenant),
			Replicas: replicas,
			Metadata: map[string]string{prefixKey: string(s.prefix)},
		})
	})
	if errors.Is(err, jetstream.ErrBucketExists) {
		return s.Open(ctx, tenant)
	}
	return bucket, err
}

// Content is an entry to be written.
type Content struct {
	Name string
	// Holder is the channel of the message that will point to the entry.
	Holder schema.Channel
	Header nats.Header
	Data   []byte
}

// Put writes an entry to a tenant's bucket.
func (s *Store) Put(ctx context.Context, tenant string, content Content) error {
	bucket, err := s.Create(ctx, tenant)
	if err != nil {
		return s.writeError(tenant, err)
	}
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	_, err = bucket.Put(ctx, jetstream.ObjectMeta{
		Name:     content.Name,
		Headers:  content.Header,
		Metadata: map[string]string{holderKey: string(content.Holder)},
		Opts:     &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(chunkBytes, s.js.Conn().MaxPayload()))},
	}, bytes.NewReader(content.Data))
	if err != nil {
		return s.writeError(tenant, err)
	}
	return nil
}

// writeError tells a refusal by one bucket from trouble of the whole server.
func (s *Store) writeError(tenant string, err error) error {
	refused := errors.Is(err, nats.ErrMaxPayload)
	if answer, ok := errors.AsType[*jetstream.APIError](err); ok {
		// The code of a full stream is also that of a failing disk.
		full := answer.ErrorCode == codeNotStored && strings.HasPrefix(answer.Description, "maximum ")
		refused = full || answer.Code == http.StatusBadRequest && !wire.IsTransient(answer)
	}
	if refused {
		return fmt.Errorf("the bucket %s %w (%w)", s.bucket(tenant), ErrRefused, err)
	}
	return fmt.Errorf("write to the bucket %s: %w", s.bucket(tenant), err)
}

// Hold makes an entry last as long as a message that a channel stores now. It
// leaves alone an entry that is missing, that is its sender's to remove, or whose
// bucket has no room for the note.
func (s *Store) Hold(ctx context.Context, tenant, name string, holder schema.Channel) error {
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
	meta.Name, meta.Metadata = name, map[string]string{holderKey: string(holder)}
	if err := entry.bucket.UpdateMeta(ctx, name, meta); err != nil {
		if err = s.writeError(tenant, err); !errors.Is(err, ErrRefused) {
			return err
		}
	}
	return nil
}
