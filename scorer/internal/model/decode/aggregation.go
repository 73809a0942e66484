package decode

import (
	"errors"

	"github.com/readlevel/readlevel/schema"
)

// Aggregation is a [DocumentModel]: a line through a soft maximum of the sentences'
// scores. One overrated sentence decides the plain maximum; a soft one also asks
// how many others come near it. With nil, a document has its hardest sentence's level.
type Aggregation struct {
	Intercept float64 `json:"intercept"`
	Slope     float64 `json:"slope"`
	// Softness is the temperature of the maximum, in levels.
	Softness float64 `json:"softness"`
}

// Validate reports an aggregation that cannot be computed.
func (a *Aggregation) Validate() error {
	if a != nil && (a.Slope <= 0 || a.Softness <= 0) {
		return errors.New(`the aggregation needs a "slope" and a "softness" above 0`)
	}
	return nil
}

// Level keeps the calibrated level between the median sentence's and one above the hardest's.
func (a *Aggregation) Level(d *Document, method schema.Aggregate) (int, map[string]int) {
	level, plain := d.Plain(method)
	switch {
	case plain:
	case a == nil:
		level = d.Hardest()
	default:
		fitted := rounded(a.Intercept+a.Slope*d.softMaximum(a.Softness), d.Scale.Levels())
		level = d.bound(fitted, max(d.Typical(), d.median(func(Sentence) int { return 1 })))
	}
	return level, d.Scale.Coarsen(level)
}
