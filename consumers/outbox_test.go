package consumers_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/schema"
)

// busyWorker returns a worker whose scorer holds so many documents that answers wait to leave in groups.
func busyWorker(f *fixture, held int) (*worker, *blocker) {
	ids := make([]string, held)
	for i := range ids {
		ids[i] = fmt.Sprint("doc-", i)
	}
	slow := newBlocker(ids...)
	f.sendMany(held)
	w := f.start(faultyScorer{before: slow.block})
	f.await("the scorer holds them all", func() bool { return len(slow.entered) == held })
	return w, slow
}

func TestABusyWorkerAnswersAndAcknowledgesALoneDocument(t *testing.T) {
	f := newFixture(t)
	_, slow := busyWorker(f, 40)
	f.send("acme", document("lone"))
	f.await("it leaves the queue with its answer", func() bool { return f.count(schema.Results) == 1 && f.count(schema.Documents) == 40 })
	slow.release()
	f.wantLevels(41)
}

func TestARefusedAnswerFailsNoOtherOfItsGroupAndIsNotAcknowledged(t *testing.T) {
	f := newFixture(t)
	f.limitResults(25)
	w, slow := busyWorker(f, 40)
	slow.release()
	f.await("only the answered leave the queue", func() bool { return w.Ready() != nil && f.count(schema.Documents) == 15 })
	if stored := f.count(schema.Results); stored != 25 {
		t.Errorf("%d results are stored, want 25", stored)
	}
	f.limitResults(-1)
	f.wantLevels(40)
	if scored := len(slow.entered); scored != 40 {
		t.Errorf("40 documents were scored %d times", scored)
	}
}

func (f *fixture) limitResults(count int64) {
	f.alter(schema.Results, func(c *jetstream.StreamConfig) { c.MaxMsgs = count })
}

func TestAWorkerTakesNoMoreThanItsScorerCanUseUntilTheyAreScored(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.InFlight = 1 << 16 })
	most := 128 * runtime.GOMAXPROCS(0)
	if most > 2048 {
		t.Skip("the backlog would be too large")
	}
	f.sendMany(most + 100)
	slow := newBlocker()
	f.start(faultyScorer{before: slow.block})
	f.await("the scorer is full", func() bool { return len(slow.entered) > most*3/4 })
	time.Sleep(200 * time.Millisecond) // for a pull that should not come
	if held := f.consumer().CachedInfo().NumAckPending; held > most {
		t.Errorf("the worker holds %d documents, want at most %d", held, most)
	}
	slow.release()
	f.wantLevels(most + 100)
}
