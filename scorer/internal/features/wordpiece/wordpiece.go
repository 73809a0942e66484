// Package wordpiece gives the token ids that Hugging Face's tokenizers library
// gives for a BERT tokenizer.json. It imports nothing of ours.
package wordpiece

import "unicode/utf8"

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	normalizer normalizer
	classes    classTable
	// typed tokens are found in the text as given, normalized ones afterwards.
	typed, normalized addedTokens
	// first holds the pieces that start a word, later those that continue one.
	first, later      pieces
	longestWord       int // in characters; a longer word is unknown
	unknown, cls, sep int32
}

// Encode returns the ids of text between those of [CLS] and [SEP]. It never
// truncates. A byte that is not UTF-8 is read as U+FFFD.
func (t *Tokenizer) Encode(text string) []int32 {
	ids := append(make([]int32, 0, len(text)/4+4), t.cls)
	ids = t.typed.appendIDs(ids, text, func(ids []int32, between string) []int32 {
		return t.normalized.appendIDs(ids, t.normalizer.apply(between, &t.classes), t.appendWords)
	})
	return append(ids, t.sep)
}

// appendWords splits text at spaces and around each punctuation mark.
func (t *Tokenizer) appendWords(ids []int32, text string) []int32 {
	start := 0
	for at, r := range text {
		class := t.classes.of(r)
		if class&(space|punctuation) == 0 {
			continue
		}
		ids = t.appendPieces(ids, text[start:at])
		start = at + utf8.RuneLen(r)
		if class&punctuation != 0 {
			ids = t.appendPieces(ids, text[at:start])
		}
	}
	return t.appendPieces(ids, text[start:])
}

// appendPieces cuts a word greedily. If any part has no piece, the whole word is unknown.
func (t *Tokenizer) appendPieces(ids []int32, word string) []int32 {
	if len(word) > t.longestWord && utf8.RuneCountInString(word) > t.longestWord {
		return append(ids, t.unknown)
	}
	before := len(ids)
	for known := &t.first; word != ""; known = &t.later {
		id, size := known.longestPrefix(word)
		if size == 0 {
			return append(ids[:before], t.unknown)
		}
		ids, word = append(ids, id), word[size:]
	}
	return ids
}

// pieces numbers strings and finds the longest that starts a text.
type pieces struct {
	ids     map[string]int32
	longest int // in bytes
}

func (p *pieces) add(piece string, id int32) {
	if p.ids == nil {
		p.ids = map[string]int32{}
	}
	p.ids[piece] = id
	p.longest = max(p.longest, len(piece))
}

// longestPrefix returns a size of 0 when no piece starts text.
func (p *pieces) longestPrefix(text string) (id int32, size int) {
	for size = min(len(text), p.longest); size > 0; size-- {
		if size < len(text) && !utf8.RuneStart(text[size]) {
			continue
		}
		if id, ok := p.ids[text[:size]]; ok {
			return id, size
		}
	}
	return 0, 0
}
