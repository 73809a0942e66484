package consumers_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/readlevel/readlevel/schema"
)

// newFixtureWithStreams also returns the folder in which the server keeps its streams.
func newFixtureWithStreams(t *testing.T) (f *fixture, streams string) {
	f = newFixtureOn(t, func(o *server.Options) { streams = filepath.Join(o.StoreDir, "jetstream", "$G", "streams") }, quickRedelivery)
	return f, streams
}

// snapshot copies a folder of the server's. After rollBack, the server has lost what it wrote there since.
func (f *fixture) snapshot(folder string) (rollBack func()) {
	copied := f.TempDir()
	f.restart(func() error { return os.CopyFS(copied, os.DirFS(folder)) })
	return func() {
		f.restart(func() error { return errors.Join(os.RemoveAll(folder), os.CopyFS(folder, os.DirFS(copied))) })
	}
}

func (f *fixture) restart(meanwhile func() error) {
	f.server.Stop()
	f.await("the client notices", func() bool { return !f.js.Conn().IsConnected() })
	if err := meanwhile(); err != nil {
		f.Fatal(err)
	}
	f.server.Resume()
	f.await("the client is back", f.js.Conn().IsConnected)
}

func TestAnAcknowledgedDocumentThatTheServerKeptIsDeletedAfterARestart(t *testing.T) {
	f, streams := newFixtureWithStreams(t)
	f.send("acme", document("first"))
	f.send("acme", document("slow"))
	f.send("acme", document("last"))
	// As on a full disk, the consumer will have the acknowledgements and the stream the messages.
	rollBack := f.snapshot(filepath.Join(streams, prefix.Stream(schema.Documents), "msgs"))
	slow := newBlocker("slow")
	f.start(faultyScorer{before: slow.block})
	f.await("two are acknowledged", func() bool { return f.count(schema.Documents) == 1 })

	rollBack()
	f.await("the first is deleted", func() bool { return f.count(schema.Documents) < 3 })
	slow.release()
	f.wantLevels(3)
}

func TestADocumentWhoseResultWasLostInAPowerCutIsAnsweredAgain(t *testing.T) {
	f, streams := newFixtureWithStreams(t)
	f.sendMany(3)
	rollBack := f.snapshot(streams)
	f.start(faultyScorer{})
	f.wantLevels(3)

	rollBack()
	f.wantLevels(3)
}
