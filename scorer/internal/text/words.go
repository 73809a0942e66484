package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Words yields the runs of letters in a text, each with its marks.
func Words(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for at := 0; ; {
			word := NextWord(text, at)
			if at = word.End; word.Start == word.End || !yield(word) {
				return
			}
		}
	}
}

// NextWord returns the first of the [Words] from an offset on. After the last it is empty.
func NextWord(text string, from int) Span {
	start := -1
	for at, r := range text[from:] {
		switch {
		case isLetter(r):
			if start < 0 {
				start = from + at
			}
		case start >= 0 && !isSilent(r):
			return Span{start, from + at}
		}
	}
	if start < 0 {
		return Span{len(text), len(text)}
	}
	return Span{start, len(text)}
}

// Fold appends a word in lower case and NFKC, without tatweel, invisible marks and
// the diacritics that compose with no letter.
func Fold(folded []byte, word string) []byte {
	if strings.ContainsFunc(word, mayBeUnnormalized) {
		word = norm.NFKC.String(strings.Join(strings.FieldsFunc(word, IsUnseen), ""))
	}
	for _, r := range word {
		switch {
		case 'A' <= r && r <= 'Z':
			folded = append(folded, byte(r)+'a'-'A')
		case r < utf8.RuneSelf:
			folded = append(folded, byte(r))
		case isArabicLetter(r):
			folded = utf8.AppendRune(folded, r)
		case !isSilent(r):
			folded = utf8.AppendRune(folded, unicode.ToLower(r))
		}
	}
	return folded
}

// mayBeUnnormalized is false for the characters of most Arabic and Latin text.
func mayBeUnnormalized(r rune) bool {
	return r >= utf8.RuneSelf && (r < 'ء' || r > '\u0652') && (r < 'À' || r > 'ĩ') && (r < 'Ơ' || r > 'ư') && (r < 'Ḁ' || r > 'ỹ')
}

// IsCapitalized reports whether a word begins with a capital.
func IsCapitalized(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

// IsAddress reports whether a run of text without spaces is a web or e-mail address,
// a path or a file's name.
func IsAddress(field string) bool {
	field = strings.TrimFunc(field, func(r rune) bool { return !isLetter(r) && !unicode.IsDigit(r) })
	dot := strings.LastIndexByte(field, '.')
	if dot < 0 {
		return strings.Contains(field, "://")
	}
	if strings.Contains(field, "://") || strings.Contains(field[:dot], "@") || strings.EqualFold(field[:min(len(field), 4)], "www.") {
		return true
	}
	host, _, _ := strings.Cut(field, "/")
	return isSuffix(field[dot+1:]) || isSuffix(host[strings.LastIndexByte(host, '.')+1:]) && strings.Contains(host, ".")
}

// isSuffix reports whether letters after a dot end a domain or a file's name, and are
// not a word whose space was left out.
func isSuffix(letters string) bool {
	switch strings.ToLower(letters) {
	case "com", "org", "net", "edu", "gov", "info", "biz", "io", "app", "uk", "ca", "au", "nz", "za", "eu", "vn", "ae", "eg", "jo", "kw", "lb", "qa",
		"pdf", "txt", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "csv", "epub", "htm", "html", "php", "jpg", "jpeg", "png", "gif", "svg", "mp3", "mp4", "zip", "exe":
		return letters == strings.ToLower(letters) || letters == strings.ToUpper(letters) || letters == "Com" || letters == "Org"
	}
	return letters == "sa" || letters == "ma" || letters == "md" || letters == "py" || letters == "js"
}
