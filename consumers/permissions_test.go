package consumers_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/client"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

// serverConfig is the documented configuration, with the permissions of a worker and a tenant.
const serverConfig = "../ops/nats/server.conf"

func shortStory(id string) *schema.Document {
	return &schema.Document{ID: id, Language: "ar", Text: "نام الطفل في سريره."}
}

func tenantClient(t *testing.T, server *natstest.Server, name string) *client.Client {
	c := must(client.New(server.Connect(natstest.Login(t, name)...), client.Options{Tenant: name}))
	t.Cleanup(c.Close)
	return c
}

func TestTheFilesAllowAllThatTheProductDoes(t *testing.T) {
	server := natstest.StartWithPermissions(t, serverConfig)
	ctx, acme := t.Context(), tenantClient(t, server, "acme")
	// Both it and its result are large enough for the server's flow control.
	book := &schema.Document{ID: "book", Language: "ar", Text: strings.Repeat("نام. ", 60_000) + strings.Repeat(" ", 3<<20)}
	if result := must(acme.Score(ctx, book)); len(result.Sentences) != 60_000 {
		t.Errorf("the book has %d sentences and the error %v", len(result.Sentences), result.Error)
	}
	heavy := shortStory("heavy")
	heavy.Metadata = fmt.Appendf(nil, `{"padding": "%s"}`, strings.Repeat("x", 60<<10))
	for range 60 {
		must(acme.Score(ctx, heavy))
	}
	for _, result := range []*schema.Result{must(acme.Await(ctx, must(acme.Submit(ctx, shortStory("short"))))), must(acme.Draft(ctx, shortStory("draft")))} {
		if result.Level == 0 {
			t.Errorf("got %+v", result)
		}
	}

	must(acme.Score(ctx, &schema.Document{ID: "refused", Language: "fr", Text: strings.Repeat("Bonjour. ", 200_000)}))
	queue, replayed := must(consumers.OpenDeadLetterQueue(ctx, server.Connect(natstest.Login(t, "worker")...), consumers.DefaultConfig())), 0
	for letter, err := range queue.Letters(ctx, consumers.DeadLetterFilter{}) {
		must(queue.Replay(ctx, must(letter, err)))
		replayed++
	}
	if replayed != 1 {
		t.Errorf("%d letters were replayed", replayed)
	}
}

// forbidden connects as a user, and returns a check that the server refuses an act.
func forbidden(t *testing.T, server *natstest.Server, user string) (*nats.Conn, func(what string, err error)) {
	conn := server.Connect(append(natstest.Login(t, user), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))...)
	return conn, func(subject string, err error) {
		t.Helper()
		// The server has complained, if it will, by the time that it answers a flush.
		if err := errors.Join(err, conn.Flush()); err != nil {
			t.Fatal(err)
		}
		if last := conn.LastError(); !errors.Is(last, nats.ErrPermissionViolation) || !strings.Contains(last.Error(), `"`+subject+`"`) {
			t.Errorf("%s may use %s", user, subject)
		}
	}
}

