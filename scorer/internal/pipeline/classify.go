package pipeline

import (
	"github.com/readlevel/readlevel/scorer/internal/features"
	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// keepsAnalysisForClassifier reports whether the text is short enough for that. A
// book's analysis would take a hundred times its size, and only a sample is needed.
func (d *doc) keepsAnalysisForClassifier() bool {
	return d.model.Classifier != nil && d.Size() <= 64<<10
}

// classify runs the bundle's document classifier, if it has one, on windows of the text.
func classify(d *doc) (err error) {
	classifier := d.model.Classifier
	if classifier == nil || !classifier.Needed(d.Aggregate) {
		return nil
	}
	windows := d.windows(classifier.Window)
	rows, words := make([]infer.Row, len(windows)), make([]int, len(windows))
	for i, w := range windows {
		passage, err := d.passage(w.Sentences)
		if err != nil {
			return err
		}
		if rows[i], err = classifier.Featurize(d.job, passage); err != nil {
			return err
		}
		words[i] = w.Words
	}
	d.outputs, err = classifier.Predict(d.job, rows, words)
	return err
}

// windows covers the distinct sentences with windows of about so many words.
func (d *doc) windows(size int) []features.Window {
	indexes := d.distinct(0, len(d.sentences))
	words := make([]int, len(indexes))
	for i, at := range indexes {
		words[i] = d.sentences[at].words
	}
	return features.Windows(indexes, words, size)
}

// passage returns the analyses of some sentences, afresh if they were not kept.
func (d *doc) passage(indexes []int) ([]lang.Sentence, error) {
	var kept []lang.Sentence
	var texts []string
	for _, at := range indexes {
		if s := &d.sentences[at]; s.details != nil && s.analysis != nil {
			kept = append(kept, *s.analysis)
		} else {
			texts = append(texts, d.texts[at])
		}
	}
	if texts == nil {
		return kept, nil
	}
	return analyzeTexts(d.job, d.model.Analyzer, texts, d.model.Levels.Trimmed)
}
