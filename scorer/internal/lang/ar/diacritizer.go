package ar

import (
	"fmt"

	"github.com/readlevel/readlevel/scorer/internal/features"
	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

const (
	diacriticsBundle = "ar-diacritics"
	diacriticsGraph  = "marks"
)

// diacritizer adds the marks that an author left out. It only ever inserts.
type diacritizer struct {
	analyzer *analyzer
	encoder  *features.Encoder
	graph    *infer.Graph
}

func newDiacritizer(library *bundle.Library, morphology lang.Analyzer) (lang.Diacritizer, error) {
	b, err := library.Open(diacriticsBundle)
	if err != nil {
		return nil, err
	}
	variant := lettersVariant()
	var vocabularies []bundle.VocabularyFile
	for _, column := range variant.Columns {
		// The graph reads the columns for which the bundle has a vocabulary.
		if file := column + ".txt.gz"; b.Has(file) {
			vocabularies = append(vocabularies, bundle.VocabularyFile{Column: column, File: file})
		}
	}
	d := &diacritizer{analyzer: morphology.(*analyzer)}
	if d.encoder, err = features.NewEncoder(b, variant, vocabularies); err != nil {
		return nil, err
	}
	if d.graph, err = b.Graph(diacriticsGraph); err != nil {
		return nil, err
	}
	if !d.graph.PerToken || d.graph.Outputs != markClasses || d.graph.Columns != len(vocabularies) {
		return nil, b.ManifestError(fmt.Errorf("the graph %q must read %d columns and write %d outputs for each token", diacriticsGraph, len(vocabularies), markClasses))
	}
	return d, nil
}

// Diacritize runs the graph only for texts that leave some mark in doubt.
func (d *diacritizer) Diacritize(job *infer.Job, texts []string) ([]lang.Diacritized, error) {
	vocalised := make([]lang.Diacritized, len(texts))
	var unsettled []int
	var bare []string
	for i, text := range texts {
		var settled bool
		if vocalised[i], settled = d.analyzer.fillMarks(text, nil); !settled {
			unsettled, bare = append(unsettled, i), append(bare, text)
		}
	}
	if len(unsettled) == 0 {
		return vocalised, nil
	}
	sentences, err := d.analyzer.Analyze(job, bare)
	if err != nil {
		return nil, err
	}
	rows := make([]infer.Row, len(sentences))
	for i := range sentences {
		rows[i].IDs = d.encoder.IDs(&sentences[i])
	}
	scores, err := d.graph.Run(job, rows)
	if err != nil {
		return nil, err
	}
	for row, i := range unsettled {
		vocalised[i], _ = d.analyzer.fillMarks(texts[i], scores[row])
	}
	return vocalised, nil
}
