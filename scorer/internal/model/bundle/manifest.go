package bundle

import (
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/model/decode"
)

// Format is the version of the manifest that this release reads and writes.
const Format = 1

// Manifest is a bundle's manifest.json.
type Manifest struct {
	Format   int    `json:"format"`
	Name     string `json:"name"`
	Language string `json:"language"`
	// Purpose is one line for `readlevel models`.
	Purpose string `json:"purpose"`
	// Graphs are the ONNX graphs, by name.
	Graphs map[string]GraphFiles `json:"graphs,omitzero"`
	// Levels is set in a bundle that gives levels. The others serve a language's
	// analysis, which opens them by name.
	Levels *Levels `json:"levels,omitzero"`
	// Files gives the SHA-256 of every file that the bundle reads.
	Files map[string]string `json:"files"`
}

// GraphFiles says where a graph lies and what it reads and writes.
type GraphFiles struct {
	File string `json:"file"`
	// CUDA names a graph of the same weights that suits a GPU better.
	CUDA string `json:"cuda,omitzero"`
	infer.Shape
}

// Levels says how a bundle's graphs give levels.
type Levels struct {
	// Default makes the bundle its language's choice for documents that name no
	// model. A bundle from the model folder comes before a built-in one.
	Default bool `json:"default,omitzero"`
	// Scale is whole, or only the name of a [schema.KnownScale].
	Scale schema.Scale `json:"scale"`
	// Members each give a sentence's probabilities or its score.
	Members  []Member        `json:"members"`
	Decoding decode.Decoding `json:"decoding"`
	// Trimmed says that the members were trained on sentences without their list
	// labels, enclosing quotation marks and closing punctuation, and so are given them so.
	Trimmed bool `json:"trimmed,omitzero"`
	// Head gives the calibrated document level and the grade from the members' outputs.
	Head *decode.Head `json:"head,omitzero"`
	// Aggregation gives the level from the hardest sentences' scores instead.
	Aggregation *decode.Aggregation `json:"aggregation,omitzero"`
	// Classifier gives it from a graph over windows of the text instead.
	Classifier *Classifier `json:"classifier,omitzero"`
	// Lexicon gives words their levels.
	Lexicon *Lexicon `json:"lexicon,omitzero"`
}

// Member is one sentence model of an ensemble. Its graph writes a probability
// for each level, or one number: a score on the scale.
type Member struct {
	Graph string `json:"graph"`
	Input Input  `json:"input"`
	// Weight counts in weighted fusion only.
	Weight float64 `json:"weight,omitzero"`
	// Embedding is how many more numbers the graph writes after those, for the head.
	// The head reads the first member's.
	Embedding int `json:"embedding,omitzero"`
}

// Input says how a sentence becomes a graph's row.
type Input struct {
	// Variant names the language's view that fills the graph's ids, through
	// either Tokenizer or Vocabularies.
	Variant string `json:"variant,omitzero"`
	// Tokenizer names a WordPiece tokenizer.json.
	Tokenizer string `json:"tokenizer,omitzero"`
	// Vocabularies gives one for each column of the graph's ids.
	Vocabularies []VocabularyFile `json:"vocabularies,omitzero"`
	// Lexicon adds the column "level" to the variant, with each word's level in it.
	Lexicon *Lexicon `json:"lexicon,omitzero"`
	// Features names the language's features that fill the graph's values.
	Features []string `json:"features,omitzero"`
}

// VocabularyFile numbers the values of a variant's column. Its file has one value a
// line; the first has id 2, since 0 is padding and 1 is an unknown value.
type VocabularyFile struct {
	Column string `json:"column"`
	File   string `json:"file"`
}

// Lexicon names a file with a lemma, a tab and a level on each line.
type Lexicon struct {
	File string `json:"file"`
	// Unknown is the level of a lemma that is not in the file.
	Unknown int `json:"unknown"`
	// Name, if set, is the highest level of a proper noun.
	Name int `json:"name,omitzero"`
	// Names, if set, is a file of the names that any child knows, one a line.
	Names string `json:"names,omitzero"`
}