func TestATenantCannotReadAnothersResults(t *testing.T) {
	server := natstest.StartWithPermissions(t, serverConfig)
	must(tenantClient(t, server, "quill").Score(t.Context(), shortStory("quill's")))
	conn, wantRefusal := forbidden(t, server, "acme")

	for _, subject := range []string{
		"readlevel.results.quill", "readlevel.results.*", "readlevel.documents.quill", "readlevel.dead.quill", "readlevel.drafts.quill", ">",
		"_INBOX.>", "_INBOX.quill.>", "_INBOX.*.*", "$O.readlevel-quill.>", "$JS.EVENT.>", "$JS.API.>",
	} {
		_, err := conn.SubscribeSync(subject)
		wantRefusal(subject, err)
	}
	for _, subject := range []string{
		// Another's subjects.
		"readlevel.documents.quill", "readlevel.drafts.quill", "readlevel.buckets.quill", "readlevel.results.quill", "_INBOX.quill.a",
		// Consumers: new ones, and those that others have.
		"$JS.API.CONSUMER.CREATE.READLEVEL_RESULTS", "$JS.API.CONSUMER.CREATE.READLEVEL_RESULTS.acme",
		"$JS.API.CONSUMER.CREATE.READLEVEL_RESULTS.acme.readlevel.results.quill", "$JS.API.CONSUMER.CREATE.READLEVEL_RESULTS.acme.readlevel.results.*",
		"$JS.API.CONSUMER.DURABLE.CREATE.READLEVEL_RESULTS.acme", "$JS.API.CONSUMER.CREATE.READLEVEL_DEAD.acme.readlevel.dead.quill",
		"$JS.API.CONSUMER.MSG.NEXT.READLEVEL_RESULTS.quill", "$JS.API.CONSUMER.MSG.NEXT.READLEVEL_DOCUMENTS.readlevel-workers",
		"$JS.API.CONSUMER.LIST.READLEVEL_RESULTS", "$JS.API.CONSUMER.DELETE.READLEVEL_RESULTS.quill", "$JS.ACK.READLEVEL_RESULTS.quill.1.1.1.1.0",
		// The stream API.
		"$JS.API.STREAM.MSG.GET.READLEVEL_RESULTS", "$JS.API.DIRECT.GET.READLEVEL_RESULTS", "$JS.API.DIRECT.GET.READLEVEL_RESULTS.readlevel.results.quill",
		"$JS.API.STREAM.INFO.READLEVEL_RESULTS", "$JS.API.STREAM.SNAPSHOT.READLEVEL_RESULTS", "$JS.API.STREAM.LIST",
		"$JS.API.STREAM.CREATE.OBJ_readlevel-acme", "$JS.API.STREAM.UPDATE.OBJ_readlevel-acme",
		// The Object Store.
		"$JS.API.STREAM.INFO.OBJ_readlevel-quill", "$JS.API.STREAM.MSG.GET.OBJ_readlevel-quill", "$O.readlevel-quill.M.a",
		"$JS.API.DIRECT.GET.OBJ_readlevel-quill.$O.readlevel-quill.M.a", "$JS.API.CONSUMER.CREATE.OBJ_readlevel-quill.a.$O.readlevel-quill.C.a",
	} {
		wantRefusal(subject, conn.PublishRequest(subject, conn.NewInbox(), nil))
	}

	// The subject that is allowed does not cover a request that says otherwise.
	for _, filter := range []string{`"filter_subject": "readlevel.results.quill"`, `"filter_subjects": ["readlevel.results.acme", "readlevel.results.quill"]`, `"description": "none"`} {
		request := fmt.Appendf(nil, `{"stream_name": "READLEVEL_RESULTS", "config": {"name": "acme", "ack_policy": "explicit", %s}}`, filter)
		reply := must(conn.RequestWithContext(t.Context(), "$JS.API.CONSUMER.CREATE.READLEVEL_RESULTS.acme.readlevel.results.acme", request))
		if !strings.Contains(string(reply.Data), `"error"`) {
			t.Errorf("a consumer with %s was created", filter)
		}
	}
}

func TestTheClientSaysWhenItIsForbidden(t *testing.T) {
	conn, _ := forbidden(t, natstest.StartWithPermissions(t, serverConfig), "acme")
	_, err := must(client.New(conn, client.Options{Tenant: "quill"})).Submit(t.Context(), shortStory("in another's name"))
	if !errors.Is(err, nats.ErrPermissionViolation) {
		t.Errorf("got %v", err)
	}
}

func TestAWorkerCannotDestroyWhatIsStored(t *testing.T) {
	conn, wantRefusal := forbidden(t, natstest.StartWithPermissions(t, serverConfig), "worker")
	for _, act := range []string{"DELETE", "PURGE", "UPDATE", "MSG.DELETE"} {
		for _, stream := range []string{"READLEVEL_DOCUMENTS", "READLEVEL_RESULTS"} {
			subject := "$JS.API.STREAM." + act + "." + stream
			if subject != "$JS.API.STREAM.MSG.DELETE.READLEVEL_DOCUMENTS" { // This is no more than an acknowledgement.
				wantRefusal(subject, conn.Publish(subject, nil))
			}
		}
	}
}

func TestAFloodIsRefusedAtItsCapWhileOthersAreAnswered(t *testing.T) {
	server := natstest.StartWithPermissions(t, serverConfig, func(c *consumers.Config) { c.TenantBacklog, c.InFlight = 20, 1 })
	js, body := server.JetStream(natstest.Login(t, "acme")...), must(schema.Encode(shortStory("flood")))
	ctx, stop := context.WithCancel(t.Context())
	var refused atomic.Int32
	flooded := make(chan struct{})
	go func() {
		defer close(flooded)
		for ctx.Err() == nil {
			var sent []jetstream.PubAckFuture
			for range 100 {
				sent = append(sent, must(js.PublishAsync("readlevel.documents.acme", body)))
			}
			for _, future := range sent {
				select {
				case <-future.Ok():
				case <-future.Err():
					refused.Add(1)
				}
			}
		}
	}()
	defer func() { stop(); <-flooded }()
	natstest.Eventually(t, "the flood is refused", func() bool { return refused.Load() > 0 })

	quill := server.JetStream(natstest.Login(t, "quill")...)
	if _, err := quill.Publish(ctx, "readlevel.documents.quill", body); err != nil {
		t.Errorf("during the flood, another tenant got %v", err)
	}
	if result := must(tenantClient(t, server, "quill").Score(ctx, shortStory("quiet"))); result.Level == 0 {
		t.Errorf("got %+v", result)
	}
}
