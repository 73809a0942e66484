package consumers_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

// deadLetter has a worker dead-letter messages, one after the other, and then stops it.
func deadLetter(t *testing.T, messages ...*nats.Msg) jetstream.JetStream {
	t.Parallel()
	js := natstest.Start(t).JetStream()
	stop := natstest.StartWorker(t, js.Conn())
	for _, msg := range messages {
		must(js.PublishMsg(t.Context(), msg))
		awaitEmptyQueue(t, js)
	}
	must(0, stop())
	return js
}

func awaitEmptyQueue(t *testing.T, js jetstream.JetStream) {
	natstest.Eventually(t, "the queue is empty", func() bool {
		return must(js.Stream(t.Context(), "READLEVEL_DOCUMENTS")).CachedInfo().State.Msgs == 0
	})
}

func letters(t *testing.T, queue *consumers.DeadLetterQueue, tenant string) (all []*consumers.DeadLetter) {
	for letter, err := range queue.Letters(t.Context(), consumers.DeadLetterFilter{Tenant: tenant}) {
		all = append(all, must(letter, err))
	}
	return all
}

func TestLettersAreListedByTenantWithTheirReasons(t *testing.T) {
	header := nats.Header{"Nats-Msg-Id": {"acme.1"}, "Shelf": {"9", "10"}, "readlevel-error-code": {"the sender's own"}}
	body := []byte(`{"id": "قصة\n17", "txet": "a"}`)
	js := deadLetter(t, &nats.Msg{Subject: "readlevel.documents.other", Data: []byte("broken")}, &nats.Msg{Subject: "readlevel.documents.acme", Header: header, Data: body})
	queue := must(consumers.OpenDeadLetterQueue(t.Context(), js.Conn(), consumers.DefaultConfig()))
	if all := letters(t, queue, ""); len(all) != 2 || all[0].Error.Code != schema.InvalidJSON {
		t.Fatalf("all the letters are %+v", all)
	}
	got := letters(t, queue, "acme")
	_, reason := schema.DecodeDocument(body)
	want := []*consumers.DeadLetter{{
		Seq: 2, Time: got[0].Time, Tenant: "acme", ID: "قصة\n17", DocumentSeq: 2, Deliveries: 1, Error: *schema.AsError(reason), Header: header, Data: body,
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestReplaySendsTheOriginalPastDeduplication(t *testing.T) {
	for name, body := range map[string]string{"small": "broken", "too large for a dead letter": strings.Repeat("x", 1<<20-100)} {
		t.Run(name, func(t *testing.T) {
			header := nats.Header{"Nats-Msg-Id": {"acme.1"}, "Shelf": {"9"}}
			js := deadLetter(t, &nats.Msg{Subject: "readlevel.documents.acme", Header: header, Data: []byte(body)})
			queue := must(consumers.OpenDeadLetterQueue(t.Context(), js.Conn(), consumers.DefaultConfig()))
			letter := letters(t, queue, "acme")[0]
			if (letter.Object == "") != (name == "small") {
				t.Errorf("the letter points to %q", letter.Object)
			}
			seq := must(queue.Replay(t.Context(), letter))

			again := must(must(js.Stream(t.Context(), "READLEVEL_DOCUMENTS")).GetMsg(t.Context(), seq))
			again.Header.Del("Nats-Msg-Id")
			if seq != 2 || again.Subject != "readlevel.documents.acme" || string(again.Data) != body || !cmp.Equal(again.Header, nats.Header{"Shelf": {"9"}}) {
				t.Errorf("document %d is %s %v %.20q", seq, again.Subject, again.Header, again.Data)
			}
			if repeated, _ := queue.Replay(t.Context(), letter); repeated != seq {
				t.Errorf("a repeated replay made document %d", repeated)
			}

			// It fails again, but a queue that is replaying does not see the new letter.
			natstest.StartWorker(t, js.Conn())
			awaitEmptyQueue(t, js)
			if old, now := letters(t, queue, ""), letters(t, must(consumers.OpenDeadLetterQueue(t.Context(), js.Conn(), consumers.DefaultConfig())), ""); len(old) != 0 || len(now) != 1 {
				t.Errorf("the old queue has %d letters and a new one %d", len(old), len(now))
			}
		})
	}
}
