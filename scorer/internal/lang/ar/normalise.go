package ar

import (
	"unicode"

	"github.com/readlevel/readlevel/scorer/internal/text"
)

// class is the part that a character plays in a token.
type class uint8

const (
	space       class = iota
	invisible         // bidi, zero-width and control characters
	mark              // diacritics and tatweel
	letter            // of the Arabic script
	otherLetter       // of any other
	digit
	sign // punctuation and symbols, one to a token
)

const (
	tatweel    = '\u0640'
	maddaAbove = '\u0653'
	hamzaAbove = '\u0654'
	hamzaBelow = '\u0655'
)

// isPlainLetter reports whether r is one of the 36 letters of normalised Arabic.
func isPlainLetter(r rune) bool { return 'ء' <= r && r <= 'غ' || 'ف' <= r && r <= 'ي' }

// fold returns the normal form of a decomposed character, and its class. Letters
// and punctuation fold as in BAREC's Word variant. Digits become ASCII, which
// they do not there, so that the digit set cannot change a level.
func fold(r rune) (rune, class) {
	switch {
	case isPlainLetter(r):
		return r, letter
	case unicode.IsSpace(r), text.IsPictograph(r):
		return ' ', space
	case r == tatweel, r == '\u06e5', r == '\u06e6', unicode.IsMark(r):
		return r, mark
	case '٠' <= r && r <= '٩':
		return '0' + r - '٠', digit
	case '۰' <= r && r <= '۹':
		return '0' + r - '۰', digit
	case unicode.IsDigit(r):
		return r, digit
	case unicode.IsLetter(r) && unicode.Is(unicode.Arabic, r):
		return foldLetter(r), letter
	case unicode.IsLetter(r):
		return r, otherLetter
	case unicode.In(r, unicode.Cf, unicode.Cc):
		return r, invisible
	}
	return foldSign(r), sign
}

// foldLetter maps the letters of Quranic spelling, of Persian and Urdu keyboards
// and of foreign names to their nearest in standard Arabic.
func foldLetter(r rune) rune {
	switch r {
	case 'ٱ':
		return 'ا'
	case 'ٲ':
		return 'أ'
	case 'ٳ':
		return 'إ'
	case 'پ':
		return 'ب'
	case 'چ':
		return 'ج'
	case 'ژ':
		return 'ز'
	case 'ڤ', 'ڢ', 'ڥ':
		return 'ف'
	case 'ڧ', 'ڨ':
		return 'ق'
	case 'ک', 'ڪ', 'گ', 'ڭ', 'ݣ':
		return 'ك'
	case 'ھ', 'ہ', 'ە':
		return 'ه'
	case 'ۃ':
		return 'ة'
	case 'ی', 'ے':
		return 'ي'
	}
	return r
}

func foldSign(r rune) rune {
	switch r {
	case '،', '٬':
		return ','
	case '٫', '۔':
		return '.'
	case '٪':
		return '%'
	case '٭':
		return '*'
	case '«', '»', '“', '”', '„':
		return '"'
	case '‘', '’':
		return '\''
	case '‹':
		return '<'
	case '›':
		return '>'
	case '‐', '‒', '–', '—', '―', '−':
		return '-'
	}
	return r
}

// seat returns the letter that a combining hamza or madda makes of its seat, or
// the seat itself where the mark is only a diacritic.
func seat(base, combining rune) rune {
	switch [2]rune{base, combining} {
	case [2]rune{'ا', maddaAbove}:
		return 'آ'
	case [2]rune{'ا', hamzaAbove}:
		return 'أ'
	case [2]rune{'ا', hamzaBelow}, [2]rune{'آ', hamzaBelow}, [2]rune{'أ', hamzaBelow}: // NFD puts this mark first.
		return 'إ'
	case [2]rune{'و', hamzaAbove}:
		return 'ؤ'
	case [2]rune{'ي', hamzaAbove}, [2]rune{'ى', hamzaAbove}:
		return 'ئ'
	}
	return base
}
