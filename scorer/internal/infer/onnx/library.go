// Package onnx runs graphs on ONNX Runtime: it finds or installs the shared
// library, chooses the device and holds sessions.
//
// It is the only importer of onnxruntime_go, and imports no other package of
// this module.
package onnx

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// Version is the release of ONNX Runtime that [Install] fetches.
const Version = "1.31.1"

// environment guards the one ONNX Runtime environment that a process can have.
var environment sync.Mutex

// start loads the shared library, unless the process has already done so.
func start(library string, wantGPU bool) error {
	environment.Lock()
	defer environment.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	if library = cmp.Or(library, os.Getenv("READLEVEL_ONNXRUNTIME")); library == "" {
		library = findLibrary(wantGPU)
	}
	limitArenas()
	ort.SetSharedLibraryPath(library)
	// Microsoft's builds report their use to Microsoft unless they are told not
	// to before they load.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return err
	}
	// Failures come back as errors, so the library need not print them too.
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return fmt.Errorf("cannot load ONNX Runtime %s: %w; run `readlevel setup`, or name the library in READLEVEL_ONNXRUNTIME", Version, err)
	}
	return ort.DisableTelemetry()
}

// findLibrary looks beside the binary, then in the user's cache, and else leaves
// the search to the system's loader. If a GPU is wanted, a library with the CUDA
// provider comes before one without.
func findLibrary(wantGPU bool) string {
	var folders []string
	if binary, err := os.Executable(); err == nil {
		target, _ := filepath.EvalSymlinks(binary) // An installed binary is reached through a link.
		folders = append(folders, filepath.Dir(cmp.Or(target, binary)))
	}
	for _, gpu := range []bool{false, true} {
		if folder, err := CacheFolder(gpu); err == nil {
			folders = append(folders, folder)
		}
	}
	needs := []string{libraryName()}
	if wantGPU {
		needs = []string{cudaProvider, libraryName()}
	}
	for _, need := range needs {
		for _, folder := range folders {
			if exists(filepath.Join(folder, need)) {
				return filepath.Join(folder, libraryName())
			}
		}
	}
	return libraryName()
}

const cudaProvider = "libonnxruntime_providers_cuda.so"

func libraryName() string {
	if runtime.GOOS == "darwin" {
		return "libonnxruntime.dylib"
	}
	return "libonnxruntime.so"
}

// CacheFolder returns the folder in the user's cache where the CPU or the GPU
// build of the library is looked for.
func CacheFolder(gpu bool) (string, error) {
	cache, err := os.UserCacheDir()
	build := "cpu"
	if gpu {
		build = "gpu"
	}
	return filepath.Join(cache, "readlevel", "onnxruntime-"+Version+"-"+build), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
