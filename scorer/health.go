package scorer

import (
	"context"

	"github.com/readlevel/readlevel/scorer/internal/infer"
)

// Warm verifies, loads and runs every bundle. After it, no document waits for a
// model to load or finds one damaged.
func (s *Scorer) Warm(ctx context.Context) error {
	if _, err := s.Device(); err != nil {
		return err
	}
	return s.models.Warm(ctx)
}

// Check runs one short row through each language's default bundle, ahead of bulk
// work. It fails if inference does, if it hangs until ctx ends, or if another batch has hung.
func (s *Scorer) Check(ctx context.Context) error {
	job, err := s.engine.Start(ctx, infer.Interactive)
	if err != nil {
		return err
	}
	defer job.End()
	job.Unobserved = true
	if err := s.models.Check(job); err != nil {
		return err
	}
	return s.engine.CheckRuns()
}
