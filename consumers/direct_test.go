package consumers_test

import (
	"context"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/readlevel/readlevel/schema"
)

func TestSlowReadersHoldUpNoOtherTenant(t *testing.T) {
	for name, size := range map[string]int{"short documents": 60 << 10, "long documents": 100 << 10} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			w := f.start(faultyScorer{})
			f.send("acme", document("first"))
			f.wantLevels(1) // The service runs.
			doc := func() *schema.Document {
				return &schema.Document{ID: "a", Language: "ar", Text: story + strings.Repeat(" ", size)}
			}
			var readers sync.WaitGroup
			defer readers.Wait()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			var reading atomic.Int32
			threads := runtime.GOMAXPROCS(0)
			for range 8 * threads {
				readers.Go(func() { w.Score(ctx, "acme", doc(), func(*schema.Result) { reading.Add(1); <-ctx.Done() }) })
			}
			f.await("answers are being read", func() bool { return int(reading.Load()) > threads })
			for range 8 { // By the last, the readers have taken all that they can.
				w.Score(ctx, "quill", doc(), func(result *schema.Result) { f.wantCode(result, "") })
			}
		})
	}
}
