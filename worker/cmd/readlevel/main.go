// Command readlevel says how hard a text is to read. It is the worker, and the
// command line that scores files, sends them to a worker and evaluates models.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/go-json-experiment/json"

	"github.com/readlevel/readlevel/scorer"
	"github.com/readlevel/readlevel/worker"
	"github.com/readlevel/readlevel/worker/internal/report"
)

// Exit statuses, beside 0.
const (
	statusFailed      = 1
	statusUsage       = 2
	statusAboveTarget = 3
)

type commands struct {
	Serve    serveCommand    `cmd:"" help:"Run the worker."`
	Score    scoreCommand    `cmd:"" help:"Level files, folders or standard input, with no broker."`
	Submit   submitCommand   `cmd:"" help:"Send files, folders or standard input to the workers."`
	Dead     deadCommand     `cmd:"" help:"List or replay the messages that could not be scored."`
	Eval     evalCommand     `cmd:"" help:"Measure a bundle, or a file of predictions, on labelled data."`
	Models   modelsCommand   `cmd:"" help:"List the bundles, with scale, size and device."`
	Features featuresCommand `cmd:"" help:"Write model inputs as the worker computes them, for training."`
	Setup    setupCommand    `cmd:"" help:"Install the ONNX Runtime library."`
	Version  versionCommand  `cmd:"" help:"Print the version."`
}

// session is what every command's Run is given.
type session struct {
	ctx            context.Context
	settings       *worker.Settings
	stdin          io.Reader
	stdout, stderr io.Writer
}

// status is an error that has been told already, and only sets the exit status.
type status int

func (s status) Error() string { return fmt.Sprint("exit status ", int(s)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	os.Exit(run(&session{ctx: ctx, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}, os.Args[1:]))
}

func run(s *session, args []string) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parser := kong.Must(&commands{}, kong.Name("readlevel"), kong.Writers(s.stdout, s.stderr),
		kong.Description("Says how hard a text is to read. Settings are READLEVEL_ environment variables."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(s.stderr, "readlevel: %v; see readlevel --help\n", err)
		return statusUsage
	}
	if s.settings, err = worker.LoadSettings(); err == nil {
		err = command.Run(s)
	}
	if told, ok := errors.AsType[status](err); ok {
		return int(told)
	}
	if err != nil {
		fmt.Fprintln(s.stderr, "readlevel:", err)
		return statusFailed
	}
	return 0
}

// withScorer runs use with a scorer of the session's settings.
func (s *session) withScorer(use func(*scorer.Scorer) error) error {
	s.settings.LimitMemory()
	ctx, stop := context.WithCancel(s.ctx)
	defer stop()
	go paceCollector(ctx, heapBudget(s.settings.Cores, s.settings.MemoryLimit), commandGrowth)
	sc, err := scorer.New(s.settings.ScorerOptions())
	if err != nil {
		return err
	}
	defer sc.Close()
	return use(sc)
}

// printJSON prints a value on one line.
func (s *session) printJSON(value any) error {
	line, err := json.Marshal(value, json.Deterministic(true))
	if err == nil {
		_, err = s.stdout.Write(append(report.PrintableJSON(line), '\n'))
	}
	return err
}
