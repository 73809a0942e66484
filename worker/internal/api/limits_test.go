package api_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/worker/internal/api"
)

// heldLanes answer at once, but keep a document called "held" until release is closed.
type heldLanes struct {
	entered atomic.Int32
	release chan struct{}
}

func (l *heldLanes) Score(_ context.Context, _ string, doc *schema.Document, deliver func(*schema.Result)) {
	if l.entered.Add(1); doc.ID == "held" {
		<-l.release
	}
	deliver(&schema.Result{
		ID: doc.ID, Language: "en", Model: "held@00000000", Scale: "held", Level: 1, Label: "1", TypicalLevel: 1,
		Distribution: []int{1}, Sentences: []schema.Sentence{{Level: 1}},
	})
}

func (l *heldLanes) Draft(ctx context.Context, tenant string, doc *schema.Document, deliver func(*schema.Result)) {
	l.Score(ctx, tenant, doc, deliver)
}

func serveHeld(t *testing.T, requests int) (*server, *heldLanes) {
	lanes := &heldLanes{release: make(chan struct{})}
	listener := httptest.NewServer(api.New(lanes, api.Options{Requests: requests, Tokens: map[string]string{acmeToken: "acme", quillToken: "quill"}}))
	t.Cleanup(listener.Close)
	return newServer(t, listener.URL), lanes
}

// beginUpload sends acme's headers for a body of a length, and as much of it as sent. It
// returns a function that waits for the answer.
func (s *server) beginUpload(t *testing.T, target string, length, sent int) func() reply {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	check(t, err)
	t.Cleanup(func() { conn.Close() })
	go fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\n%s\r\nContent-Type: text/plain\r\nContent-Length: %d\r\n\r\n%s",
		target, bearer(acmeToken), length, strings.Repeat("a", sent))
	return func() reply {
		response, err := http.ReadResponse(bufio.NewReader(conn), httptest.NewRequest(http.MethodPost, target, nil))
		check(t, err)
		return s.read(t, response)
	}
}

func TestAFloodIsRefusedAndLeavesRoomForOthers(t *testing.T) {
	s, lanes := serveHeld(t, 4)
	var flood sync.WaitGroup
	for range 2 {
		flood.Go(func() { s.post(t, "/v1/score?id=held", story, bearer(acmeToken)).expect(t, "a held call", 200, "") })
	}
	natstest.Eventually(t, "two calls are held", func() bool { return lanes.entered.Load() == 2 })
	s.post(t, "/v1/score", story, bearer(acmeToken)).expect(t, "one more", 503, schema.Overloaded)
	s.post(t, "/v1/score", story, bearer(quillToken)).expect(t, "another tenant", 200, "")
	close(lanes.release)
	flood.Wait()
}

func TestABodyPastTheLimitIsRefusedBeforeItIsSent(t *testing.T) {
	s, _ := serveHeld(t, 4)
	s.beginUpload(t, "/v1/score", schema.MaxTextBytes+1, 0)().expect(t, "a text", 413, schema.TooLarge)
	s.beginUpload(t, "/v1/draft", 1<<20+1, 0)().expect(t, "a draft", 413, schema.TooLarge)
}

func TestStalledUploadsTakeTurnsAndHoldUpNoOthers(t *testing.T) {
	t.Parallel()
	s, lanes := serveHeld(t, 64)
	// It takes all of the tenant's memory, so the whole body that follows waits until it is cut off.
	stalled := s.beginUpload(t, "/v1/score", schema.MaxTextBytes, 16<<20)
	s.post(t, "/v1/score", story, bearer(acmeToken)).expect(t, "a short text", 200, "")
	s.post(t, "/v1/score", strings.Repeat(story, 20_000), bearer(quillToken)).expect(t, "another tenant's long text", 200, "")
	next := s.beginUpload(t, "/v1/score", 1<<20, 1<<20)
	stalled().expect(t, "the stalled upload", 408, schema.IncompleteBody)
	next().expect(t, "the next upload", 200, "")
	if got := lanes.entered.Load(); got != 3 {
		t.Errorf("%d documents reached the lanes, want the 3 whole ones", got)
	}
}

func TestAChunkedUploadLeavesRoomForItsTenantsOtherBodies(t *testing.T) {
	s, _ := serveHeld(t, 64)
	body, sender := io.Pipe()
	var chunked sync.WaitGroup
	chunked.Go(func() {
		s.call(t, http.MethodPost, "/v1/score", body, bearer(acmeToken)).expect(t, "the chunked upload", 200, "")
	})
	_, err := io.WriteString(sender, strings.Repeat("a", 16<<20)) // More than sockets buffer, so the upload has its memory.
	check(t, err)
	s.post(t, "/v1/score", strings.Repeat(story, 2000), bearer(acmeToken)).expect(t, "a long text", 200, "")
	check(t, sender.Close()) // Had the text waited for it, the upload would have been cut off by now.
	chunked.Wait()
}

func TestAStoppingWorkerAnswersTheCallsThatItHolds(t *testing.T) {
	t.Parallel()
	s := startWorker(t)
	var long strings.Builder
	for i := range 8000 {
		fmt.Fprintf(&long, "The rabbit counted %d stars over the hill. ", i)
	}
	var call sync.WaitGroup
	call.Go(func() { s.post(t, "/v1/score", long.String()).expect(t, "the call", 200, "") })
	natstest.Eventually(t, "scoring has begun", func() bool { return strings.Contains(s.get(t, "/metrics"), `readlevel_lane="bulk"`) })
	check(t, s.stop())
	call.Wait()
}
