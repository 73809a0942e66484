package model

import (
	"maps"
	"slices"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
	"github.com/readlevel/readlevel/scorer/internal/model/decode"
)

func TestAMeanWeighsARowTheSameInOnePartOrSeveral(t *testing.T) {
	m := newMean(2)
	m.add([]float32{1, 10}, 3)
	m.add([]float32{4, 20, 6, 40}, 1)
	if got := m.appendTo([]float32{7}); !slices.Equal(got, []float32{7, 2, 15}) {
		t.Errorf("got %v", got)
	}
}

func TestADifficultTextNeverHasAPrimaryGrade(t *testing.T) {
	scale, _ := schema.KnownScale("vi-grade")
	c := Classifier{Classifier: &bundle.Classifier{Coarse: []bundle.Coarse{{Name: "band", Floors: []int{1, 1, 6}}}}}
	for why, each := range map[string]struct {
		outputs                              []float32
		lowest, highest, level, school, band int
	}{
		"an easy text keeps its grade":           {[]float32{3.2, 0.8, 0.1, 0.1}, 1, 12, 3, 1, 1},
		"the band raises the grade":              {[]float32{3.2, 0.1, 0.1, 0.8}, 1, 12, 6, 2, 3},
		"but not above the hardest sentence":     {[]float32{3.2, 0.1, 0.1, 0.8}, 1, 5, 3, 1, 2},
		"no text is easier than its sentences":   {[]float32{3.2, 0.1, 0.8, 0.1}, 10, 11, 10, 3, 2},
		"nor harder, whatever the graph may say": {[]float32{40, 0.1, 0.8, 0.1}, 2, 4, 4, 1, 2},
	} {
		level, coarse := c.Level(&decode.Document{Scale: &scale, Outputs: each.outputs, Sentences: []decode.Sentence{{Level: each.highest}, {Level: each.lowest}}}, "")
		if level != each.level || !maps.Equal(coarse, map[string]int{"school": each.school, "band": each.band}) {
			t.Errorf("%s: got %d and %v", why, level, coarse)
		}
	}
}
