package graph

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/readlevel/readlevel/scorer/batch"
	"github.com/readlevel/readlevel/scorer/onnx"
)

const (
	// cpuBudget keeps a batch's activations within a core's cache, and a draft's
	// wait for a running batch short.
	cpuBudget = 512
	gpuBudget = 32768
	// gpuRunners lets one batch be packed while another runs.
	gpuRunners = 2
)

// Options configure an engine. The zero value is ready to use.
type Options struct {
	Device onnx.Device
	// Runtime is the path of ONNX Runtime's shared library. When empty, it is
	// taken from READLEVEL_ONNXRUNTIME, or else looked for beside the binary, in
	// the user's cache and on the system path.
	Runtime string
	// BatchTokens bounds a batch's padded tokens. When 0, it suits the device.
	BatchTokens int
	// Cores is how many cores bulk work may use. When 0, it is GOMAXPROCS.
	Cores int
	// Observer, if any, is told of each batch.
	Observer batch.Observer
}

// Engine keeps graphs loaded on one device. It loads ONNX Runtime when it is
// first needed.
type Engine struct {
	// Cores are shared by the graphs on the CPU and the work that prepares their rows.
	Cores batch.Cores

	options Options
	choose  func() (onnx.Choice, error)

	mu     sync.Mutex
	graphs []*Graph
	closed bool
}

// NewEngine returns an engine with no graphs.
func NewEngine(options Options) *Engine {
	choose := sync.OnceValues(func() (onnx.Choice, error) { return onnx.Choose(options.Device, options.Runtime) })
	return &Engine{Cores: batch.NewCores(cmp.Or(options.Cores, runtime.GOMAXPROCS(0))), options: options, choose: choose}
}

// Device returns where graphs run, or why they cannot.
func (e *Engine) Device() (onnx.Choice, error) { return e.choose() }

// Source returns the ONNX file of a graph that suits a device.
type Source func(onnx.Device) ([]byte, error)

// Load puts a graph on the device and starts its batcher. Under "auto" with a
// working GPU, the graph is timed there and on the CPU and stays on the faster.
// The name stands in errors and in the observer's reports.
func (e *Engine) Load(name string, shape Shape, source Source) (*Graph, error) {
	choice, err := e.choose()
	if err != nil {
		return nil, err
	}
	g, err := e.open(name, shape, source, choice.Device)
	if choice.Device.IsGPU() && !e.options.Device.IsGPU() {
		var onCPU *Graph
		onCPU, err = e.open(name, shape, source, onnx.CPU)
		g = faster(g, onCPU)
	}
	if g == nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil, errors.Join(batch.ErrClosed, g.session.Close())
	}
	cores := e.Cores
	if g.Device.IsGPU() {
		cores = nil
	}
	g.batcher = batch.New(batch.Config[window, []float32]{
		Name: name, Budget: g.budget, Runners: g.runners, Cores: cores, Observer: e.options.Observer,
		Length: func(w window) int { return shape.length(w.Row) },
		Run:    g.infer,
	})
	e.graphs = append(e.graphs, g)
	return g, nil
}

// open returns a graph that has no batcher yet.
func (e *Engine) open(name string, shape Shape, source Source, device onnx.Device) (*Graph, error) {
	data, err := source(device)
	if err != nil {
		return nil, err
	}
	session, err := onnx.NewSession(data, device, shape.inputs())
	if err != nil {
		return nil, err
	}
	budget, runners := cpuBudget, cap(e.Cores)
	if device.IsGPU() {
		budget, runners = gpuBudget, gpuRunners
	}
	return &Graph{Shape: shape, Device: device, name: name, session: session, budget: cmp.Or(e.options.BatchTokens, budget), runners: runners}, nil
}

// faster returns the faster of two loads of a graph, either of which may be nil,
// and frees the other.
func faster(a, b *Graph) *Graph {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	if b.rate() > a.rate() {
		a, b = b, a
	}
	_ = b.session.Close() // Nothing could be done about memory that is not freed.
	return a
}

// rate estimates the sentences a second in full batches, or is 0 if the
// graph fails. Of the CPU's runners half count, since the analysis of text needs
// the other half.
func (g *Graph) rate() float64 {
	const sentenceTokens, trials = 24, 3
	rows := g.fullBatch(min(sentenceTokens, g.Window))
	quickest := time.Duration(math.MaxInt64)
	for range trials {
		start := time.Now()
		if g.Try(rows...) != nil {
			return 0
		}
		quickest = min(quickest, time.Since(start))
	}
	return float64(len(rows)*max(g.runners/2, 1)) / quickest.Seconds()
}

// CheckRuns fails if a batch has been running for so long that it has hung.
func (e *Engine) CheckRuns() error {
	const hung = 2 * time.Minute
	e.mu.Lock()
	graphs := e.graphs
	e.mu.Unlock()
	for _, g := range graphs {
		if took := g.batcher.LongestRun(); took > hung {
			return fmt.Errorf("%s: a batch has been running for %v", g.name, took.Round(time.Second))
		}
	}
	return nil
}

// Close finishes the rows that wait and frees every graph.
func (e *Engine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	var err error
	for _, g := range e.graphs {
		g.batcher.Close()
		err = errors.Join(err, g.session.Close())
	}
	e.graphs, e.closed = nil, true
	return err
}
