package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

type formulasCommand struct {
	Passes     int  `default:"1" help:"Times to go over the input."`
	Diacritize bool `help:"Restore each line's marks."`
	Formulas   bool `help:"Compute each line's formulas."`
}

// Run prints the lines as it last diacritized them.
func (c *formulasCommand) Run(s *session) error {
	diacritizer, err := s.arabic.LoadDiacritizer()
	if err != nil {
		return err
	}
	diacritized := slices.Clone(s.lines)
	for range c.Passes {
		if c.Diacritize {
			restored, err := diacritizer.Diacritize(s.job, s.lines)
			if err != nil {
				return err
			}
			for i, line := range restored {
				diacritized[i] = line.Text
			}
		}
		if c.Formulas {
			for i, line := range diacritized {
				s.arabic.Formulas(s.arabic.Count(&lang.Sentence{Text: s.lines[i]}, line))
			}
		}
	}
	_, err = fmt.Println(strings.Join(diacritized, "\n"))
	return err
}
