package objects

import (
	"context"
	"encoding/base64"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

// Grace is the longest that a message may be stored after the entry that it points to.
const Grace = 2 * wire.MaxWait

// Sweep removes the entries that no message can point to any more, from the buckets
// of these tenants or else of all. It touches only names that begin with "readlevel/".
func (s *Store) Sweep(ctx context.Context, grace time.Duration, tenants ...string) error {
	streams := retained{}
	for _, channel := range []schema.Channel{schema.Documents, schema.Results, schema.Dead} {
		stream, err := s.js.Stream(ctx, s.prefix.Stream(channel))
		if err != nil {
			return err
		}
		streams[channel] = stream.CachedInfo()
	}
	buckets, err := s.buckets(ctx, tenants)
	for _, name := range buckets {
		err = errors.Join(err, s.sweepBucket(ctx, name, streams, grace))
	}
	return err
}

func (s *Store) buckets(ctx context.Context, tenants []string) (names []string, err error) {
	for _, tenant := range tenants {
		names = append(names, s.bucket(tenant))
	}
	if len(names) > 0 {
		return names, nil
	}
	all := s.js.ObjectStoreNames(ctx)
	for name := range all.Name() {
		if strings.HasPrefix(name, s.prefix.Bucket("")) || strings.HasPrefix(name, string(s.prefix)+"_") {
			names = append(names, name)
		}
	}
	return names, all.Error()
}

// retained says which messages each channel still has.
type retained map[schema.Channel]*jetstream.StreamInfo

// isUnused reports whether the message that pointed to an entry has gone. If the
// entry does not know that message, it must have been written more than grace before
// the oldest waiting document, and before the oldest message of its channel.
func (r retained) isUnused(entry *jetstream.ObjectInfo, grace time.Duration) bool {
	holder := r[schema.Channel(entry.Metadata[holderKey])]
	if seq, _ := strconv.ParseUint(entry.Metadata[holderSeqKey], 10, 64); holder != nil && seq > 0 && seq < holder.State.FirstSeq {
		return true
	}
	latest := entry.ModTime.Add(grace)
	return latest.Before(oldest(r[schema.Documents])) && (holder == nil || latest.Before(oldest(holder)))
}

func oldest(stream *jetstream.StreamInfo) time.Time {
	if stream.State.Msgs == 0 {
		return stream.TimeStamp
	}
	return stream.State.FirstTime
}

func (s *Store) sweepBucket(ctx context.Context, name string, streams retained, grace time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	bucket, err := s.js.ObjectStore(ctx, name)
	if err != nil {
		return err
	}
	status, err := bucket.Status(ctx)
	if err != nil {
		return err
	}
	if owner, known := status.Metadata()[prefixKey]; known && owner != string(s.prefix) {
		return nil // It belongs to a prefix that begins with this one.
	}
	entries, err := bucket.List(ctx)
	if errors.Is(err, jetstream.ErrNoObjectsFound) {
		return nil
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name, managed) && wire.IsName(entry.NUID) && streams.isUnused(entry, grace) {
			err = errors.Join(err, s.remove(ctx, name, entry))
		}
	}
	return err
}

// IsUpload reports whether a name is one that [Detach] gives.
func IsUpload(name string) bool { return strings.HasPrefix(name, managed+string(schema.Documents)+"/") }

// RemoveUpload removes an entry that [Detach] made for one submission, now that this
// is answered. It keeps any other entry, and one that a dead letter has pointed to.
func (s *Store) RemoveUpload(ctx context.Context, entry *Entry) error {
	if !IsUpload(entry.info.Name) || entry.info.Metadata[holderKey] != string(schema.Documents) {
		return nil
	}
	return s.remove(ctx, entry.info.Bucket, entry.info)
}

// Remove removes an entry that no message points to.
func (s *Store) Remove(ctx context.Context, tenant, name string) error {
	entry, err := s.Find(ctx, tenant, name)
	if err != nil {
		return err
	}
	return s.remove(ctx, entry.info.Bucket, entry.info)
}

// remove purges an entry. Deleting it would first write a marker, which a full
// bucket or server refuses, and which would stay for ever.
func (s *Store) remove(ctx context.Context, bucket string, entry *jetstream.ObjectInfo) error {
	return s.purge(ctx, bucket, chunkSubject(bucket, entry.NUID), recordSubject(bucket, entry.Name))
}

func (s *Store) purge(ctx context.Context, bucket string, subjects ...string) error {
	ctx, cancel := context.WithTimeout(ctx, s.js.Options().DefaultTimeout)
	defer cancel()
	stream, err := s.js.Stream(ctx, streamPrefix+bucket)
	for _, subject := range subjects {
		if err == nil {
			err = stream.Purge(ctx, jetstream.WithPurgeSubject(subject))
		}
	}
	return err
}

func chunkSubject(bucket, nuid string) string { return "$O." + bucket + ".C." + nuid }

func recordSubject(bucket, name string) string {
	return "$O." + bucket + ".M." + base64.URLEncoding.EncodeToString([]byte(name))
}
