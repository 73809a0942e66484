package eval

import (
	"context"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/readlevel/readlevel/schema"
)

// documentsAtOnce is enough to fill batches.
const documentsAtOnce = 32

// Scorer levels documents, and knows the scale of the model that a result names.
type Scorer interface {
	Score(context.Context, *schema.Document) (*schema.Result, error)
	Scale(model string) *schema.Scale
}

// Report gives the metrics for whichever of sentences and documents have gold
// levels. A document of labelled sentences has the level of its hardest.
type Report struct {
	Model     string   `json:"model,omitzero"`
	Sentences *Metrics `json:"sentences,omitzero"`
	Documents *Metrics `json:"documents,omitzero"`
}

// Evaluate scores the labelled texts, with the fields of options that are set.
// A text that is refused fails the whole, since leaving it out would flatter.
func (l *Labelled) Evaluate(ctx context.Context, scorer Scorer, options schema.Document) (*Report, error) {
	groups := l.documents()
	results := make([]*schema.Result, len(groups))
	scoring, ctx := errgroup.WithContext(ctx)
	scoring.SetLimit(documentsAtOnce)
	for i, group := range groups {
		scoring.Go(func() (err error) {
			doc := l.document(group, options)
			if results[i], err = scorer.Score(ctx, doc); err != nil {
				return fmt.Errorf("%s: %w", doc.ID, err)
			}
			return nil
		})
	}
	if err := scoring.Wait(); err != nil {
		return nil, err
	}
	model, given, whole := results[0].Model, make([]int, len(l.items)), make([]int, len(groups))
	for i, result := range results {
		if result.Model != model {
			return nil, fmt.Errorf("%s is levelled by %s, but earlier rows by %s; evaluate one language at a time", result.ID, result.Model, model)
		}
		whole[i] = result.Level
		for j, index := range groups[i] {
			given[index] = result.Sentences[j].Level
		}
	}
	report, err := l.report(scorer.Scale(model), given, whole)
	if err == nil {
		report.Model = model
	}
	return report, err
}

// Compare measures a file of predictions, which has a column of IDs and one of
// levels. A document of predicted sentences is given the level of its hardest.
func (l *Labelled) Compare(name string, file io.Reader) (*Report, error) {
	var scale schema.Scale
	if l.barec {
		scale, _ = schema.KnownScale("barec19")
	}
	predicted, err := readPredictions(name, file, &scale)
	if err != nil {
		return nil, err
	}
	groups := l.documents()
	given, whole := make([]int, len(l.items)), make([]int, len(groups))
	for i, group := range groups {
		for _, index := range group {
			each := l.items[index]
			if given[index] = predicted[each.id]; given[index] == 0 {
				return nil, fmt.Errorf("%s has no prediction for the ID %.40q of %s:%d; give one for every row", name, each.id, l.name, each.line)
			}
			whole[i] = max(whole[i], given[index])
		}
	}
	return l.report(&scale, given, whole)
}

func readPredictions(name string, file io.Reader, scale *schema.Scale) (map[string]int, error) {
	levels := column{"prediction", "level", "label"}
	t, err := readTable(name, file, idColumn(), levels)
	if err != nil {
		return nil, err
	}
	ids, cells, predicted := idColumn().find(t.header), levels.find(t.header), map[string]int{}
	for _, r := range t.rows {
		id := r.cell(ids)
		if id == "" || predicted[id] != 0 {
			return nil, fmt.Errorf("%s:%d: the ID %.40q is empty or stands twice; give each row its own", name, r.line, id)
		}
		if predicted[id], err = level(name, r.line, r.cell(cells), scale); err != nil {
			return nil, err
		}
	}
	return predicted, nil
}

// report measures the levels given to each item and to each whole document.
func (l *Labelled) report(scale *schema.Scale, given, whole []int) (*Report, error) {
	var sentences, documents []Pair
	for i, group := range l.documents() {
		hardest := 0
		for _, index := range group {
			gold, err := level(l.name, l.items[index].line, l.items[index].label, scale)
			if err != nil {
				return nil, err
			}
			hardest = max(hardest, gold)
			if l.unit == sentenceRows {
				sentences = append(sentences, Pair{gold, given[index]})
			}
		}
		if l.unit != sentenceRows || l.grouped {
			documents = append(documents, Pair{hardest, whole[i]})
		}
	}
	return &Report{Sentences: Measure(sentences, scale), Documents: Measure(documents, scale)}, nil
}
