package ar

import (
	"hash/maphash"
	"sync/atomic"
)

const cacheSets = 1 << 15

// cache remembers the choices of two forms for each value of a hash. It is read
// for every token, so a hit takes no lock, counts nothing and allocates nothing,
// which a general cache cannot offer. A race only costs a second analysis.
type cache struct {
	seed maphash.Seed
	sets [cacheSets][2]atomic.Pointer[word]
}

// word returns that of a token, from find if it is not remembered.
func (c *cache) word(token *span, find func(string, class) *word) *word {
	if len(token.form) > longestWord {
		return find(string(token.form), token.class)
	}
	set := &c.sets[maphash.Bytes(c.seed, token.form)%cacheSets]
	first := set[0].Load()
	if first != nil && first.form == string(token.form) {
		return first
	}
	// In a full set a form enters second and moves up when it is met again, so that
	// words which come once do not push out common ones.
	second := set[1].Load()
	if second != nil && second.form == string(token.form) {
		set[0].Store(second)
		set[1].Store(first)
		return second
	}
	found := find(string(token.form), token.class)
	if first == nil {
		set[0].Store(found)
	} else {
		set[1].Store(found)
	}
	return found
}
