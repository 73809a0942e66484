package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"log/slog"
	"sync"

	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/consumers/client"
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/worker/internal/files"
	"github.com/readlevel/readlevel/worker/internal/report"
)

type submitCommand struct {
	resultFlags
	Wait   bool   `short:"w" help:"Wait for the results, and print them as score does."`
	Tenant string `default:"default" help:"Whose subjects to use."`
	Inbox  string `placeholder:"PREFIX" help:"The inbox prefix that the tenant's permissions allow (default: _INBOX.<tenant>)."`
}

// Validate is called by the parser of the command line.
func (c *submitCommand) Validate() error {
	if !c.Wait && (c.CSV || c.HTML || c.Sentences) {
		return errors.New("--csv, --html and --sentences print results, so they need --wait")
	}
	return client.CheckTenant(c.Tenant)
}

func (c *submitCommand) Run(s *session) error {
	inputs, err := c.read(s, c.defaults())
	if err != nil {
		return err
	}
	inbox := client.Inbox(c.Tenant)
	if c.Inbox != "" {
		inbox = nats.CustomInboxPrefix(c.Inbox)
	}
	conn, err := s.connect(inbox)
	if err != nil {
		return err
	}
	defer conn.Close()
	notices := &waitNotices{out: s.stderr, told: map[string]bool{}}
	sender, err := client.New(conn, client.Options{Tenant: c.Tenant, Prefix: s.settings.Prefix, Domain: s.settings.Domain, OnFull: notices.tell})
	if err != nil {
		return err
	}
	defer sender.Close()
	var watching sync.WaitGroup
	defer watching.Wait()
	ctx, stop := context.WithCancel(s.ctx)
	defer stop()
	watching.Go(func() { notices.watchWorkers(ctx, sender) })
	if !c.Wait {
		return c.queue(s, counted(notices, sender.Submit), inputs)
	}
	p := c.printer(s)
	return p.finish(inOrder(s.ctx, inputs, c.withText(counted(notices, sender.Score)), p.print))
}

// queue submits the inputs, and prints the seq that each one's result will carry.
func (c *submitCommand) queue(s *session, submit func(context.Context, *schema.Document) (client.Receipt, error), inputs iter.Seq[files.Input]) error {
	p := c.printer(s)
	if !c.JSON {
		p.report = receiptLines{p.progress.around(s.stdout)}
	}
	return p.finish(inOrder(s.ctx, inputs, submit, func(input files.Input, receipt client.Receipt, err error) error {
		queued := schema.NewResult(input.Document)
		queued.Seq = receipt.Seq
		return p.print(input, queued, err)
	}))
}

// receiptLines reports documents that have a seq but no level yet.
type receiptLines struct{ out io.Writer }

func (r receiptLines) Write(name string, _ schema.Offsets, result *schema.Result) error {
	outcome := fmt.Sprint("queued as seq ", result.Seq)
	if result.Error != nil {
		outcome = fmt.Sprintf("not sent (%s): %s", result.Error.Code, result.Error.Message)
	}
	_, err := fmt.Fprintln(r.out, report.Printable(cmp.Or(result.ID, name)+": "+outcome))
	return err
}

func (receiptLines) Close() error { return nil }

// connect joins the workers' NATS server, and tells standard error of outages.
func (s *session) connect(options ...nats.Option) (*nats.Conn, error) {
	return s.settings.Connect(slog.New(slog.NewTextHandler(s.stderr, nil)), options...)
}
