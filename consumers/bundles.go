package consumers

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/schema"
)

// bundlesChannel is where a worker asks whether any other has a bundle.
const bundlesChannel schema.Channel = "bundles"

// bundleRetryDelay is the wait before a document is offered to the workers again.
const bundleRetryDelay = 250 * time.Millisecond

var errBundleElsewhere = errors.New("only other workers have the document's model")

// bundleSubject hashes the name, which is a sender's text.
func (s *Service) bundleSubject(name string) string {
	return s.config.Prefix.Subject(bundlesChannel, fmt.Sprintf("%.16x", sha256.Sum256([]byte(name))))
}

// announceBundles answers for this worker's bundles until stop is called.
func (s *Service) announceBundles() (stop func()) {
	var subscriptions []*nats.Subscription
	for _, name := range s.config.Bundles {
		subscription, err := s.conn.QueueSubscribe(s.bundleSubject(name), "workers", func(msg *nats.Msg) {
			if isInbox(msg.Reply) {
				_ = msg.Respond(nil) // The asker does not wait long.
			}
		})
		if err == nil { // It fails only on a closed connection, which Run reports.
			subscriptions = append(subscriptions, subscription)
		}
	}
	return sync.OnceFunc(func() {
		for _, subscription := range subscriptions {
			_ = subscription.Unsubscribe()
		}
	})
}

// checkOtherWorkers replaces the error for an unknown model if another worker has that
// model, as happens during a roll-out. Then the document is retried and not refused.
func (s *Service) checkOtherWorkers(ctx context.Context, doc *schema.Document, cause error) error {
	if schema.AsError(cause).Code != schema.UnknownModel || doc.Model == "" {
		return cause
	}
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	if _, err := s.conn.RequestWithContext(ctx, s.bundleSubject(doc.Model), nil); err == nil || !s.conn.IsConnected() {
		return errBundleElsewhere
	}
	return cause
}
