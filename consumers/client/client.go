// Package client sends documents and drafts to readlevel and receives their
// results, as one tenant. Large documents and results pass through the Object
// Store without the caller's help, and a full queue is waited out.
//
// A document that the worker refuses gives a result whose Error is set. A method's
// own error means that no result was received.
//
// Of this module it imports only schema and the internal packages of consumers.
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nuid"
	"go.opentelemetry.io/otel/propagation"

	"github.com/readlevel/readlevel/consumers/internal/objects"
	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

// Options name a [Client]'s tenant and its workers.
type Options struct {
	// Tenant is required.
	Tenant string
	// Prefix is the workers' READLEVEL_PREFIX, if that is not the default.
	Prefix schema.Prefix
	// Domain is the workers' JetStream domain, for a client on a leaf node.
	Domain string
	// OnFull, if set, is told why each time that a submission has to wait for room.
	OnFull func(cause string)
}

// Client is safe for concurrent use, and many concurrent calls are the way to
// high throughput. Each call passes the W3C trace context of its ctx to the worker.
type Client struct {
	js      jetstream.JetStream
	tenant  string
	prefix  schema.Prefix
	objects *objects.Store
	router  router
	onFull  func(cause string)
}

// Inbox is the connection option that keeps a tenant's replies under a prefix of
// its own, _INBOX.<tenant>, as its permissions require.
func Inbox(tenant string) nats.Option { return nats.CustomInboxPrefix(nats.InboxPrefix + tenant) }

// CheckTenant returns an error unless a name is valid in a tenant's subjects and bucket.
func CheckTenant(tenant string) error { return wire.CheckName("the tenant", tenant) }

// New returns a client on a connection, which stays the caller's to close.
func New(conn *nats.Conn, options Options) (*Client, error) {
	prefix := cmp.Or(options.Prefix, schema.DefaultPrefix)
	if err := errors.Join(CheckTenant(options.Tenant), wire.CheckName("the prefix", string(prefix))); err != nil {
		return nil, err
	}
	js, err := wire.JetStream(conn, options.Domain)
	if err != nil {
		return nil, err
	}
	return &Client{
		js:      js,
		tenant:  options.Tenant,
		prefix:  prefix,
		objects: objects.NewStore(js, prefix, objects.Options{}),
		onFull:  options.OnFull,
		router:  router{lock: make(chan struct{}, 1)},
	}, nil
}

// Close ends the calls of [Client.Score] that still wait, and stops listening for
// their results.
func (c *Client) Close() { c.router.close() }

// Receipt says that a document is stored and will be answered. It may be kept, and
// awaited by another process.
type Receipt struct {
	// Seq is the number that the document's result will carry.
	Seq uint64 `json:"seq"`
	// MsgID is the submission's Nats-Msg-Id.
	MsgID string    `json:"msg_id"`
	Sent  time.Time `json:"sent"`
}

// Submit stores a document for the workers. While the tenant is at its cap or the
// server is away it backs off and tries again, until ctx ends. A document that
// [schema.Document.Validate] refuses is not sent, nor one that the tenant's bucket
// has no room for; the error is then a [*schema.Error].
func (c *Client) Submit(ctx context.Context, doc *schema.Document) (Receipt, error) {
	if err := doc.Validate(); err != nil {
		return Receipt{}, err
	}
	return c.submit(ctx, doc, c.newMsgID())
}

// newMsgID is unique to the tenant and the submission, since the stream drops
// duplicates across all tenants.
func (c *Client) newMsgID() string { return c.tenant + "." + nuid.Next() }

func (c *Client) submit(ctx context.Context, doc *schema.Document, msgID string) (Receipt, error) {
	receipt, msg := Receipt{MsgID: msgID, Sent: time.Now()}, c.newMsg(ctx, schema.Documents)
	msg.Header.Set(jetstream.MsgIDHeader, msgID)
	room := int(c.js.Conn().MaxPayload())
	var err error
	if doc.Size() <= room && doc.File == nil {
		msg.Data, err = schema.Encode(doc)
	}
	if err == nil && (msg.Data == nil || !wire.Fits(msg, room)) {
		msg.Data, err = c.upload(ctx, doc)
	}
	if err != nil {
		return Receipt{}, err
	}
	if receipt.Seq, err = wire.Submit(ctx, c.js, msg, c.explainFull); err != nil {
		return Receipt{}, err
	}
	return receipt, nil
}

