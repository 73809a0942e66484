package consumers_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/client"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

// book returns a document of about that many bytes, mostly spaces so that it is quick to score.
func book(id string, bytes int) *schema.Document {
	return &schema.Document{ID: id, Language: "ar", Text: strings.Repeat("نام الطفل في سريره."+strings.Repeat(" ", 966), bytes/1000)}
}

func clientOf(t *testing.T, server *natstest.Server, tenant string) *client.Client {
	c := must(client.New(server.Connect(), client.Options{Tenant: tenant}))
	t.Cleanup(c.Close)
	return c
}

// lone starts a server with these settings in its jetstream block.
func lone(settings string) func(*testing.T) *natstest.Server {
	return func(t *testing.T) *natstest.Server {
		return natstest.Start(t, natstest.Config(t, "jetstream { store_dir: $STORE, "+settings+" }"))
	}
}

// account starts a server whose one account has these limits.
func account(limits string) func(*testing.T) *natstest.Server {
	return func(t *testing.T) *natstest.Server {
		return natstest.Start(t, natstest.Config(t, `
			jetstream { store_dir: $STORE }
			accounts { A { jetstream { `+limits+` }, users: [{user: a, password: a}] } }
			no_auth_user: a`))
	}
}

// leaf starts a hub with the JetStream domain "hub", and returns a leaf node of it.
func leaf(t *testing.T, ownDomain string) (leaf, hub *natstest.Server) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().String()
	must(0, listener.Close())
	hub = natstest.Start(t, natstest.Config(t, fmt.Sprintf(`jetstream { store_dir: $STORE, domain: hub }, leafnodes { listen: %q }`, address)))
	leaf = natstest.Start(t, natstest.Config(t, fmt.Sprintf(`jetstream { store_dir: $STORE, domain: %q }, leafnodes { remotes: [{url: "nats://%s"}] }`, ownDomain, address)),
		func(o *server.Options) { o.JetStream = ownDomain != "" })
	conn := leaf.Connect()
	natstest.Eventually(t, "the leaf has joined", func() bool {
		_, err := conn.Request("$JS.hub.API.INFO", nil, time.Second)
		return err == nil
	})
	return leaf, hub
}

// syncLog is a log that a test may read while a worker writes it.
type syncLog struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *syncLog) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(data)
}

func (l *syncLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func (l *syncLog) telemetry() consumers.Telemetry {
	return consumers.Telemetry{Logger: slog.New(slog.NewTextHandler(l, nil))}
}

func TestDefaultSettingsLevelABookOnALimitedServer(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		start   func(*testing.T) *natstest.Server
		warning string
	}{
		"max_bytes_required":            {start: account("max_bytes_required: true")},
		"max_bytes_required, 1G":        {start: account("max_bytes_required: true, max_file: 1G, max_streams: 10")},
		"disk_max_stream_bytes":         {start: account("max_bytes_required: true, disk_max_stream_bytes: 8MB")},
		"the account's max_ack_pending": {account("max_ack_pending: 500"), "READLEVEL_MAX_ACK_PENDING"},
		"max_file_store 1G":             {start: lone("max_file_store: 1G")},
		"max_file_store 1GiB":           {start: lone("max_file_store: 1GB")},
		"max_file_store 16MiB":          {start: lone("max_file_store: 16MB")},
		"max_ack_pending":               {lone("limits { max_ack_pending: 10000, max_request_batch: 10 }"), "READLEVEL_MAX_ACK_PENDING"},
		"duplicate_window":              {lone(`limits { duplicate_window: "2m" }`), "READLEVEL_DUPLICATE_WINDOW"},
		"a leaf node":                   {start: func(t *testing.T) *natstest.Server { leaf, _ := leaf(t, ""); return leaf }},
		"two nodes":                     {func(t *testing.T) *natstest.Server { return natstest.StartCluster(t, 2)[0] }, "READLEVEL_REPLICAS"},
		"three nodes of 1G": {start: func(t *testing.T) *natstest.Server {
			return natstest.StartCluster(t, 3, func(o *server.Options) { o.JetStreamMaxStore = 1e9 })[0]
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, log := test.start(t), &syncLog{}
			natstest.RunService(t, natstest.OpenService(t, server.Connect(), log.telemetry()), natstest.Scorer(t))
			if result := must(clientOf(t, server, "acme").Score(t.Context(), book("book", 2_000_000))); len(result.Sentences) != 2000 {
				t.Errorf("the book has %d sentences and the error %v", len(result.Sentences), result.Error)
			}
			if got := log.String(); !strings.Contains(got, test.warning) {
				t.Errorf("the log does not name %s:\n%s", test.warning, got)
			}
			natstest.OpenService(t, server.Connect(), consumers.Telemetry{}) // So does the next worker start.
		})
	}
}

