package consumers

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/schema"
)

const (
	// sharedAttempts is how many of a document's attempts share the scorer with other
	// documents, any of which may have caused the failure.
	sharedAttempts = 2
	maxRetryDelay  = 30 * time.Second
)

// attempt scores a document: together with others at first, and in isolation once
// it keeps failing. Only a failure in isolation leads to a dead letter.
//
// The server's delivery count cannot serve as a count of failures, since outages and
// restarts raise it for every document in flight. So each attempt after the first is
// recorded as a failure before it starts, in case the process dies. The record is
// undone if the document turns out not to be the cause.
func (l *documentLane) attempt(ctx context.Context, d *delivery, doc *schema.Document) (*schema.Result, error) {
	if d.count == 1 {
		defer l.lockScorer(false)()
		return l.runScorer(ctx, doc)
	}
	failures, err := l.failures(ctx, d)
	if err != nil {
		return nil, err
	}
	if failures >= l.config.Attempts {
		return nil, l.exhausted(errors.New("the worker stopped while it scored this document alone"))
	}
	defer l.lockScorer(failures >= sharedAttempts)()
	if err := l.retryPaused(ctx, func() error { return l.recordFailures(ctx, d, failures+1) }); err != nil {
		return nil, err
	}
	result, err := l.runScorer(ctx, doc)
	switch {
	case err == nil, isPermanent(err), ctx.Err() != nil, !l.conn.IsConnected():
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleTimeout)
		defer cancel()
		_ = l.recordFailures(ctx, d, failures) // At worst it has one attempt fewer.
	case failures+1 >= l.config.Attempts:
		return nil, l.exhausted(err)
	}
	return result, err
}

// lockScorer takes the isolation lock: exclusively to score alone, or else shared.
func (l *documentLane) lockScorer(alone bool) (leave func()) {
	if alone {
		l.isolation.Lock()
		return l.isolation.Unlock
	}
	l.isolation.RLock()
	return l.isolation.RUnlock
}

func (l *documentLane) exhausted(last error) error {
	return schema.Errorf(schema.AttemptsExhausted,
		"the document failed %d times (%.300v); an operator can send the document again with `readlevel dead replay`", l.config.Attempts, last)
}

// failures returns how often a document that has come back has failed, in any
// worker. Its first attempt, of which there is no record, is taken to have failed.
func (l *documentLane) failures(ctx context.Context, d *delivery) (failures int, err error) {
	err = l.retryPaused(ctx, func() error {
		entry, err := l.streams.bound.Load().attempts.Get(ctx, d.key)
		if err == nil {
			failures, _ = strconv.Atoi(string(entry.Value())) // A value that is not a number counts as no record.
		} else if !errors.Is(err, jetstream.ErrKeyNotFound) {
			return err
		}
		return nil
	})
	return max(failures, 1), err
}

func (l *documentLane) recordFailures(ctx context.Context, d *delivery, failures int) error {
	_, err := l.streams.bound.Load().attempts.PutString(ctx, d.key, strconv.Itoa(failures))
	return err
}

// runScorer calls the scorer. If that fails because inference is down, ctx has ended
// by the time it returns.
func (l *documentLane) runScorer(ctx context.Context, doc *schema.Document) (*schema.Result, error) {
	result, err := catchPanic(func() (*schema.Result, error) { return l.scorer.Score(ctx, doc) })
	if err != nil && !isPermanent(err) && ctx.Err() == nil {
		l.checkInference(ctx)
	}
	return result, err
}

// catchPanic turns a panic into an error, so that it costs one document an
// attempt and the others nothing.
func catchPanic(score func() (*schema.Result, error)) (result *schema.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the scorer panicked: %v", cause)
		}
	}()
	return score()
}

// retryDelay returns the wait after a delivery that failed. Its jitter spreads out
// the documents that failed together.
func retryDelay(first time.Duration, deliveries uint64) time.Duration {
	schedule := backoff.NewExponentialBackOff(
		backoff.WithInitialInterval(first),
		backoff.WithMultiplier(2),
		backoff.WithRandomizationFactor(0.2),
		backoff.WithMaxInterval(maxRetryDelay),
		backoff.WithMaxElapsedTime(0),
	)
	var delay time.Duration
	for range min(deliveries, 32) {
		delay = schedule.NextBackOff()
	}
	return min(delay, maxRetryDelay)
}
