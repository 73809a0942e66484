package main

import (
	"strings"
	"testing"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

func TestDeadLettersAreListedAndReplayed(t *testing.T) {
	server := joinServer(t)
	js := server.JetStream()
	awaitMessage := func(channel schema.Channel, seq uint64) []byte {
		stream := must(js.Stream(t.Context(), schema.DefaultPrefix.Stream(channel)))(t)
		natstest.Eventually(t, "the answer is stored", func() bool { return must(stream.Info(t.Context()))(t).State.LastSeq >= seq })
		return must(stream.GetMsg(t.Context(), seq))(t).Data
	}
	says := func(args string, wantStatus int, want ...string) string {
		t.Helper()
		stdout, stderr, status := command(t, "", strings.Fields(args)...)
		for _, part := range want {
			if status != wantStatus || !strings.Contains(stdout+stderr, part) {
				t.Errorf("%s: exit status %d, want %d and %q in\n%s%s", args, status, wantStatus, part, stdout, stderr)
			}
		}
		return stdout
	}
	says("dead list", 0, "no dead letters")

	stop := natstest.StartWorker(t, server.Connect())
	for i, body := range []string{`{"id": "early\u001b[2J\u009b", "language": "ar", "object": "book"}`, "broken"} {
		must(js.Publish(t.Context(), "readlevel.documents.acme", []byte(body)))(t)
		awaitMessage(schema.Results, uint64(i+1))
	}
	says("dead list", 0, "LETTER", "early\ufffd[2J", "object_not_found", "invalid_json")
	says("dead list --json", 0, `early\u001b[2J\u009b`)
	says("dead list --tenant other", 0, "no dead letters")
	letters := decodeLines[consumers.DeadLetter](t, says("dead list --json --code invalid_json", 0))
	if len(letters) != 1 || letters[0].Seq != 2 || letters[0].Tenant != "acme" {
		t.Errorf("the letters are %+v", letters)
	}

	// Once its cause is fixed, a replayed document gets a level.
	must(js.Conn().RequestWithContext(t.Context(), "readlevel.buckets.acme", nil))(t)
	must(must(js.ObjectStore(t.Context(), "readlevel-acme"))(t).PutString(t.Context(), "book", "نام الطفل."))(t)
	says("dead replay 1", 0, "letter 1: queued as seq 3")
	if result := must(schema.DecodeResult(awaitMessage(schema.Results, 3)))(t); result.Seq != 3 || result.Level == 0 {
		t.Errorf("the replay got %+v", result)
	}
	if err := stop(); err != nil {
		t.Fatal(err)
	}
	says("dead replay 1", statusFailed, "there is no dead letter 1")
	says("dead replay", 0, "letter 2: queued as seq 4")
	says("dead list", 0, "no dead letters")
}
