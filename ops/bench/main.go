// Command bench times readlevel beside its peers in one run, on the same
// sentences, and prints ratios. docs/performance.md explains each section.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/readlevel/readlevel/ops/internal/testbed"
	"github.com/readlevel/readlevel/scorer"
)

type flags struct {
	Sections []string      `arg:"" optional:"" help:"Any of ${sections} (default: all but gpu and soak)."`
	Data     string        `type:"existingdir" help:"The data folder to take real sentences from (default: made-up ones)."`
	Device   scorer.Device `default:"cpu" help:"Where readlevel and its peer run."`
	Python   string        `default:".cache/venv/bin/python" help:"A Python that has the trainer."`
	Programs string        `type:"existingdir" help:"A folder with readlevel, nats-server and scorer-bench (default: build them)."`
	Baseline string        `default:"2bb08df" help:"The commit that the baseline section compares with."`
	Each     time.Duration `default:"3s" help:"About how long each timing lasts."`
	Soak     time.Duration `default:"20m" help:"How long the soak lasts."`
}

// bench is one run.
type bench struct {
	flags
	ctx     context.Context
	testbed *testbed.Env
	// scorerBench is the path of the program in scorer/internal/bench.
	scorerBench string
	corpora     map[string]*corpus
	peers       map[string]*peer
	// failed is set by a check of correctness. A missed ratio only shows.
	failed error
}

type section struct {
	name      string
	run       func(*bench) error
	byDefault bool
}

func sections() []section {
	return []section{
		{"arabic", (*bench).arabic, true}, {"languages", (*bench).languages, true}, {"options", (*bench).options, true},
		{"telemetry", (*bench).telemetry, true}, {"drafts", (*bench).drafts, true}, {"command", (*bench).command, true},
		{"files", (*bench).files, true}, {"baseline", (*bench).baseline, true}, {"http", (*bench).http, true},
		{"imported", (*bench).imported, true}, {"gpu", (*bench).gpu, false}, {"soak", (*bench).soak, false},
	}
}

func main() {
	var names []string
	for _, s := range sections() {
		names = append(names, s.name)
	}
	b := &bench{corpora: map[string]*corpus{}, peers: map[string]*peer{}}
	parsed := kong.Parse(&b.flags, kong.Vars{"sections": strings.Join(names, ", ")})
	for _, name := range b.Sections {
		if !slices.Contains(names, name) {
			parsed.Fatalf("there is no section %q; see --help", name)
		}
	}
	parsed.FatalIfErrorf(b.run())
}

func (b *bench) run() (err error) {
	var stop func()
	b.ctx, stop = signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if b.testbed, err = testbed.New(testbed.In(b.Programs)); err != nil {
		return err
	}
	defer b.testbed.Close()
	b.scorerBench = filepath.Join(cmp.Or(b.Programs, b.testbed.Folder), "scorer-bench")
	if b.Programs == "" {
		if printed, err := exec.CommandContext(b.ctx, "go", "build", "-trimpath", "-o", b.scorerBench, "./scorer/internal/bench").CombinedOutput(); err != nil {
			return fmt.Errorf("go build: %w\n%s", err, printed)
		}
		if b.testbed.Programs, err = testbed.Build(b.ctx, b.testbed.Folder); err != nil {
			return err
		}
	}
	fmt.Printf("%d cores, device %s. Sender, server and worker share the cores.\n", runtime.GOMAXPROCS(0), b.Device)
	if b.Data == "" {
		fmt.Println("The sentences are made up from few words, which flatters word caches. Give DATA for real ones.")
	}
	for _, s := range sections() {
		if slices.Contains(b.Sections, s.name) || len(b.Sections) == 0 && s.byDefault {
			fmt.Printf("\n%s\n", s.name)
			if err := s.run(b); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return b.failed
}

func show(what, format string, args ...any) {
	fmt.Printf("  %-62s %s\n", what, fmt.Sprintf(format, args...))
}

// atLeast shows a ratio beside its goal, and reports whether that is met.
func atLeast(what string, ratio, goal float64) bool {
	return judge(what, ratio, "at least", goal, ratio >= goal)
}

func atMost(what string, ratio, goal float64) bool {
	return judge(what, ratio, "at most", goal, ratio <= goal)
}

func judge(what string, value float64, bound string, goal float64, met bool) bool {
	verdict := "met"
	if !met {
		verdict = "MISSED"
	}
	show("> "+what, "%9.4g  (%s %g: %s)", value, bound, goal, verdict)
	return met
}

// require makes the run fail unless a check holds.
func (b *bench) require(held bool, what string) {
	if !held {
		b.failed = errors.Join(b.failed, errors.New(what))
	}
}

// rate is how much text was levelled in how long.
type rate struct {
	sentences, words int
	took             time.Duration
}

func (r rate) wordsASecond() float64     { return float64(r.words) / r.took.Seconds() }
func (r rate) sentencesASecond() float64 { return float64(r.sentences) / r.took.Seconds() }

// over compares by words, since no two timings hold quite the same sentences.
func (r rate) over(other rate) float64 { return r.wordsASecond() / other.wordsASecond() }

func (r rate) String() string {
	return fmt.Sprintf("%9.0f sentences/s %9.0f words/s", r.sentencesASecond(), r.wordsASecond())
}