func TestTheDomainSettingChoosesAmongJetStreams(t *testing.T) {
	t.Parallel()
	leaf, hub := leaf(t, "edge")
	f := &fixture{T: t, server: leaf, configure: []func(*consumers.Config){func(c *consumers.Config) { c.Domain, c.RetryDelay = "hub", time.Millisecond }}}
	var tries atomic.Int32
	f.start(faultyScorer{before: func(context.Context, *schema.Document) error {
		if tries.Add(1) == 1 {
			return errDevice // A retry uses the key-value bucket too.
		}
		return nil
	}})
	if result := must(clientOf(t, hub, "acme").Score(t.Context(), book("book", 2_000_000))); result.Level == 0 {
		t.Errorf("got %v", result.Error)
	}
	if streams := must(leaf.JetStream().AccountInfo(t.Context())).Streams; streams != 0 {
		t.Errorf("the leaf's own JetStream has %d streams", streams)
	}
}

func TestALimitThatCannotBeMetIsNamedWithItsSetting(t *testing.T) {
	t.Parallel()
	for want, test := range map[string]struct {
		start     func(*testing.T) *natstest.Server
		configure func(*consumers.Config)
	}{
		"max_file_store READLEVEL_DOCUMENTS_MAX_BYTES": {lone("max_file_store: 1G"), func(c *consumers.Config) { c.DocumentsMaxBytes = 2 << 30 }},
		"max_streams":        {account("max_streams: 3"), func(*consumers.Config) {}},
		"READLEVEL_REPLICAS": {lone(""), func(c *consumers.Config) { c.Replicas = 3 }},
	} {
		config := consumers.DefaultConfig()
		test.configure(&config)
		_, err := consumers.Open(t.Context(), test.start(t).Connect(), config, consumers.Telemetry{})
		for name := range strings.FieldsSeq(want) {
			if err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("%v does not name %s", err, name)
			}
		}
	}
}

func TestABucketIsBoundedAndGrowsUnlessAnOperatorSizedIt(t *testing.T) {
	t.Parallel()
	server := lone("max_file_store: 64MB")(t)
	js, acme := server.JetStream(), clientOf(t, server, "acme")
	service := natstest.OpenService(t, server.Connect(), consumers.Telemetry{})
	bucket := func() *jetstream.StreamInfo { return must(js.Stream(t.Context(), "OBJ_readlevel-acme")).CachedInfo() }
	var err error
	stored := -1
	for ; err == nil; stored++ {
		_, err = acme.Submit(t.Context(), book("book", 3_000_000))
	}
	if size := bucket().Config.MaxBytes; schema.AsError(err).Code != schema.TooLarge || stored < 10 || size > 54<<20 {
		t.Fatalf("the bucket grew to %d bytes and took %d books before %v", size, stored, err)
	}

	natstest.RunService(t, service, natstest.Scorer(t))
	natstest.Eventually(t, "the answered books are removed", func() bool { return bucket().State.Msgs == 0 })
	config := bucket().Config
	config.MaxBytes = 1 << 20
	must(js.UpdateStream(t.Context(), config))
	if _, err := acme.Submit(t.Context(), book("book", 3_000_000)); err == nil || bucket().Config.MaxBytes != 1<<20 || bucket().State.Msgs != 0 {
		t.Errorf("the operator's size gave %v and %+v", err, bucket())
	}
	for stream := range js.ListStreams(t.Context()).Info() {
		if name := stream.Config.Name; !strings.HasPrefix(name, "READLEVEL_") && stream.Config.MaxBytes <= 0 {
			t.Errorf("the bucket %s has no bound", name)
		}
	}
}
