package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

// must returns a function that ends the test on an error and else gives the value.
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// stories returns documents of several lengths, one JSON object each.
func stories(count int) []string {
	messages := make([]string, count)
	for i := range messages {
		messages[i] = fmt.Sprintf(`{"id": "story-%d", "language": "ar", "text": "%s"}`, i, strings.Repeat("خرج الفلاح إلى حقله. ", 1+i%3))
	}
	return messages
}

// joinServer points the commands of a test at a server with streams and no worker.
func joinServer(t *testing.T) *natstest.Server {
	server := natstest.Start(t)
	natstest.OpenService(t, server.Connect(), consumers.Telemetry{})
	t.Setenv("READLEVEL_NATS_URL", server.URL())
	return server
}

func TestSubmitWaitPrintsWhatScorePrints(t *testing.T) {
	natstest.StartWorker(t, joinServer(t).Connect(), func(c *consumers.Config) { c.InFlight = 64 })
	book := filepath.Join(t.TempDir(), "book.txt")
	if err := os.WriteFile(book, []byte(strings.Repeat("نام الطفل في سريره."+strings.Repeat(" ", 1000)+"\n", 5<<10)), 0o600); err != nil {
		t.Fatal(err)
	}
	stdin := strings.Join(append(stories(700), `{"id": "no words", "text": "123"}`, "not JSON"), "\n")
	inputs := []string{"--json", "--target", "9", book, "-", "missing.txt"}

	submitted, stderr, status := command(t, stdin, append([]string{"submit", "--wait"}, inputs...)...)
	scored, _, wantStatus := command(t, stdin, append([]string{"score"}, inputs...)...)
	got, want := decodeLines[schema.Result](t, submitted), decodeLines[schema.Result](t, scored)
	if status != wantStatus || len(got) != 704 {
		t.Fatalf("exit status %d with %d results: %s", status, len(got), stderr)
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(schema.Result{}, "Seq", "Timings")); diff != "" {
		t.Errorf("%.2000s", diff)
	}
}

func TestSubmitQueuesWithNoWorkerAndPrintsEachSeq(t *testing.T) {
	js := joinServer(t).JetStream()
	stdout, _, status := command(t, `{"id": "a\u001b[2J", "text": "نام."}`+"\n{}", "submit", "--tenant", "acme")
	if status != statusFailed || !strings.HasPrefix(stdout, "a\ufffd[2J: queued as seq 1\n") || !strings.Contains(stdout, "not sent") {
		t.Errorf("exit status %d with %q", status, stdout)
	}
	stdout, _, status = command(t, `{"id": "b", "text": "نام."}`, "submit", "--json")
	if status != 0 || stdout != `{"id":"b","seq":2}`+"\n" {
		t.Errorf("exit status %d with %q", status, stdout)
	}
	stream := must(js.Stream(t.Context(), "READLEVEL_DOCUMENTS"))(t)
	for i, want := range []string{"readlevel.documents.acme", "readlevel.documents.default"} {
		if got := must(stream.GetMsg(t.Context(), uint64(i+1)))(t).Subject; got != want {
			t.Errorf("document %d went to %s", i+1, got)
		}
	}
}

func TestSubmitSaysWhatIsWrong(t *testing.T) {
	server := natstest.Start(t)
	t.Setenv("READLEVEL_NATS_URL", server.URL())
	says := func(args, want string, wantStatus int) {
		t.Helper()
		if _, stderr, status := command(t, "نام الطفل.", strings.Fields(args)...); status != wantStatus || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit status %d with %q, want %q", args, status, stderr, want)
		}
	}
	says("submit --csv", "need --wait", statusUsage)
	says("submit --tenant a.b", `the tenant is "a.b"`, statusUsage)
	says("submit --wait", "which a worker creates", statusFailed)
	says("dead list", "which a worker creates", statusFailed)
	server.Stop()
	says("submit", "start `readlevel serve`", statusFailed)
}

func TestJSONOutputEscapesWhatATerminalWouldObey(t *testing.T) {
	const id = "a\u009b2J\u007f\u202e\u2066 قصة"
	stdout, _, _ := command(t, `{"id": "`+id+`", "text": "نام الطفل."}`, "score", "--json")
	if got := decodeLines[schema.Result](t, stdout)[0].ID; got != id || !strings.Contains(stdout, `"a\u009b2J\u007f\u202e\u2066 قصة"`) {
		t.Errorf("the id came back as %q in %q", got, stdout)
	}
}

func TestSubmitSaysWhyItWaits(t *testing.T) {
	server := natstest.Start(t)
	capped := func(c *consumers.Config) { c.TenantBacklog = 2 }
	natstest.OpenService(t, server.Connect(), consumers.Telemetry{}, capped)
	t.Setenv("READLEVEL_NATS_URL", server.URL())

	var stdout strings.Builder
	notices, status := make(chan string, 8), make(chan int)
	stderr := writerFunc(func(line []byte) (int, error) { notices <- string(line); return len(line), nil })
	go func() {
		status <- run(&session{ctx: t.Context(), stdin: strings.NewReader(strings.Join(stories(5), "\n")), stdout: &stdout, stderr: stderr}, []string{"submit", "--wait", "--json"})
	}()
	if told := <-notices + <-notices; !strings.Contains(told, "the tenant default is at its cap") || !strings.Contains(told, "no worker is running") {
		t.Errorf("it says %q", told)
	}
	natstest.StartWorker(t, server.Connect(), capped)
	if got := <-status; got != 0 || len(decodeLines[schema.Result](t, stdout.String())) != 5 || len(notices) > 0 {
		t.Errorf("exit status %d with %d more notices and %q", got, len(notices), &stdout)
	}
}
