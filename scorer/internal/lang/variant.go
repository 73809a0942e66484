package lang

import "sync/atomic"

// Variant is a view of a sentence as a table of strings, a row for each token
// that a graph sees. A variant that a WordPiece model can read has one column.
type Variant struct {
	Columns []string
	// Raw is set if Append reads only the sentence's Text, and so needs no analysis.
	Raw bool
	// Append appends the sentence's values, row by row.
	Append func(values []string, sentence *Sentence) []string
	// Rows is set if there is one row for each of the sentence's Tokens.
	Rows *Rows
}

// Rows makes each token's row from its analysis and its context alone, so that tokens
// which share both can share the row's ids.
type Rows struct {
	Append func(values []string, token *Analysis, context Context) []string
	// Mark sets the context of each token of a sentence. It is nil if no row has any.
	Mark func(contexts []Context, sentence *Sentence)
}

// Context holds a few bits about a token's place, whose meaning is its variant's own.
type Context uint8

// Variant returns the view that has these rows.
func (r Rows) Variant(columns ...string) Variant {
	return Variant{Columns: columns, Rows: &r, Append: func(values []string, sentence *Sentence) []string {
		for i, context := range r.Contexts(sentence) {
			values = r.Append(values, sentence.Tokens[i].Analysis, context)
		}
		return values
	}}
}

// Contexts returns that of each token.
func (r Rows) Contexts(sentence *Sentence) []Context {
	contexts := make([]Context, len(sentence.Tokens))
	if r.Mark != nil {
		r.Mark(contexts, sentence)
	}
	return contexts
}

// IDCache keeps the ids of an analysis's rows. It is safe for concurrent use, and a nil one keeps nothing.
type IDCache struct{ first atomic.Pointer[cachedIDs] }

// RowKey names a row of an analysis.
type RowKey struct {
	// Encoder is a pointer to what holds the vocabularies.
	Encoder any
	Context Context
}

type cachedIDs struct {
	next  *cachedIDs
	key   RowKey
	count uint8
	ids   [12]int32
}

// Get returns a row's ids, or nil.
func (c *IDCache) Get(key RowKey) []int32 {
	if c == nil {
		return nil
	}
	for row := c.first.Load(); row != nil; row = row.next {
		if row.key == key {
			return row.ids[:row.count]
		}
	}
	return nil
}

// Put keeps a copy of a row's ids, unless the row is very wide. A race only loses a row.
func (c *IDCache) Put(key RowKey, ids []int32) {
	if c != nil && len(ids) <= len(cachedIDs{}.ids) {
		row := &cachedIDs{next: c.first.Load(), key: key, count: uint8(len(ids))}
		copy(row.ids[:], ids)
		c.first.Store(row)
	}
}
