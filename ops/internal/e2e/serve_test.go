package e2e

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/ops/internal/testbed"
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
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

// sender is a plain NATS client of the tenant acme.
type sender struct {
	jetstream.JetStream
	t *testing.T
}

func dial(t *testing.T, url string) sender {
	t.Helper()
	conn := must(nats.Connect(url, nats.MaxReconnects(-1), nats.ReconnectWait(20*time.Millisecond)))(t)
	t.Cleanup(conn.Close)
	return sender{must(jetstream.New(conn, jetstream.WithDefaultTimeout(time.Minute)))(t), t}
}

func (s sender) send(messages ...string) {
	s.t.Helper()
	var acks []jetstream.PubAckFuture
	for _, message := range messages {
		acks = append(acks, must(s.PublishAsync("readlevel.documents.acme", []byte(message), jetstream.WithStallWait(time.Minute)))(s.t))
	}
	for _, ack := range acks {
		select {
		case <-ack.Ok():
		case err := <-ack.Err():
			s.t.Fatal(err)
		}
	}
}

func (s sender) stream(channel schema.Channel) jetstream.Stream {
	return must(s.Stream(s.t.Context(), schema.DefaultPrefix.Stream(channel)))(s.t)
}

// await waits until the length of a channel's stream is enough.
func (s sender) await(channel schema.Channel, enough func(length uint64) bool) {
	s.t.Helper()
	if err := testbed.Await(s.t.Context(), func() error {
		stream, err := s.Stream(s.t.Context(), schema.DefaultPrefix.Stream(channel))
		if err == nil && !enough(stream.CachedInfo().State.Msgs) {
			err = fmt.Errorf("%s holds %d messages", channel, stream.CachedInfo().State.Msgs)
		}
		return err
	}); err != nil {
		s.t.Fatal(err)
	}
}

// stored returns a channel's messages, once they are held against its description.
func (s sender) stored(channel schema.Channel) []*jetstream.RawStreamMsg {
	s.t.Helper()
	var messages []*jetstream.RawStreamMsg
	stream, contract := s.stream(channel), schematest.Load(s.t)
	for seq := range stream.CachedInfo().State.LastSeq {
		msg := must(stream.GetMsg(s.t.Context(), seq+1))(s.t)
		if err := contract.Check(channel, msg.Subject, msg.Header, msg.Data); err != nil {
			s.t.Fatal(err)
		}
		messages = append(messages, msg)
	}
	return messages
}

// results waits until every document is settled, and returns its one result by its place.
func (s sender) results(documents int) []*schema.Result {
	s.t.Helper()
	s.await(schema.Documents, func(waiting uint64) bool { return waiting == 0 })
	results, stored := make([]*schema.Result, documents), s.stored(schema.Results)
	if len(stored) != documents {
		s.t.Fatalf("%d documents have %d results", documents, len(stored))
	}
	for _, msg := range stored {
		result := must(schema.DecodeResult(msg.Data))(s.t)
		if results[result.Seq-1] != nil {
			s.t.Fatalf("document %d was answered twice", result.Seq)
		}
		results[result.Seq-1] = result
	}
	return results
}

// stories returns messages of so many sentences, each story a different one.
func stories(count, sentences int) []string {
	words := strings.Fields("خرج الفلاح في الصباح الباكر إلى حقله القريب من النهر وهو يحمل فأسه ويغني أغنية قديمة تعلمها من جده")
	messages := make([]string, count)
	for i := range messages {
		var text strings.Builder
		for j := range sentences {
			from := (i + j) % 7
			fmt.Fprintf(&text, "%s %d. ", strings.Join(words[from:from+2+(i*j+i)%10], " "), i)
		}
		messages[i] = fmt.Sprintf(`{"id": "story-%d", "language": "ar", "text": %q}`, i, text.String())
	}
	return messages
}

