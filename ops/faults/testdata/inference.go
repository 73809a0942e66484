// The fault suite lays this file over scorer/internal/infer/onnx in the worker that it builds.

package onnx

import (
	"errors"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

var injected atomic.Value

// SIGUSR1 makes inference fail, SIGUSR2 makes it hang, and SIGHUP mends it.
func init() {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGHUP)
	go func() {
		for received := range signals {
			injected.Store(received)
		}
	}()
}

func injectedFault() error {
	for injected.Load() == syscall.SIGUSR2 {
		time.Sleep(10 * time.Millisecond)
	}
	if injected.Load() == syscall.SIGUSR1 {
		return errors.New("injected failure of inference")
	}
	return nil
}
