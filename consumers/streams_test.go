package consumers_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

func TestOpenCreatesTheStreamsAndTheConsumerBeforeAnyWork(t *testing.T) {
	f := newFixture(t)
	const day = 24 * time.Hour
	for name, want := range map[string]struct {
		retention jetstream.RetentionPolicy
		age       time.Duration
		discard   jetstream.DiscardPolicy
	}{
		"READLEVEL_DOCUMENTS": {jetstream.WorkQueuePolicy, 0, jetstream.DiscardNew},
		"READLEVEL_RESULTS":   {jetstream.LimitsPolicy, 7 * day, jetstream.DiscardNew},
		"READLEVEL_DEAD":      {jetstream.LimitsPolicy, 30 * day, jetstream.DiscardNew},
		"READLEVEL_METRICS":   {jetstream.LimitsPolicy, day, jetstream.DiscardOld},
	} {
		got := must(f.js.Stream(t.Context(), name)).CachedInfo().Config
		if got.Retention != want.retention || got.MaxAge != want.age || got.Discard != want.discard || got.Storage != jetstream.FileStorage {
			t.Errorf("%s is %+v", name, got)
		}
	}
	got := must(f.js.Consumer(t.Context(), "READLEVEL_DOCUMENTS", "readlevel-workers")).CachedInfo().Config
	if got.AckWait > 30*time.Second || got.MaxDeliver != -1 || len(got.BackOff) != 0 || got.MaxAckPending < 100*consumers.DefaultConfig().InFlight {
		t.Errorf("the consumer is %+v", got)
	}
}

func TestAFullQueueRefusesNewDocumentsAndKeepsTheOld(t *testing.T) {
	f := newFixture(t, func(c *consumers.Config) { c.TenantBacklog, c.DocumentsMaxBytes = 3, 4<<10 })
	f.sendMany(3)
	for subject, body := range map[string]string{
		"readlevel.documents.acme":  document("one too many"),
		"readlevel.documents.other": document("too large") + strings.Repeat(" ", 4<<10),
	} {
		if _, err := f.js.Publish(t.Context(), subject, []byte(body)); err == nil {
			t.Errorf("%s accepted %.30s", subject, body)
		}
	}
	f.send("other", document("another tenant's"))
	f.start(faultyScorer{})
	f.wantLevels(4)
}

func TestAnOperatorsSettingsAreKeptAndPointedOut(t *testing.T) {
	f := newFixture(t)
	f.alter(schema.Results, func(c *jetstream.StreamConfig) { c.MaxAge = time.Hour })
	var log strings.Builder
	natstest.OpenService(t, f.js.Conn(), consumers.Telemetry{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	if age := f.stream(schema.Results).CachedInfo().Config.MaxAge; age != time.Hour {
		t.Errorf("max_age became %v", age)
	}
	if strings.Count(log.String(), "\n") != 1 || !strings.Contains(log.String(), "of=READLEVEL_RESULTS setting=max_age") {
		t.Errorf("the log is %q, want one line on max_age", log.String())
	}
}

func TestAPrefixMakesAPoolOfItsOwn(t *testing.T) {
	f := newFixture(t)
	natstest.StartWorker(t, f.server.Connect(), func(c *consumers.Config) { c.Prefix = "press" })
	f.send("acme", document("for the default pool"))
	must(f.js.Publish(t.Context(), "press.documents.acme", []byte(document("for press"))))
	f.await("press has answered", func() bool { return must(f.js.Stream(t.Context(), "PRESS_RESULTS")).CachedInfo().State.Msgs == 1 })
	if f.count(schema.Documents) != 1 || f.count(schema.Results) != 0 {
		t.Error("press took a document of the default pool")
	}
}

func TestAClusterGetsThreeReplicasAndDeliversEachDocumentOnce(t *testing.T) {
	t.Parallel()
	nodes := natstest.StartCluster(t, 3)
	f := &fixture{T: t, server: nodes[0], js: nodes[0].JetStream()}
	f.configure = append(f.configure, func(c *consumers.Config) { c.InFlight, c.AckWait = 16, 30*time.Second })
	natstest.OpenService(t, f.js.Conn(), f.telemetry, f.configure...)
	for _, channel := range []schema.Channel{schema.Documents, schema.Results, schema.Dead, schema.Metrics} {
		if replicas := f.stream(channel).CachedInfo().Config.Replicas; replicas != 3 {
			t.Errorf("%s has %d replicas", channel, replicas)
		}
	}
	// Pulls end in each way: by their bytes, by their count and by their time.
	for range 6 {
		f.send("acme", document("padded")+strings.Repeat(" ", 900<<10))
	}
	f.sendMany(50)
	f.start(faultyScorer{})
	f.wantLevels(56)
	if delivered := f.consumer().CachedInfo().Delivered.Consumer; delivered != 56 {
		t.Errorf("56 documents took %d deliveries", delivered)
	}
}

func TestOpenSaysWhenTheServerHasNoJetStream(t *testing.T) {
	t.Parallel()
	conn := natstest.Start(t, func(o *server.Options) { o.JetStream = false }).Connect()
	_, err := consumers.Open(t.Context(), conn, consumers.DefaultConfig(), consumers.Telemetry{})
	if err == nil || !strings.Contains(err.Error(), "-js") {
		t.Errorf("got %v", err)
	}
}

func TestConnectNeverStopsReconnecting(t *testing.T) {
	t.Parallel()
	conn := must(consumers.Connect(natstest.Start(t).URL(), slog.New(slog.DiscardHandler)))
	defer conn.Close()
	if !conn.Opts.AllowReconnect || conn.Opts.MaxReconnect >= 0 {
		t.Errorf("it gives up after %d attempts", conn.Opts.MaxReconnect)
	}
}

func TestValidateNamesEachSettingAndItsBound(t *testing.T) {
	config := consumers.DefaultConfig()
	config.Prefix, config.AckWait, config.Attempts, config.DuplicateWindow = "a.b", time.Minute, 2, time.Second
	err := config.Validate()
	for _, want := range []string{
		`READLEVEL_PREFIX is "a.b"`, "READLEVEL_ACK_WAIT is 1m0s; it must be from 100ms to 30s",
		"READLEVEL_ATTEMPTS is 2; it must be from 3", "READLEVEL_DUPLICATE_WINDOW is 1s; it must be at least 2m0s",
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v lacks %q", err, want)
		}
	}
}