// checkTwoWorkers sends messages through a separate server with two workers.
func checkTwoWorkers(t *testing.T, messages []string) {
	bed := newTestbed(t)
	server := must(bed.StartServer(t.Context()))(t)
	var workers []*testbed.Process
	for range 2 {
		workers = append(workers, must(bed.StartWorker(t.Context(), "READLEVEL_NATS_URL="+server.URL, "READLEVEL_IN_FLIGHT=32"))(t))
	}
	s := dial(t, server.URL)
	s.send(messages...)
	results := s.results(len(messages))

	score := bed.Command(t.Context(), nil, "score", "--json")
	score.Stdin = strings.NewReader(strings.Join(messages, "\n"))
	lines := bytes.Split(bytes.TrimSpace(must(score.Output())(t)), []byte("\n"))
	for i, got := range results {
		if diff := cmp.Diff(must(schema.DecodeResult(lines[i]))(t), got, cmpopts.IgnoreFields(schema.Result{}, "Seq", "Timings")); diff != "" {
			t.Fatalf("score and the workers differ:\n%s", diff)
		}
	}
	var sharing float64
	for _, w := range workers {
		m := must(w.Metrics(t.Context()))(t)
		if m["readlevel_documents_total"] == 0 {
			t.Error("a worker took no share")
		}
		sharing += m["readlevel_batch_documents_sum"] - m["readlevel_batch_documents_count"]
	}
	if sharing <= 0 {
		t.Error("no batch held sentences of two documents")
	}
}

func TestTwoWorkersGiveTheResultsOfScore(t *testing.T) { checkTwoWorkers(t, stories(400, 12)) }

func TestVerifyTwoWorkersGiveTheResultsOfScoreOnBAREC(t *testing.T) {
	data := schematest.DataFolder(t)
	file := must(os.ReadFile(filepath.Join(data, "ar", "barec", "dev-documents.csv")))(t)
	var messages []string
	for _, row := range must(csv.NewReader(bytes.NewReader(file)).ReadAll())(t)[1:] {
		messages = append(messages, string(must(schema.Encode(&schema.Document{ID: row[0], Text: row[2]}))(t)))
	}
	if len(messages) != 194 {
		t.Fatalf("BAREC dev has %d documents", len(messages))
	}
	checkTwoWorkers(t, messages)
}

func TestBadMessagesGetAnErrorAndADeadLetterAndTheWorkerCarriesOn(t *testing.T) {
	w := must(newTestbed(t).StartWorker(t.Context()))(t)
	bad := map[schema.Code]string{
		schema.InvalidJSON:         `{"id": "a", "text": `,
		schema.InvalidEncoding:     "{\"id\": \"b\", \"text\": \"\xe3\xd1\"}",
		schema.MissingID:           `{"text": "نام الطفل."}`,
		schema.UnknownField:        `{"id": "d", "txet": "نام الطفل."}`,
		schema.EmptyText:           `{"id": "e", "text": ""}`,
		schema.UnsupportedLanguage: `{"id": "f", "language": "fr", "text": "Il pleut."}`,
	}
	s, want := dial(t, w.URL), []schema.Code{}
	for code, message := range bad {
		s.send(message)
		want = append(want, code)
	}
	s.send(stories(1, 1)...)
	for i, result := range s.results(len(bad) + 1) {
		if i < len(bad) && result.Error.Code != want[i] || i == len(bad) && result.Level == 0 {
			t.Errorf("message %d got level %d and %+v", i+1, result.Level, result.Error)
		}
	}
	for _, letter := range s.stored(schema.Dead) {
		if code := schema.Code(letter.Header.Get("readlevel-error-code")); bad[code] == string(letter.Data) {
			delete(bad, code)
		}
	}
	if len(bad) > 0 {
		t.Errorf("no dead letter holds %q", bad)
	}
}

