package onnx

import "runtime"

// thread runs calls one at a time, all on one thread of the operating system. The
// nil thread runs each on its caller's.
type thread chan func()

func newThread() thread {
	calls := make(thread)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		for call := range calls {
			call()
		}
	}()
	return calls
}

// do returns once call has run.
func (t thread) do(call func() error) error {
	if t == nil {
		return call()
	}
	result := make(chan error, 1)
	t <- func() { result <- call() }
	return <-result
}

// stop must follow the last call.
func (t thread) stop() {
	if t != nil {
		close(t)
	}
}
