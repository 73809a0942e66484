package consumers

import (
	"cmp"
	"context"
	"math"
	"runtime"

	"github.com/readlevel/readlevel/schema"
)

const (
	// assumedMemoryLimit applies where the configuration gives none.
	assumedMemoryLimit = 2 << 30
	// baseMemory is the heap of an idle worker with full caches, and of the messages
	// that wait in it.
	baseMemory = 192 << 20
	// shortText is the size of the largest document that counts as short.
	shortText = 64 << 10
	// shortTextPerThread keeps the scorer's batches full and its queue short.
	shortTextPerThread = 128 << 10
	// longTextAtOnce is as many books as keep a worker busy. More would only wait.
	longTextAtOnce = 16 << 20
	// longDocumentsPerThread is small because a short document waits in the scorer
	// behind one chunk of each long one.
	longDocumentsPerThread = 3
)

// budget divides a worker's memory among short documents, long documents and
// drafts, so that none of these kinds waits for another.
type budget struct {
	short, long pool
	drafts      int64
	// largest is the most that one document may take, when it is the only long one.
	largest int64
}

// pool bounds the memory, the text and the number of the documents being worked on.
type pool struct {
	*limiter
	text int64
	// documents is the most that may be worked on at once.
	documents int64
}

func newBudget(memoryLimit int64) *budget {
	// A fifth is for ONNX Runtime and the program itself, and a tenth for garbage.
	tenth, threads := cmp.Or(memoryLimit, assumedMemoryLimit)/10, int64(runtime.GOMAXPROCS(0))
	work := max(7*tenth-baseMemory, 64<<20)
	short, drafts := work/16, work/16
	return &budget{
		short:   pool{newLimiter(short), shortTextPerThread * threads, math.MaxInt64},
		long:    pool{newLimiter(work - short - drafts), longTextAtOnce, longDocumentsPerThread * threads},
		drafts:  drafts,
		largest: work + tenth/2,
	}
}

// weight is the largest of a document's shares of the pool's memory, documents and text.
func (p pool) weight(text, memory int64) int64 {
	return max(memory, p.capacity/p.documents, int64(float64(p.capacity)*float64(text)/float64(p.text)))
}

// reservation is a document's share of a pool.
type reservation struct {
	*permit
	pool pool
}

// reserve waits until there is room for a document, in its tenant's turn.
func (b *budget) reserve(ctx context.Context, tenant string, text, memory int64) (r reservation, err error) {
	if r.pool = b.long; text <= shortText && memory <= b.short.capacity/4 {
		r.pool = b.short
	}
	r.permit, err = r.pool.acquire(ctx, tenant, r.pool.weight(text, memory))
	return r, err
}

// lower gives back what a document turns out not to need.
func (r reservation) lower(text, memory int64) { r.shrink(r.pool.weight(text, memory)) }

// check refuses a document that might not fit in memory even alone.
func (b *budget) check(memory int64) error {
	if memory <= b.largest {
		return nil
	}
	return schema.Errorf(schema.TooLarge, `the document may need %d MiB of memory and a worker has %d MiB for one; `+
		`ask for less in "include", leave out the target, send it in parts, or give the workers more memory`, memory>>20, b.largest>>20)
}

// covers reports whether the reservation is enough for a document.
func (r reservation) covers(text, memory int64) bool {
	return r.weight >= min(r.pool.weight(text, memory), r.pool.capacity)
}
