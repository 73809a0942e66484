// Command bench times parts of the scorer that its public API does not reach. The
// benchmarks in ops/bench run it, with one sentence on each line of its standard input.
package main

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/infer/onnx"
	"github.com/readlevel/readlevel/scorer/internal/model"
)

type commands struct {
	Device   onnx.Device `default:"cpu" help:"Where graphs run."`
	ModelDir string      `help:"A folder of bundles."`

	Graph    graphCommand    `cmd:"" help:"Time an Arabic bundle's graph alone, on ready batches."`
	Load     loadCommand     `cmd:"" help:"Time loading ONNX Runtime and the Arabic graph."`
	Formulas formulasCommand `cmd:"" help:"Diacritize the input, or compute its formulas, several times."`
}

// session is what every command's Run is given.
type session struct {
	models *model.Registry
	arabic *model.Language
	job    *infer.Job
	lines  []string
}

func main() {
	var c commands
	parsed := kong.Parse(&c)
	input, err := io.ReadAll(os.Stdin)
	parsed.FatalIfErrorf(err)
	s, engine := &session{lines: strings.Split(string(input), "\n")}, infer.NewEngine(infer.Options{Device: c.Device})
	s.models, err = model.NewRegistry(c.ModelDir, engine)
	parsed.FatalIfErrorf(err)
	s.arabic, err = s.models.Language("ar")
	parsed.FatalIfErrorf(err)
	s.job, err = engine.Start(context.Background(), infer.Bulk)
	parsed.FatalIfErrorf(err)
	parsed.FatalIfErrorf(parsed.Run(s))
	parsed.FatalIfErrorf(engine.Close())
}
