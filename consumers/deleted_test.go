package consumers_test

import (
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/schema"
)

// A subscriber keeps the server from saying "no responders" for a stream that is gone.
func TestADeletedStreamIsMadeAgainWhileItsSubjectsHaveASubscriber(t *testing.T) {
	for name, listen := range map[string]nats.MsgHandler{
		"silent":   func(*nats.Msg) {},
		"replying": func(msg *nats.Msg) { _ = msg.Respond(nil) },
	} {
		for channel, body := range map[schema.Channel]string{schema.Results: document("good"), schema.Dead: "broken"} {
			t.Run(name+"/"+string(channel), func(t *testing.T) {
				f := newFixture(t)
				f.start(faultyScorer{})
				subscription := must(f.js.Conn().Subscribe(prefix.Subject(channel, "*"), listen))
				must(0, f.js.DeleteStream(t.Context(), prefix.Stream(channel)))
				f.send("acme", body)
				f.awaitStream(prefix.Stream(channel))
				must(0, subscription.Unsubscribe())
				if f.results(1); f.count(channel) != 1 {
					t.Errorf("the new stream has %d messages, want 1", f.count(channel))
				}
			})
		}
	}
}

func TestAnIdleWorkerMakesEachDeletedStreamAgain(t *testing.T) {
	f := newFixture(t, quickRedelivery)
	f.start(faultyScorer{})
	for _, name := range []string{"READLEVEL_METRICS", "READLEVEL_DEAD", "READLEVEL_RESULTS", "KV_readlevel-attempts", "READLEVEL_DOCUMENTS"} {
		must(0, f.js.DeleteStream(t.Context(), name))
		f.awaitStream(name)
	}
	f.sendMany(1)
	f.wantLevels(1)
}

func TestADeletedBucketIsMadeAgainWhileItsSubjectsHaveASubscriber(t *testing.T) {
	f := newFixtureOn(t, smallMessages)
	f.start(faultyScorer{})
	f.bucket("acme")
	must(f.js.Conn().Subscribe("$O.>", func(*nats.Msg) {}))
	must(0, f.js.DeleteObjectStore(t.Context(), "readlevel-acme"))
	f.wantCode(must(clientOf(t, f.server, "acme").Score(t.Context(), wordy("book"))), "")
}

func (f *fixture) awaitStream(name string) {
	f.Helper()
	f.await(name+" is there again", func() bool {
		_, err := f.js.Stream(f.Context(), name)
		return err == nil
	})
}
