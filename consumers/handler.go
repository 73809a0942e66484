package consumers

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/schema"
)

// settleTimeout bounds the wait for the server to confirm an acknowledgement.
const settleTimeout = 2 * time.Second

// outcome is what became of one delivery of a document.
type outcome string

const (
	// answered: its result is stored.
	answered outcome = "answered"
	// rejected: its dead letter and its error result are stored.
	rejected outcome = "rejected"
	// retried: scoring or its bucket failed, and it comes back after a delay.
	retried outcome = "retried"
	// returned: this worker cannot go on, and another may have it at once.
	returned outcome = "returned"
)

// handle takes one delivery from its receipt to its acknowledgement.
func (l *documentLane) handle(ctx context.Context, d *delivery) {
	ctx, process := l.instruments.process(ctx, schema.Documents, d.Subject, d.Header)
	process.identify(d)
	defer d.releaseMemory()

	var result *schema.Result
	doc, err := l.decode(ctx, d)
	if err == nil {
		result, err = l.score(ctx, d, doc)
	}
	if err == nil {
		err = l.publishResult(ctx, d, result)
	}
	outcome := answered
	if err != nil {
		outcome, err = l.fail(ctx, d, doc, err)
	}
	l.acknowledge(ctx, d, outcome, err)
	process.end(err)
}

// decode parses the message, and finds the entry that holds its text, if any.
func (l *documentLane) decode(ctx context.Context, d *delivery) (*schema.Document, error) {
	doc, err := schema.DecodeDocument(d.Data)
	if err == nil && doc.Object != "" {
		err = l.reserveEntry(ctx, d, doc.Object)
	}
	return doc, err
}

// fail decides what happens to a document that got no level. A permanent failure
// is stored twice:
// as a dead letter for the operator, and as a result for the sender.
func (l *documentLane) fail(ctx context.Context, d *delivery, doc *schema.Document, cause error) (outcome, error) {
	if ctx.Err() == nil && isPermanent(cause) {
		result := schema.Failed(doc, cause)
		err := l.publishDeadLetter(ctx, d, doc, result)
		if err == nil {
			err = l.publishResult(ctx, d, result)
		}
		if err == nil {
			return rejected, cause
		}
		cause = err
	}
	if ctx.Err() != nil {
		return returned, context.Cause(ctx)
	}
	return retried, cause
}

// acknowledge tells the server the outcome. If that is lost, the document is
// redelivered, and the streams drop its second answer as a duplicate.
func (l *documentLane) acknowledge(ctx context.Context, d *delivery, outcome outcome, cause error) {
	l.inFlight.settling(d)
	ctx, operation := l.instruments.settle(ctx, d, outcome)
	// Awaiting the server would add a round trip to every document, and could
	// change nothing. It is worth it for the rare outcomes, and before an exit.
	var confirmed []nats.AckOpt
	if draining := l.running.Load() == nil; draining || outcome != answered {
		confirmed = append(confirmed, nats.AckWait(settleTimeout))
	}
	var err error
	switch outcome {
	case answered:
		err = d.Ack(confirmed...)
	case rejected:
		l.instruments.log.WarnContext(ctx, "dead-lettered a document", "tenant", d.tenant, "seq", d.seq, "code", schema.AsError(cause).Code)
		err = d.Term(confirmed...)
	case retried:
		l.instruments.log.WarnContext(ctx, "will retry a document", "tenant", d.tenant, "seq", d.seq, "error", cause)
		err = d.NakWithDelay(retryDelay(l.config.RetryDelay, d.count), confirmed...)
	case returned:
		err = d.Nak(confirmed...)
	}
	operation.end(err)
}

// isPermanent reports whether another attempt would fail in the same way.
func isPermanent(err error) bool {
	_, final := errors.AsType[*schema.Error](err)
	return final
}
