package pipeline

import (
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/features"
	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// ExportOptions choose what [Pipeline.Export] gives. The scorer's FeatureOptions
// describe them.
type ExportOptions struct {
	Variants                               []string
	Tokens, Describe, Inputs, Scores, Trim bool
	Windows                                []int
}

func (o *ExportOptions) needsExtractor() bool { return o.Describe || len(o.Windows) > 0 }

// Export is a document as the models see it, for training them.
type Export struct {
	ID           string             `json:"id"`
	Language     string             `json:"language"`
	Features     map[string]float32 `json:"features,omitzero"`
	FeatureNames []string           `json:"feature_names,omitzero"`
	Summary      map[string]float64 `json:"summary,omitzero"`
	Sentences    []ExportedSentence `json:"sentences"`
	Windows      []exportedWindow   `json:"windows,omitzero"`
}

// ExportedSentence is a sentence as the models see it.
type ExportedSentence struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
	// Words is 0 where only raw variants were asked for.
	Words  int             `json:"words"`
	Tokens []exportedToken `json:"tokens,omitzero"`
	// Variants holds the values of each variant, by column.
	Variants map[string]map[string][]string `json:"variants,omitzero"`
	// Features are in the order of the document's FeatureNames.
	Features []float32   `json:"features,omitzero"`
	Inputs   []infer.Row `json:"inputs,omitzero"`

	Level      int      `json:"level,omitzero"`
	Score      *float64 `json:"score,omitzero"`
	Confidence float32  `json:"confidence,omitzero"`
}

type exportedWindow struct {
	// Size is the words that were asked for.
	Size      int       `json:"size"`
	Sentences []int     `json:"sentences"`
	Features  []float32 `json:"features"`
}

// exportedToken is a word, a number or a mark. Its offsets are counted as a result's.
type exportedToken struct {
	Start    int      `json:"start"`
	End      int      `json:"end"`
	Form     string   `json:"form"`
	Lemma    string   `json:"lemma"`
	POS      string   `json:"pos"`
	Word     bool     `json:"word"`
	Segments []string `json:"segments,omitzero"`
	// Head counts from 1, with 0 for the root.
	Head *int32 `json:"head,omitzero"`
}

// exporter holds the stages that follow split in an export.
type exporter struct {
	ExportOptions
	Export
	variants []lang.Variant
	analyses []lang.Sentence
}

// Export returns what the models would be given for a document. It needs no level
// bundle unless the options ask for one's inputs or scores, and it believes a
// stated language.
func (p *Pipeline) Export(job *infer.Job, document *schema.Document, options ExportOptions) (*Export, error) {
	e := &exporter{ExportOptions: options}
	stages := []stage{extract, p.skip, p.identify}
	if document.Language != "" {
		stages[2] = func(d *doc) (err error) {
			d.language, err = p.models.Language(d.Language)
			return err
		}
	}
	if options.Inputs || options.Scores || document.Model != "" {
		stages = append(stages, p.chooseModel, readOptions)
	}
	stages = append(stages, split, p.skipForeign, e.analyze, e.addSentences, e.addFeatures)
	if options.Scores {
		stages = append(stages, eachChunk(analyze, featurize, predict, annotate), classify, aggregate, e.addScores)
	}
	return &e.Export, (&doc{Document: document, job: job, files: p.files}).run(stages...)
}

// analyze needs no bundle if only raw variants are asked for.
func (e *exporter) analyze(d *doc) (err error) {
	needed := e.Tokens || e.Inputs || e.needsExtractor()
	findVariant, trim := d.language.Variant, e.Trim
	if d.model != nil {
		findVariant, trim = d.model.Variant, d.model.Levels.Trimmed
	}
	for _, name := range e.Variants {
		variant, err := findVariant(name)
		if err != nil {
			return schema.Errorf(schema.UnsupportedOption, "%v", err)
		}
		e.variants, needed = append(e.variants, variant), needed || !variant.Raw
	}
	var analyzer lang.Analyzer = noAnalysis{}
	if needed {
		if analyzer, err = d.language.LoadAnalyzer(); err != nil {
			return err
		}
	}
	e.analyses, err = analyzeTexts(d.job, analyzer, d.texts, trim)
	return err
}

