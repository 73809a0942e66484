// Package infer runs ONNX graphs for many documents at once. It cuts long rows
// into windows, joins the rows of concurrent jobs into batches, and shares the cores
// between those batches and the jobs' own work. A [Limiter] admits the work, and
// the engine's one scheduler runs it.
//
// It may import onnx, and knows nothing of languages or levels.
package infer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/readlevel/readlevel/scorer/internal/infer/onnx"
)

const (
	// cpuBudget keeps a batch's activations within a core's cache, and a draft's
	// wait for a running batch short.
	cpuBudget = 512
	gpuBudget = 32768
	// smallGPUBudget is for a graph that is not large. Its activations take far more of the
	// device's memory than its weights, and it outruns the analysis of text anyway.
	smallGPUBudget = 8192
	// gpuBatches is how many batches a graph has under way on a GPU, so that one is
	// prepared while another runs.
	gpuBatches = 2
)

// Options configure an engine, as the scorer's options of the same names do.
type Options struct {
	Device      onnx.Device
	Runtime     string
	BatchTokens int
	Cores       int
	Observer    Observer
}

// Engine keeps graphs loaded on one device. It loads ONNX Runtime when that is
// first needed.
type Engine struct {
	options   Options
	choose    func() (onnx.Choice, error)
	scheduler *scheduler

	mu     sync.Mutex
	graphs []*Graph
	closed bool
}

// NewEngine returns an engine with no graphs.
func NewEngine(options Options) *Engine {
	options.Cores = cmp.Or(options.Cores, runtime.GOMAXPROCS(0))
	choose := sync.OnceValues(func() (onnx.Choice, error) { return onnx.Choose(options.Device, options.Runtime) })
	return &Engine{options: options, choose: choose, scheduler: newScheduler(options.Cores, options.Observer)}
}

// Device returns where graphs run, or why they cannot.
func (e *Engine) Device() (onnx.Choice, error) { return e.choose() }

// Start returns a job once it may run. The caller must call [Job.End].
func (e *Engine) Start(ctx context.Context, lane Lane) (*Job, error) {
	j := e.scheduler.newJob(ctx, lane)
	return j, j.acquire()
}

// Source returns the ONNX file of a graph that suits a device.
type Source func(onnx.Device) ([]byte, error)

// Load puts a graph on the device. Under "auto" with a working GPU, the graph is
// timed there and on the CPU and stays on the faster. The name appears in errors
// and in the observer's reports.
func (e *Engine) Load(name string, shape Shape, source Source) (*Graph, error) {
	choice, err := e.choose()
	if err != nil {
		return nil, err
	}
	g, err := e.open(name, shape, source, choice.Device)
	if choice.Device.IsGPU() && !e.options.Device.IsGPU() {
		g, err = e.fasterWithCPU(g, err, func() (*Graph, error) { return e.open(name, shape, source, onnx.CPU) })
	}
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil, errors.Join(ErrClosed, g.session.Close())
	}
	e.graphs = append(e.graphs, g)
	return g, nil
}

func (e *Engine) open(name string, shape Shape, source Source, device onnx.Device) (*Graph, error) {
	data, err := source(device)
	if err != nil {
		return nil, err
	}
	session, err := onnx.NewSession(data, device, shape.inputs())
	if err != nil {
		return nil, err
	}
	g := e.newGraph(name, shape, device, session.Large)
	g.session, g.infer = session, g.runSession
	return g, nil
}

func (e *Engine) newGraph(name string, shape Shape, device onnx.Device, large bool) *Graph {
	budget, shared := cpuBudget, &e.scheduler.cores
	if device.IsGPU() {
		budget, shared = smallGPUBudget, &pool{free: gpuBatches}
		if large {
			budget = gpuBudget
		}
	}
	// On a GPU a small graph's time goes into launching kernels, whatever the batch holds.
	freePadding := device.IsGPU() && (shape.Packed || !large)
	return &Graph{
		Shape: shape, Device: device, name: name, scheduler: e.scheduler,
		queue: queue{budget: cmp.Or(e.options.BatchTokens, budget), freePadding: freePadding},
		pools: [2]*pool{{free: 1, draftsOnly: true}, shared},
	}
}

// fasterWithCPU loads a graph on the CPU too, returns the faster of the two and frees
// the other. If the graph failed on the GPU, the one that it returns says why.
func (e *Engine) fasterWithCPU(onGPU *Graph, gpuErr error, openOnCPU func() (*Graph, error)) (*Graph, error) {
	var gpuRate float64
	if gpuErr == nil {
		gpuRate, gpuErr = onGPU.rate()
	}
	onCPU, err := openOnCPU()
	var cpuRate float64
	if err == nil {
		onCPU.GPUError = gpuErr
		cpuRate, _ = onCPU.rate() // A graph that fails everywhere is reported when it is first tried.
	}
	kept, freed := onCPU, onGPU
	// Half of the cores count, since the analysis of text needs the other half.
	if gpuErr == nil && gpuRate >= cpuRate*float64(max(e.options.Cores/2, 1)) {
		kept, freed, err = onGPU, onCPU, nil
	}
	if freed != nil {
		_ = freed.session.Close() // Nothing could be done about memory that is not freed.
	}
	return kept, err
}

// rate measures the sentences a second of one full batch after another.
func (g *Graph) rate() (float64, error) {
	const sentenceTokens, trials = 24, 3
	rows := g.fullBatch(min(sentenceTokens, g.Window))
	quickest := time.Duration(math.MaxInt64)
	for range trials {
		start := time.Now()
		if err := g.Try(rows...); err != nil {
			return 0, err
		}
		quickest = min(quickest, time.Since(start))
	}
	return float64(len(rows)) / quickest.Seconds(), nil
}

// CheckRuns fails if a batch has been running for so long that it has hung.
func (e *Engine) CheckRuns() error {
	if name, took := e.scheduler.hungGraph(2 * time.Minute); name != "" {
		return fmt.Errorf("%s: a batch has been running for %v", name, took.Round(time.Second))
	}
	return nil
}

// Close finishes the rows that wait and frees every graph.
func (e *Engine) Close() error {
	e.scheduler.close()
	e.mu.Lock()
	defer e.mu.Unlock()
	var err error
	for _, g := range e.graphs {
		err = errors.Join(err, g.session.Close())
	}
	e.graphs, e.closed = nil, true
	return err
}
