package en

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// The thresholds of LIX and of Fog.
const (
	mostEasyLetters     = 6
	mostSimpleSyllables = 2
)

// count counts words as the formulas' authors did, and not as the tagger's tokens:
// "don't", "well-known" and "3.5" are one each, and digits are letters.
func count(sentence *lang.Sentence, _ string) schema.Counts {
	counts := schema.Counts{HardWords: new(0), ComplexWords: new(0)}
	text := strings.Map(plainly, norm.NFKD.String(sentence.Text))
	text = strings.ReplaceAll(strings.ReplaceAll(text, "--", " "), "..", " ") // typed dashes and ellipses
	for word := range strings.FieldsFuncSeq(text, separatesWords) {
		letters, syllables := 0, 0
		for _, r := range word {
			if isAlphanumeric(r) {
				letters++
			}
		}
		if letters == 0 {
			continue
		}
		for part := range strings.FieldsFuncSeq(word, separatesParts) {
			if part = strings.Trim(part, "'"); strings.ContainsFunc(part, unicode.IsLetter) {
				syllables += countSyllables(part)
			}
		}
		counts.Sentences = 1
		counts.Words++
		counts.Letters += letters
		counts.Syllables += max(syllables, 1)
		if letters > mostEasyLetters {
			*counts.HardWords++
		}
		if syllables > mostSimpleSyllables {
			*counts.ComplexWords++
		}
	}
	return counts
}

// acute is the one accent that tells of a syllable, as in "café".
const acute = '\u0301'

// plainly folds case and apostrophes, and drops what is not seen as a letter.
func plainly(r rune) rune {
	switch {
	case r == '’', r == 'ʼ':
		return '\''
	case r > unicode.MaxASCII && r != acute && unicode.In(r, unicode.Mn, unicode.Cf):
		return -1
	}
	return unicode.ToLower(r)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func separatesWords(r rune) bool { return unicode.IsSpace(r) || r == '—' || r == '–' }

func separatesParts(r rune) bool { return !isAlphanumeric(r) && r != '\'' && r != acute }