// noAnalysis gives sentences that have only their text.
type noAnalysis struct{}

func (noAnalysis) Analyze(_ *infer.Job, texts []string) ([]lang.Sentence, error) {
	sentences := make([]lang.Sentence, len(texts))
	for i, text := range texts {
		sentences[i].Text = text
	}
	return sentences, nil
}

func (e *exporter) addSentences(d *doc) error {
	e.ID, e.Language, e.Sentences = d.ID, d.language.Code, make([]ExportedSentence, len(e.analyses))
	d.sentences = make([]sentence, len(e.analyses))
	for i := range e.analyses {
		analysis, s := &e.analyses[i], &e.Sentences[i]
		d.sentences[i].words, d.sentences[i].key = analysis.Words(), keyOf(analysis)
		s.Text, s.Words, s.Variants = d.texts[i], analysis.Words(), map[string]map[string][]string{}
		s.Start, s.End = d.offsets(i)
		for v, name := range e.Variants {
			s.Variants[name] = columnsOf(e.variants[v], analysis)
		}
		if e.Tokens {
			s.Tokens = exportTokens(d, i, analysis)
		}
	}
	if e.Inputs {
		for _, rows := range d.model.Featurize(e.analyses) {
			for i, row := range rows {
				e.Sentences[i].Inputs = append(e.Sentences[i].Inputs, row)
			}
		}
	}
	return nil
}

func columnsOf(variant lang.Variant, analysis *lang.Sentence) map[string][]string {
	values, columns := variant.Append(nil, analysis), map[string][]string{}
	for c, name := range variant.Columns {
		column := make([]string, 0, len(values)/len(variant.Columns))
		for at := c; at < len(values); at += len(variant.Columns) {
			column = append(column, values[at])
		}
		columns[name] = column
	}
	return columns
}

func exportTokens(d *doc, index int, analysis *lang.Sentence) []exportedToken {
	tokens := make([]exportedToken, len(analysis.Tokens))
	for i, token := range analysis.Tokens {
		tokens[i] = exportedToken{Form: token.Form, Lemma: token.Lemma, POS: token.POS, Word: token.Word, Segments: token.Segments}
		tokens[i].Start, tokens[i].End = d.offsetsWithin(index, analysis.Offset+token.Start, analysis.Offset+token.End)
		if analysis.Heads != nil {
			tokens[i].Head = &analysis.Heads[i]
		}
	}
	return tokens
}

func (e *exporter) addFeatures(d *doc) error {
	if !e.needsExtractor() {
		return nil
	}
	load := d.language.LoadExtractor
	if d.model != nil {
		load = d.model.LoadExtractor
	}
	extractor, err := load()
	if err != nil {
		return err
	}
	e.FeatureNames = extractor.Names()
	if e.Describe {
		e.Features = features.ByName(extractor, e.analyses)
		for i := range e.analyses {
			e.Sentences[i].Features = extractor.Extract(e.analyses[i : i+1])
		}
	}
	for _, size := range e.ExportOptions.Windows {
		for _, w := range d.windows(size) {
			passage := make([]lang.Sentence, len(w.Sentences))
			for i, at := range w.Sentences {
				passage[i] = e.analyses[at]
			}
			e.Export.Windows = append(e.Export.Windows, exportedWindow{Size: size, Sentences: w.Sentences, Features: extractor.Extract(passage)})
		}
	}
	return nil
}

func (e *exporter) addScores(d *doc) error {
	e.Summary = d.evidence.Summary()
	for i := range d.sentences {
		s, out := &d.sentences[i], &e.Sentences[i]
		out.Words, out.Level, out.Score, out.Confidence = s.words, s.Level, &s.Score, s.Confidence
	}
	return nil
}
