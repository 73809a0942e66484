package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/readlevel/readlevel/scorer"
)

type modelsCommand struct {
	JSON bool   `help:"Print one JSON object a line."`
	Copy string `and:"copy" placeholder:"NAME" help:"Write out this bundle, or a language's default one, instead of listing."`
	To   string `and:"copy" type:"path" placeholder:"DIR" help:"The new folder for --copy."`
}

// Run loads every bundle first, so it also checks a model folder.
func (c *modelsCommand) Run(s *session) error {
	return s.withScorer(func(sc *scorer.Scorer) error {
		if c.Copy != "" {
			return sc.CopyBundle(c.Copy, c.To)
		}
		if err := sc.Warm(s.ctx); err != nil {
			return err
		}
		if !c.JSON {
			return printModels(s, sc.Models())
		}
		for _, model := range sc.Models() {
			if err := s.printJSON(model); err != nil {
				return err
			}
		}
		return nil
	})
}

func printModels(s *session, models []scorer.Model) error {
	table := tabwriter.NewWriter(s.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "MODEL\tLANGUAGE\tSCALE\tSIZE\tDEVICE\tFROM\tPURPOSE")
	for _, m := range models {
		language, scale, from := m.Language, "-", "folder"
		if m.Default {
			language += " (default)"
		}
		if m.Scale != nil {
			scale = fmt.Sprintf("%s (1-%d)", m.Scale.Name, m.Scale.Levels())
		}
		if m.BuiltIn {
			from = "built in"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%.1f MiB\t%s\t%s\t%s\n", m.ID, language, scale, float64(m.Bytes)/(1<<20), m.Device, from, m.Purpose)
	}
	return table.Flush()
}
