package onnx

import (
	"errors"
	"strings"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// Tensor is row-major data with its shape. Without a shape it is absent.
type Tensor[T int32 | float32] struct {
	Shape []int64
	Data  []T
}

// Session is a graph that stays loaded on a device. Any number of goroutines may
// run it at once. On the CPU each run keeps to its caller's thread, since whole
// batches side by side use the cores better than one batch spread over them.
type Session struct {
	// mu is held for reading by each run, so that Close cannot free what one uses.
	mu      sync.RWMutex
	session *ort.DynamicAdvancedSession
}

// NewSession loads a graph onto a device that [Choose] returned. The graph reads
// inputs, which are "ids", "values" or both in that order, and writes "output".
func NewSession(graph []byte, device Device, inputs []string) (*Session, error) {
	defer trimHeap()
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer options.Destroy() //nolint:errcheck // It fails only for options that were never made.
	// A memory pattern is planned for each shape, and batches rarely repeat one.
	err = errors.Join(options.SetIntraOpNumThreads(1), options.SetInterOpNumThreads(1), options.SetMemPattern(false))
	// Each session would keep an arena of its own, where malloc shares one.
	err = errors.Join(err, options.SetCpuMemArena(false))
	if err == nil && device.IsGPU() {
		environment.Lock()
		defer environment.Unlock()
		defer keepSignals()()
		err = useCUDA(options, device)
	}
	if err != nil {
		return nil, err
	}
	session, err := ort.NewDynamicAdvancedSessionWithONNXData(graph, inputs, []string{"output"}, options)
	if err != nil {
		return nil, err
	}
	return &Session{session: session}, nil
}

func useCUDA(options *ort.SessionOptions, device Device) error {
	cuda, err := ort.NewCUDAProviderOptions()
	if err != nil {
		return err
	}
	defer cuda.Destroy() //nolint:errcheck // It fails only for options that were never made.
	_, number, _ := strings.Cut(string(device), ":")
	// The default search for a convolution's algorithm runs anew for each shape.
	if err := cuda.Update(map[string]string{"device_id": number, "cudnn_conv_algo_search": "HEURISTIC"}); err != nil {
		return err
	}
	return options.AppendExecutionProviderCUDA(cuda)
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
		err = s.session.Run(tensors[:last], tensors[last:])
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
	return session.Destroy()
}
