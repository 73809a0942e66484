package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
	"github.com/readlevel/readlevel/worker/internal/eval"
	"github.com/readlevel/readlevel/worker/internal/files"
)

type evalCommand struct {
	Data        string           `arg:"" help:"CSV or JSON Lines with texts and their levels, such as BAREC's sentence or document file."`
	Predictions string           `short:"p" placeholder:"FILE" help:"Measure this file of IDs and levels instead of a bundle."`
	Model       string           `short:"m" help:"A bundle's name (default: the language's own)."`
	Language    string           `short:"l" help:"ar, vi or en (default: detected)."`
	Aggregate   schema.Aggregate `help:"From sentences to a document: calibrated, max, p90 or mean."`
	Encoding    string           `help:"Encoding of files with no byte-order mark (default: UTF-8)."`
	JSON        bool             `help:"Print JSON."`
}

func (c *evalCommand) Run(s *session) error {
	labelled, err := readFile(c.Data, c.Encoding, eval.ReadLabelled)
	if err != nil {
		return err
	}
	var report *eval.Report
	if c.Predictions != "" {
		report, err = readFile(c.Predictions, c.Encoding, labelled.Compare)
	} else {
		err = s.withScorer(func(sc *scorer.Scorer) (err error) {
			report, err = labelled.Evaluate(s.ctx, sc, schema.Document{Model: c.Model, Language: c.Language, Aggregate: c.Aggregate})
			return err
		})
	}
	switch {
	case err != nil:
		return err
	case c.JSON:
		return s.printJSON(report)
	}
	return printReport(s.stdout, report)
}

func readFile[T any](path, encoding string, read func(string, io.Reader) (*T, error)) (*T, error) {
	file, err := files.Open(path, encoding)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return read(path, file)
}

func printReport(out io.Writer, report *eval.Report) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if report.Model != "" {
		fmt.Fprintf(table, "Model %s\n\n", report.Model)
	}
	finest := report.Sentences
	if finest == nil {
		finest = report.Documents
	}
	coarse := slices.Sorted(maps.Keys(finest.Coarse))
	fmt.Fprint(table, "\tCOUNT\tQWK\tACCURACY\tWITHIN ONE\tDISTANCE")
	for _, name := range coarse {
		fmt.Fprintf(table, "\t%s", name)
	}
	printRow := func(unit string, m *eval.Metrics) {
		if m == nil {
			return
		}
		fmt.Fprintf(table, "\n%s\t%d\t%.1f\t%.1f\t%.1f\t%.2f", unit, m.Count, 100*m.QWK, 100*m.Accuracy, 100*m.WithinOne, m.Distance)
		for _, name := range coarse {
			fmt.Fprintf(table, "\t%.1f", 100*m.Coarse[name])
		}
	}
	printRow("sentences", report.Sentences)
	printRow("documents", report.Documents)
	fmt.Fprint(table, "\n\nGOLD LEVEL\tCOUNT\tMEAN SIGNED ERROR\n")
	for _, level := range finest.Levels {
		fmt.Fprintf(table, "%d\t%d\t%+.2f\n", level.Level, level.Count, level.SignedError)
	}
	return table.Flush()
}
