package worker

import (
	"context"

	"github.com/readlevel/readlevel/ops/telemetry"
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
)

// countedScorer is a scorer whose batches and levels reach the telemetry.
type countedScorer struct {
	*scorer.Scorer
	levels *telemetry.Levels
}

func newCountedScorer(options scorer.Options, signals *telemetry.Telemetry) (*countedScorer, error) {
	levels, err := signals.Levels()
	if err != nil {
		return nil, err
	}
	if options.Observer, err = signals.Batches(); err != nil {
		return nil, err
	}
	s, err := scorer.New(options)
	return &countedScorer{s, levels}, err
}

func (s *countedScorer) Score(ctx context.Context, doc *schema.Document) (*schema.Result, error) {
	result, err := s.Scorer.Score(ctx, doc)
	if err == nil {
		s.levels.Count(ctx, scorer.LaneBulk, result)
	}
	return result, err
}

func (s *countedScorer) Draft(ctx context.Context, tenant string, doc *schema.Document) (*schema.Result, error) {
	result, err := s.Scorer.Draft(ctx, tenant, doc)
	if err == nil {
		s.levels.Count(ctx, scorer.LaneInteractive, result)
	}
	return result, err
}
