package infer

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/readlevel/readlevel/scorer/internal/infer/onnx"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func echo(onnx.Device) ([]byte, error) { return onnx.EchoGraph(), nil }

func loadEcho(t *testing.T, shape Shape) (*Engine, *Graph) {
	t.Helper()
	engine := NewEngine(Options{Device: onnx.CPU})
	t.Cleanup(func() {
		if err := engine.Close(); err != nil {
			t.Error(err)
		}
	})
	g, err := engine.Load("echo", shape, echo)
	if err != nil {
		t.Fatal(err)
	}
	return engine, g
}

func TestEachTokenOfEachCallerGetsItsOwnOutput(t *testing.T) {
	engine, g := loadEcho(t, Shape{Columns: 2, Outputs: 2, PerToken: true, Window: 16})
	var callers sync.WaitGroup
	for seed := range uint64(20) {
		callers.Go(func() {
			random, rows := rand.New(rand.NewPCG(seed, 0)), make([]Row, 30)
			for i := range rows {
				for range 2 * random.IntN(70) {
					rows[i].IDs = append(rows[i].IDs, 1+random.Int32N(1000))
				}
			}
			job, _ := engine.Start(t.Context(), Lane(seed%2))
			defer job.End()
			outputs, err := g.Run(job, rows)
			if err != nil {
				t.Error(err)
			}
			for i, output := range outputs {
				if !slices.EqualFunc(rows[i].IDs, output, func(id int32, echo float32) bool { return float32(id) == echo }) {
					t.Errorf("%v came back as %v", rows[i].IDs, output)
				}
			}
		})
	}
	callers.Wait()
}

func TestALongFramedRowKeepsItsFrameAndLosesNoToken(t *testing.T) {
	shape, row := Shape{Columns: 1, Outputs: 1, Window: 8, Framed: true}, Row{IDs: []int32{101, 1, 2, 3, 4, 5, 6, 7, 8, 102}}
	var got [][]int32
	for _, w := range shape.appendWindows(nil, row, 0) {
		got = append(got, w.IDs)
	}
	if want := [][]int32{{101, 1, 2, 3, 4, 102}, {101, 5, 6, 7, 8, 102}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAGraphOfAnotherShapeFailsItsWarmUp(t *testing.T) {
	if _, g := loadEcho(t, Shape{Columns: 2, Outputs: 3, PerToken: true, Window: 16}); g.Warm() == nil {
		t.Error("a graph of 2 outputs passed for one of 3")
	}
}

func TestAGPUThatIsNotThereIsRefusedWithItsCause(t *testing.T) {
	_, err := NewEngine(Options{Device: "cuda:99"}).Device()
	if err == nil || !strings.Contains(err.Error(), "cuda:99 is not usable") || !strings.Contains(err.Error(), "setup --gpu") {
		t.Errorf("got %v", err)
	}
}

func TestAGraphThatFailsOnTheGPURunsOnTheCPUAndSaysWhy(t *testing.T) {
	shape := Shape{Columns: 2, Outputs: 2, PerToken: true, Window: 16}
	engine, onCPU := loadEcho(t, shape)
	_, onGPU := loadEcho(t, shape)
	failure := errors.New("no kernel")
	onGPU.infer = func([]window) ([][]float32, error) { return nil, failure }
	kept, err := engine.fasterWithCPU(onGPU, nil, func() (*Graph, error) { return onCPU, nil })
	if err != nil || kept != onCPU || !errors.Is(kept.GPUError, failure) || kept.Warm() != nil {
		t.Errorf("got %+v, %v", kept, err)
	}
}
