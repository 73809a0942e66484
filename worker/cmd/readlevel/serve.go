package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"

	"go.opentelemetry.io/otel"

	"github.com/readlevel/readlevel/worker"
)

type serveCommand struct {
	Submit []string `placeholder:"PATH" help:"Once serving, send these files or folders through JetStream and print their levels."`
}

func (c *serveCommand) Run(s *session) error {
	log := s.settings.Logger(s.stderr)
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("telemetry reports an error", "error", err) }))
	for _, name := range worker.UnknownVariables() {
		log.Warn("there is no such setting; check its spelling", "variable", name)
	}
	s.settings.LimitMemory()
	go paceCollector(s.ctx, heapBudget(s.settings.Cores, s.settings.MemoryLimit), workerGrowth)
	// Bulk work keeps to its cores, and the others stay free for NATS and drafts.
	runtime.GOMAXPROCS(s.settings.Cores + 1 + s.settings.Cores/4)
	w, err := worker.Start(s.ctx, s.settings, log)
	if err != nil {
		if s.ctx.Err() != nil {
			return nil // It was told to stop.
		}
		return err
	}
	var greeting sync.WaitGroup
	defer greeting.Wait()
	ctx, stop := context.WithCancel(s.ctx)
	defer stop()
	greeting.Go(func() {
		if err := c.submit(ctx, *s, w); err != nil && ctx.Err() == nil {
			log.Warn("not every file was levelled", "error", err)
		}
		if w.Editor != "" {
			fmt.Fprintln(s.stdout, "The editor is at", w.Editor)
		}
	})
	return w.Run(ctx)
}

// submit runs `submit --wait` against the worker's own server.
func (c *serveCommand) submit(ctx context.Context, s session, w *worker.Worker) error {
	if len(c.Submit) == 0 {
		return nil
	}
	settings := *s.settings
	settings.Listen = strings.TrimPrefix(w.NATS, "nats://") // The port may have been 0.
	s.ctx, s.settings = ctx, &settings
	submit := submitCommand{Wait: true, Tenant: "default"}
	submit.Files = c.Submit
	defer fmt.Fprintf(s.stdout, "\nServing at %s until Ctrl-C. Try: %s submit --wait FILE\n", w.NATS, os.Args[0])
	return submit.Run(&s)
}
