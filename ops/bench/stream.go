package main

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/ops/internal/testbed"
	"github.com/readlevel/readlevel/schema"
)

const tenant = "bench"

// site is a nats-server with its default syncing, a worker, and a plain client.
type site struct {
	server, worker *testbed.Process
	conn           *nats.Conn
	js             jetstream.JetStream
	// backlog is about how many sentences are kept waiting.
	backlog int
	// repeat sends the documents again when they run out, for load that is not timed.
	repeat bool
}

// withSite runs use on a new site, so that no cache knows the sentences yet.
func (b *bench) withSite(env []string, use func(*site) error) (err error) {
	s := &site{backlog: 8000}
	if s.server, err = b.testbed.StartServer(b.ctx); err != nil {
		return err
	}
	defer s.server.Kill()
	env = append([]string{"READLEVEL_NATS_URL=" + s.server.URL, "READLEVEL_DEVICE=" + string(b.Device)}, env...)
	if s.worker, err = b.testbed.StartWorker(b.ctx, env...); err != nil {
		return err
	}
	defer s.worker.Kill()
	if s.conn, err = nats.Connect(s.server.URL); err != nil {
		return err
	}
	defer s.conn.Close()
	if s.js, err = jetstream.New(s.conn); err != nil {
		return err
	}
	if b.Device.IsGPU() {
		s.backlog *= 16
	}
	return use(s)
}

// stream times a language's documents of one size through JetStream on a new site.
func (b *bench) stream(language string, sentences int, template schema.Document, env ...string) (r rate, err error) {
	docs, err := b.documents(language, sentences, template)
	if err != nil {
		return r, err
	}
	err = b.withSite(env, func(s *site) error {
		r, err = s.send(b.ctx, docs, b.Each)
		return err
	})
	return r, err
}

func (b *bench) documents(language string, sentences int, template schema.Document) ([]document, error) {
	c, err := b.corpus(language)
	if err != nil {
		return nil, err
	}
	return c.documents(sentences, template)
}

// send keeps a backlog of documents for so long, or until they run out, and times
// them from the first publish until the last result is stored.
func (s *site) send(ctx context.Context, docs []document, duration time.Duration) (rate, error) {
	const mostWaiting = 4000 // within the tenant's cap and the client's window
	waiting := make(chan struct{}, min(max(s.backlog/docs[0].size.sentences, 3), mostWaiting))
	var failures atomic.Int64
	results, err := s.conn.Subscribe(schema.DefaultPrefix.Subject(schema.Results, tenant), func(msg *nats.Msg) {
		if msg.Header.Get("ce-type") == "readlevel.document.failed" {
			failures.Add(1)
		}
		<-waiting
	})
	if err != nil {
		return rate{}, err
	}
	defer results.Unsubscribe() //nolint:errcheck // The connection closes next.
	ctx, cancel := context.WithTimeout(ctx, duration+5*time.Minute)
	defer cancel()
	place := func() error {
		select {
		case waiting <- struct{}{}:
			return nil
		case <-ctx.Done():
			return fmt.Errorf("results are missing: %w\n%s", ctx.Err(), s.worker.Log())
		}
	}
	r, start, sent := rate{}, time.Now(), 0
	for ; (s.repeat || sent < len(docs)) && time.Since(start) < duration; sent++ {
		if err := place(); err != nil {
			return r, err
		}
		doc := &docs[sent%len(docs)]
		if _, err := s.js.PublishAsync(schema.DefaultPrefix.Subject(schema.Documents, tenant), doc.message, jetstream.WithStallWait(time.Minute)); err != nil {
			return r, err
		}
		r.add(doc.size)
	}
	for range cap(waiting) {
		if err := place(); err != nil {
			return r, err
		}
	}
	err = s.awaitSettled(ctx)
	// Some lone sentences of an encyclopaedia are in another language, and are refused.
	if r.took = time.Since(start); failures.Load() > int64(sent/20) {
		err = errors.Join(err, fmt.Errorf("%d of %d documents failed\n%.2000s", failures.Load(), sent, s.worker.Log()))
	}
	return r, err
}

// awaitSettled waits until no document is left, which follows its stored result.
func (s *site) awaitSettled(ctx context.Context) error {
	return testbed.Await(ctx, func() error {
		stream, err := s.js.Stream(ctx, schema.DefaultPrefix.Stream(schema.Documents))
		if err == nil && stream.CachedInfo().State.Msgs > 0 {
			err = errors.New("documents are unsettled")
		}
		return err
	})
}

// emptyHandler times the same exchange with no work in it: each document gets a
// stored answer of a few bytes and then its acknowledgement.
func (b *bench) emptyHandler(docs []document) (r rate, err error) {
	err = b.withSite(nil, func(s *site) error {
		if err := s.worker.Stop(); err != nil { // It has made the streams.
			return err
		}
		consumer, err := s.js.Consumer(b.ctx, schema.DefaultPrefix.Stream(schema.Documents), schema.DefaultPrefix.Consumer())
		if err != nil {
			return err
		}
		consuming, err := consumer.Consume(func(msg jetstream.Msg) {
			go func() {
				_, err := s.js.Publish(b.ctx, schema.DefaultPrefix.Subject(schema.Results, tenant), []byte("{}"))
				if err = errors.Join(err, msg.Ack()); err != nil {
					fmt.Println("  the empty handler failed:", err)
				}
			}()
		}, jetstream.PullMaxMessages(1024), jetstream.PullExpiry(time.Second))
		if err != nil {
			return err
		}
		defer consuming.Stop()
		r, err = s.send(b.ctx, docs, b.Each)
		return err
	})
	return r, err
}
