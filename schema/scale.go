package schema

import (
	"errors"
	"fmt"
	"slices"
)

// Scale is an ordered set of levels, numbered from 1.
type Scale struct {
	Name string `json:"name"`
	// Labels names each level.
	Labels []string `json:"labels,omitzero"`
	// Grades gives each level's approximate school grades, where it has any.
	Grades []string `json:"grades,omitzero"`
	// Coarse gives, for each coarser scale, the highest level of each group.
	Coarse map[string][]int `json:"coarse,omitzero"`
}

// KnownScale returns a scale that a bundle may use by name alone.
func KnownScale(name string) (Scale, bool) {
	switch name {
	case "barec19":
		return Scale{
			Name: name,
			Labels: []string{
				"1-alif", "2-ba", "3-jim", "4-dal", "5-ha", "6-waw", "7-zay", "8-Ha", "9-ta", "10-ya",
				"11-kaf", "12-lam", "13-mim", "14-nun", "15-sin", "16-ayn", "17-fa", "18-sad", "19-qaf",
			},
			Grades: []string{
				"K-1", "K-1", "K-1", "K-1", "2", "2", "2", "3", "3", "4",
				"4", "5-7", "5-7", "8-11", "8-11", "12+", "12+", "12+", "12+",
			},
			Coarse: map[string][]int{
				"barec7": {4, 7, 9, 11, 13, 15, 19},
				"barec5": {7, 11, 13, 15, 19},
				"barec3": {11, 13, 19},
			},
		}, true
	case "vi-grade":
		scale := Scale{Name: name, Coarse: map[string][]int{"school": {5, 9, 12}}}
		for grade := 1; grade <= 12; grade++ {
			scale.Labels = append(scale.Labels, fmt.Sprintf("grade %d", grade))
		}
		return scale, true
	case "us-grade":
		scale := Scale{Name: name, Labels: []string{"grade K-1"}, Coarse: map[string][]int{"school": {5, 8, 12, 13}, "cefr": {1, 3, 6, 9, 12, 13}}}
		for grade := 2; grade <= 12; grade++ {
			scale.Labels = append(scale.Labels, fmt.Sprintf("grade %d", grade))
		}
		scale.Labels = append(scale.Labels, "university")
		return scale, true
	case "onestop3":
		return Scale{Name: name, Labels: []string{"elementary", "intermediate", "advanced"}}, true
	}
	return Scale{}, false
}

// Levels returns the highest level.
func (s *Scale) Levels() int { return len(s.Labels) }

// Coarsen returns a level's group on each coarser scale, or nil if there is none.
func (s *Scale) Coarsen(level int) map[string]int {
	if len(s.Coarse) == 0 {
		return nil
	}
	groups := make(map[string]int, len(s.Coarse))
	for name, tops := range s.Coarse {
		below, _ := slices.BinarySearch(tops, level)
		groups[name] = below + 1
	}
	return groups
}

// Validate reports a scale whose parts do not fit together.
func (s *Scale) Validate() error {
	if s.Name == "" || s.Levels() < 2 {
		return errors.New("a scale needs a name and at least two labels")
	}
	if len(s.Grades) > 0 && len(s.Grades) != s.Levels() {
		return fmt.Errorf("the scale has %d labels but %d grades", s.Levels(), len(s.Grades))
	}
	for name, tops := range s.Coarse {
		if len(tops) == 0 || !slices.IsSorted(tops) || tops[len(tops)-1] != s.Levels() {
			return fmt.Errorf("the groups of %q must rise and end at level %d", name, s.Levels())
		}
	}
	return nil
}
