package consumers_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/goleak"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	prefix = schema.DefaultPrefix
	story  = "نام الطفل في سريره. طلع القمر فوق الجبل."
)

// fixture is a real server with the streams on it, and a plain client.
type fixture struct {
	*testing.T
	server    *natstest.Server
	js        jetstream.JetStream
	configure []func(*consumers.Config)
	telemetry consumers.Telemetry
}

func newFixture(t *testing.T, configure ...func(*consumers.Config)) *fixture {
	return newFixtureOn(t, func(*server.Options) {}, configure...)
}

func newFixtureOn(t *testing.T, options func(*server.Options), configure ...func(*consumers.Config)) *fixture {
	t.Parallel()
	f := &fixture{T: t, server: natstest.Start(t, options)}
	f.js = f.server.JetStream()
	f.configure = append([]func(*consumers.Config){func(c *consumers.Config) { c.RetryDelay = time.Millisecond }}, configure...)
	natstest.OpenService(t, f.js.Conn(), f.telemetry, f.configure...)
	return f
}

// quickRedelivery shortens the wait for a dead worker's documents.
func quickRedelivery(c *consumers.Config) { c.AckWait = 300 * time.Millisecond }

// faultyScorer injects faults in front of the real scorer.
type faultyScorer struct {
	consumers.Scorer
	// before runs ahead of each document and draft. Its error is the scorer's.
	before func(context.Context, *schema.Document) error
	check  func() error
}

func (f faultyScorer) Score(ctx context.Context, doc *schema.Document) (*schema.Result, error) {
	if f.before != nil {
		if err := f.before(ctx, doc); err != nil {
			return nil, err
		}
	}
	return f.Scorer.Score(ctx, doc)
}

func (f faultyScorer) Draft(ctx context.Context, tenant string, doc *schema.Document) (*schema.Result, error) {
	if f.before != nil {
		if err := f.before(ctx, doc); err != nil {
			return nil, err
		}
	}
	return f.Scorer.Draft(ctx, tenant, doc)
}

func (f faultyScorer) Check(ctx context.Context) error {
	if f.check != nil {
		return f.check()
	}
	return f.Scorer.Check(ctx)
}

// blocker blocks documents in the scorer until it is released.
type blocker struct {
	entered  chan string
	released chan struct{}
	only     []string
}

// newBlocker blocks the documents with these ids, or all if there are none.
func newBlocker(only ...string) *blocker {
	return &blocker{entered: make(chan string, 4096), released: make(chan struct{}), only: only}
}

func (b *blocker) release() { close(b.released) }

func (b *blocker) block(ctx context.Context, doc *schema.Document) error {
	if len(b.only) > 0 && !slices.Contains(b.only, doc.ID) {
		return nil
	}
	b.entered <- doc.ID
	select {
	case <-b.released:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

type worker struct {
	*consumers.Service
	conn *nats.Conn
	stop func() error
}

func (f *fixture) start(scorer faultyScorer) *worker {
	f.Helper()
	scorer.Scorer = natstest.Scorer(f)
	w := &worker{conn: f.server.Connect()}
	w.Service = natstest.OpenService(f, w.conn, f.telemetry, f.configure...)
	w.stop = natstest.RunService(f, w.Service, scorer)
	return w
}

func document(id string) string {
	return fmt.Sprintf(`{"id": %q, "language": "ar", "text": %q}`, id, story)
}

// send publishes a message with headers, given as names and values in turn.
func (f *fixture) send(tenant, body string, headers ...string) uint64 {
	f.Helper()
	msg := &nats.Msg{Subject: prefix.Subject(schema.Documents, tenant), Header: nats.Header{}, Data: []byte(body)}
	for pair := range slices.Chunk(headers, 2) {
		msg.Header.Add(pair[0], pair[1])
	}
	return must(f.js.PublishMsg(f.Context(), msg)).Sequence
}

func (f *fixture) sendMany(count int) {
	f.Helper()
	for i := range count {
		f.send("acme", document(fmt.Sprint("doc-", i)))
	}
}

func (f *fixture) stream(channel schema.Channel) jetstream.Stream {
	return must(f.js.Stream(f.Context(), prefix.Stream(channel)))
}

func (f *fixture) count(channel schema.Channel) int {
	return int(f.stream(channel).CachedInfo().State.Msgs)
}

// alter changes a stream as an operator would.
func (f *fixture) alter(channel schema.Channel, change func(*jetstream.StreamConfig)) {
	config := f.stream(channel).CachedInfo().Config
	change(&config)
	must(f.js.UpdateStream(f.Context(), config))
}

// fill makes a stream refuse all messages until free is called.
func (f *fixture) fill(channel schema.Channel) (free func()) {
	f.alter(channel, func(c *jetstream.StreamConfig) { c.MaxBytes = 1 })
	return func() { f.alter(channel, func(c *jetstream.StreamConfig) { c.MaxBytes = -1 }) }
}

func (f *fixture) consumer() jetstream.Consumer {
	return must(f.js.Consumer(f.Context(), prefix.Stream(schema.Documents), prefix.Consumer()))
}

func (f *fixture) await(what string, reached func() bool) {
	f.Helper()
	natstest.Eventually(f, what, reached)
}

// stored waits until no document is left, and returns a stream's messages.
func (f *fixture) stored(channel schema.Channel) []*jetstream.RawStreamMsg {
	f.Helper()
	f.await("every document is settled", func() bool { return f.count(schema.Documents) == 0 })
	stream := f.stream(channel)
	state := stream.CachedInfo().State
	var messages []*jetstream.RawStreamMsg
	for seq := state.FirstSeq; len(messages) < int(state.Msgs); seq++ {
		messages = append(messages, must(stream.GetMsg(f.Context(), seq)))
	}
	return messages
}

// results waits until no document is left, and checks that there are so many
// results, each for another message. It returns them by seq.
func (f *fixture) results(count int) map[uint64]*schema.Result {
	f.Helper()
	messages, results := f.stored(schema.Results), map[uint64]*schema.Result{}
	for _, msg := range messages {
		result := must(schema.DecodeResult(msg.Data))
		results[result.Seq] = result
	}
	if len(messages) != count || len(results) != count {
		f.Fatalf("%d results answer %d messages, want %d", len(messages), len(results), count)
	}
	return results
}

// wantLevels is results, when all must have a level and none a dead letter.
func (f *fixture) wantLevels(count int) {
	f.Helper()
	for _, result := range f.results(count) {
		f.wantCode(result, "")
	}
	if dead := f.count(schema.Dead); dead != 0 {
		f.Errorf("%d good documents were dead-lettered", dead)
	}
}

// wantCode checks a result's error code, or for "" that it has a level.
func (f *fixture) wantCode(result *schema.Result, code schema.Code) {
	f.Helper()
	switch {
	case code == "" && (result.Error != nil || result.Level == 0):
		f.Errorf("%q has level %d and error %v, want a level", result.ID, result.Level, result.Error)
	case code != "" && (result.Error == nil || result.Error.Code != code):
		f.Errorf("%q has error %#v, want the code %s", result.ID, result.Error, code)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