func TestAKilledWorkerLeavesOneResultForEachDocument(t *testing.T) {
	for _, embedded := range []bool{false, true} {
		t.Run(fmt.Sprint("embedded=", embedded), func(t *testing.T) {
			bed, env := newTestbed(t), []string{"READLEVEL_ACK_WAIT=1s", "READLEVEL_IN_FLIGHT=16"}
			url := ""
			if !embedded {
				url = must(bed.StartServer(t.Context()))(t).URL
			}
			w := must(bed.StartWorker(t.Context(), append(env, "READLEVEL_NATS_URL="+url)...))(t)
			if embedded {
				url = w.URL
			}
			s, messages := dial(t, url), stories(150, 150)
			s.send(messages...)
			s.await(schema.Results, func(answered uint64) bool { return answered > 0 })
			waiting := s.stream(schema.Documents).CachedInfo().State.Msgs
			w.Kill()
			if err := w.Start(t.Context()); err != nil || waiting == 0 {
				t.Fatalf("killed with %d documents waiting: %v", waiting, err)
			}
			s = dial(t, url)
			s.send(messages[0]) // The same document, sent again on purpose.
			for i, result := range s.results(len(messages) + 1) {
				if want := fmt.Sprint("story-", i%len(messages)); result.ID != want || result.Level == 0 {
					t.Errorf("message %d got level %d for %q", i+1, result.Level, result.ID)
				}
			}
		})
	}
}

func TestSIGTERMSettlesAllThatTheWorkerHolds(t *testing.T) {
	bed := newTestbed(t)
	server := must(bed.StartServer(t.Context()))(t)
	w := must(bed.StartWorker(t.Context(), "READLEVEL_NATS_URL="+server.URL, "READLEVEL_IN_FLIGHT=16"))(t)
	s := dial(t, server.URL)
	s.send(stories(150, 150)...)
	s.await(schema.Results, func(answered uint64) bool { return answered > 0 })
	if err := w.Stop(); err != nil {
		t.Fatal(err)
	}
	consumer := must(s.Consumer(t.Context(), "READLEVEL_DOCUMENTS", "readlevel-workers"))(t).CachedInfo()
	if answered := s.stream(schema.Results).CachedInfo().State.Msgs; consumer.NumAckPending > 0 || answered+consumer.NumPending != 150 {
		t.Errorf("%d are answered, %d wait and %d are left unsettled", answered, consumer.NumPending, consumer.NumAckPending)
	}
}

func TestAWorkerThatCannotServeRefusesToStartAndSaysWhy(t *testing.T) {
	bed := newTestbed(t)
	folder := "READLEVEL_DATA_DIR=" + t.TempDir()
	first := must(bed.StartWorker(t.Context(), folder))(t)
	for setting, want := range map[string]string{
		folder:                                        "another `readlevel serve` uses",
		"READLEVEL_DEVICE=cuda:99":                    "device cuda:99 is not usable",
		"READLEVEL_DEVICE=gpu":                        "use auto, cpu, cuda or cuda:N",
		"READLEVEL_ACK_WAIT=soon":                     "READLEVEL_ACK_WAIT cannot be \"soon\"; it takes a duration",
		"READLEVEL_ATTEMPTS=99":                       "READLEVEL_ATTEMPTS is 99; it must be from 3 to 20",
		"READLEVEL_MODEL_DIR=/no":                     "the model folder /no does not exist",
		"READLEVEL_ONNXRUNTIME=/no/libonnxruntime.so": "run `readlevel setup`",
		"READLEVEL_NATS_LISTEN=" + strings.TrimPrefix(first.URL, "nats://"): "change READLEVEL_NATS_LISTEN",
		"READLEVEL_HTTP_ADDR=" + strings.TrimPrefix(first.HTTP, "http://"):  "change READLEVEL_HTTP_ADDR",
	} {
		if _, err := bed.StartWorker(t.Context(), setting); !errors.Is(err, testbed.ErrEnded) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", setting, err, want)
		}
	}
}
