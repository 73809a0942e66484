package identify

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/readlevel/readlevel/scorer/internal/text"
)

// A long text is judged by this many evenly spaced pieces of this many bytes.
const (
	pieces    = 8
	pieceSize = 160
)

// A text's foreign words are mostly names, or stand in quotation marks or
// brackets, so those count for less.
const (
	nameWeight   = 0.4
	quotedWeight = 0.15
)

type word struct {
	// form is in lower case and NFKC, without the marks that compose with no letter.
	form   string
	first  rune
	weight float64
	// name is set for a word with a capital that is not all in capitals.
	name bool
}

// sample returns the words of a short text, or of pieces from all over a long one.
func sample(texts []string) []word {
	total := 0
	for _, each := range texts {
		total += len(each)
	}
	words := make([]word, 0, min(total, pieces*pieceSize)/6)
	if total <= pieces*pieceSize {
		for _, each := range texts {
			words = appendWords(words, each)
		}
		return words
	}
	taken, wanted, offset := 0, 0, 0
	for _, each := range texts {
		for at := 0; at < len(each); {
			if wanted <= 0 {
				if at = max(at, total*taken/pieces-offset); at >= len(each) {
					break
				}
				taken, wanted = taken+1, pieceSize
			}
			start, end := piece(each, at, wanted)
			words = appendWords(words, each[start:end])
			wanted, at = wanted-(end-start), end
		}
		offset += len(each)
	}
	return words
}

// piece returns about size bytes from the first word at or after an offset. It
// cuts a word only where there is no space nearby.
func piece(source string, at, size int) (start, end int) {
	toSpace := func(at int) int {
		return at + max(0, strings.IndexAny(source[at:min(len(source), at+pieceSize/4)], " \n"))
	}
	if at > 0 {
		at = toSpace(at)
	}
	skipped := strings.IndexFunc(source[at:], unicode.IsLetter)
	if skipped < 0 {
		return len(source), len(source)
	}
	start = at + max(0, skipped-utf8.UTFMax) // A quotation mark may come first.
	return start, toSpace(min(len(source), at+skipped+size))
}

func appendWords(words []word, piece string) []word {
	weight := 1.0
	for field := range strings.FieldsSeq(piece) {
		before := strings.IndexFunc(field, unicode.IsLetter)
		if before < 0 {
			before = len(field)
		}
		inner := strings.TrimRightFunc(field[before:], func(r rune) bool { return !inWord(r) || isQuote(r) })
		if strings.ContainsFunc(field[:before], opens) {
			weight = quotedWeight
		}
		if !strings.ContainsAny(inner, "@/0123456789") && !strings.HasPrefix(inner, "www.") {
			for written := range strings.FieldsFuncSeq(inner, func(r rune) bool { return !inWord(r) }) {
				words = appendWord(words, written, weight)
			}
		}
		// A mark that stands alone may open or close, and is taken to close.
		if after := field[before+len(inner):]; strings.ContainsFunc(after, closes) || inner == "" && strings.ContainsFunc(field, closes) {
			weight = 1
		}
	}
	return words
}

func appendWord(words []word, written string, weight float64) []word {
	plain := strings.ReplaceAll(written, "’", "'")
	if strings.ContainsFunc(plain, isUnusual) && (strings.ContainsFunc(plain, isSilent) || !norm.NFKC.IsNormalString(plain)) {
		plain = without(isSilent, norm.NFKC.String(without(text.IsUnseen, plain)))
	}
	if !text.HasLetter(plain) {
		return words
	}
	form := strings.ToLower(plain)
	first, _ := utf8.DecodeRuneInString(plain)
	name := unicode.IsUpper(first) && strings.ContainsFunc(plain, unicode.IsLower)
	if name && len(words) > 0 {
		weight *= nameWeight
	}
	return append(words, word{form: form, first: first, weight: weight, name: name})
}

// isUnusual reports whether r is none of the plain Latin and Arabic letters, which
// need no normalising.
func isUnusual(r rune) bool { return r > 'z' && (r < 'ء' || r > 'ي' || r == 'ـ') }

func without(drop func(rune) bool, written string) string {
	return strings.Join(strings.FieldsFunc(written, drop), "")
}

func inWord(r rune) bool { return unicode.IsLetter(r) || r == '\'' || r == '’' || isSilent(r) }

func isSilent(r rune) bool { return text.IsUnseen(r) || r >= 0x300 && unicode.IsMark(r) }

func isQuote(r rune) bool { return unicode.Is(unicode.Quotation_Mark, r) }

func opens(r rune) bool { return isQuote(r) || r == '(' || r == '[' }

func closes(r rune) bool { return isQuote(r) || r == ')' || r == ']' }
