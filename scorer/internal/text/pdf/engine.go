package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// memoryBytes bounds one instance of PDFium.
	memoryBytes   = 160 << 20
	wasmPageBytes = 64 << 10
)

// engine is PDFium, compiled when it is first needed.
type engine struct {
	instances int

	once sync.Once
	// compiled is closed once the fields below are set.
	compiled chan struct{}
	pool     pdfium.Pool
	cache    wazero.CompilationCache
	err      error
}

// load waits until PDFium is compiled. A caller who leaves does not stop that.
func (e *engine) load(ctx context.Context) (pdfium.Pool, error) {
	e.once.Do(func() {
		e.compiled = make(chan struct{})
		go e.compile()
	})
	select {
	case <-e.compiled:
		return e.pool, e.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// compile takes seconds, so it keeps the machine code in the user's cache folder if it can.
func (e *engine) compile() {
	defer close(e.compiled)
	if folder, err := os.UserCacheDir(); err == nil {
		if e.cache, err = wazero.NewCompilationCacheWithDir(filepath.Join(folder, "readlevel", "pdfium")); err == nil {
			if e.pool, err = e.newPool(); err == nil {
				return
			}
		}
	}
	e.cache = wazero.NewCompilationCache()
	if e.pool, e.err = e.newPool(); e.err != nil {
		e.err = fmt.Errorf("cannot compile PDFium: %w", e.err)
	}
}

// newPool gives PDFium no files and no output. Its loops check for cancellation, which
// slows them but also lets Go's scheduler and collector interrupt them.
func (e *engine) newPool() (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		MaxTotal: e.instances, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(memoryBytes / wasmPageBytes).WithCloseOnContextDone(true).WithCompilationCache(e.cache),
	})
}

func (e *engine) close() error {
	e.once.Do(func() {
		e.compiled, e.err = make(chan struct{}), errors.New("the scorer is closed")
		close(e.compiled)
	})
	if <-e.compiled; e.err != nil {
		return nil
	}
	return errors.Join(e.pool.Close(), e.cache.Close(context.Background()))
}
