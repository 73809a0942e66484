// Package bundletest gives tests real bundles on the real runtime.
//
// It may import bundle, infer and onnx.
package bundletest

import (
	"context"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/infer/onnx"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// Library returns the built-in bundles, on the CPU, until the test ends.
func Library(t testing.TB) *bundle.Library {
	t.Helper()
	engine := infer.NewEngine(infer.Options{Device: onnx.CPU})
	t.Cleanup(func() {
		if err := engine.Close(); err != nil {
			t.Error(err)
		}
	})
	library, err := bundle.NewLibrary("", engine)
	if err != nil {
		t.Fatal(err)
	}
	return library
}

// Job returns an interactive job. It holds no core, so it needs no End and can run
// the graphs of any [Library].
func Job(ctx context.Context) *infer.Job {
	job, _ := infer.NewEngine(infer.Options{}).Start(ctx, infer.Interactive) // The job's Err gives the error.
	return job
}
