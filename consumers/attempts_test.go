package consumers_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/schema"
)

var errDevice = errors.New("the device fell over")

func TestAFailureIsRetriedAfterGrowingDelays(t *testing.T) {
	const delay = 50 * time.Millisecond
	f := newFixture(t, func(c *consumers.Config) { c.RetryDelay = delay })
	tries := make(chan time.Time, 10)
	f.start(faultyScorer{before: func(context.Context, *schema.Document) error {
		if tries <- time.Now(); len(tries) < 4 {
			return errDevice
		}
		return nil
	}})
	f.send("acme", document("unlucky"))
	f.wantLevels(1)
	last := <-tries
	for _, want := range []time.Duration{delay, 2 * delay, 4 * delay} {
		next := <-tries
		if waited := next.Sub(last); waited < want*3/4 {
			t.Errorf("retried after %v, want about %v", waited, want)
		}
		last = next
	}
}

func TestADocumentThatAlwaysFailsIsGivenUp(t *testing.T) {
	for name, fail := range map[string]func() error{
		"error": func() error { return errDevice },
		"panic": func() error { panic(errDevice) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			var tries atomic.Int32
			f.start(faultyScorer{before: func(context.Context, *schema.Document) error { tries.Add(1); return fail() }})
			seq := f.send("acme", document("poison"))
			result := f.results(1)[seq]
			f.wantCode(result, schema.AttemptsExhausted)
			if tries.Load() != 5 || f.count(schema.Dead) != 1 || !strings.Contains(result.Error.Message, errDevice.Error()) {
				t.Errorf("%d tries, %d dead letters and %q", tries.Load(), f.count(schema.Dead), result.Error.Message)
			}
		})
	}
}

func TestDeliveriesThatAreNoFailuresUseUpNoAttemptsAndStayBatched(t *testing.T) {
	f := newFixture(t)
	f.sendMany(3)
	for range 20 {
		for _, msg := range []jetstream.Msg{must(f.consumer().Next()), must(f.consumer().Next()), must(f.consumer().Next())} {
			must(0, msg.Nak())
		}
	}
	b := newBlocker()
	f.start(faultyScorer{before: b.block})
	f.await("all are in the scorer at once", func() bool { return len(b.entered) == 3 })
	b.release()
	f.wantLevels(3)
}

func TestANeighbourInTheBatchUsesUpNoAttempts(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.Attempts = 3 })
	poison := f.send("acme", document("poison"))
	f.sendMany(20)
	var tries sync.Map
	var inScorer atomic.Int32
	f.start(faultyScorer{before: func(_ context.Context, doc *schema.Document) error {
		others := inScorer.Add(1) - 1
		defer inScorer.Add(-1)
		runtime.Gosched()
		count, _ := tries.LoadOrStore(doc.ID, new(atomic.Int32))
		if count.(*atomic.Int32).Add(1) < 3 || others > 0 || doc.ID == "poison" {
			return errDevice
		}
		return nil
	}})
	f.wantOnlyExhausted(poison, 21)
}

// wantOnlyExhausted checks that of so many documents just one was given up.
func (f *fixture) wantOnlyExhausted(poison uint64, count int) {
	f.Helper()
	results := f.results(count)
	f.wantCode(results[poison], schema.AttemptsExhausted)
	delete(results, poison)
	for _, result := range results {
		f.wantCode(result, "")
	}
	if dead := f.count(schema.Dead); dead != 1 {
		f.Errorf("%d dead letters, want 1", dead)
	}
}

// A crash is a connection that is cut while the document is in the scorer: the
// worker can then say nothing more to the server.
func TestADocumentThatCrashesWorkersTakesNoNeighbourWithIt(t *testing.T) {
	f := newFixture(t, quickRedelivery, func(c *consumers.Config) { c.Attempts, c.DrainTimeout = 3, 0 })
	poison := f.send("acme", document("poison"))
	f.sendMany(10)

	crashes := 0
	for f.count(schema.Documents) > 0 {
		b, victims := newBlocker(), 11
		if crashes >= 2 {
			b, victims = newBlocker("poison"), 1
		}
		w := f.start(faultyScorer{before: b.block})
		f.await("the worker crashes or finishes", func() bool {
			return len(b.entered) >= victims || f.count(schema.Documents) == 0
		})
		w.conn.Close()
		if err := w.stop(); err == nil {
			t.Error("a closed connection was not reported")
		}
		crashes += min(len(b.entered), 1)
	}
	f.wantOnlyExhausted(poison, 11)
	if crashes != 3 {
		t.Errorf("%d crashes, want 3", crashes)
	}
}

func TestAnInferenceOutageUsesUpNoAttempts(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.Attempts = 3 })
	var down atomic.Bool
	var checks atomic.Int32
	state := func() error {
		if down.Load() {
			return errDevice
		}
		return nil
	}
	w := f.start(faultyScorer{
		before: func(context.Context, *schema.Document) error { return state() },
		check:  func() error { checks.Add(1); return state() },
	})
	down.Store(true)
	f.sendMany(10)
	f.await("the worker says why it is not ready", func() bool { return errors.Is(w.Ready(), errDevice) })
	delivered, seen := f.consumer().CachedInfo().Delivered.Consumer, checks.Load()
	f.await("the outage has lasted", func() bool { return checks.Load() > seen+2 })
	if now := f.consumer().CachedInfo().Delivered.Consumer; now != delivered || f.count(schema.Results) != 0 {
		t.Errorf("during the outage, %d more deliveries and %d results", now-delivered, f.count(schema.Results))
	}
	down.Store(false)
	f.wantLevels(10)
}

func TestAWorkerWhoseInferenceHangsLetsAnotherHaveItsDocuments(t *testing.T) {
	f := newFixture(t, quickRedelivery)
	b := newBlocker()
	f.start(faultyScorer{before: b.block, check: func() error { return context.DeadlineExceeded }})
	f.send("acme", document("stuck"))
	<-b.entered
	f.start(faultyScorer{})
	f.wantLevels(1)
}

func TestAFullResultStreamPausesTheWorkerAndDropsNothing(t *testing.T) {
	f := newFixture(t)
	var scored atomic.Int32
	w := f.start(faultyScorer{before: func(context.Context, *schema.Document) error { scored.Add(1); return nil }})
	free := f.fill(schema.Results)
	f.send("acme", document("held"))
	f.await("the worker stops pulling", func() bool { return w.Ready() != nil && f.consumer().CachedInfo().NumWaiting == 0 })
	f.sendMany(5)
	f.await("the new documents wait", func() bool { return f.consumer().CachedInfo().NumPending == 5 })
	free()
	f.wantLevels(6)
	if scored.Load() != 6 {
		t.Errorf("6 documents were scored %d times", scored.Load())
	}
}
