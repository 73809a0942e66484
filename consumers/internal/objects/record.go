package objects

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// listHeaders rewrites an entry's record so that each header is a list, as the Object
// Store's specification has it. nats-py stores a plain string if it is given one, and
// nats.go can then neither read nor remove the entry.
func (s *Store) listHeaders(ctx context.Context, bucket, name string) error {
	stream, err := s.js.Stream(ctx, streamPrefix+bucket)
	if err != nil {
		return err
	}
	stored, err := stream.GetLastMsgForSubject(ctx, recordSubject(bucket, name))
	if err != nil {
		return err
	}
	var record struct {
		jetstream.ObjectInfo
		Headers map[string]string `json:"headers"`
	}
	if json.Unmarshal(stored.Data, &record) != nil {
		return nil // Another worker has been quicker, or it is damaged in another way.
	}
	info := record.ObjectInfo
	info.Headers = nats.Header{}
	for header, value := range record.Headers {
		info.Headers.Set(header, value)
	}
	msg := &nats.Msg{Subject: stored.Subject, Header: nats.Header{jetstream.MsgRollup: {jetstream.MsgRollupSubject}}}
	if msg.Data, err = json.Marshal(info); err == nil {
		_, err = s.js.PublishMsg(ctx, msg, jetstream.WithExpectLastSequencePerSubject(stored.Sequence))
	}
	if _, refused := errors.AsType[*jetstream.APIError](err); refused {
		return nil // The record has changed meanwhile, or the bucket takes no more.
	}
	return err
}
