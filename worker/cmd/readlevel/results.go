package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/worker/internal/files"
	"github.com/readlevel/readlevel/worker/internal/report"
)

// resultFlags are the arguments of every command that prints results.
type resultFlags struct {
	inputFlags
	Target         *int             `short:"t" placeholder:"LEVEL" help:"Mark what lies above this level, and exit with status 3 if a document does."`
	TargetGrade    *int             `short:"g" placeholder:"GRADE" help:"The same for a school grade, from 0 to 13, in any language."`
	KnownWords     []string         `short:"k" placeholder:"WORD" help:"Words that the reader knows, such as names. They count as easy."`
	KnownWordsFile wordList         `placeholder:"FILE" help:"The same from a UTF-8 file, one word or name a line."`
	Include        []schema.Include `short:"i" help:"Any of words, reasons, suggestions, formulas, diacritics, features, probabilities and text."`
	Aggregate      schema.Aggregate `help:"From sentences to the document: calibrated, max, p90 or mean."`
	Sentences      bool             `short:"s" help:"Show each sentence in the table, or give each a CSV row."`
	JSON           bool             `xor:"output" help:"Print one result a line."`
	CSV            bool             `xor:"output" help:"Print CSV that spreadsheets open safely."`
	HTML           bool             `xor:"output" help:"Print a self-contained HTML report."`
}

func (f *resultFlags) defaults() schema.Document {
	doc := f.inputFlags.defaults()
	doc.Target, doc.Include, doc.Aggregate = f.Target, f.Include, f.Aggregate
	doc.TargetGrade, doc.KnownWords = f.TargetGrade, slices.Concat(f.KnownWords, f.KnownWordsFile.words)
	return doc
}

// scoreFunc levels a document, in this process or through the workers.
type scoreFunc func(context.Context, *schema.Document) (*schema.Result, error)

// withText makes score return the sentences' text and reasons, if the output shows them.
func (f *resultFlags) withText(score scoreFunc) scoreFunc {
	if f.JSON || !f.Sentences && !f.HTML {
		return score
	}
	return func(ctx context.Context, doc *schema.Document) (*schema.Result, error) {
		asked := *doc
		asked.Include = report.Include(doc)
		return score(ctx, &asked)
	}
}

// printer prints results as they come, and keeps the exit status that they earn.
type printer struct {
	report              report.Writer
	progress            *progress
	failed, aboveTarget error
}

func (f *resultFlags) printer(s *session) *printer {
	p := &printer{progress: newProgress(s, f.Files)}
	switch out := p.progress.around(s.stdout); {
	case f.JSON:
		p.report = report.NewJSON(out)
	case f.CSV:
		p.report = report.NewCSV(out, f.Sentences)
	case f.HTML:
		p.report = report.NewHTML(out)
	default:
		p.report = report.NewTable(out, f.Sentences)
	}
	return p
}

// print prints an input's result, or the error that stands in its place.
func (p *printer) print(input files.Input, result *schema.Result, err error) error {
	if err != nil {
		result = schema.Failed(input.Document, err)
	}
	if result.Error != nil {
		p.failed = status(statusFailed)
	}
	if result.Target != nil && !result.Target.Met {
		p.aboveTarget = status(statusAboveTarget)
	}
	defer p.progress.add(input.Bytes)
	return p.report.Write(input.Name, input.Document.Offsets, result)
}

// finish ends the report, and returns the run's error or else its exit status.
func (p *printer) finish(err error) error {
	p.progress.clear()
	return cmp.Or(err, p.report.Close(), p.failed, p.aboveTarget)
}
