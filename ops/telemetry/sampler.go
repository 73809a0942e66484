package telemetry

import (
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"golang.org/x/time/rate"
)

// unexportedTraces is how many traces a second begin sampled while spans go nowhere.
const unexportedTraces = 100

// rateLimited samples new traces up to a rate. It is for a worker that exports no
// spans, where they serve only exemplars and the readers of results, and recording
// every one would be a large part of a short document's cost.
type rateLimited struct{ limiter *rate.Limiter }

func newRateLimitedSampler() sdktrace.Sampler {
	return sdktrace.ParentBased(rateLimited{rate.NewLimiter(unexportedTraces, unexportedTraces)})
}

func (s rateLimited) ShouldSample(sdktrace.SamplingParameters) sdktrace.SamplingResult {
	if s.limiter.Allow() {
		return sdktrace.SamplingResult{Decision: sdktrace.RecordAndSample}
	}
	return sdktrace.SamplingResult{Decision: sdktrace.Drop}
}

func (rateLimited) Description() string { return "RateLimited" }
