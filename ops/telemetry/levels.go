package telemetry

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/readlevel/readlevel/schema"
)

// Levels counts documents and sentences by language and level.
type Levels struct {
	documents, sentences metric.Int64Counter
	attributes           attributeSets[levelKey]
}

type levelKey struct {
	language, model string
	lane            string
	level           int
}

func (key levelKey) attributes() []attribute.KeyValue {
	return []attribute.KeyValue{
		attribute.String("readlevel.language", key.language), attribute.String("readlevel.model", key.model),
		attribute.String("readlevel.lane", key.lane), attribute.Int("readlevel.level", key.level),
	}
}

// Levels returns the counters of what was levelled.
func (t *Telemetry) Levels() (*Levels, error) {
	meter := t.Meters.Meter(scope)
	documents, documentsErr := meter.Int64Counter("readlevel.documents", metric.WithDescription("Documents levelled."), metric.WithUnit("{document}"))
	sentences, sentencesErr := meter.Int64Counter("readlevel.sentences", metric.WithDescription("Sentences levelled."), metric.WithUnit("{sentence}"))
	return &Levels{documents: documents, sentences: sentences}, errors.Join(documentsErr, sentencesErr)
}

// Count adds a result that has a level.
func (l *Levels) Count(ctx context.Context, lane string, result *schema.Result) {
	key := levelKey{result.Language, result.Model, lane, result.Level}
	l.documents.Add(ctx, 1, l.attributes.of(key))
	for i, sentences := range result.Distribution {
		if key.level = i + 1; sentences > 0 {
			l.sentences.Add(ctx, int64(sentences), l.attributes.of(key))
		}
	}
}
