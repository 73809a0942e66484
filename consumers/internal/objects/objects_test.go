package objects_test

import (
	"slices"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers/internal/objects"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAnEntryLastsAsLongAsWhatPointsToIt(t *testing.T) {
	const prefix = schema.DefaultPrefix
	ctx, js := t.Context(), natstest.Start(t).JetStream()
	streams := map[schema.Channel]jetstream.Stream{}
	for _, channel := range []schema.Channel{schema.Documents, schema.Results, schema.Dead} {
		streams[channel] = must(js.CreateStream(ctx, jetstream.StreamConfig{Name: prefix.Stream(channel), Subjects: []string{prefix.Subject(channel, "*")}}))
		must(js.Publish(ctx, prefix.Subject(channel, "acme"), nil))
	}
	store := objects.NewStore(js, prefix, objects.Options{})
	for name, holder := range map[string]schema.Channel{
		"readlevel/waiting": schema.Documents, "readlevel/failed": schema.Documents, "readlevel/result": schema.Results, "the sender's": schema.Documents,
	} {
		must(0, store.Put(ctx, "acme", objects.Content{Name: name, Holder: holder, Write: objects.Bytes([]byte("text"))}))
	}
	otherPool := objects.NewStore(js, prefix+"-gpu", objects.Options{})
	must(0, otherPool.Put(ctx, "acme", objects.Content{Name: "readlevel/theirs", Holder: schema.Results, Write: objects.Bytes(nil)}))
	must(0, store.Hold(ctx, "acme", "readlevel/failed", schema.Dead, 0))
	must(0, store.Hold(ctx, "acme", "readlevel/gone", schema.Dead, 0))

	wantLeft := func(after string, want ...string) {
		t.Helper()
		var got []string
		for _, entry := range must(must(store.Open(ctx, "acme")).List(ctx)) {
			got = append(got, entry.Name)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("after %s the entries are %q, want %q", after, got, want)
		}
	}
	must(0, store.Sweep(ctx, 0))
	wantLeft("nothing", "readlevel/failed", "readlevel/result", "readlevel/waiting", "the sender's")
	must(0, streams[schema.Documents].Purge(ctx))
	must(0, store.Sweep(ctx, objects.Grace))
	wantLeft("a moment", "readlevel/failed", "readlevel/result", "readlevel/waiting", "the sender's")
	must(0, store.Sweep(ctx, 0))
	wantLeft("the documents", "readlevel/failed", "readlevel/result", "the sender's")
	must(0, streams[schema.Results].Purge(ctx))
	must(js.Publish(ctx, prefix.Subject(schema.Results, "acme"), []byte("a later one")))
	must(0, store.Sweep(ctx, 0))
	wantLeft("the result", "readlevel/failed", "the sender's")
	must(0, streams[schema.Dead].Purge(ctx))
	must(0, store.Sweep(ctx, 0))
	wantLeft("the dead letter", "the sender's")
	if _, err := otherPool.Find(ctx, "acme", "readlevel/theirs"); err != nil {
		t.Errorf("another pool's entry was swept: %v", err)
	}
}
