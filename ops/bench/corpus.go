package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/ulikunitz/xz"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
)

// The sentences of a document of each size.
const (
	oneSentence = 1
	article     = 40
	book        = 3000
)

// corpus is distinct sentences of one language, in a seeded random order.
type corpus struct {
	language  string
	sentences []string
}

// sources lists a language's JSON Lines files within the data folder.
func sources(language string) []string {
	return map[string][]string{
		"ar": {"ar/text/generated-stories", "ar/text/wikipedia", "ar/text/books"},
		"vi": {"vi/text/wikipedia"},
		"en": {"en/onestop"},
	}[language]
}

func (b *bench) corpus(language string) (*corpus, error) {
	if c := b.corpora[language]; c != nil {
		return c, nil
	}
	random := rand.New(rand.NewPCG(1, 2))
	texts, err := readTexts(b.Data, language)
	if b.Data == "" {
		texts, err = madeUpTexts(language, random)
	}
	if err != nil {
		return nil, err
	}
	c := &corpus{language: language}
	if c.sentences, err = b.split(texts, language); err != nil {
		return nil, err
	}
	c.sentences = slices.DeleteFunc(c.sentences, func(sentence string) bool { return !isProse(sentence, language) })
	slices.Sort(c.sentences)
	c.sentences = slices.Compact(c.sentences)
	random.Shuffle(len(c.sentences), func(i, j int) { c.sentences[i], c.sentences[j] = c.sentences[j], c.sentences[i] })
	b.corpora[language] = c
	return c, nil
}

// isProse leaves out an encyclopaedia's English references, and its lists and
// tables that lost their line breaks.
func isProse(sentence, language string) bool {
	ownLetters := language == "en" || strings.ContainsFunc(sentence, func(r rune) bool { return r > 0xff && unicode.IsLetter(r) })
	return ownLetters && words(sentence) > 1 && words(sentence) <= 80
}

func words(sentence string) int { return len(strings.Fields(sentence)) }

func readTexts(data, language string) ([]string, error) {
	var texts []string
	for _, source := range sources(language) {
		file, err := os.Open(filepath.Join(data, source+".jsonl.xz"))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		unpacked, err := xz.NewReader(bufio.NewReader(file))
		for lines := json.NewDecoder(unpacked); err == nil; {
			var line struct{ Text string }
			err = lines.Decode(&line)
			texts = append(texts, line.Text)
		}
		if !errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("%s: %w", file.Name(), err)
		}
	}
	return texts, nil
}

// madeUpTexts strings the words of the samples together at random.
func madeUpTexts(language string, random *rand.Rand) ([]string, error) {
	paths, _ := filepath.Glob("docs/samples/" + language + "-*.txt") // The pattern is valid.
	var vocabulary []string
	for _, path := range paths {
		sample, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		vocabulary = append(vocabulary, strings.Fields(strings.ReplaceAll(string(sample), ".", ""))...)
	}
	if len(vocabulary) == 0 {
		return nil, errors.New("there are no samples here; run from the repository's root, or give --data")
	}
	texts := make([]string, 250_000)
	for i := range texts {
		sentence := make([]string, 4+random.IntN(24))
		for j := range sentence {
			sentence[j] = vocabulary[random.IntN(len(vocabulary))]
		}
		texts[i] = strings.Join(sentence, " ") + "."
	}
	return texts, nil
}

// document is a message ready to send.
type document struct {
	schema.Document
	message []byte
	size    rate
}

// documents returns the corpus as running text, in documents of so many
// sentences with the options of a template.
func (c *corpus) documents(sentences int, template schema.Document) ([]document, error) {
	var docs []document
	for part := range slices.Chunk(c.sentences, sentences) {
		doc := document{Document: template}
		doc.ID, doc.Language, doc.Text = fmt.Sprint(len(docs)), c.language, strings.Join(part, "\n\n")
		doc.size = rate{sentences: len(part), words: words(doc.Text)}
		var err error
		if doc.message, err = schema.Encode(&doc.Document); err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	return docs, nil
}

func (r *rate) add(more rate) { r.sentences, r.words = r.sentences+more.sentences, r.words+more.words }

// split returns the sentences of texts, as the scorer finds them.
func (b *bench) split(texts []string, language string) (sentences []string, err error) {
	s, err := scorer.New(scorer.Options{Device: scorer.CPU})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	for _, text := range texts {
		doc := &schema.Document{ID: "corpus", Text: text, Language: language, LineBreaks: schema.BreaksSentence}
		exported, err := s.Features(b.ctx, doc, scorer.FeatureOptions{})
		if _, refused := errors.AsType[*schema.Error](err); refused {
			continue
		}
		var found struct{ Sentences []struct{ Text string } }
		if err := cmp.Or(err, json.Unmarshal(exported, &found)); err != nil {
			return nil, err
		}
		for _, sentence := range found.Sentences {
			sentences = append(sentences, sentence.Text)
		}
	}
	return sentences, nil
}
