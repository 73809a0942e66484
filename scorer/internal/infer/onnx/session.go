package onnx

import (
	"errors"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// Tensor is row-major data with its shape. Without a shape it is absent.
type Tensor[T int32 | float32] struct {
	Shape []int64
	Data  []T
}

// largeGraph is the size in bytes from which a graph counts as large. A BERT is, and
// the built-in graphs are not.
const largeGraph = 16 << 20

// Session is a graph that stays loaded on a device. Any number of goroutines may
// run it at once. On the CPU each run keeps to its caller's thread, since whole
// batches side by side use the cores better than one batch spread over them.
type Session struct {
	// Large is set for a graph of 16 MiB or more. Its session spends memory for speed,
	// where a small graph's saves it.
	Large bool

	// thread is set for a small graph on a GPU. The CUDA provider keeps cuBLAS and cuDNN
	// handles for each thread and each stream in use, and they take more of the device's
	// memory than such a graph does.
	thread thread
	// mu is held for reading by each run, so that Close cannot free what one uses.
	mu      sync.RWMutex
	session *ort.DynamicAdvancedSession
}

// NewSession loads a graph onto a device that [Choose] returned. The graph reads
// inputs, which are "ids", "values" or both in that order, and writes "output".
func NewSession(graph []byte, device Device, inputs []string) (*Session, error) {
	defer trimHeap()
	s := &Session{Large: len(graph) >= largeGraph}
	if device.IsGPU() && !s.Large {
		s.thread = newThread()
	}
	if err := s.load(graph, device, inputs); err != nil {
		return nil, err
	}
	return s, nil
}

// load stops the session's thread if it fails.
func (s *Session) load(graph []byte, device Device, inputs []string) error {
	err := s.thread.do(func() error {
		options, err := ort.NewSessionOptions()
		if err != nil {
			return err
		}
		defer options.Destroy() //nolint:errcheck // It fails only for options that were never made.
		// A memory pattern is planned for each shape, and batches rarely repeat one.
		err = errors.Join(options.SetIntraOpNumThreads(1), options.SetInterOpNumThreads(1), options.SetMemPattern(false))
		// Small graphs share malloc's memory, where each would keep an arena of its own. A large
		// one needs an arena, or malloc returns its tensors to the system after every layer.
		err = errors.Join(err, options.SetCpuMemArena(s.Large && !device.IsGPU()))
		if err == nil && device.IsGPU() {
			environment.Lock()
			defer environment.Unlock()
			defer keepSignals()()
			err = useCUDA(options, device, s.thread != nil)
		}
		if err == nil {
			s.session, err = ort.NewDynamicAdvancedSessionWithONNXData(graph, inputs, []string{"output"}, options)
		}
		return err
	})
	if err != nil {
		s.thread.stop()
	}
	return err
}

// Run fills output from the inputs that are present. It fails if the graph
// writes another shape than output's.
func (s *Session) Run(ids Tensor[int32], values, output Tensor[float32]) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.session == nil {
		return errors.New("the session is closed")
	}
	var tensors []ort.Value
	err := errors.Join(appendTensor(&tensors, ids), appendTensor(&tensors, values), appendTensor(&tensors, output))
	if last := len(tensors) - 1; err == nil {
		err = s.thread.do(func() error { return s.session.Run(tensors[:last], tensors[last:]) })
	}
	for _, tensor := range tensors {
		err = errors.Join(err, tensor.Destroy())
	}
	return err
}

func appendTensor[T int32 | float32](tensors *[]ort.Value, tensor Tensor[T]) error {
	if tensor.Shape == nil {
		return nil
	}
	value, err := ort.NewTensor(tensor.Shape, tensor.Data)
	if err == nil {
		*tensors = append(*tensors, value)
	}
	return err
}

// Close waits for the runs under way and frees the session.
func (s *Session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	session := s.session
	if s.session = nil; session == nil {
		return nil
	}
	defer s.thread.stop()
	return s.thread.do(session.Destroy)
}
