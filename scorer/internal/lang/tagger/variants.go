package tagger

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// Variants returns the views of a sentence that every tagged language has:
//
//   - "raw": each unit in its normalised spelling, with its capitals, for WordPiece.
//   - "form": each unit as a lexicon lists it.
//   - "unit": what the tagger's graph reads.
//   - "word": each token with its fine tag, its frequency and a shape, which the
//     language gives and which should say something of an unknown word.
//
// Only the last needs a bundle.
func (s *Tokenizer) Variants(shape func(*Detail) string) map[string]lang.Variant {
	return map[string]lang.Variant{
		"raw":  s.raw(perToken("text", cased)),
		"form": s.raw(perToken("form", formValue)),
		"unit": s.raw(tokenVariant()),
		"word": lang.Rows{Append: func(values []string, analysis *lang.Analysis, _ lang.Context) []string {
			token := lang.Token{Analysis: analysis}
			detail := DetailOf(token)
			written, frequency := string(detail.Shape), string(detail.Shape)
			if token.Word {
				written, frequency = shape(detail), strconv.Itoa(int(2*detail.Zipf))
			}
			return append(values, formValue(token), detail.Tag, written, frequency)
		}}.Variant("form", "tag", "shape", "frequency"),
	}
}

// raw turns a view of tokenized units into one that scans them itself.
func (s *Tokenizer) raw(tokenized lang.Variant) lang.Variant {
	return lang.Variant{
		Columns: tokenized.Columns,
		Raw:     true,
		Append: func(values []string, sentence *lang.Sentence) []string {
			units := s.Tokenize(sentence.Text)
			return tokenized.Append(values, &units)
		},
	}
}

func perToken(column string, value func(lang.Token) string) lang.Variant {
	return lang.Variant{
		Columns: []string{column},
		Append: func(values []string, sentence *lang.Sentence) []string {
			for _, token := range sentence.Tokens {
				values = append(values, value(token))
			}
			return values
		},
	}
}

// tokenVariant views tokenized units. A pair, triple or quad is the run that starts
// at the unit, so its vocabulary serves as a dictionary of longer words. The
// trainer lines units up with a treebank by how they are written.
func tokenVariant() lang.Variant {
	return lang.Variant{
		Columns: []string{"written", "form", "shape", "ending", "pair", "triple", "quad"},
		Append: func(values []string, sentence *lang.Sentence) []string {
			for i, unit := range sentence.Tokens {
				form := formValue(unit)
				values = append(values, sentence.Text[unit.Start:unit.End], form, string(DetailOf(unit).Shape), ending(form))
				for size := 2; size <= 4; size++ {
					run := ""
					if i+size <= len(sentence.Tokens) {
						run = joined(sentence.Tokens[i : i+size])
					}
					values = append(values, run)
				}
			}
			return values
		},
	}
}

func formValue(token lang.Token) string {
	switch DetailOf(token).Shape {
	case Number:
		return "0"
	case Link:
		return "www"
	}
	return token.Form
}

// ending returns the last three characters.
func ending(form string) string {
	start := len(form)
	for range 3 {
		_, size := utf8.DecodeLastRuneInString(form[:start])
		start -= size
	}
	return form[start:]
}

func cased(unit lang.Token) string {
	switch DetailOf(unit).Shape {
	case Upper:
		return strings.ToUpper(unit.Lemma)
	case Capital:
		first, size := utf8.DecodeRuneInString(unit.Lemma)
		return string(unicode.ToUpper(first)) + unit.Lemma[size:]
	}
	return unit.Lemma
}
