package text

// IsUnseen reports whether r can stand inside a word and leave it the same word,
// as a zero-width mark, a soft hyphen or tatweel can.
func IsUnseen(r rune) bool { return r == tatweel || isFormat(r) }

// IsPictograph reports whether r is an emoji or the like. It is nothing to read,
// so it parts words as a space does and has no bearing on a level.
func IsPictograph(r rune) bool {
	return '\u2300' <= r && r <= '\u23ff' || '\u25a0' <= r && r <= '\u27bf' || '\u2b00' <= r && r <= '\u2bff' ||
		'\U0001f000' <= r && r <= '\U0001faff'
}
