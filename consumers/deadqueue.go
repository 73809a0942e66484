package consumers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/net/http/httpguts"

	"github.com/readlevel/readlevel/consumers/internal/objects"
	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

// DeadLetterQueue reads and replays the dead letters of all tenants. It needs an operator's
// access to the stream.
type DeadLetterQueue struct {
	js      jetstream.JetStream
	prefix  schema.Prefix
	stream  jetstream.Stream
	objects *objects.Store
	last    uint64
}

// OpenDeadLetterQueue returns a DeadLetterQueue for the letters that are stored now. It does not see
// later ones, so a replayed message that fails again is not replayed again.
func OpenDeadLetterQueue(ctx context.Context, conn *nats.Conn, config Config) (*DeadLetterQueue, error) {
	prefix := config.Prefix
	js, err := wire.JetStream(conn, config.Domain)
	if err != nil {
		return nil, err
	}
	stream, err := js.Stream(ctx, prefix.Stream(schema.Dead))
	if err != nil {
		return nil, fmt.Errorf("open the stream %s, which a worker creates when it starts: %w", prefix.Stream(schema.Dead), err)
	}
	return &DeadLetterQueue{js: js, prefix: prefix, stream: stream, objects: objects.NewStore(js, prefix, objects.Options{}), last: stream.CachedInfo().State.LastSeq}, nil
}

// DeadLetterFilter chooses letters. A zero field matches every letter.
type DeadLetterFilter struct {
	Seqs   []uint64
	Tenant string
	Code   schema.Code
}

// Letters yields the letters that match a filter, oldest first. It ends after an
// error, such as for one of the filter's Seqs that no letter has.
func (q *DeadLetterQueue) Letters(ctx context.Context, filter DeadLetterFilter) iter.Seq2[*DeadLetter, error] {
	messages := q.bySeq(ctx, filter.Seqs)
	if len(filter.Seqs) == 0 {
		messages = q.all(ctx, q.prefix.Subject(schema.Dead, cmp.Or(filter.Tenant, "*")))
	}
	return func(yield func(*DeadLetter, error) bool) {
		for msg, err := range messages {
			if err != nil {
				yield(nil, err)
				return
			}
			letter := parseDeadLetter(msg)
			passes := cmp.Or(filter.Tenant, letter.Tenant) == letter.Tenant && cmp.Or(filter.Code, letter.Error.Code) == letter.Error.Code
			if passes && !yield(letter, nil) {
				return
			}
		}
	}
}

func (q *DeadLetterQueue) bySeq(ctx context.Context, seqs []uint64) iter.Seq2[*jetstream.RawStreamMsg, error] {
	return func(yield func(*jetstream.RawStreamMsg, error) bool) {
		for _, seq := range slices.Compact(slices.Sorted(slices.Values(seqs))) {
			msg, err := q.stream.GetMsg(ctx, seq)
			if errors.Is(err, jetstream.ErrMsgNotFound) || seq == 0 {
				err = fmt.Errorf("there is no dead letter %d; it may have been replayed or have expired", seq)
			}
			if !yield(msg, err) {
				return
			}
		}
	}
}

func (q *DeadLetterQueue) all(ctx context.Context, subject string) iter.Seq2[*jetstream.RawStreamMsg, error] {
	return func(yield func(*jetstream.RawStreamMsg, error) bool) {
		for seq := uint64(1); ; {
			msg, err := q.stream.GetMsg(ctx, seq, jetstream.WithGetMsgSubject(subject))
			if errors.Is(err, jetstream.ErrMsgNotFound) || err == nil && msg.Sequence > q.last {
				return
			}
			if !yield(msg, err) || err != nil {
				return
			}
			seq = msg.Sequence + 1
		}
	}
}

// Replay sends a letter's message again as a new document, and then removes the
// letter. It returns the sequence number that the new result will carry.
func (q *DeadLetterQueue) Replay(ctx context.Context, letter *DeadLetter) (uint64, error) {
	msg, err := q.restore(ctx, letter)
	if err != nil {
		return 0, err
	}
	doc, _ := schema.DecodeDocument(msg.Data) // Only its "object" is needed.
	if err := q.objects.Hold(ctx, letter.Tenant, doc.Object, schema.Documents, 0); err != nil {
		return 0, err
	}
	seq, err := wire.Submit(ctx, q.js, msg, nil)
	if err != nil {
		return 0, err
	}
	if err := q.stream.DeleteMsg(ctx, letter.Seq); err != nil {
		return seq, fmt.Errorf("it was sent again as document %d, but the letter remains: %w", seq, err)
	}
	return seq, nil
}

// restore returns the message as it was sent, less its Nats-* headers: under the
// old Nats-Msg-Id the stream would drop it as a duplicate.
func (q *DeadLetterQueue) restore(ctx context.Context, letter *DeadLetter) (*nats.Msg, error) {
	if letter.Truncated {
		return nil, schema.Errorf(schema.TooLarge, "there was room for only the start of this message; its sender must send it again")
	}
	header, data := letter.Header, letter.Data
	if letter.Object != "" {
		entry, err := q.objects.Find(ctx, objects.Overflow, letter.Object)
		if err != nil {
			entry, err = q.objects.Find(ctx, letter.Tenant, letter.Object)
		}
		if err != nil {
			return nil, err
		}
		if data, err = entry.Read(ctx); err != nil {
			return nil, err
		}
		header = entry.Header()
	}
	msg := &nats.Msg{Subject: q.prefix.Subject(schema.Documents, letter.Tenant), Header: nats.Header{}, Data: data}
	for name, values := range header {
		if !isServerHeader(name) && httpguts.ValidHeaderFieldName(name) {
			msg.Header[name] = values
		}
	}
	// The letter's own id makes an interrupted replay safe to repeat.
	msg.Header.Set(jetstream.MsgIDHeader, fmt.Sprintf("replay-%d-%d", letter.Seq, letter.Time.UnixNano()))
	if !wire.Fits(msg, int(q.js.Conn().MaxPayload())) {
		msg.Header.Del(jetstream.MsgIDHeader)
	}
	return msg, nil
}
