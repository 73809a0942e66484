package consumers

import (
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/net/http/httpguts"

	"github.com/readlevel/readlevel/schema"
)

// The headers that a dead letter adds to its message's own.
const (
	headerCode       = "readlevel-error-code"
	headerMessage    = "readlevel-error-message"
	headerID         = "readlevel-id"
	headerSeq        = "readlevel-seq"
	headerDeliveries = "readlevel-deliveries"
	headerObject     = "readlevel-object"
	headerTruncated  = "readlevel-truncated"
	// originalPrefix is put before those of the sender's headers that could be
	// mistaken for the ones above, or for instructions to the server.
	originalPrefix = "readlevel-original-"
)

// DeadLetter is a message that failed, and why.
type DeadLetter struct {
	// Seq is the letter's own sequence number, by which it is replayed.
	Seq    uint64    `json:"seq"`
	Time   time.Time `json:"time"`
	Tenant string    `json:"tenant"`
	// ID is the document's, if it had a readable one.
	ID string `json:"id,omitzero"`
	// DocumentSeq is the message's sequence number, as in its PubAck and its result.
	DocumentSeq uint64       `json:"document_seq"`
	Deliveries  uint64       `json:"deliveries"`
	Error       schema.Error `json:"error"`
	// Object names the entry that holds Header and Data if they are too large.
	Object string `json:"object,omitzero"`
	// Truncated says that no bucket had room for them, so Data is only the start of the body.
	Truncated bool `json:"truncated,omitzero"`

	// Header and Data are the message's as it was sent.
	Header nats.Header `json:"-"`
	Data   []byte      `json:"-"`
}

// message returns the letter as it is stored, under a Nats-Msg-Id.
func (l *DeadLetter) message(subject, msgID string) *nats.Msg {
	header := nats.Header{}
	for name, values := range l.Header {
		if isServerHeader(name) || strings.HasPrefix(strings.ToLower(name), "readlevel-") || strings.EqualFold(name, "status") {
			name = originalPrefix + name
		}
		if httpguts.ValidHeaderFieldName(name) { // nats.go refuses to send other names.
			header[name] = values
		}
	}
	header.Set(jetstream.MsgIDHeader, msgID)
	header.Set(headerCode, string(l.Error.Code))
	header.Set(headerMessage, strings.Join(strings.Fields(l.Error.Message), " "))
	header.Set(headerSeq, strconv.FormatUint(l.DocumentSeq, 10))
	header.Set(headerDeliveries, strconv.FormatUint(l.Deliveries, 10))
	if l.ID != "" {
		header.Set(headerID, url.PathEscape(l.ID))
	}
	if l.Object != "" {
		header.Set(headerObject, l.Object)
	}
	if l.Truncated {
		header.Set(headerTruncated, "true")
	}
	return &nats.Msg{Subject: subject, Header: header, Data: l.Data}
}

// parseDeadLetter undoes message. A header that cannot be read leaves its field zero.
func parseDeadLetter(msg *jetstream.RawStreamMsg) *DeadLetter {
	letter := &DeadLetter{
		Seq:    msg.Sequence,
		Time:   msg.Time,
		Tenant: schema.Tenant(msg.Subject),
		Error:  schema.Error{Code: schema.Code(msg.Header.Get(headerCode)), Message: msg.Header.Get(headerMessage)},
		Object: msg.Header.Get(headerObject),
		Header: nats.Header{},
		Data:   msg.Data,
	}
	letter.Truncated = msg.Header.Get(headerTruncated) != ""
	letter.ID, _ = url.PathUnescape(msg.Header.Get(headerID))
	letter.DocumentSeq, _ = strconv.ParseUint(msg.Header.Get(headerSeq), 10, 64)
	letter.Deliveries, _ = strconv.ParseUint(msg.Header.Get(headerDeliveries), 10, 64)
	for name, values := range msg.Header {
		if sent, renamed := strings.CutPrefix(name, originalPrefix); renamed || !isServerHeader(name) && !strings.HasPrefix(name, "readlevel-") {
			letter.Header[sent] = values
		}
	}
	return letter
}

func isServerHeader(header string) bool { return strings.HasPrefix(strings.ToLower(header), "nats-") }
