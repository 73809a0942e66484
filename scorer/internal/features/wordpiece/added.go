package wordpiece

import (
	"unicode"
	"unicode/utf8"
)

// addedTokens are matched before a text is split into words, so they may hold
// punctuation, as [MASK] and AraBERT's clitics do.
type addedTokens struct {
	pieces
	// starts marks the first bytes of the tokens.
	starts [256]bool
	// alone marks the tokens that do not match inside a word.
	alone map[int32]bool
}

func (a *addedTokens) add(content string, id int32, alone bool) {
	if content == "" {
		return
	}
	if a.alone == nil {
		a.alone = map[int32]bool{}
	}
	a.pieces.add(content, id)
	a.starts[content[0]] = true
	a.alone[id] = alone
}

// appendIDs appends the tokens in text, and lets rest append what lies between.
// As in the reference, a match that is refused for lying inside a word hides the
// matches that overlap it.
func (a *addedTokens) appendIDs(ids []int32, text string, rest func([]int32, string) []int32) []int32 {
	done := 0
	for at := 0; at < len(text); {
		var id int32
		var size int
		if a.starts[text[at]] {
			id, size = a.longestPrefix(text[at:])
		}
		if size > 0 && (!a.alone[id] || standsAlone(text[:at], text[at+size:])) {
			ids = append(rest(ids, text[done:at]), id)
			done = at + size
		}
		at += max(size, 1)
	}
	return rest(ids, text[done:])
}

func standsAlone(before, after string) bool {
	left, _ := utf8.DecodeLastRuneInString(before)
	right, _ := utf8.DecodeRuneInString(after)
	return !inWord(left) && !inWord(right)
}

// inWord is \w as Unicode's regular expressions define it.
func inWord(r rune) bool {
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc,
		unicode.Other_Alphabetic, unicode.Join_Control)
}
