package consumers_test

import (
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/schema"
)

func TestAnAnsweredDocumentThatTheServerKeptIsDeletedAfterARestart(t *testing.T) {
	// An acknowledgement that is forbidden deletes nothing, like one on a full disk.
	f := newFixtureOn(t, func(o *server.Options) {
		noAcks := &server.Permissions{Publish: &server.SubjectPermission{Deny: []string{"$JS.ACK.>"}}}
		o.Users, o.NoAuthUser = []*server.User{{Username: "all", Permissions: noAcks}}, "all"
	}, func(c *consumers.Config) { c.DrainTimeout = 0 })
	slow := newBlocker("unanswered")
	w := f.start(faultyScorer{before: slow.block})
	unanswered := f.send("acme", document("unanswered"))
	f.send("acme", document("answered"))
	f.await("the acknowledgement is refused", func() bool { return w.conn.LastError() != nil })

	f.server.Stop()
	f.await("the client notices", func() bool { return !f.js.Conn().IsConnected() })
	f.server.Resume()
	f.await("one document is left", func() bool { return f.js.Conn().IsConnected() && f.count(schema.Documents) == 1 })
	if left := f.stream(schema.Documents).CachedInfo().State.FirstSeq; left != unanswered || f.count(schema.Results) != 1 {
		t.Errorf("document %d is left with %d results, want document %d and one result", left, f.count(schema.Results), unanswered)
	}
}
