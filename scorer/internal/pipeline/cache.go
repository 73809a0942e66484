package pipeline

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/readlevel/readlevel/scorer/internal/model"
)

const defaultCacheBytes = 32 << 20

// cache keeps the sentences that drafts held most recently.
type cache struct {
	mu        sync.Mutex
	sentences *simplelru.LRU[cacheKey, sentence]
	freeBytes int
}

type cacheKey struct {
	tenant string
	model  *model.Model
	wants  wants
	text   string
}

// tenantCache is a tenant's view of the cache. It finds only its own sentences, so
// not even a timing tells it of another's text.
type tenantCache struct {
	*cache
	tenant string
}

func newCache(bytes int) *cache {
	c := &cache{freeBytes: cmp.Or(bytes, defaultCacheBytes)}
	// The size is valid, and never reached: freeBytes bounds the cache.
	c.sentences, _ = simplelru.NewLRU(math.MaxInt, func(key cacheKey, s sentence) { c.freeBytes += entryBytes(key, s) })
	return c
}

// entryBytes overestimates the memory that an entry holds.
func entryBytes(key cacheKey, s sentence) int {
	const entry, token, span, reason, suggestion = 400, 180, 32, 240, 100
	bytes := entry + len(key.text) + 4*(len(s.Probabilities)+len(s.Embedding))
	if s.details != nil {
		bytes += entry + len(s.diacritized.Text) + span*len(s.diacritized.Doubtful) + token*len(s.listed) + reason*len(s.reasons)
		for i := range s.listed {
			bytes += suggestion * len(s.listed[i].Suggestions)
		}
		if s.analysis != nil {
			bytes += token * len(s.analysis.Tokens)
		}
	}
	return bytes
}

// through returns a sentence for each text, and calls score only for those that it lacks.
func (c *tenantCache) through(m *model.Model, wanted wants, texts []string, score func([]string) ([]sentence, error)) ([]sentence, error) {
	key := cacheKey{tenant: c.tenant, model: m, wants: wanted}
	sentences, missing := c.find(key, texts)
	unscored := make([]string, len(missing))
	for i, at := range missing {
		unscored[i] = strings.Clone(texts[at]) // Or the entry would hold the whole draft.
	}
	fresh, err := score(unscored)
	if err != nil {
		return nil, err
	}
	for i, at := range missing {
		fresh[i].Embedding = slices.Clone(fresh[i].Embedding) // Or the entry would hold its whole batch.
		sentences[at] = fresh[i]
	}
	c.add(key, unscored, fresh)
	return sentences, nil
}

// find returns the sentences that the cache has, and the indexes of the others.
func (c *cache) find(key cacheKey, texts []string) (sentences []sentence, missing []int) {
	sentences = make([]sentence, len(texts))
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, text := range texts {
		key.text = text
		var found bool
		if sentences[i], found = c.sentences.Get(key); !found {
			missing = append(missing, i)
		}
	}
	return sentences, missing
}

func (c *cache) add(key cacheKey, texts []string, sentences []sentence) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, text := range texts {
		if key.text = text; !c.sentences.Contains(key) {
			c.sentences.Add(key, sentences[i])
			c.freeBytes -= entryBytes(key, sentences[i])
		}
		for c.freeBytes < 0 && c.sentences.Len() > 0 {
			c.sentences.RemoveOldest()
		}
	}
}
