package worker

import (
	"math"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// LimitMemory fills in READLEVEL_MEMORY_LIMIT, if that is unset, with the least of the
// container's limit, the machine's memory and five quarters of GOMEMLIMIT. It then
// keeps Go's heap within four fifths of the limit; the rest is for ONNX Runtime.
func (s *Settings) LimitMemory() {
	goLimit := debug.SetMemoryLimit(-1)
	if s.MemoryLimit == 0 {
		limit := uint64(goLimit) / 4 * 5
		for _, source := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
			if bytes, err := source(); err == nil {
				limit = min(limit, bytes)
			}
		}
		s.MemoryLimit = int64(min(limit, math.MaxInt64))
	}
	debug.SetMemoryLimit(min(goLimit, s.MemoryLimit/5*4))
}