// upload puts a document's text in the tenant's bucket, and returns the message
// that points to it.
func (c *Client) upload(ctx context.Context, doc *schema.Document) ([]byte, error) {
	pointer, content := objects.Detach(doc)
	if _, err := c.objects.Open(ctx, c.tenant); errors.Is(err, jetstream.ErrBucketNotFound) {
		if err := c.requestRoom(ctx, content); err != nil {
			return nil, err
		}
	}
	err := c.retry(ctx, func() error {
		err := c.objects.Put(ctx, c.tenant, content)
		// Concurrent uploads may take the room first.
		for tries := 0; errors.Is(err, objects.ErrRefused) && tries < 3; tries++ {
			if err = c.requestRoom(ctx, content); err == nil {
				err = c.objects.Put(ctx, c.tenant, content)
			}
		}
		if errors.Is(err, objects.ErrRefused) { // Unlike a queue, a bucket may stay full for days.
			return noRoom(err.Error())
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return schema.Encode(pointer)
}

// requestRoom asks a worker to create or enlarge the bucket, which a tenant may have no
// permission to do. With no worker running, the client tries by itself.
func (c *Client) requestRoom(ctx context.Context, content objects.Content) error {
	request, size := c.newMsg(ctx, objects.Channel), content.Size()
	request.Data = strconv.AppendInt(nil, size, 10)
	waiting, cancel := context.WithTimeout(ctx, c.js.Options().DefaultTimeout)
	defer cancel()
	reply, err := c.js.Conn().RequestMsgWithContext(waiting, request)
	if err != nil {
		c.objects.Grow(ctx, c.tenant, size)
	} else if cause := string(reply.Data); strings.HasPrefix(cause, wire.ErrLimit.Error()) {
		return noRoom("its bucket cannot be created: " + cause)
	}
	return nil
}

func noRoom(cause string) error {
	return schema.Errorf(schema.TooLarge, "the text is too large for a message, and %s; make room on the server, or send it in parts", cause)
}

// retry repeats a call on the tenant's bucket through an outage.
func (c *Client) retry(ctx context.Context, call func() error) error {
	return wire.Retry(ctx, c.js.Conn(), c.prefix.Bucket(c.tenant), call)
}

// Draft has a text scored at once, ahead of documents and without storing it. It is
// not retried: a result with the code superseded or overloaded calls for the next
// revision. With no worker running, the error is [nats.ErrNoResponders].
func (c *Client) Draft(ctx context.Context, draft *schema.Document) (*schema.Result, error) {
	if err := draft.Validate(); err != nil {
		return schema.Failed(draft, err), nil
	} else if draft.Format.IsFile() {
		return schema.Failed(draft, schema.Errorf(schema.UnsupportedOption, "a draft cannot be a %s file; submit it as a document", draft.Format)), nil
	}
	msg := c.newMsg(ctx, schema.Drafts)
	var err error
	if msg.Data, err = schema.Encode(draft); err != nil {
		return nil, err
	}
	if room := int(c.js.Conn().MaxPayload()); !wire.Fits(msg, room) {
		return schema.Failed(draft, schema.Errorf(schema.TooLarge, "the draft has %d bytes and the limit is %d; submit it as a document", wire.MessageSize(msg), room)), nil
	}
	ctx, cancel := context.WithTimeout(ctx, draftTimeout)
	defer cancel()
	reply, err := c.js.Conn().RequestMsgWithContext(ctx, msg)
	if err != nil {
		return nil, fmt.Errorf("ask %s: %w", msg.Subject, err)
	}
	return schema.DecodeResult(reply.Data)
}

// draftTimeout is a little longer than a worker keeps a draft.
const draftTimeout = 35 * time.Second

func (c *Client) newMsg(ctx context.Context, channel schema.Channel) *nats.Msg {
	msg := nats.NewMsg(c.prefix.Subject(channel, c.tenant))
	propagation.TraceContext{}.Inject(ctx, wire.Carrier(msg.Header))
	return msg
}
