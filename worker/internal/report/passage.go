package report

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/text"
)

// passage is a result's sentence with the prose that its offsets point to.
type passage struct {
	*schema.Sentence
	Text string
	// Parts is Text, cut at the edges of the sentence's words.
	Parts []part
	// NewLine is set where a line break stands before the sentence.
	NewLine bool
}

// part is a word, or with no Word the text between two.
type part struct {
	Text string
	Word *schema.Word
}

// passages returns a result's sentences with their text.
func passages(doc *schema.Document, result *schema.Result) []passage {
	if doc == nil {
		doc = &schema.Document{}
	}
	all := make([]passage, len(result.Sentences))
	source := newSource(doc.Text, doc)
	for i := range all {
		if i < len(doc.Sentences) {
			source = newSource(doc.Sentences[i], doc)
		}
		all[i] = source.passage(&result.Sentences[i])
	}
	return all
}

// source finds a result's offsets in the prose of a text.
type source struct {
	text  string
	ruler text.Ruler
	prose *text.Prose
	// offset is the last place found in text, and end that of the last sentence
	// in the prose.
	offset, end int
}

func newSource(sent string, doc *schema.Document) *source {
	prose, err := text.Extract(sent, doc.Format)
	if err != nil { // Only a worker with other limits has scored it.
		prose = &text.Prose{Text: sent}
	}
	return &source{text: sent, ruler: text.NewRuler(sent, doc.Offsets), prose: prose}
}

// find returns the byte of the prose at a result's offset. It never goes back.
func (s *source) find(units int) int {
	reach := min(len(s.text)-s.offset, utf8.UTFMax*max(0, units-s.ruler.At(s.offset)))
	s.offset += sort.Search(reach, func(ahead int) bool { return s.ruler.At(s.offset+ahead) >= units })
	for s.offset < len(s.text) && !utf8.RuneStart(s.text[s.offset]) {
		s.offset++
	}
	return s.prose.At(s.offset)
}

func (s *source) passage(sentence *schema.Sentence) passage {
	prose := s.prose.Text
	start := s.find(sentence.Start)
	found := passage{Sentence: sentence, NewLine: s.end == 0 || strings.ContainsAny(prose[s.end:start], "\r\n")}
	at := start
	cut := func(units int, word *schema.Word) {
		if next := s.find(units); next > at {
			found.Parts = append(found.Parts, part{prose[at:next], word})
			at = next
		}
	}
	for i, word := range sentence.Words {
		cut(word.Start, nil)
		cut(word.End, &sentence.Words[i])
	}
	cut(sentence.End, nil)
	found.Text, s.end = prose[start:at], at
	return found
}

// HardWords returns the sentence's words above the target, as they are written.
func (p passage) HardWords() []string {
	var words []string
	for _, part := range p.Parts {
		if part.Word != nil && part.Word.Above {
			words = append(words, part.Text)
		}
	}
	return words
}
