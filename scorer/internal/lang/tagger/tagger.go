// Package tagger analyses a language that is written with spaces. It cuts a
// sentence into units, and one small graph then joins them into words, tags the
// words and gives each a head.
//
// It may import lang, features, text, bundle and infer, and no language's own package.
package tagger

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readlevel/readlevel/scorer/internal/features"
	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

const (
	graphName = "tagger"
	tagsFile  = "tags.tsv"
	// longestWord bounds the units that are joined into one word.
	longestWord = 6
	// longestPart bounds the units that are parsed together, and so a tree's depth.
	longestPart = 256
	// tokensPerRun bounds the graph output that one call holds at a time.
	tokensPerRun = 1 << 13
)

// Tagger is a [lang.Analyzer].
//
// For each unit its graph writes a score that is positive if the unit continues
// a word, a score for each tag, and then the [arcOutputs] that score heads.
type Tagger struct {
	tokenizer *Tokenizer
	encoder   *features.Encoder
	graph     *infer.Graph
	tags      []tag
	words     Lexicon
	annotate  func(token lang.Token, words Lexicon)
}

type tag struct{ universal, fine string }

// Load reads an analysis bundle. Its graph reads those columns of the "unit"
// variant for which it has a vocabulary, such as form.txt.gz. For each tagged
// word, annotate sets what the language knows better: lemma, syllables, fine tag.
func Load(b *bundle.Bundle, tokenizer *Tokenizer, annotate func(lang.Token, Lexicon)) (*Tagger, error) {
	t := &Tagger{tokenizer: tokenizer, annotate: annotate}
	lines, err := b.ReadLines(tagsFile)
	if err != nil {
		return nil, err
	}
	for i, line := range lines {
		universal, fine, ok := strings.Cut(line, "\t")
		if !ok {
			return nil, b.FileError(tagsFile, fmt.Errorf("line %d needs a universal tag, a tab and a fine tag", i+1))
		}
		t.tags = append(t.tags, tag{universal, fine})
	}
	units := tokenVariant()
	var vocabularies []bundle.VocabularyFile
	for _, column := range units.Columns {
		if file := column + ".txt.gz"; b.Has(file) {
			vocabularies = append(vocabularies, bundle.VocabularyFile{Column: column, File: file})
		}
	}
	if t.graph, err = b.Graph(graphName); err != nil {
		return nil, err
	}
	if shape := b.Graphs[graphName]; len(t.tags) == 0 || !shape.PerToken || shape.Outputs != t.outputs() || shape.Columns != len(vocabularies) {
		return nil, b.ManifestError(errors.New("the tagger's graph does not fit its tags and vocabularies; export the bundle again"))
	}
	if t.encoder, err = features.NewEncoder(b, units, vocabularies); err != nil {
		return nil, err
	}
	if err := t.graph.Try(infer.Row{IDs: t.encoder.Highest()}); err != nil {
		return nil, b.ShapeError(graphName, err)
	}
	if t.words, err = ReadLexicon(b, WordsFile); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Tagger) outputs() int { return 1 + len(t.tags) + arcOutputs }

// Analyze implements [lang.Analyzer].
func (t *Tagger) Analyze(job *infer.Job, texts []string) ([]lang.Sentence, error) {
	sentences := make([]lang.Sentence, len(texts))
	var (
		waiting []part
		size    int
	)
	for i, text := range texts {
		units := t.tokenizer.Tokenize(text).Tokens
		// Words take the places of their units, which are never fewer.
		sentences[i] = lang.Sentence{Text: text, Tokens: units[:0], Heads: make([]int32, 0, len(units))}
		for len(units) > 0 {
			end := partEnd(units)
			waiting, units = append(waiting, part{&sentences[i], units[:end]}), units[end:]
			if size += end; size < tokensPerRun {
				continue
			}
			if err := t.run(job, waiting); err != nil {
				return nil, err
			}
			waiting, size = waiting[:0], 0
		}
	}
	if err := t.run(job, waiting); err != nil {
		return nil, err
	}
	return sentences, nil
}

// part is a sentence's units, or some of those of a very long one.
type part struct {
	sentence *lang.Sentence
	units    []lang.Token
}

// partEnd returns how many units the next part takes. It ends at a mark if it can.
func partEnd(units []lang.Token) int {
	if len(units) <= longestPart {
		return len(units)
	}
	for end := longestPart; end > longestPart/2; end-- {
		if !units[end-1].Word {
			return end
		}
	}
	return longestPart
}

func (t *Tagger) run(job *infer.Job, parts []part) error {
	if len(parts) == 0 {
		return nil
	}
	rows := make([]infer.Row, len(parts))
	for i, p := range parts {
		rows[i].IDs = t.encoder.IDs(&lang.Sentence{Text: p.sentence.Text, Tokens: p.units})
	}
	outputs, err := t.graph.Run(job, rows)
	if err != nil {
		return err
	}
	var parser parser
	for i, p := range parts {
		t.decode(p.sentence, p.units, outputs[i], &parser)
	}
	return nil
}

// decode adds units to their sentence as tagged words with heads. The tree of a
// later part hangs from the root of the first.
func (t *Tagger) decode(sentence *lang.Sentence, units []lang.Token, output []float32, parser *parser) {
	width, earlier := t.outputs(), int32(len(sentence.Tokens))
	parser.reset()
	for start := 0; start < len(units); {
		scores := output[start*width:][:width]
		votes := scores[1:][:len(t.tags)]
		end := start + 1
		for ; end < len(units) && end-start < longestWord && units[start].Word && units[end].Word && output[end*width] > 0; end++ {
			for i, vote := range output[end*width+1:][:len(votes)] {
				votes[i] += vote
			}
		}
		token := merge(units[start:end])
		detail := DetailOf(token)
		chosen := t.tags[max(0, slices.Index(votes, slices.Max(votes)))]
		if !token.Word {
			chosen = tagByShape(token)
		}
		token.POS, detail.Tag = chosen.universal, chosen.fine
		if token.Word {
			detail.Entry = t.words.Of(token.Form)
			t.annotate(token, t.words)
		}
		parser.add(scores[1+len(t.tags):], detail.Shape == Mark)
		sentence.Tokens, start = append(sentence.Tokens, token), end
	}
	root := int32(1 + slices.Index(sentence.Heads, 0))
	for _, head := range parser.heads() {
		if head == 0 {
			sentence.Heads = append(sentence.Heads, root)
		} else {
			sentence.Heads = append(sentence.Heads, earlier+head)
		}
	}
}

// merge makes the first of a word's units stand for all of them.
func merge(units []lang.Token) lang.Token {
	word := units[0]
	if len(units) == 1 {
		return word
	}
	form := joined(units)
	lemma := form
	if slices.ContainsFunc(units, func(unit lang.Token) bool { return unit.Lemma != unit.Form }) {
		lemma = word.Lemma
		for _, unit := range units[1:] {
			lemma += " " + unit.Lemma
		}
	}
	for _, unit := range units[1:] {
		DetailOf(word).Letters += DetailOf(unit).Letters
	}
	word.Form, word.Lemma, word.End = form, lemma, units[len(units)-1].End
	return word
}

// tagByShape tags a token that is not a word.
func tagByShape(token lang.Token) tag {
	first, _ := utf8.DecodeRuneInString(token.Form)
	switch shape := DetailOf(token).Shape; {
	case shape == Number:
		return tag{"NUM", "NUM"}
	case shape == Mark && unicode.IsPunct(first) && !strings.ContainsRune("%#@", first):
		return tag{"PUNCT", "PUNCT"}
	}
	return tag{"SYM", "SYM"}
}
