package consumers

import (
	"context"
	"errors"
	"time"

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
	// retried: it comes back after a delay.
	retried outcome = "retried"
	// returned: this worker cannot go on, and another may have it at once.
	returned outcome = "returned"
)

// handle takes one delivery from its receipt to its acknowledgement.
func (l *documentLane) handle(ctx context.Context, d *delivery) {
	ctx, process := l.instruments.process(ctx, schema.Documents, d.Subject, d.Header)
	process.identify(d)

	var result *schema.Result
	doc, err := schema.DecodeDocument(d.Data)
	if err == nil {
		result, err = l.score(ctx, d, doc)
	}
	l.inFlight.leaveScorer(d)
	if err == nil {
		err = l.publishResult(ctx, d, result)
	}
	d.memory.release()
	outcome := answered
	if err != nil {
		outcome, err = l.fail(ctx, d, doc, err)
	}
	l.acknowledge(ctx, d, outcome, err)
	process.end(err)
}

// score waits for the document's turn, loads its text and makes an attempt at it.
func (l *documentLane) score(ctx context.Context, d *delivery, doc *schema.Document) (*schema.Result, error) {
	doc, err := l.load(ctx, d, doc)
	if err != nil {
		return nil, err
	}
	return l.fitFile(ctx, d, doc, func(doc *schema.Document) (*schema.Result, error) { return l.attempt(ctx, d, doc) })
}

// fail decides what happens to a document that got no level. A permanent failure is
// stored twice: as a dead letter for the operator, and as a result for the sender.
func (l *documentLane) fail(ctx context.Context, d *delivery, doc *schema.Document, cause error) (outcome, error) {
	if errors.Is(cause, errAnsweredElsewhere) {
		return answered, nil
	}
	if cause = l.checkOtherWorkers(ctx, doc, cause); ctx.Err() == nil && isPermanent(cause) {
		result := schema.Failed(doc, cause)
		err := l.publishDeadLetter(ctx, d, doc, result)
		if l.noteDeadLetter(ctx, d, err); err == nil {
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
	if outcome == answered || outcome == rejected {
		l.answered.add(d)
	}
	ctx, operation := l.instruments.settle(ctx, d, outcome)
	log, delay := l.instruments.log, bundleRetryDelay
	switch {
	case outcome == rejected:
		log.WarnContext(ctx, "dead-lettered a document", "tenant", d.tenant, "seq", d.seq, "code", schema.AsError(cause).Code)
	case outcome == retried && errors.Is(cause, errDeadFull): // Logged once, and not for each message.
		delay = retryDelay(l.config.RetryDelay, d.count)
	case outcome == retried && !errors.Is(cause, errBundleElsewhere):
		log.WarnContext(ctx, "will retry a document", "tenant", d.tenant, "seq", d.seq, "error", cause)
		delay = retryDelay(l.config.RetryDelay, d.count)
	}
	// Waiting for the server would add a round trip to every document. It is worth
	// that for the rare outcomes, before an exit, and before the text is removed.
	if draining := l.running.Load() == nil; outcome == answered && !draining && d.entry == nil && d.claim == nil {
		l.outbox.ack(d.Msg)
		operation.end(nil)
		return
	}
	err := d.settle(ctx, outcome, delay)
	if err == nil && outcome == answered && d.entry != nil {
		_ = l.objects.RemoveUpload(ctx, d.entry) // Otherwise a sweep removes it.
	}
	operation.end(err)
}

// isPermanent reports whether another attempt would fail in the same way.
func isPermanent(err error) bool {
	_, permanent := errors.AsType[*schema.Error](err)
	return permanent
}
