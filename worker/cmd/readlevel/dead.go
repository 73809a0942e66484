package main

import (
	"cmp"
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/worker/internal/report"
)

type deadCommand struct {
	List   deadListCommand   `cmd:"" help:"List the messages that could not be scored, and why."`
	Replay deadReplayCommand `cmd:"" help:"Send dead letters again as new documents, and remove them."`
}

// letterFlags choose dead letters.
type letterFlags struct {
	Letters []uint64    `arg:"" optional:"" name:"letter" help:"Numbers from the list's first column (default: all)."`
	Tenant  string      `help:"Only this tenant's."`
	Code    schema.Code `help:"Only those with this error code, such as attempts_exhausted."`
}

// each calls take with the chosen letters.
func (f *letterFlags) each(s *session, take func(*consumers.DeadLetterQueue, *consumers.DeadLetter) error) error {
	conn, err := s.connect()
	if err != nil {
		return err
	}
	defer conn.Close()
	queue, err := consumers.OpenDeadLetterQueue(s.ctx, conn, s.settings.Config)
	if err != nil {
		return err
	}
	found := false
	for letter, err := range queue.Letters(s.ctx, consumers.DeadLetterFilter{Seqs: f.Letters, Tenant: f.Tenant, Code: f.Code}) {
		if err == nil {
			err = take(queue, letter)
		}
		if err != nil {
			return err
		}
		found = true
	}
	if !found {
		fmt.Fprintln(s.stderr, "no dead letters")
	}
	return nil
}

type deadListCommand struct {
	letterFlags
	JSON bool `help:"Print one JSON object a line."`
}

func (c *deadListCommand) Run(s *session) error {
	if c.JSON {
		return c.each(s, func(_ *consumers.DeadLetterQueue, letter *consumers.DeadLetter) error { return s.printJSON(letter) })
	}
	table, heading := tabwriter.NewWriter(s.stdout, 0, 0, 2, ' ', 0), "LETTER\tTIME\tTENANT\tSEQ\tID\tCODE\tREASON\n"
	err := c.each(s, func(_ *consumers.DeadLetterQueue, l *consumers.DeadLetter) error {
		_, err := fmt.Fprintf(table, "%s%d\t%s\t%s\t%d\t%.60s\t%s\t%s\n", heading, l.Seq, l.Time.UTC().Format(time.RFC3339), report.Printable(l.Tenant),
			l.DocumentSeq, report.Printable(cmp.Or(l.ID, "-")), report.Printable(string(l.Error.Code)), report.Printable(l.Error.Message))
		heading = ""
		return err
	})
	return cmp.Or(table.Flush(), err)
}

type deadReplayCommand struct{ letterFlags }

// Run goes on past a letter whose body is gone, and leaves that one in place.
func (c *deadReplayCommand) Run(s *session) error {
	var failed error
	err := c.each(s, func(queue *consumers.DeadLetterQueue, letter *consumers.DeadLetter) error {
		seq, err := queue.Replay(s.ctx, letter)
		if _, bodyGone := errors.AsType[*schema.Error](err); bodyGone {
			failed = status(statusFailed)
			_, err = fmt.Fprintf(s.stderr, "letter %d: not sent: %s\n", letter.Seq, report.Printable(err.Error()))
		} else if err == nil {
			_, err = fmt.Fprintf(s.stdout, "letter %d: queued as seq %d\n", letter.Seq, seq)
		}
		return err
	})
	return cmp.Or(err, failed)
}
