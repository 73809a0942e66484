package e2e

import (
	"archive/zip"
	"os"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/schema"
)

// released holds files that release 0.1.0 wrote: one of its bundles, and the store of its
// embedded server. In that, results and dead letters are kept for a century. It has
//
//	1, 2     answered, the second with a result in the Object Store
//	3, 4, 5  dead letters: short, too large for a letter, and pointing to an entry
//	6, 7     waiting, the second with its text in the Object Store
const released = "internal/e2e/testdata/0.1.0/"

func TestAStoreOfTheFirstReleaseIsServedWhole(t *testing.T) {
	archive, folder := must(zip.OpenReader(released+"store.zip"))(t), t.TempDir()
	defer archive.Close()
	check(t, os.CopyFS(folder, archive))
	w := must(newTestbed(t).StartWorker(t.Context(), "READLEVEL_DATA_DIR="+folder))(t)
	s := dial(t, w.URL)
	s.await(schema.Documents, func(waiting uint64) bool { return waiting == 0 })

	sentences, codes := map[uint64]int{1: 1, 2: 800, 6: 1, 7: 2}, map[uint64]schema.Code{3: schema.InvalidJSON, 4: schema.InvalidJSON, 5: schema.UnknownModel}
	for stored, err := range s.client().Follow(t.Context(), 0) {
		check(t, err)
		if want, isError := codes[stored.Seq]; len(stored.Sentences) != sentences[stored.Seq] || isError && stored.Error.Code != want {
			t.Errorf("document %d has %d sentences and the error %v", stored.Seq, len(stored.Sentences), stored.Error)
		}
		if stored.Position == 7 {
			break
		}
	}

	// A replayed letter fails as it did at first, which takes its whole body.
	queue := must(consumers.OpenDeadLetterQueue(t.Context(), s.Conn(), consumers.DefaultConfig()))(t)
	for letter, err := range queue.Letters(t.Context(), consumers.DeadLetterFilter{}) {
		check(t, err)
		codes[must(queue.Replay(t.Context(), letter))(t)] = letter.Error.Code
	}
	for _, result := range s.results(10)[7:] {
		if result.Error == nil || result.Error.Code != codes[result.Seq] {
			t.Errorf("the replay %d got %v, want %s", result.Seq, result.Error, codes[result.Seq])
		}
	}
}

func TestABundleOfTheFirstReleaseLoads(t *testing.T) {
	score := newTestbed(t).Command(t.Context(), []string{"READLEVEL_MODEL_DIR=" + released + "en-onestop"}, "score", "--json")
	score.Stdin = strings.NewReader(`{"id": "a", "model": "en-onestop", "text": "The dog ran home. It was a good day. We all went to bed."}`)
	if result := must(schema.DecodeResult(output(t, score)))(t); result.Model != "en-onestop@2666371b" || result.Scale != "onestop3" || result.Level != 1 {
		t.Errorf("got level %d on %s from %s", result.Level, result.Scale, result.Model)
	}
}
