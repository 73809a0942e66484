package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers/client"
	"github.com/readlevel/readlevel/ops/internal/testbed"
	"github.com/readlevel/readlevel/schema"
)

func (s sender) client() *client.Client {
	c := must(client.New(s.Conn(), client.Options{Tenant: "acme"}))(s.t)
	s.t.Cleanup(c.Close)
	return c
}

func TestTheEmbeddedServerFitsASmallDiskAndRecoversFromAFullOne(t *testing.T) {
	bed := newTestbed(t)
	disk, err := bed.NewDisk(1536 << 20)
	if errors.Is(err, testbed.ErrNoDisk) {
		t.Skip(err)
	}
	check(t, err)
	w := must(bed.StartWorker(t.Context(), "READLEVEL_DATA_DIR="+disk.Folder, "READLEVEL_ACK_WAIT=1s"))(t)
	s := dial(t, w.URL)
	book := &schema.Document{ID: "book", Language: "ar", Text: strings.Repeat("نام الطفل."+strings.Repeat(" ", 1000), 2000)}
	if result := must(s.client().Score(t.Context(), book))(t); result.Level == 0 {
		t.Fatalf("the book got %v", result.Error)
	}

	messages := stories(60, 150)
	s.send(messages...)
	free := must(disk.Fill())(t)
	accepted := 1 + len(messages)
	// A write that fails may get no answer, so the last is repeated under its id.
	sendNext := func() error {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := s.Publish(ctx, "readlevel.documents.acme", []byte(messages[0]), jetstream.WithMsgID(fmt.Sprint(accepted)))
		if err == nil {
			accepted++
		}
		return err
	}
	for sendNext() == nil {
		continue
	}
	for _, probe := range []string{"/healthz", "/readyz"} {
		check(t, testbed.Await(t.Context(), func() error {
			if _, err := w.Get(t.Context(), probe); err == nil {
				_ = sendNext() // In case the last one was only slow.
				return errors.New(probe + " says that all is well")
			}
			return nil
		}))
	}
	check(t, free())
	check(t, w.AwaitReady(t.Context()))

	check(t, testbed.Await(t.Context(), sendNext))
	for i, result := range s.results(accepted) {
		if result.Level == 0 {
			t.Errorf("document %d got %v", i+1, result.Error)
		}
	}
}

func TestSmallEntriesThatAreMuchWorkStayWithinTheMemoryLimit(t *testing.T) {
	const limit, documents = 640 << 20, 5
	bed := newTestbed(t)
	server := must(bed.StartServer(t.Context()))(t)
	w := must(bed.StartWorker(t.Context(), "READLEVEL_NATS_URL="+server.URL, fmt.Sprint("READLEVEL_MEMORY_LIMIT=", limit)))(t)
	s := dial(t, server.URL)
	bucket := must(s.CreateObjectStore(t.Context(), jetstream.ObjectStoreConfig{Bucket: "readlevel-acme"}))(t)
	must(bucket.Put(t.Context(), jetstream.ObjectMeta{Name: "blanks", Headers: nats.Header{"Content-Type": {"application/json"}}},
		strings.NewReader(`["نام الطفل."`+strings.Repeat(`,""`, 499_000)+"]")))(t)
	for range documents {
		s.send(`{"id": "a", "language": "ar", "object": "blanks", "include": ["probabilities"]}`)
	}
	for _, result := range s.results(documents) {
		if result.Level == 0 {
			t.Errorf("got %v", result.Error)
		}
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", w.PID()))
	if err != nil {
		t.Skip("this system does not tell a process's peak memory")
	}
	if peak := must(strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)[1])))(t) << 10; peak > limit {
		t.Errorf("the worker took %d MiB", peak>>20)
	}
}
