package text

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/readlevel/readlevel/schema"
)

// A text is refused if one word in so many is misread, or has lost letters.
const misreadOneIn, lossyOneIn = 40, 10

// misreadings gives the single-byte encodings that show a character where UTF-8 has the
// first byte of a Latin letter, an Arabic letter or a typographic mark.
var misreadings = sync.OnceValue(func() map[rune][]*charmap.Charmap {
	byLead := map[rune][]*charmap.Charmap{}
	for _, encoding := range []*charmap.Charmap{
		charmap.Windows1252, charmap.Windows1256, charmap.Windows1258, charmap.Windows1250, charmap.Windows1251,
		charmap.Macintosh, charmap.CodePage437, charmap.CodePage850,
	} {
		for _, lead := range []byte{0xc3, 0xc4, 0xc5, 0xc6, 0xd8, 0xd9, 0xe1, 0xe2} {
			byLead[encoding.DecodeByte(lead)] = append(byLead[encoding.DecodeByte(lead)], encoding)
		}
	}
	return byLead
})

// CheckEncoding returns a [*schema.Error] if a [Sample] is UTF-8 that was decoded as
// something else, or has lost its letters on the way.
func CheckEncoding(sample []string) error {
	var words, misread, lossy, lost int
	var readAs *charmap.Charmap
	for _, each := range sample {
		for word := range strings.FieldsFuncSeq(each, func(r rune) bool { return r <= ' ' }) {
			words++
			if encoding := misreadAs(word); encoding != nil {
				if misread++; readAs == nil || encoding == charmap.Windows1252 {
					readAs = encoding
				}
			}
			lossy += count(hasLostLetter(word))
			lost += count(strings.Contains(word, "??") && !HasLetter(word))
		}
	}
	switch {
	case misread > 0 && misread*misreadOneIn >= words:
		return Garbled(fmt.Sprintf("it is UTF-8 that was read as %s", readAs), "read its source as UTF-8")
	case lossy > 1 && lossy*lossyOneIn >= words, lost > 1 && 3*lost > 2*words:
		return Garbled("its letters were replaced by question marks in an encoding that lacks them", "export its source again as UTF-8")
	}
	return nil
}

// Garbled returns the error for a text that a wrong encoding has damaged.
func Garbled(cause, remedy string) *schema.Error {
	return schema.Errorf(schema.InvalidEncoding, "the text is garbled: %s; %s", cause, remedy)
}

// misreadAs returns an encoding whose bytes for a word are UTF-8 for other letters, or nil.
func misreadAs(word string) *charmap.Charmap {
	first := firstRune(word, func(r rune) bool { return r < utf8.RuneSelf })
	if first == 0 {
		return nil
	}
	for _, encoding := range misreadings()[first] {
		if isMisread(word, encoding) {
			return encoding
		}
	}
	return nil
}

func isMisread(word string, encoding *charmap.Charmap) bool {
	bytes, last := make([]byte, 0, 64), rune(0)
	for _, r := range word {
		b, ok := encoding.EncodeRune(r)
		switch {
		case r < utf8.RuneSelf:
			bytes = append(bytes, b)
			continue
		case r < 0xa0: // Latin-1 shows these bytes as control characters.
			b = byte(r)
		case !ok:
			return false
		}
		bytes, last = append(bytes, b), r
	}
	// A letter before a closing mark, as in "أ،", may be UTF-8 by chance.
	extra := len(bytes) - utf8.RuneCount(bytes)
	return utf8.Valid(bytes) && (extra > 1 || !unicode.IsPunct(last) && !unicode.IsSpace(last) && !isFormat(last)) &&
		!strings.ContainsFunc(string(bytes), func(r rune) bool { return r > '\u06ff' && (r < 'Ḁ' || r > '™' || 'ỹ' < r && r < '\u2000') })
}

// hasLostLetter reports whether a word has the mark that stands for a character which
// could not be decoded or encoded.
func hasLostLetter(word string) bool {
	before, after, asks := strings.Cut(word, "?")
	return strings.Contains(word, "\ufffd") || asks && unicode.IsLower(firstRune(after, isStop)) && !IsAddress(word) && !areWords(before, after)
}

// wordEnding matches what is left of a word after a lost vowel or apostrophe: "tr?i", "ti?ng", "we?re".
var wordEnding = LazyRegexp(`^(?:[a-z]|ch|ng|nh|ll|re|ve)$`)

// areWords reports whether a question mark has a whole word on either side, and lacks only its space.
func areWords(before, after string) bool {
	last, _ := lastWord(before)
	return (last.letters > 1 || len(last.folded) > 2) && !wordEnding().MatchString(NextWord(after, 0).Of(after))
}
