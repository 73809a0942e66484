package tagger

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAnyScoresGiveOneTree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var p parser
	for round := range 300 {
		p.reset()
		for range 1 + random.IntN(3*maxDistance) {
			outputs := make([]float32, arcOutputs)
			for i := range outputs {
				outputs[i] = float32(random.NormFloat64())
			}
			if round%10 == 0 {
				outputs[random.IntN(arcOutputs)] = float32(math.NaN())
			}
			p.add(outputs, random.IntN(30) < round%31)
		}
		heads := p.heads()
		if root := slices.Index(heads, 0); root < 0 || slices.Contains(heads[root+1:], 0) {
			t.Fatalf("round %d: %v has not one root", round, heads)
		}
		for i := range heads {
			steps := 0
			for at := int32(i + 1); at != 0; at = heads[at-1] {
				if steps++; steps > len(heads) {
					t.Fatalf("round %d: %v has a cycle", round, heads)
				}
			}
		}
	}
}

func TestTheLessSureWordYieldsInACycle(t *testing.T) {
	const left, right = 1, 1 + distanceBuckets // the scores for the nearest token on each side
	var p parser
	for _, scores := range []map[int]float32{{0: 9}, {right: 3, left: 2}, {left: 8}} {
		outputs := make([]float32, arcOutputs)
		for i, score := range scores {
			outputs[i] = score
		}
		p.add(outputs, false)
	}
	if got, want := p.heads(), []int32{0, 1, 2}; !slices.Equal(got, want) {
		t.Errorf("heads are %v, want %v", got, want)
	}
}
